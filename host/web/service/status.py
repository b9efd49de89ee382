"""What the page says about the machine as a whole: what it is doing, or why it has stopped."""

from host.debugger.engine import frames
from host.web.service.files import files_json
from host.web.service.pacing import PacedRun
from host.web.service.reports import Json, diagnostic_json
from host.web.service.running import PageRun
from vm.base.units import CLOCK_HZ
from vm.causes import SOFTWARE
from vm.explain.ending import notes_at_end
from vm.explain.gates import gates_of, how_to_open, is_set_up, sleeps_deaf
from vm.explain.vocabulary import vocabulary
from vm.machine import wants_display

_TIME_TO_SET_UP = CLOCK_HZ // 2
_DEAF = "Asleep, and nothing can wake it."
_MOVING = {
    "runBack": "Running back.",
    "goto": "Going to that moment.",
    "writer": "Looking back for the last write.",
    "interrupt": "Running until an interrupt comes.",
}
_REASONS = {
    "hit": "Stopped at a breakpoint.",
    "ebreak": "Stopped by `ebreak`.",
    "interrupted": "Paused.",
    "asleep": "Asleep until a key comes. Press one in the {part}, then go on.",
    "starved": "This code never gets to run: each time the handler returns, an interrupt is "
    "pending again.",
    "end": "The key script ends here.",
    "reset": "This is the start of the run.",
    "input": "Waiting for input.",
}


def status(run: PageRun) -> Json:
    board, brief = run.machine.board, brief_status(run)
    state = brief["state"]
    reports = run.ending[1] if run.ending and run.halt else ()
    return brief | {
        "doing": run.doing,
        "reason": run.halt.reason if run.halt else "",
        "shutGate": shut_gate(run) if state in ("running", "paused") else "",
        "otherRom": run.other_rom,
        "reports": [diagnostic_json(report, run.reading.shown) for report in reports],
        "note": "\n".join(notes_at_end(board)) if state == "exited" else "",
        "files": files_json(run.machine),
        "canStepOut": run.session.calls.depth > 0,
    }


def brief_status(run: PacedRun) -> Json:
    """The part that an editor shows too."""
    board = run.machine.board
    state, words = _state(run)
    if run.forked_at is not None and run.history.clock - run.forked_at < 3 * CLOCK_HZ:
        words += " What came after the moment that you changed is forgotten."
    return {
        "state": state,
        "words": words.strip(),
        "usesScreen": wants_display(run.machine),
        "takesKeys": board.listens or (board.rom.machine.has_screen and wants_display(run.machine)),
    }


def _state(run: PacedRun) -> tuple[str, str]:
    state = run.machine.board.state
    if run.wants_input:
        return "input", "Waiting for you to type a line in the console."
    if run.halt is None:
        return "running", _MOVING.get(run.doing, "Running.")
    if run.doing == "writer" and run.halt.reason == "reset":
        return "exited" if state.exited else "paused", "No instruction has written this."
    if state.exited:
        return "exited", f"The program exited with code {state.exit_code}."
    if run.ending:
        is_fault = run.ending[0].reason == "fault"
        return "stuck", "Stopped by a fault." if is_fault else _DEAF
    return "paused", _why_paused(run)


def shut_gate(run: PacedRun) -> str:
    """Why an interrupt that the program has begun to set up has never come."""
    board = run.machine.board
    state = board.state
    if state.clock < _TIME_TO_SET_UP:
        return ""
    for source in run.session.rom.machine.sources.values():
        gates = gates_of(board, source)
        is_begun = gates.mie or (source is not SOFTWARE and is_set_up(board, source))
        # With neither of the last two gates, it only means to wake from `wfi`, or to poll.
        is_meant = is_begun and (gates.mstatus or gates.mtvec)
        is_only_masked = gates.closed == ["mstatus"] and not gates.pending
        if (
            is_meant
            and gates.closed
            and not (is_only_masked or run.machine.interrupts[source.name])
        ):
            cure = how_to_open(board, source, gates.closed[0])
            return f"No {source.name} interrupt has come, because {cure}."
    if run.doing == "interrupt" and not state.mie:
        return f"No interrupt is enabled in {vocabulary(board.hardware).enable}, so none can come."
    return ""


def _why_paused(run: PacedRun) -> str:
    assert run.halt
    machine = run.session.rom.machine
    part = "screen" if machine.has_screen else "console"
    words = _REASONS.get(run.halt.reason, "").format(part=part)
    if run.halt.reason == "asleep" and sleeps_deaf(run.machine.board):
        return _DEAF
    if run.doing == "writer" and not words:
        return "The marked line wrote it. It runs next."
    if trap := frames.trap_just_taken(run.session):
        return f"{words} Entered the handler: {machine.describe_cause(trap.cause)}."
    words = words or ("Ready." if run.doing == "start" else "Paused.")
    if run.machine.board.state.asleep and run.halt.reason != "asleep":
        return f"{words} The program is asleep in `wfi`."
    if run.machine.mode == "user":
        return f"{words} In user mode."
    return f"{words} In a handler." if frames.innermost_trap(run.session) else words
