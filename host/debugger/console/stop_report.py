"""What is said when the machine stops: why, where, when, and what changed."""

import textwrap
from typing import NamedTuple

from host.debugger.console import formats, views
from host.debugger.console.debugger import Debugger
from host.debugger.engine.session import Halt
from host.debugger.engine.stops import Hit
from vm.base.errors import Tick32Error
from vm.causes import describe_cause
from vm.explain.own_calls import note_on_served_call
from vm.explain.report import is_in_library
from vm.isa import TRAP_CYCLES
from vm.machine import Machine

TRAP_CSRS = ("mstatus", "mie", "mip", "mtvec", "mepc", "mcause", "mtval", "mscratch")

_CONTEXT = 2  # lines on each side
_WIDTH = 80
_REASONS = {
    "ebreak": "The program ran an `ebreak`.",
    "input": "The program is waiting for console input.",
    "interrupted": "Interrupted.",
    "starved": "This code never gets to run: each time the handler returns, an interrupt is "
    "pending again.\nSee `info interrupts`; `stepi` follows the handler.",
    "end": "The key script ends here.",
    "reset": "Back at reset: there is no earlier history.",
}


class BeforeMove(NamedTuple):
    cycle: int
    registers: dict[str, int]

    @classmethod
    def of(cls, machine: Machine) -> "BeforeMove":
        csrs = {name: machine.csrs[name] for name in TRAP_CSRS}
        return cls(machine.cycles, dict(machine.regs) | csrs)


def report(
    debugger: Debugger,
    halt: Halt,
    before: BeforeMove,
    *,
    done: str = "",
    backwards: bool = False,
    by_instruction: bool = False,
) -> None:
    """`done` is what to say if the move simply came to its end."""
    debugger.listing = None
    if halt.reason == "exit":  # no line runs next
        news = debugger.paint("event", f"The program exited with code {halt.exit_code}")
        debugger.say(f"{news}, at cycle {debugger.machine.cycles}. You can still go backwards.")
        debugger.say(*note_on_served_call(debugger.machine.board).splitlines())
        return
    reasons = [_hit(debugger, hit, backwards) for hit in halt.hits]
    if trap := _trap_entry(debugger):
        reasons.append(trap)
    if halt.reason in _REASONS:
        reasons.insert(0, debugger.paint("event", _REASONS[halt.reason]))
    elif halt.message:
        reasons.insert(0, halt.message)
    elif halt.reason == "done" and done:
        reasons.insert(0, done)
    debugger.say(*reasons, *position(debugger, before.cycle, by_instruction))
    debugger.say(*_changes(debugger, before))
    for number in debugger.displays:
        show_display(debugger, number)


def position(debugger: Debugger, since: int | None, by_instruction: bool = False) -> list[str]:
    machine = debugger.machine
    pc, cycle = machine.pc, machine.cycles
    if machine.board.state.exited:
        return [f"The program has exited, at cycle {cycle}."]
    notes = [f"cycle {cycle}" + (f" ({cycle - since:+})" if since and since != cycle else "")]
    if machine.board.state.asleep:
        notes.append("asleep")
    if any(frame.is_trap for frame in debugger.session.calls.frames()):
        notes.append("in a handler")
    if cycle < debugger.session.history.newest:
        notes.append("in the past")
    rows = []
    if line := debugger.rom.line_at(pc):
        rows = views.source_rows(debugger, line.file, line.line - _CONTEXT, line.line + _CONTEXT)
    exact = by_instruction or not rows or (line is not None and line.address != pc)
    if exact and machine.board.memory.contains(pc, 4):
        rows.append(views.instruction_row(debugger, pc))
    return [f"{views.place(debugger, pc)}, {', '.join(notes)}", *_own_caller(debugger), *rows]


def _own_caller(debugger: Debugger) -> list[str]:
    """In the library, which of the program's own lines has called it."""
    board = debugger.machine.board
    for frame in debugger.session.calls.frames() if is_in_library(board, board.state.pc) else ():
        if frame.is_trap:
            break
        if not is_in_library(board, frame.pc):
            return [f"called from {views.place(debugger, frame.pc)}"]
    return []


def show_display(debugger: Debugger, number: int) -> None:
    display = debugger.displays[number]
    try:
        rows = display.show()
    except Tick32Error as error:
        rows = [f"{display.text}: {error}"]
    debugger.say(f"{number}: " + "\n".join(rows))


def _hit(debugger: Debugger, hit: Hit, backwards: bool) -> str:
    point = hit.point
    text = debugger.paint("event", views.title(point))
    if detail := point.text or point.condition_text:
        text += f": {detail}"
    if hit.old is not None and hit.new is not None:
        old, new = (_watched(debugger, hit, value) for value in (hit.old, hit.new))
        if old != new:
            text += f" {'is about to go' if backwards else 'went'} from {old} to {new}"
        else:
            verb = "read" if point.kind == "rwatch" else "accessed"
            text += f" {'is about to be' if backwards else 'was'} {verb} (it holds {new})"
        if not backwards:
            text += f", in {views.place(debugger, hit.pc)}"
    if hit.error:
        text += f"\nIts condition could not be worked out: {hit.error}"
    return text


def _watched(debugger: Debugger, hit: Hit, value: int) -> str:
    point = hit.point
    if point.register:
        text = _register(debugger, point.register, value)
    elif cell := formats.cell(value, point.address, point.length, debugger.rom):
        text = cell
    elif point.length > 8:
        text = value.to_bytes(point.length, "little").hex(" ")
    else:
        text = formats.brief(value, debugger.rom) if point.length == 4 else str(value)
    return debugger.paint("value", text)


def _trap_entry(debugger: Debugger) -> str:
    """Says so if the last step took a trap."""
    machine = debugger.machine
    for frame in debugger.session.calls.frames(1):
        age = machine.cycles - frame.cycle
        if frame.is_trap and frame.entry == machine.pc and age <= TRAP_CYCLES:
            cause = debugger.paint("event", f"Entered the handler: {describe_cause(frame.cause)}")
            when = "before" if frame.is_interrupt else "in"
            return f"{cause}, {when} {views.place(debugger, frame.pc)}"
    return ""


def _changes(debugger: Debugger, before: BeforeMove) -> list[str]:
    now = BeforeMove.of(debugger.machine).registers
    # Joined by a character that textwrap does not break at, so each change stays in one piece.
    changes = [
        f"{name}\0{_register(debugger, name, old)}\0->\0{_register(debugger, name, now[name])}"
        for name, old in before.registers.items()
        if now[name] != old
    ]
    rows = textwrap.wrap(
        ", ".join(changes),
        _WIDTH,
        initial_indent="changed: ",
        subsequent_indent=" " * 9,
        break_on_hyphens=False,
    )
    return [debugger.paint("value", row.replace("\0", " ")) for row in rows]


def _register(debugger: Debugger, name: str, value: int) -> str:
    return f"{value:#x}" if name in TRAP_CSRS else formats.brief(value, debugger.rom)
