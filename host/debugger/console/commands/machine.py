"""Commands that show the machine's registers, screen and clock, and work its keyboard."""

import os
import sys

from host.debugger.console import formats
from host.debugger.console.debugger import Debugger
from host.debugger.engine.interrupts import interrupts_of
from host.debugger.engine.registers import NAMED_BITS, TRAP_CSRS, read_register
from host.scripts.reading import KeyScriptError, parse_keys
from vm import isa
from vm.base.errors import OptionError
from vm.causes import describe_cause
from vm.events import key_name
from vm.machine import Machine


def info_registers(debugger: Debugger, text: str) -> None:
    if names := text.replace(",", " ").replace("$", "").split():
        debugger.say(*[_register(debugger, name) for name in names])
        return
    cells = [
        f"{debugger.paint('name', f'{name:4}')} 0x{value:08x} {_meaning(debugger, value):22}"
        for name, value in debugger.machine.regs.items()
    ]
    half = len(cells) // 2
    pairs = zip(cells[:half], cells[half:], strict=True)
    debugger.say(*(f"{left}  {right}".rstrip() for left, right in pairs))
    debugger.say(*(_register(debugger, name) for name in ("pc", *TRAP_CSRS)))


def info_interrupts(debugger: Debugger, text: str) -> None:
    debugger.say(str(interrupts_of(debugger.session)))


def screen(debugger: Debugger, text: str) -> None:
    """With rulers, for `watch screen[ROW][COL]`."""
    picture = debugger.machine.screen
    rows = picture.lines
    if debugger.output.coloured:
        from host.display.terminal.painter import PLAIN, styles
        from host.display.terminal.scene import cells_of

        style = styles(os.environ)
        rows = [
            "".join(style[attribute or 0] + character for character, attribute in cells) + PLAIN
            for cells in cells_of(picture, sys.stdout.encoding)
        ]
    ruler = "".join(f"{column:<5}" for column in range(0, picture.columns, 5)).rstrip()
    edge = f"  +{'-' * picture.columns}+"
    debugger.say(f"   {ruler}", edge, *(f"{n:2}|{row}|" for n, row in enumerate(rows)), edge)
    if debugger.machine.read_word(debugger.rom.machine.at.SCREEN_HOLD):
        debugger.say("SCREEN_HOLD is 1: what has been drawn since then does not show yet.")


def cycles(debugger: Debugger, text: str) -> None:
    machine = debugger.machine
    now = (machine.cycles, machine.idle_cycles, machine.instructions)
    debugger.say(f"Since reset:         {_lap((0, 0, 0), now)}")
    if debugger.lap:
        debugger.say(f"Since last `cycles`: {_lap(debugger.lap, now)}")
    debugger.lap = now


def keys(debugger: Debugger, text: str, *, verb: str) -> None:
    """`press`, `hold`, `release` and `type` read as they do in a key script."""
    if verb == "type" and text[0] not in "\"'“”„‘":
        text = '"{}"'.format(text.replace('"', '\\"'))
    try:
        events = parse_keys(f"0s {verb} {'hash' if text == '#' else text}").events
    except KeyScriptError as error:
        raise OptionError(str(error).partition("error: ")[2]) from None

    def schedule(machine: Machine) -> None:
        for event in events:
            getattr(machine, event.action)(event.value, at=machine.cycles + event.cycle)

    debugger.change(schedule)
    if verb == "type":
        debugger.say(f"{formats.counted(len(events), 'key')} will arrive, 10 ms apart from now.")
    else:
        state = {"press": "pressed", "hold": "held down", "release": "released"}[verb]
        debugger.say(f"The key `{key_name(events[0].value)}` is {state}.")


def _register(debugger: Debugger, name: str) -> str:
    value = read_register(debugger.machine, name)
    if name in NAMED_BITS:
        meaning = " ".join(word for bit, word in NAMED_BITS[name].items() if value & bit)
    elif name == "mcause":
        meaning = describe_cause(value) if value else ""
    else:
        meaning = _meaning(debugger, value) if value or name not in TRAP_CSRS else ""
    return f"{debugger.paint('name', f'{name:8}')} 0x{value:08x} {meaning}".rstrip()


def _meaning(debugger: Debugger, value: int) -> str:
    if label := debugger.rom.label_at(value):
        return f"<{label}>"
    return str(isa.sign_extend(value, 32))


def _lap(start: tuple[int, ...], end: tuple[int, ...]) -> str:
    total, idle, instructions = (after - before for before, after in zip(start, end, strict=True))
    return (
        f"{formats.counted(total, 'cycle')} ({formats.duration(total)}), {idle} of them asleep; "
        f"{formats.counted(instructions, 'instruction')}"
    )
