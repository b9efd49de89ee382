"""Registers and CSRs as rows of an editor's tree of variables."""

from typing import NamedTuple

from host.debugger.console import formats
from host.debugger.engine.registers import explain_csr, label_of_value, named_bits, trap_csrs
from host.debugger.engine.scope import FrameScope
from vm import causes, isa
from vm.explain.vocabulary import vocabulary
from vm.machine import Machine


class CsrField(NamedTuple):
    mask: int

    def of(self, whole: int) -> int:
        return (whole & self.mask) // (self.mask & -self.mask)

    def put(self, value: int, whole: int) -> int:
        return whole & ~self.mask | value * (self.mask & -self.mask)


def csr_names(machine: Machine) -> list[str]:
    hardware = machine.rom.hardware
    return [*["priv"] * hardware.has_user_mode, *trap_csrs(machine.rom), "cycle", "instret"]


def register_text(scope: FrameScope, machine: Machine, name: str, in_hex: bool) -> str:
    """As a number, or in hex if it looks like an address. The other way comes second."""
    rom, value = machine.rom, scope.register(name)
    if name in isa.FLOAT_REGISTERS:
        return f"{value:#x}" if in_hex else formats.float_register(value, rom)
    if name == "priv":
        return str(explain_csr(machine, name))
    if name in ("cycle", "instret"):
        return str(value)
    if name not in (*isa.REGISTERS, "pc"):
        words = explain_csr(machine, name)
        label = rom.label_at(value & ~3 if name == vocabulary(rom.machine).vector else value)
        words = f"<{label}>" if words is None and label and value else words
        return f"0x{value:08x} {words or ''}".rstrip()
    if label := label_of_value(rom, value, name):
        return f"0x{value:08x} <{label}>"
    brief = formats.brief(value, rom)
    if in_hex or name in ("sp", "pc") or brief.startswith("0x"):
        return f"0x{value:08x}"
    return brief if 0 <= value <= 9 else f"{brief} ({value:#x})"


def fields_of(machine: Machine, name: str) -> dict[str, CsrField]:
    rom, say = machine.rom, vocabulary(machine.rom.machine)
    fields = {bit: CsrField(mask) for mask, bit in named_bits(rom).get(name, {}).items()}
    if name == "mstatus" and rom.hardware.has_user_mode:
        fields |= {"MPP": CsrField(causes.MPP), "MPRV": CsrField(causes.MPRV)}
        fields["TW"] = CsrField(causes.TW)
    if name == "mstatus" and rom.hardware.has_floats:
        fields["FS"] = CsrField(causes.FS)
    if name == say.cause:
        fields = {"interrupt": CsrField(causes.INTERRUPT), "code": CsrField(causes.INTERRUPT - 1)}
    if name == say.vector:
        fields = {"vectored": CsrField(causes.VECTORED)}
    return fields
