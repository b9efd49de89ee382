"""Commands that show values, and `set`, which changes one."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from host.debugger.console import formats, views
from host.debugger.console.commands import arguments
from host.debugger.console.debugger import Debugger, Displayed
from host.debugger.console.formats import Format, split_format
from host.debugger.engine import expressions, locations
from host.debugger.engine.c.model import OptimizedOut
from host.debugger.engine.c.showing import GONE, string_at, text_of
from host.debugger.engine.c.terms import datum_of
from host.debugger.engine.expression_names import advise_on_width
from host.debugger.engine.expression_terms import Real, Term
from host.debugger.engine.registers import size_of_register
from host.debugger.engine.scope import FrameScope
from vm.base.errors import OptionError, Tick32Error
from vm.isa import WORD

_MAX_ITEMS = 65536
_ASSIGNS = re.compile(r"(?<![=!<>'])(?:<<|>>|[-+*/%&|^])?=(?!=)")
_COUNTERS = re.compile(r"\$m?(cycle|time|instret)")  # never addresses, however large
_GDB_SETTINGS = re.compile(r"(pagination|confirm) +off|(height|width) +(0|unlimited)")


def print_value(debugger: Debugger, text: str) -> None:
    format, text = split_format(text)
    if format.is_for_memory:
        raise OptionError("`print` takes one format of x d u o t c a z f; for the others, use `x`")
    if _ASSIGNS.search(text):
        set_value(debugger, text)
    else:
        scope = debugger.session.scope()
        term = expressions.parse(text, debugger.rom, scope)
        advice = [] if format.letter == "f" or term.datum else advise_on_width(text, debugger.rom)
        debugger.say(_value(debugger, scope, text, format.letter), *advice)
        debugger.say(*[debugger.paint("faint", term.note)] if term.note else [])


def set_value(debugger: Debugger, text: str) -> None:
    if _GDB_SETTINGS.fullmatch(text):  # scripts often open with these, and they always hold here
        return
    text = re.sub(r"^var(iable)?\s+(?=[^=\s])", "", text)
    scope = debugger.session.scope()
    debugger.change(expressions.assignment(text, debugger.rom, debugger.machine, scope))
    with suppress(OptionError):  # the write itself may have moved the place
        debugger.say(_value(debugger, scope, _ASSIGNS.split(text)[0].strip(), ""))


def examine(debugger: Debugger, text: str) -> None:
    typed, text = split_format(text)
    address = locations.data_address(debugger.session, text) if text else debugger.examine_next
    if address is None:
        raise OptionError("`x` needs an address, such as: x/8xw $sp")
    last = debugger.examine_format
    format = _completed(typed, last) if text or typed != Format() else last
    debugger.examine_format = format
    for row, after in _memory(debugger, address, format):
        debugger.say(row)
        debugger.examine_next = after & WORD


def display(debugger: Debugger, text: str) -> None:
    if text:
        scope = debugger.session.scope()
        term = expressions.parse(split_format(text)[1], debugger.rom, scope)  # any error comes now
        debugger.last_display += 1
        debugger.displays[debugger.last_display] = Displayed(
            text, scope.function if term.has_local else None
        )
    show_displays(debugger, [debugger.last_display] if text else debugger.displays)


def show_displays(debugger: Debugger, numbers: Iterable[int]) -> None:
    for number in numbers:
        text, function = debugger.displays[number]
        format, what = split_format(text)
        scope = replace(debugger.session.scope(), sees_locals=function is not None)
        if function and not (scope.function == function and _has_locals(what, scope)):
            continue
        try:
            if format.is_for_memory:
                whole = _completed(format, Format(1, "x", 4))
                memory = _memory(
                    debugger, locations.data_address(debugger.session, what, scope), whole
                )
                shown = "\n".join([f"x{text}", *(row for row, _ in memory)])
            else:
                shown = _value(debugger, scope, what, format.letter)
        except Tick32Error as error:
            shown = f"{text}: {error}"
        debugger.say(f"{number}: {shown}")


def undisplay(debugger: Debugger, text: str) -> None:
    numbers = arguments.numbers(text) if text else list(debugger.displays)
    if unknown := [number for number in numbers if number not in debugger.displays]:
        raise OptionError(f"there is no display number {unknown[0]}")
    for number in numbers:
        del debugger.displays[number]


def info_display(debugger: Debugger, text: str) -> None:
    rows = [
        f"{number}: {text}{f' (in {function})' if function else ''}"
        for number, (text, function) in debugger.displays.items()
    ]
    debugger.say(*rows or ["Nothing is displayed at each stop."])


def _has_locals(text: str, scope: FrameScope) -> bool:
    """False outside the block that declares them."""
    try:
        return expressions.parse(text, scope.rom, scope).has_local
    except OptionError:
        return False


def _value(debugger: Debugger, scope: FrameScope, text: str, letter: str) -> str:
    expression = expressions.parse(text, debugger.rom, scope)
    if expression.datum or expression.type.c:
        return f"{text} = {debugger.paint('value', _typed(debugger, expression, letter))}"
    if letter == "f" and text in debugger.rom.symbols and debugger.rom.find_symbol(text).size == 8:
        expression = expressions.parse(f"{{long long}}&{text}", debugger.rom)  # one of C's doubles
    if expression.real:
        shown = _float(scope, expression, expression.real(debugger.machine), letter)
        return f"{text} = {debugger.paint('value', shown)}"
    value, place = expression.value(debugger.machine), expression.place(debugger.machine)
    rom, in_memory = debugger.rom, place if place and place.register is None else None
    if letter:
        size = min(in_memory.length, 8) if in_memory else 4 if -(2**31) <= value <= WORD else 8
        shown = formats.number(value, letter, size, rom)
    elif in_memory and (cell := formats.cell(value, in_memory.address, in_memory.length, rom)):
        shown = cell
    elif _COUNTERS.search(text):
        shown = str(value)
    else:
        shown = formats.natural(value, rom)
    return f"{text} = {debugger.paint('value', shown)}"


def _typed(debugger: Debugger, expression: Term, letter: str) -> str:
    """Something with one of C's types. A format applies to each number in it."""
    machine, rom = debugger.machine, debugger.rom
    try:
        datum = datum_of(expression, machine)
        sort = datum.type.sort
        if sort == "int" and not letter:
            return formats.natural(datum.number(machine), rom)
    except OptimizedOut:
        return GONE

    def formatted(value: int, size: int) -> str:
        return formats.number(value, letter, size, rom, padded=sort == "float")

    return text_of(datum, machine, formatted if letter else None)


