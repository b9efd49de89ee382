"""What a name means in an expression: a symbol, a register, a device or a screen cell."""

import math
import re

from host.base.quantities import quoted
from host.debugger.engine import expression_floats as floats
from host.debugger.engine import expression_terms as terms
from host.debugger.engine.expression_terms import INT, UNSIGNED, Term, Type, number, stored
from host.debugger.engine.registers import read_register, register_names, why_absent
from host.debugger.engine.scope import FrameScope
from vm import isa, memory_map
from vm.base import units
from vm.base.errors import OptionError
from vm.base.spelling import did_you_mean
from vm.elf.parts import ElfSymbol
from vm.explain.vocabulary import vocabulary
from vm.machine import Machine
from vm.rom import Rom

_CONSTANTS = vars(units) | vars(memory_map)
_FLOAT_CONSTANTS = {"inf": math.inf, "nan": math.nan}
CELL_PARTS = {".char": (0, 1), ".attr": (1, 1), ".cell": (0, 2)}  # offset and size

_HOLD_ADDRESSES = ("ra", "sp", "gp", "tp")
_DEVICE_PAGE_SIZE = 0x100
_DATA = "float|double|byte|half|dword|string|ascii|asciz|asciiz"


def has_symbol(name: str, rom: Rom) -> bool:
    return name in rom.symbols or any(symbol.name == name for symbol in rom.symbol_table)


def look_up(name: str, rom: Rom, outer: FrameScope | None = None) -> Term:
    """Registers are those of `outer`, if it is given."""
    if has_symbol(name, rom):
        return _symbol(rom.find_symbol(name), rom)
    hardware = _hardware(rom)
    if name in hardware:
        return number(hardware[name])
    timer = () if rom.machine.layout else ("mtime", "mtimecmp")
    registers = [*timer, *register_names(rom)]
    if name.removeprefix("$") in registers:
        return _register(name.removeprefix("$"), outer)
    if name in _FLOAT_CONSTANTS:
        return floats.literal(_FLOAT_CONSTANTS[name])
    if name in rom.machine.at._fields:
        raise OptionError(f"the {rom.machine.name} machine has no {name}")
    if name == "screen":
        require_cells(rom)
        raise OptionError("a cell of the screen is `screen[row][col]`")
    if name.startswith("$"):
        advice = did_you_mean(name, [f"${known}" for known in registers])
        advice = why_absent(name[1:], rom) or advice
        if has_symbol(name[1:], rom) or name[1:] in hardware:
            advice = f"write `{name[1:]}`, without the `$`"
        csr = vocabulary(rom.machine).cause if rom.machine.sources else "cycle"
        advice = advice or f"registers look like `$a0`, `$pc` and `${csr}`"
        raise OptionError(f"there is no register {quoted(name)}; {advice}")
    advice = did_you_mean(name, [*registers, *hardware, *rom.symbols])
    raise OptionError(f"{rom.name} has no symbol {quoted(name)}{'; ' if advice else ''}{advice}")


def require_screen(rom: Rom) -> None:
    if not rom.machine.has_screen:
        how = "its UART" if rom.machine.has_serial_input else "`ecall`"
        raise OptionError(f"the {rom.machine.name} machine has no screen: programs print by {how}")


def require_cells(rom: Rom) -> None:
    require_screen(rom)
    if rom.machine.at.SCREEN == memory_map.ABSENT:
        raise OptionError(
            "the Display's cells have no addresses: `screen` shows them, and "
            f"`watch *0x{rom.machine.at.TX_DATA:08x}` follows what is sent to it"
        )


def screen_cell(row: Term, column: Term, part: str) -> Term:
    offset, size = CELL_PARTS[part]

    def address(machine: Machine) -> int:
        state, y, x = machine.board.state, row.value(machine), column.value(machine)
        if not (0 <= y < state.rows and 0 <= x < state.columns):
            raise OptionError(
                f"`screen[{y}][{x}]` is off the screen: rows are 0 to {state.rows - 1}, "
                f"and columns 0 to {state.columns - 1}"
            )
        return machine.board.at.SCREEN + 2 * (y * state.columns + x) + offset

    return stored(address, Type(size, False))


