"""The call stack. A frame's id is its level in the backtrace, plus one."""

from host.debugger.engine import frames
from host.debugger.engine.locations import routine_at
from host.editors.dap.debuggee import Debuggee
from host.editors.dap.memory import reference_to
from host.editors.dap.wire import Details, Json
from vm.base.text import printable

_MOST_FRAMES = 1000  # in one answer


def level_in(arguments: Details) -> int:
    return max(arguments.amount("frameId") - 1, 0)


def stack_trace(debuggee: Debuggee, arguments: Details) -> Json:
    total = debuggee.session.calls.depth + 1
    start = min(arguments.amount("startFrame"), total)
    count = min(arguments.amount("levels") or _MOST_FRAMES, _MOST_FRAMES)
    levels = list(enumerate(frames.backtrace(debuggee.session, start + count)))[start:]
    shown = [_frame(debuggee, number, level) for number, level in levels]
    return {"stackFrames": shown, "totalFrames": total}


def _frame(debuggee: Debuggee, number: int, level: frames.Level) -> Json:
    rom, address = debuggee.session.rom, level.pc if number else debuggee.place
    names = (routine_at(rom, address) or reference_to(address), level.within)
    name = ", in ".join(filter(None, dict.fromkeys(names)))
    if level.trap:
        cause = rom.machine.describe_cause(level.trap.cause).removesuffix(" interrupt")
        name += f" (hit by {cause})" if level.trap.is_interrupt else f" (trap: {cause})"
    frame = {
        "id": number + 1,
        "name": printable(name),
        "instructionPointerReference": reference_to(address),
    }
    if place := debuggee.places.at(address):
        return frame | place | {"column": debuggee.places.first_column}
    return frame | {"line": 0, "column": 0, "presentationHint": "subtle"}
