"""Random programs with the extensions too. On `virt` they have user mode, PMP and the UART."""

from tests.vm.engine.random_programs import Writer
from tests.vm.extensions.edge_values import edge_value
from vm import isa

_FLOATS = ["fa0", "fa1", "fa2", "fa3"]
_LOW = ["a0", "a1", "a2", "a3", "a4"]  # that a compressed instruction can name
_BOUNDS = ["again", "r1", "r1 + 8", "handler", "near", "near + 8", "far", "far + 8", "far + 2048"]
_NO_WRITING = (0, 1, 4, 5)  # some of the rights of a PMP entry


class ExtendedWriter(Writer):
    # It reads the instruction, to tell its length.
    skip = "la s11, handler; bgeu s10, s11, lost; la s11, again; bltu s10, s11, lost\n"
    skip += "lhu s11, (s10); not s11, s11; andi s11, s11, 3; addi s10, s10, 2\n"
    skip += "bnez s11, 1f; addi s10, s10, 2; 1:"

    def __init__(self, seed):
        super().__init__(seed)
        self._kinds += [self.compressed] * 4 + [self.float] * 4 + [self.float_access, self.atomic]
        self._kinds += self.rng.sample([self.float_constant, self.float_csr, self.straddle], 2)

    def compressed(self):
        rng, one, other = self.rng, self.rng.choice(_LOW), self.rng.choice(_LOW)
        label, base = next(self._labels), rng.choice(["s0", "s1"])
        return rng.choice([
            f"c.{rng.choice(['add', 'sub', 'xor', 'mv'])} {one}, {other}",
            f"c.{rng.choice(['addi', 'srai', 'li'])} {one}, {rng.randint(1, 31)}",
            f"c.{rng.choice(['lw', 'sw'])} {one}, {4 * rng.randrange(4)}({base})",
            f"c.{rng.choice(['fld', 'fsd', 'flw', 'fsw'])} fa1, {8 * rng.randrange(2)}({base})",
            f"c.{rng.choice(['beqz', 'bnez'])} {one}, {label}; {self.compute()}; {label}:",
            f"la t2, {label}; c.jr t2; c.ebreak; {label}:",
        ])  # fmt: skip

    def float(self):
        rng = self.rng
        entry = rng.choice([entry for entry in isa.FLOATS if entry.format == isa.FLOAT])
        fields = {"rm": rng.choice([7, 7, 7, 0, rng.randrange(8)]), "rd": rng.choice([0, 10, 11])}
        parts = (fields.get(f, rng.randrange(10, 14)) << isa.FIELDS[f] for f in entry.fields)
        return f".insn {entry.bits | sum(parts)}"

    def float_constant(self):
        rng, name = self.rng, self.rng.choice(_FLOATS)
        low, high = edge_value(rng, 4), rng.choice([-1, edge_value(rng, 8) >> 32])
        return f"li t2, {low}; sw t2, -8(sp); li t2, {high}; sw t2, -4(sp); fld {name}, -8(sp)"

    def float_access(self):
        rng = self.rng
        name, offset = rng.choice(isa.FLOATS[:4]).mnemonic, rng.choice([0, 8, -8, 4, 1])
        return f"{name} {rng.choice(_FLOATS)}, {offset}(s{rng.randrange(4)})"

    def float_csr(self):
        rng = self.rng
        return rng.choice([
            f"csrrwi a0, frm, {rng.choice([0, 0, 0, rng.randrange(8)])}",
            f"csrrwi a1, fflags, {rng.randrange(2)}",
            f"li t2, 0x6000; csrc mstatus, t2; {self.float()}; li t2, {rng.choice([2, 4]) << 12}"
            "; csrs mstatus, t2",
        ])  # fmt: skip

    def atomic(self):
        name, base = self.rng.choice(isa.ATOMICS).mnemonic, f"(s{self.rng.randrange(4)})"
        if name in ("lr.w", "sc.w"):
            return f"lr.w a0, {base}; {self.compute()}; sc.w a1, {self.value()}, {base}"
        return f"{name} {self.value()}, {self.value()}, {base}"

    def straddle(self):
        """It turns an instruction of four bytes into two of two, and back."""
        label = next(self._labels)
        flip = f"la t2, {label}; lbu t3, (t2); xori t3, t3, 0x12; sb t3, (t2)"
        return (
            f"csrr t2, time; andi t2, t2, 7; bnez t2, {label}; {flip}; {label}: .half 0x593, 0x505"
        )


class VirtWriter(ExtendedWriter):
    take_key = "li s9, 0x0c200004; lw s11, (s9); li s10, UART; lbu s10, (s10); sw s11, (s9)"

    def __init__(self, seed):
        super().__init__(seed)
        self._kinds += self.rng.sample([self.protect, self.change_mode, self.uart], 2)
        self.begin = self.change_mode()
        # An `ecall` from user mode returns in machine mode.
        self.skip = f"addi s9, s9, -8; bnez s9, 1f; li s9, 0x1800; csrs mstatus, s9; 1: {self.skip}"

    def set_up(self):
        everything = "li t0, -1; csrw pmpaddr4, t0; csrwi pmpcfg1, 0x1f; csrwi mcounteren, 7"
        plic = "li t1, 1; li t0, 0x0c000028; sw t1, (t0); li t0, UART; sb t1, 1(t0)"
        plic += "; li t0, 0x0c002000; li t1, 1 << 10; sw t1, (t0)"
        return f"{everything}; {plic}; {self.protect()}; {self.protect()}"

    def protect(self):
        rng = self.rng
        rights = [rng.choice([7, 7, 7, 3, rng.choice(_NO_WRITING)]) for _ in range(4)]
        settings = [7 | 1 << 3] + [right | rng.randrange(4) << 3 for right in rights[1:]]
        if rng.randrange(12) == 0:
            settings[3] = 0x80 | 2 << 3 | rng.choice(_NO_WRITING) | 4  # locked
        place = f"la t2, {rng.choice(_BOUNDS)}; srli t2, t2, 2; csrw pmpaddr{rng.randrange(4)}, t2"
        return f"{place}; li t2, {int.from_bytes(settings, 'little')}; csrw pmpcfg0, t2"

    def change_mode(self):
        label = next(self._labels)
        to_user = f"li t2, 0x1800; csrc mstatus, t2; la t2, {label}; csrw mepc, t2; mret; {label}:"
        as_user = "li t2, 0x1800; csrc mstatus, t2; li t2, 1 << 17; csrs mstatus, t2"
        return self.rng.choice([to_user] * 4 + ["ecall", "ecall", as_user])

    def uart(self):
        offset = self.rng.choice([0, 0, 1, 2, 5, 5])
        return f"li t2, UART; {self.rng.choice(['lbu', 'lbu', 'sb'])} {self.value()}, {offset}(t2)"


def extended_program(seed, machine):
    return (VirtWriter if machine == "virt" else ExtendedWriter)(seed).program()
