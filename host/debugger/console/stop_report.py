"""What is said when the machine stops: why, where, when, and what changed."""

import sys
import textwrap
from collections.abc import Callable

from host.debugger.console import formats, views
from host.debugger.console.commands.data import show_displays
from host.debugger.console.debugger import Debugger
from host.debugger.engine import frames
from host.debugger.engine.c.showing import GONE, text_or_error
from host.debugger.engine.c.values import computed
from host.debugger.engine.protection import advise_on_refusal
from host.debugger.engine.registers import explain_csr, read_all, trap_csrs
from host.debugger.engine.session import Move
from host.debugger.engine.stops import Hit, Stoppoint
from vm.base.floats import float_text, register_text
from vm.explain.ending import notes_at_end
from vm.isa import FLOAT_REGISTERS, USER_MODE_CSRS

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


def move_and_report(
    debugger: Debugger,
    move: Move,
    done: Callable[[], str] = str,
    *,
    backwards: bool = False,
    by_instruction: bool = False,
) -> None:
    """`done` gives what to say if the move simply came to its end."""
    since, before = debugger.machine.cycles, read_all(debugger.machine)
    halt = debugger.run(move)
    if debugger.driver.interrupted and sys.stdout.isatty():
        debugger.output.mid_line = True  # the terminal has echoed ^C
    if halt.hits and all(hit.point in debugger.due and is_silent(hit.point) for hit in halt.hits):
        return
    if halt.reason == "exit":  # no line runs next
        news = debugger.paint("event", f"The program exited with code {halt.exit_code}")
        debugger.say(f"{news}, at cycle {debugger.machine.cycles}. You can still go backwards.")
        debugger.say(*"\n".join(notes_at_end(debugger.machine.board)).splitlines())
        return
    reasons = [describe_hit(debugger, hit, backwards) for hit in halt.hits]
    if halt.hits and debugger.driver.interrupted:  # which is why their commands do not run
        reasons.insert(0, debugger.paint("event", _REASONS["interrupted"]))
    if trap := frames.trap_just_taken(debugger.session):
        what = debugger.rom.machine.describe_cause(trap.cause)
        cause = debugger.paint("event", f"Entered the handler: {what}")
        when = "before" if trap.is_interrupt else "in"
        reasons.append(f"{cause}, {when} {views.place(debugger, trap.pc)}")
        reasons += advise_on_refusal(debugger.machine, trap.cause)
    if halt.reason in _REASONS:
        advice = halt.message.splitlines() if halt.reason == "ebreak" else []
        reasons[:0] = [debugger.paint("event", _REASONS[halt.reason]), *advice]
    elif halt.message:
        reasons.insert(0, halt.message)
    elif halt.reason == "done" and (words := done()):
        reasons.insert(0, words)
    debugger.say(*reasons, *position(debugger, since, by_instruction))
    debugger.say(*_changes(debugger, before))
    show_displays(debugger, debugger.displays)


def is_silent(point: Stoppoint) -> bool:
    return point.commands[:1] == ("silent",)


def report_interruption(debugger: Debugger) -> None:
    """Ctrl-C has come between two moves."""
    debugger.output.mid_line |= sys.stdout.isatty()
    debugger.say(debugger.paint("event", _REASONS["interrupted"]), *position(debugger, None))


def position(debugger: Debugger, since: int | None, by_instruction: bool = False) -> list[str]:
    machine = debugger.machine
    pc, cycle = machine.pc, machine.cycles
    if machine.board.state.exited:
        return [f"The program has exited, at cycle {cycle}."]
    notes = [f"cycle {cycle}" + (f" ({cycle - since:+})" if since and since != cycle else "")]
    if debugger.rom.hardware.has_user_mode:
        notes.append(f"{machine.mode} mode")
    if machine.board.state.asleep:
        notes.append("asleep")
    if frames.innermost_trap(debugger.session):
        notes.append("in a handler")
    if cycle < debugger.session.history.newest:
        notes.append("in the past")
    line = debugger.rom.line_at(pc)
    rows = views.rows_around(debugger, pc, by_instruction or bool(line and line.address != pc))
    if call := frames.own_caller(debugger.session):
        rows.insert(0, f"called from {views.place(debugger, call.pc)}")
    return [f"{views.place(debugger, pc)}, {', '.join(notes)}", *rows]


def describe_hit(debugger: Debugger, hit: Hit, backwards: bool) -> str:
    point = hit.point
    text = debugger.paint("event", views.title(point))
    if hit.has_left:
        return f"{text} is deleted: the call that `{point.text}` belongs to has returned."
    if detail := point.text or point.condition_text:
        text += f": {detail}"
    if hit.new is not None:
        old, new = (_watched(debugger, hit, value) for value in (hit.old, hit.new))
        if hit.old != hit.new:
            text += f" {'is about to go' if backwards else 'went'} from {old} to {new}"
        else:
            verb = "read" if point.kind == "rwatch" else "accessed"
            text += f" {'is about to be' if backwards else 'was'} {verb} (it holds {new})"
        if not backwards:
            text += f", in {views.place(debugger, hit.pc)}"
    if hit.error:
        text += f"\nIts condition could not be worked out: {hit.error}"
    return text


def _watched(debugger: Debugger, hit: Hit, value: int | None) -> str:
    point = hit.point
    if value is None:
        text = GONE
    elif point.datum:
        text = text_or_error(computed(point.datum.type, value), debugger.machine)
    elif point.register in FLOAT_REGISTERS:
        text = formats.float_register(value, debugger.rom)
    elif point.register:
        text = _register(debugger, point.register, value)
    elif point.is_float:
        text = float_text(value, point.length)
    elif cell := formats.cell(value, point.address, point.length, debugger.rom):
        text = cell
    elif point.length > 8:
        text = value.to_bytes(point.length, "little").hex(" ")
    else:
        text = formats.brief(value, debugger.rom) if point.length == 4 else str(value)
    return debugger.paint("value", text)


def _changes(debugger: Debugger, before: dict[str, int]) -> list[str]:
    now = read_all(debugger.machine)
    # Joined by a character that textwrap does not break at, so each change stays in one piece.
    changes = [
        _change(debugger, name, old, now[name]).replace(" ", "\0")
        for name, old in before.items()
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


def _change(debugger: Debugger, name: str, *values: int) -> str:
    old, new = (_register(debugger, name, value) for value in values)
    if old == new and name in FLOAT_REGISTERS:  # it may have changed only its precision
        old, new = (formats.float_register(value, debugger.rom) for value in values)
    return f"{'mode' if name == 'priv' else name} {old} -> {new}"


def _register(debugger: Debugger, name: str, value: int) -> str:
    if name in FLOAT_REGISTERS:
        return register_text(value, debugger.rom.hardware.has_doubles)
    if name in ("fflags", "frm", "priv"):
        return (explain_csr(debugger.machine, name, value) or "none").replace(" ", "+")
    is_bits = name in (*trap_csrs(debugger.rom), *USER_MODE_CSRS, "fcsr")
    return f"{value:#x}" if is_bits else formats.brief(value, debugger.rom)
