"""endless-wait: at the end of the run, the program is in a loop that no interrupt can end.

Either it tests a copy of a value and never loads that again, or it is a handler that waits for
what only other code can do.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from host.checks.races.trial import name_of
from host.checks.source_lines import locate
from host.checks.watch.glimpse import Glimpse, Glimpses
from host.checks.watch.halts import real_tests
from host.checks.watch.ledger import Ledger
from host.checks.watch.origins import Store, Test
from host.checks.watch.registers import RESULTS
from host.checks.watch.shadow import Load
from host.checks.watch.tracer import Tracer
from host.checks.wording import name_handler, sleep_safely
from vm.board import Board
from vm.causes import TIMER
from vm.explain.gates import gates_of
from vm.explain.vocabulary import vocabulary

_WHILE = re.compile(r"\bwhile\s*\((?!\s*(?:\d\w*|true|TRUE|!\s*0|1\s*==\s*1)\s*\))([^;{]*)")
_COMMENT = re.compile(r"//.*|/\*.*?(?:\*/|$)")


class _Suspect(NamedTuple):
    at: int  # the test
    address: int
    load: Load | None


def check_endless_wait(
    board: Board, tracer: Tracer, ledger: Ledger, seen: Glimpses, cycle: int
) -> bool:
    """True if it is in one, even if that finding is silenced."""
    loop = seen.outermost
    if not loop.ops or any(pc not in tracer.ops for pc in loop.ops):
        return False
    if any(op.ends_trap for op in loop.ops.values()):
        return False
    return _check_copy(board, tracer, ledger, loop, cycle) or _check_handler(
        board, tracer, ledger, seen.whole, cycle
    )


def _check_handler(board: Board, tracer: Tracer, ledger: Ledger, loop: Glimpse, cycle: int) -> bool:
    rom, say, cause = board.rom, vocabulary(board.hardware), board.state.mcause
    is_shut = board.state.in_handler and not gates_of(board, TIMER).mstatus
    has_floats = any(op.fd is not None for op in loop.ops.values())  # which have no origins
    loads = [
        loop.polls[pc]
        for pc in real_tests(board, tracer, loop)
        # A local variable that holds a constant has no origin, and is not meant to change.
        if pc in loop.polls and (pc in tracer.origins.tests or has_floats)
    ]
    if not (is_shut and loop.is_frozen and loads):
        return False
    if any(op.ends_trap or op.name == "ecall" for op in loop.ops.values()):
        return False
    stores = tracer.origins.stores
    load = min(loads, key=lambda pc: (loop.loads[pc] not in stores, pc))
    address, others = loop.loads[load], [(board.state.mepc, "the trap struck here")]
    who = "no other code can run"
    if address in stores:
        writer = name_handler(rom, stores[address][0].cause)
        who = f"{writer} cannot {'run again' if stores[address][0].cause == cause else 'run'}"
        others = [(stores[address][0].pc, f"{writer} would change it here")]
    message = (
        f"{name_handler(rom, cause)} waits here for {name_of(rom, address)} to change, but "
        f"interrupts are off in a handler, so {who} until this one returns"
    )
    fix = (
        f"do not wait in a handler: note what is to be done, return with `{say.ret}`, and wait in "
        "the main code"
    )
    ledger.add("endless-wait", load, cycle, message, fix, others)
    return True


def _check_copy(board: Board, tracer: Tracer, ledger: Ledger, loop: Glimpse, cycle: int) -> bool:
    exits = [pc for pc in real_tests(board, tracer, loop) if len(loop.ways[pc]) == 1]
    if len(exits) > 1:
        return False  # it may yet leave in another way
    suspects = _tested(tracer, loop, exits[0]) if exits else _compiled_away(board, tracer, loop)
    for at, address, load in suspects:
        stores = tracer.origins.stores.get(address, ())
        is_changeable = stores or not board.memory.contains(address)
        if is_changeable and address not in loop.loads.values() and _missed(board, load, stores):
            _report_copy(board, ledger, loop, _Suspect(at, address, load), stores, cycle)
            return True
    return False


def _tested(tracer: Tracer, loop: Glimpse, branch: int) -> list[_Suspect]:
    """The loads behind the loop's one way out, if none of them is in the loop."""
    op, origins = loop.ops[branch], tracer.origins.tests.get(branch, ())
    only_skips = op.imm > 0 and op.target(branch) in loop.ops and len(loop.ways) > 1
    hears_news = any(
        (other.csr is not None and other.rd) or (other.name == "ecall" and op.reads & RESULTS)
        for other in loop.ops.values()
    )
    is_loaded = any(load.pc in loop.ops for load in origins)
    if len(loop.tests[branch]) > 1 or only_skips or hears_news or is_loaded:
        return []
    return [_Suspect(branch, load.address, load) for load in origins]


