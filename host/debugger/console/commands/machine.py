"""Commands that show the machine's registers, screen and clock, and work its keyboard."""

import os
import shutil
import sys

from host.debugger.console import formats
from host.debugger.console.debugger import Debugger
from host.debugger.engine.expression_names import require_screen
from host.debugger.engine.interrupts import interrupts_of
from host.debugger.engine.protection import describe_protection
from host.debugger.engine.registers import (
    explain_csr,
    label_of_value,
    size_of_register,
    trap_csrs,
)
from host.display.terminal.mosaic import mosaic
from host.display.terminal.painter import Cell, colour_bits
from host.display.terminal.scene import cells_of
from host.scripts.reading import KeyScriptError, parse_keys
from vm import isa
from vm.base.errors import OptionError
from vm.events import key_name
from vm.machine import Machine
from vm.screen import Pixels

_FLAGS = {
    "NV": "invalid operation",
    "DZ": "division by zero",
    "OF": "overflow",
    "UF": "underflow",
    "NX": "inexact",
}
_ROUNDINGS = {
    "rne": "to the nearest, and a tie to even",
    "rtz": "towards zero",
    "rdn": "down",
    "rup": "up",
    "rmm": "to the nearest, and a tie away from zero",
    "reserved": "so an instruction that uses it is illegal",
}


def info_registers(debugger: Debugger, text: str) -> None:
    if names := text.replace(",", " ").replace("$", "").split():
        debugger.say(*[_register(debugger, name) for name in names])
        return
    scope = debugger.session.scope()
    cells = [
        f"{debugger.paint('name', f'{name:4}')} 0x{value:08x} {_meaning(debugger, name, value):22}"
        for name, value in ((name, scope.register(name)) for name in debugger.machine.regs)
    ]
    half = len(cells) // 2
    pairs = zip(cells[:half], cells[half:], strict=True)
    debugger.say(*(f"{left}  {right}".rstrip() for left, right in pairs))
    hardware, csrs = debugger.rom.hardware, trap_csrs(debugger.rom)
    others = ["pc", *["priv"] * hardware.has_user_mode, *csrs, *["fcsr"] * hardware.has_floats]
    debugger.say(*(_register(debugger, name) for name in others))


def info_float(debugger: Debugger, text: str) -> None:
    machine = debugger.machine
    if not debugger.rom.hardware.has_floats:
        raise OptionError(
            "there are no float registers: this program has no floating-point instructions"
        )
    used = [name for name in isa.FLOAT_REGISTER_NAMES if debugger.session.scope().register(name)]
    debugger.say(*(_register(debugger, name) for name in used))
    if len(used) < len(isa.FLOAT_REGISTER_NAMES):
        debugger.say(f"Every {'other ' * bool(used)}float register is 0.")
    flags = [f"{flag} ({_FLAGS[flag]})" for flag in (explain_csr(machine, "fflags") or "").split()]
    rounding = str(explain_csr(machine, "frm"))
    is_on = machine.board.state.float_state
    debugger.say(
        f"Flags:    {', '.join(flags) or 'none'}",
        f"Rounding: {rounding}, {_ROUNDINGS[rounding]}",
        f"Unit:     {'on' if is_on else 'off, until `li t0, 0x2000` and `csrs mstatus, t0`'}",
    )


def info_interrupts(debugger: Debugger, text: str) -> None:
    debugger.say(str(interrupts_of(debugger.session)))


def info_pmp(debugger: Debugger, text: str) -> None:
    debugger.say(describe_protection(debugger.machine))


def screen(debugger: Debugger, text: str) -> None:
    """With rulers, for `watch screen[ROW][COL]`."""
    if not debugger.machine.bitmap_area:
        require_screen(debugger.rom)
    picture = debugger.machine.screen
    if picture.pixels:
        _show_bitmap(debugger, picture.pixels)
        if picture.is_blank:
            return
    ruler = "".join(f"{column:<5}" for column in range(0, picture.columns, 5)).rstrip()
    edge = f"  +{'-' * picture.columns}+"
    coloured = debugger.output.coloured
    rows = cells_of(picture, sys.stdout.encoding) if coloured else map(_uncoloured, picture.lines)
    debugger.say(f"   {ruler}", edge)
    debugger.output.draw(
        [_uncoloured(f"{n:2}|") + row + _uncoloured("|") for n, row in enumerate(rows)]
    )
    debugger.say(edge)
    if debugger.machine.board.state.screen_hold:
        debugger.say("SCREEN_HOLD is 1: what has been drawn since then does not show yet.")


def _uncoloured(text: str) -> list[Cell]:
    return [(character, None) for character in text]


def _show_bitmap(debugger: Debugger, pixels: Pixels) -> None:
    bits = colour_bits(os.environ) if debugger.output.coloured else 0
    columns, rows = shutil.get_terminal_size()
    grid = mosaic(pixels, (columns, max(rows - 2, 1)), sys.stdout.encoding, bits)
    debugger.say(f"The bitmap, {pixels.width} x {pixels.height} at 0x{pixels.address:08x}:")
    debugger.output.draw(grid)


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
    line = f"0s {verb} {'hash' if text == '#' else text}"
    try:
        events = parse_keys(f"machine {debugger.rom.machine.name}\n{line}").events
    except KeyScriptError as error:  # its advice about a script's first lines is no use here
        raise OptionError(str(error).partition("error: ")[2].partition("; for virt")[0]) from None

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
    value = debugger.session.scope().register(name)
    meaning = explain_csr(debugger.machine, name)
    if name in isa.FLOAT_REGISTERS:
        meaning = formats.float_register(value, debugger.rom)
    elif meaning is None:
        meaning = (
            _meaning(debugger, name, value) if value or name not in trap_csrs(debugger.rom) else ""
        )
    digits = 2 * size_of_register(debugger.rom, name)
    return f"{debugger.paint('name', f'{name:8}')} 0x{value:0{digits}x} {meaning}".rstrip()


def _meaning(debugger: Debugger, name: str, value: int) -> str:
    if label := label_of_value(debugger.rom, value, name):
        return f"<{label}>"
    return str(isa.sign_extend(value, 32))


def _lap(start: tuple[int, ...], end: tuple[int, ...]) -> str:
    total, idle, instructions = (after - before for before, after in zip(start, end, strict=True))
    return (
        f"{formats.counted(total, 'cycle')} ({formats.duration(total)}), {idle} of them asleep; "
        f"{formats.counted(instructions, 'instruction')}"
    )