def _float(scope: FrameScope, expression: Term, real: Real, letter: str) -> str:
    """A format for whole numbers shows its bits, as they are stored."""
    machine, rom, name = scope.machine, scope.rom, expression.register
    if letter in ("", "f"):
        return formats.float_register(scope.register(name), rom) if name else real.text
    bits, size = real.bits, real.size or 8
    if name:
        bits, size = scope.register(name), size_of_register(rom, name)
    elif expression.address:
        bits = int.from_bytes(machine.read_bytes(expression.address(machine), size), "little")
    return formats.number(bits, letter, size, rom, padded=True)


def _completed(typed: Format, last: Format) -> Format:
    """What is not typed stays as it was, as in GDB."""
    repeat = 1 if typed.repeat is None else typed.repeat
    if not 1 <= repeat <= _MAX_ITEMS:
        raise OptionError(f"`x` shows 1 to {_MAX_ITEMS} items, not {repeat}")
    letter = typed.letter or ("x" if typed.size and last.letter in ("s", "i") else last.letter)
    usual = {"c": 1, "a": 4}.get(letter, 4 if last.letter == "c" else last.size)
    if letter == "f" and usual != 8:
        usual = 4
    return Format(repeat, letter, typed.size or usual)


def _memory(debugger: Debugger, address: int, format: Format) -> Iterator[tuple[str, int]]:
    """Rows, each with the address that follows it."""
    machine, rom, memory = debugger.machine, debugger.rom, debugger.machine.board.memory
    left, letter, size = format.repeat or 1, format.letter, format.size or 4
    across = 1 if letter in ("s", "i") else {1: 8, 2: 8, 4: 4, 8: 2}[size]
    across = min(across, max(8 // size, 1)) if letter in ("t", "a") else across
    if letter == "i":
        address = locations.instruction_start(machine, address)
    while left > 0:
        margin = debugger.paint("faint", f"{rom.name_address(address)}:")
        if letter == "i":
            row, length = views.instruction_row(debugger, address), memory.after(address) - address
        elif letter == "s":
            text, length = string_at(machine, address)
            row = f"{margin}  {text}"
        else:
            length = min(left, across) * size
            data = machine.read_bytes(address, length)
            values = (int.from_bytes(data[i : i + size], "little") for i in range(0, length, size))
            items = [formats.number(value, letter, size, rom, padded=True) for value in values]
            width = 3 * size + 1 if letter == "f" else 2 * size + 2
            row = "  ".join([margin, *(item.rjust(width) for item in items)])
        address, left = address + length, left - across
        yield row, address