def _hardware(rom: Rom) -> dict[str, int]:
    """The machine's addresses and sizes, which a program need not have defined."""
    known = _CONSTANTS | rom.machine.at._asdict() | {"DEFAULT_RAM_SIZE": rom.machine.ram_size}
    return {
        name: value
        for name, value in known.items()
        if name.isupper() and name != "NEVER" and value != memory_map.ABSENT
    }


def _symbol(symbol: ElfSymbol, rom: Rom) -> Term:
    value = symbol.value
    if symbol.kind == "data":
        return stored(lambda machine: value, type_of_label(symbol, rom))
    # An ELF file does not say whether a constant is negative: it is, unless it can be an address.
    in_device_page = 0 <= value - rom.machine.at.KEY_STATUS < _DEVICE_PAGE_SIZE
    is_address = value <= rom.machine.at.RAM + memory_map.MAX_RAM_SIZE or in_device_page
    return number(value if is_address else INT.wrap(value))


def type_of_label(symbol: ElfSymbol, rom: Rom) -> Type:
    if size := _size_of_float(symbol, rom):
        return Type(size, True, is_float=True)
    size = _size_of(symbol, rom)
    return Type(size, size == 4)


def _size_of_float(symbol: ElfSymbol, rom: Rom) -> int:
    return {"float": 4, "double": 8}.get(directive_of(symbol, rom), 0)


def directive_of(symbol: ElfSymbol, rom: Rom) -> str:
    """Such as "float", if the source has that after it. An ELF file's symbols have no types."""
    pattern = rf"(?m)^[ \t]*{re.escape(symbol.name)}:(?:\s|#.*\n)*\.({_DATA})\b"
    own = rom.sources.get(symbol.file)
    # A name that two files define may be a float in only the other one.
    is_shared = sum(other.name == symbol.name for other in rom.symbol_table) > 1
    for text in [own or ""] if is_shared else rom.sources.values():
        if match := re.search(pattern, text):
            return match[1]
    return ""


def advise_on_width(text: str, rom: Rom) -> list[str]:
    """If `text` is a variable that may be one of C's doubles, of which it means only half."""
    if not (rom.hardware.has_floats and text in rom.symbols):
        return []
    symbol = rom.find_symbol(text)
    if symbol.kind != "data" or symbol.size != 8 or _size_of_float(symbol, rom):
        return []
    return [f"That is the first word of its 8 bytes. If it is a double, write `{{double}}&{text}`."]


def room_of(symbol: ElfSymbol, rom: Rom) -> int:
    """Its `.size`, or else the bytes up to the next label."""
    ends = [other.value for other in rom.symbol_table if other.kind != "constant"]
    ends += [section.end for section in rom.sections]
    return symbol.size or min((end - symbol.value for end in ends if end > symbol.value), default=4)


def _size_of(symbol: ElfSymbol, rom: Rom) -> int:
    """The widest access that is aligned and has room."""
    if (room := room_of(symbol, rom)) < 4:
        return 2 if room == 2 else 1
    return next(size for size in (4, 2, 1) if symbol.value % size == 0)


def _register(name: str, outer: FrameScope | None) -> Term:
    def read(machine: Machine) -> int:
        return outer.register(name) if outer else read_register(machine, name)

    if name in ("cycle", "mtime"):
        return Term(lambda machine: machine.cycles, terms.WIDE)
    if name == "mtimecmp":
        return stored(lambda machine: machine.board.at.MTIMECMP, terms.UNSIGNED_WIDE)
    if name in isa.FLOAT_REGISTERS:
        return floats.register(name, read)
    if (index := isa.REGISTERS.get(name)) is not None:
        name = isa.REGISTER_NAMES[index]
        if name not in _HOLD_ADDRESSES and outer:
            return Term(lambda machine: INT.wrap(read(machine)), INT, register=name)
        if name not in _HOLD_ADDRESSES:
            return Term(lambda machine: machine.board.state.x[index], INT, register=name)
    return Term(read, UNSIGNED, register=name)
