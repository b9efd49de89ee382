"""Why the machine has stopped, as the editor is to hear it."""

from host.debugger.console.debugger import Debugger
from host.debugger.console.stop_report import describe_hit
from host.debugger.engine import frames
from host.editors.dap.breakpoints import EditorBreakpoints
from host.editors.dap.debuggee import Debuggee
from host.editors.dap.wire import Json
from host.web.service.status import brief_status
from vm.base.errors import OptionError

THREAD = 1
_BY_HALT = {"interrupted": "pause", "ebreak": "breakpoint", "reset": "entry", "end": "pause"}


def stop_json(debuggee: Debuggee, breakpoints: EditorBreakpoints) -> Json:
    halt = debuggee.halt
    assert halt
    known = [found for hit in halt.hits if (found := breakpoints.behind(hit.point))]
    words, reason = brief_status(debuggee)["words"], _BY_HALT.get(halt.reason, "step")
    stop: Json = {"threadId": THREAD, "allThreadsStopped": True}
    if _is_exception(debuggee):
        info = exception_info(debuggee)
        reason, stop["text"] = "exception", info["description"]
        words = words if debuggee.ending else f"Caught: {info['exceptionId']}"
    elif debuggee.has_exited:
        reason = "exit"
    elif halt.hits:
        sort = known[0][0] if known else "source" if halt.hits[0].point.kind == "break" else "data"
        reason = f"{sort} breakpoint".removeprefix("source ")
    elif debuggee.doing == "start":
        reason = "entry"
    if known:
        stop["hitBreakpointIds"] = [number for _, number in known]
    # Where there is nothing to add, an editor has its own words for the reason.
    is_plain = reason != "pause" and words in ("Paused.", "Ready.", "Stopped at a breakpoint.")
    return stop | {"reason": reason} | ({} if is_plain else {"description": words})


def exception_info(debuggee: Debuggee) -> Json:
    if not _is_exception(debuggee):
        raise OptionError("the program has not stopped at a fault or a trap")
    if debuggee.ending:
        first, *others = debuggee.reports
        lines = [first.message, *first.facts, *(f"help: {it}" for it in first.help.splitlines())]
        text = "\n".join([*lines, *map(str, others)])
        return {"exceptionId": first.code, "description": text, "breakMode": "unhandled"}
    rom, trap = debuggee.session.rom, frames.trap_just_taken(debuggee.session)
    assert trap
    cause, place = rom.machine.describe_cause(trap.cause), rom.locate(trap.pc)
    text = f"It came {'before' if trap.is_interrupt else 'in'} {place}, at cycle {trap.cycle}."
    return {"exceptionId": cause, "description": text, "breakMode": "always"}


def news_of_stop(debuggee: Debuggee, debugger: Debugger) -> list[str]:
    """For the console: what the marked line and the call stack do not show."""
    halt = debuggee.halt
    assert halt
    telling = [hit for hit in halt.hits if hit.error or hit.point.kind not in ("break", "catch")]
    news = [describe_hit(debugger, hit, debuggee.has_gone_back) for hit in telling]
    if halt.reason in ("starved", "end", "reset", "ebreak"):
        news += [brief_status(debuggee)["words"], *halt.message.splitlines()]
    return news


def _is_exception(debuggee: Debuggee) -> bool:
    if debuggee.halt is None or debuggee.ending:
        return debuggee.halt is not None
    is_caught = any(hit.point.kind == "catch" for hit in debuggee.halt.hits)
    return is_caught and frames.trap_just_taken(debuggee.session) is not None
