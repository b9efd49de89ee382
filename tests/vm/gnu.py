"""Building programs with GCC, and running them here and on QEMU."""

import subprocess

from tests.tools import missing, require
from tick32 import Machine, load_rom
from vm.isa import GCC_FLAGS

BARE = f"{GCC_FLAGS} -nostdlib -Wl,-Ttext=0x80000000"


def run(tool, *args, **options):
    command = [require(tool), *args]
    return subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=60, **options
    )


def require_picolibc():
    if run("riscv64-unknown-elf-gcc", "--specs=picolibc.specs", "-dumpversion").returncode:
        missing("picolibc is not installed")


def build(folder, flags, *sources):
    result = run("riscv64-unknown-elf-gcc", *sources, *flags.split(), "-o", "a.elf", cwd=folder)
    assert result.returncode == 0, result.stderr
    return folder / "a.elf"


def build_text(folder, text, flags=BARE, name="a.c"):
    (folder / name).write_text(text)
    return build(folder, flags, name)


def on_qemu(path):
    """The exit code and the console."""
    board = "-M virt -bios none -display none -nic none -monitor none -serial stdio"
    loader = f"loader,file={path.name},cpu-num=0"
    result = run("qemu-system-riscv32", *board.split(), "-device", loader, cwd=path.parent)
    return result.returncode, result.stdout


def on_tick32(path, **options):
    machine = Machine(load_rom(path), **options)
    return machine.run(seconds=5).exit_code, machine.console
