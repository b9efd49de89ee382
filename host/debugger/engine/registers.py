"""The registers, the CSRs and pc, by name."""

from host.base.quantities import quoted
from vm import causes, isa
from vm.base.errors import OptionError
from vm.machine import Machine

TRAP_CSRS = ("mstatus", "mie", "mip", "mtvec", "mepc", "mcause", "mtval", "mscratch")
_SOURCE_BITS = dict(sorted((source.bit, source.name) for source in causes.SOURCES.values()))
NAMED_BITS = {
    "mstatus": {causes.MIE: "MIE", causes.MPIE: "MPIE"},
    "mie": _SOURCE_BITS,
    "mip": _SOURCE_BITS,
}


def read_register(machine: Machine, name: str) -> int:
    if name == "pc":
        return machine.pc
    if name not in isa.REGISTERS and name not in isa.CSRS:
        raise OptionError(f"{quoted(name)} is not a register or a CSR")
    return (machine.csrs if name in isa.CSRS else machine.regs)[name]


def write_register(machine: Machine, name: str, value: int) -> None:
    if name != "pc":
        (machine.csrs if name in isa.CSRS else machine.regs)[name] = value
    elif value % isa.ALIGNMENT:
        raise OptionError(f"no instruction can be at 0x{value:08x}")
    else:
        state = machine.board.state
        state.pc, state.asleep, state.nap_until = value, 0, 0


def read_all(machine: Machine) -> dict[str, int]:
    """Those that are worth comparing before and after a move."""
    return dict(machine.regs) | {name: machine.csrs[name] for name in TRAP_CSRS}
