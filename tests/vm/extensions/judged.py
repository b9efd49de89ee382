"""Programs that work through a table of cases and save their results, here and on QEMU."""

import os

from tests.vm.gnu import run
from tick32 import Machine, assemble

EFFORT = int(os.environ.get("TICK32_SEEDS", 16)) // 16 or 1

# It saves the bytes from `results` up to s1, and exits.
_SAVE = """
.text; .balign 4
save:
    li a0, 1; la a1, to_open; jal semihost
    la a1, to_write; la t0, results; sub t0, s1, t0; sw a0, 0(a1); sw t0, 8(a1)
    li a0, 5; jal semihost
    li t0, 0x100000; li t1, 0x5555; sw t1, (t0)
    .balign 16
semihost:
    slli zero, zero, 31; ebreak; srai zero, zero, 7; ret
.data; .balign 4
to_open: .word name, 4, 3
to_write: .word 0, results, 0
name: .string "out"
"""


def program(source, folder, cases, room):
    """`cases` are the bytes at that label, and `room` is the size of `results`."""
    (folder / "cases").write_bytes(cases)
    data = f'.balign 4096; cases: .incbin "cases"\n.bss; .balign 4096; results: .space {room}'
    return assemble(f"{source}\n{_SAVE}\n{data}", include=[folder], machine="virt")


def results_on_qemu(rom, folder):
    rom.save(folder / "a.elf")
    board = "-M virt -bios none -display none -nic none -semihosting"
    done = run(
        "qemu-system-riscv32", *board.split(), "-device", "loader,file=a.elf,cpu-num=0", cwd=folder
    )
    assert done.returncode == 0, done.stderr
    return (folder / "out").read_bytes()


def results_here(rom):
    machine = Machine(rom)
    assert machine.run(seconds=100).exit_code == 0
    return machine.files["out"]