def _compiled_away(board: Board, tracer: Tracer, loop: Glimpse) -> Iterator[_Suspect]:
    """A compiler makes `while (!flag);` into a loop with no test, after one test or none.

    A halt on purpose looks the same, so the source decides, or else the line numbers.
    """
    rom = board.rom
    if rom.services:  # it is assembly
        return
    places = {pc: locate(rom, pc) for pc in sorted(loop.ops)}
    first = next(pc for pc in tracer.ops if pc in loop.ops)
    if test := tracer.origins.led_to.get(first):
        place = locate(rom, test.pc)
        if place.text is None:
            is_wait = place[:2] in (other[:2] for other in places.values())
        else:
            is_wait = bool(_condition_in(place.text))
        if is_wait and not _was_polled(tracer, test):
            yield from (_Suspect(test.pc, load.address, load) for load in test.origins)
    loading = {rom.locate(pc)[:2] for pc, op in tracer.ops.items() if op.loads}
    for pc, place in places.items():
        condition = "" if place[:2] in loading else _condition_in(place.text or "")
        for name in re.findall(r"[A-Za-z_]\w*", condition):
            if rom.symbols.get(name) in tracer.origins.stores:
                yield _Suspect(pc, rom.symbols[name], None)


def _condition_in(line: str) -> str:
    """That of a `while` in this line of C, unless it is a constant."""
    found = _WHILE.search(_COMMENT.sub(" ", line))
    return found[1] if found else ""


def _was_polled(tracer: Tracer, test: Test) -> bool:
    """Whether it is the test of a loop of its own, which has ended."""
    op = tracer.ops[test.pc]
    other_way = op.target(test.pc) if test.next_pc == test.pc + op.size else test.pc + op.size
    return other_way in tracer.ops


def _missed(board: Board, load: Load | None, stores: tuple[Store, ...]) -> bool:
    if load is None or any(s.cycle > load.cycle and s.value != load.value for s in stores):
        return True
    now = int.from_bytes(board.peek(load.address, load.size), "little")
    return now != load.value % (1 << 8 * load.size)


def _report_copy(
    board: Board,
    ledger: Ledger,
    loop: Glimpse,
    suspect: _Suspect,
    stores: tuple[Store, ...],
    cycle: int,
) -> None:
    rom, load = board.rom, suspect.load
    name = name_of(rom, suspect.address)
    who = name_handler(rom, stores[0].cause) if stores else "the device"
    message = (
        f"this loop waits for {name} to change, but never loads it{' again' if load else ''}. "
        f"{who.capitalize()} has changed it, and the loop cannot see that"
    )
    fix = "a register holds only a copy: put the load inside the loop, before the test"
    if not rom.services and not rom.locate(suspect.at).file.lower().endswith(".s"):
        fix = (
            f"declare {name if stores else 'what the pointer points to'} `volatile`, so that the "
            "compiler loads it each time, and test it in the loop, not a copy of it"
        )
    if any(op.name == "wfi" for op in loop.ops.values()) and stores:
        fix += f"\n{sleep_safely(rom)}"
    others = [(load.pc, "it is loaded only here")] if load else []
    others += [(store.pc, f"{who} stores it here") for store in stores[:1]]
    ledger.add("endless-wait", suspect.at, cycle, message, fix, others)
