"""Runs a workload on Unicorn, as a process like the other simulators."""

import sys

from elftools.elf.elffile import ELFFile
from unicorn import UC_ARCH_RISCV, UC_MODE_RISCV32, Uc

RAM, UART, POWER = 0x80000000, 0x10000000, 0x00100000

if __name__ == "__main__":
    cpu = Uc(UC_ARCH_RISCV, UC_MODE_RISCV32)
    cpu.mem_map(RAM, 1 << 24)
    cpu.mmio_map(UART, 4096, None, None, lambda *store: print(chr(store[3]), end=""), None)
    cpu.mmio_map(POWER, 4096, None, None, lambda *_: cpu.emu_stop(), None)
    with open(sys.argv[1], "rb") as stream:
        elf = ELFFile(stream)
        for segment in elf.iter_segments("PT_LOAD"):
            cpu.mem_write(segment["p_paddr"], segment.data())
        cpu.emu_start(elf["e_entry"], 0)
