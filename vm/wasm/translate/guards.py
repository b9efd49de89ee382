"""Memory protection in translated code. It is added once a program has first been held to it.

Most accesses are in the zone that has the stack, which takes one test. For the others, the core
notes the zone in which it last allowed each. Code that finds itself outside these asks the core.
"""

import ast

from vm.core import pmp
from vm.core.state import ZONES
from vm.wasm import opcodes as wasm
from vm.wasm.compile.compiler import inline
from vm.wasm.compile.numbers import UNSIGNED, as_code, combine, from_i32
from vm.wasm.compile.places import Place
from vm.wasm.encoder import get, i32, i64, put
from vm.wasm.translate.guest import Guest
from vm.wasm.translate.regions import Region


class Guards:
    def __init__(self, guest: Guest) -> None:
        """At the start of the function. Only the core changes the mode."""
        self._guest, body = guest, guest.body
        self._first, self._zone = body.new_local(wasm.I32), body.new_local(wasm.I32)
        first = combine(ast.Mult, guest.state.field("is_user").load(), ZONES)
        body.add(as_code(first).low + put(self._first))
        self._start, self._size = body.new_local(wasm.I32), body.new_local(wasm.I64)
        body.add(as_code(guest.hot.tally.field("stack_start").load()).low + put(self._start))
        body.add(as_code(guest.hot.tally.field("stack_size").load()).wide + put(self._size))

    def check_code(self, region: Region) -> None:
        start = min(pc for pc, _ in region.instructions)
        end = max(pc + op.size for pc, op in region.instructions)
        first, size = (self._guest.hot.tally.field(name) for name in ("code_start", "code_size"))
        self._guest.step_if(_passes(i32(start), end - start, first, [size]), region.blocks[0].pc)

    def is_far_from_stack(self, offset: bytes, span: int, shift: int) -> bytes:
        """Code for the test. Like that of RAM's ends, it is also true of a misaligned offset."""
        turned = offset + get(self._start) + wasm.I32_SUB + i32(shift) + wasm.I32_ROTR
        last = get(self._size) + i64(span) + wasm.I64_SUB + i64(shift) + wasm.I64_SHR_S
        return turned + wasm.I64_EXTEND_I32_U + last + wasm.I64_GT_S

    def check_data(self, pc: int, rights: list[str], offset: bytes, size: int) -> None:
        """`offset` pushes where in RAM it starts, and `rights` are fields of a Zone."""
        guest = self._guest
        hint = guest.hot.landings.item(guest.slot_of(pc)).field("zone")
        guest.body.add(as_code(hint.load()).low + get(self._first) + wasm.I32_ADD + put(self._zone))
        zone = guest.state.field("zones").item(from_i32(get(self._zone), UNSIGNED))
        address, sizes = offset + i32(guest.at.RAM) + wasm.I32_ADD, [*map(zone.field, rights)]
        guest.step_if(_passes(address, size, zone.field("start"), sizes), pc)

    def check_device(self, pc: int) -> None:
        guest = self._guest
        guest.step_when(inline(guest.new_flow(), pmp.is_guarded, (guest.state,)), pc)


def _passes(address: bytes, length: int, start: Place, sizes: list[Place]) -> bytes:
    """Code that tests whether the bytes at an address reach beyond any of those sizes."""
    inside = address + as_code(start.load()).low + wasm.I32_SUB
    reach = inside + wasm.I64_EXTEND_I32_U + i64(length) + wasm.I64_ADD
    tests = [reach + as_code(size.load()).wide + wasm.I64_GT_S for size in sizes]
    return b"".join(tests) + wasm.I32_OR * (len(tests) - 1)
