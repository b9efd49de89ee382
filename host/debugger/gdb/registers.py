"""The registers by GDB's numbers, and the target description that tells it about them."""

from vm import isa
from vm.base.errors import OptionError

GENERAL = dict(enumerate((*isa.REGISTER_NAMES, "pc")))  # what the `g` packet holds
_FIRST_CSR = 65
# The 87 performance counters and events always read 0, and would bury the rest.
_CSRS = {_FIRST_CSR + number: name for name, number in isa.CSRS.items() if "hpm" not in name}
_NAMES = GENERAL | _CSRS
_TYPES = dict.fromkeys(("ra", "pc", "mepc", "mtvec"), "code_ptr")
_TYPES |= dict.fromkeys(("sp", "gp", "tp"), "data_ptr")


def describe_target() -> bytes:
    # With no OS named, GDB assumes Linux. It then steps by planting a breakpoint where it
    # expects the next instruction, and loses the program at `mret`.
    return (
        '<?xml version="1.0"?><!DOCTYPE target SYSTEM "gdb-target.dtd"><target version="1.0">'
        "<architecture>riscv:rv32</architecture><osabi>none</osabi>"
        + _feature("cpu", GENERAL)
        + _feature("csr", _CSRS)
        + "</target>"
    ).encode()


def name_of(number: int) -> str:
    if number not in _NAMES:
        raise OptionError(f"there is no register number {number}")
    return _NAMES[number]


def _feature(name: str, registers: dict[int, str]) -> str:
    rows = "".join(
        f'<reg name="{name}" bitsize="32" regnum="{number}" type="{_TYPES.get(name, "int")}"/>'
        for number, name in registers.items()
    )
    return f'<feature name="org.gnu.gdb.riscv.{name}">{rows}</feature>'
