"""Memory protection in translated code. It is added once a program has first been held to it.

The core notes the zone in which it allowed each load or store, and the one in which it entered the
code. Translated code checks that it is still in those zones, and otherwise asks the core.
"""

import ast

from vm.core import pmp
from vm.core.state import ZONES
from vm.wasm import opcodes as wasm
from vm.wasm.compile.compiler import inline
from vm.wasm.compile.numbers import UNSIGNED, Integer, as_code, combine, from_i32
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

    def check_code(self, region: Region) -> None:
        start = min(pc for pc, _ in region.instructions)
        end = max(pc + op.size for pc, op in region.instructions)
        hint = self._guest.hot.tally.field("code_zone")
        self._check(hint, ["runnable"], i32(start), end - start, region.blocks[0].pc)

    def check_data(self, pc: int, rights: list[str], offset: bytes, size: int) -> None:
        """`offset` pushes where in RAM it starts, and `rights` are fields of a Zone."""
        guest = self._guest
        hint = guest.hot.landings.item(guest.slot_of(pc)).field("zone")
        self._check(hint, rights, offset + i32(guest.at.RAM) + wasm.I32_ADD, size, pc)

    def check_device(self, pc: int) -> None:
        guest = self._guest
        guest.step_when(inline(guest.new_flow(), pmp.is_guarded, (guest.state,)), pc)

    def _check(self, hint: Place, rights: list[str], address: bytes, size: int, pc: int) -> None:
        guest = self._guest
        guest.body.add(as_code(hint.load()).low + get(self._first) + wasm.I32_ADD + put(self._zone))
        number: Integer = from_i32(get(self._zone), UNSIGNED)
        zone = guest.state.field("zones").item(number)
        inside = address + as_code(zone.field("start").load()).low + wasm.I32_SUB
        reach = inside + wasm.I64_EXTEND_I32_U + i64(size) + wasm.I64_ADD
        tests = [reach + as_code(zone.field(name).load()).wide + wasm.I64_GT_S for name in rights]
        guest.step_if(b"".join(tests) + wasm.I32_OR * (len(tests) - 1), pc)
