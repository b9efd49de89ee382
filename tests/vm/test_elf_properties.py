"""Whatever is done to a file, it is refused by name or it runs: quickly, and in little memory."""

import random
import struct
import tracemalloc
from io import BytesIO

import pytest
from elftools.elf.elffile import ELFFile

from tests.vm.gnu import BARE, build_text
from tick32 import Machine, assemble
from vm.base.errors import RomError
from vm.base.units import MIB
from vm.elf import own_section
from vm.elf.reader import read_elf
from vm.explain.faults import describe_place

C = "int g[2] = {1};\nint h;\nvoid _start(void) {\n h = *(volatile int *)((char *)g + h + 1);\n}"
ASSEMBLY = "main: la a0, v\nlw a0, 1(a0)\nret\n.data\nv: .word 1\n.bss\n.space 8"
EXTREMES = (0, 1, 0xFFFF, 0x0FFFFFFF, 0x7FFFFFFF, 0x80000000, 0x8FFFFFFC, 0xFFFFFFFF)


@pytest.fixture(scope="module", params=["vmasm", "-gdwarf-4", "-gdwarf-5", "-g -gz"])
def original(request, tmp_path_factory):
    if request.param == "vmasm":
        return assemble(ASSEMBLY).file_contents()
    flags = f"{BARE} -Wl,-N,--no-relax {request.param}"
    return build_text(tmp_path_factory.mktemp("c"), C, flags).read_bytes()


def damage(rng, original):
    data = bytearray(original)
    (table,) = struct.unpack_from("<I", data, 32)
    for _ in range(rng.randint(1, 3)):
        at = rng.choice([rng.randrange(16, 84), rng.randrange(table, len(data))] * 2 + [-1] * 3)
        at = rng.randrange(len(data)) if at < 0 else at
        if rng.random() < 0.5:
            data[at] = rng.choice([0, 0xFF, rng.randrange(256)])
        else:
            struct.pack_into("<I", data, min(at & ~3, len(data) - 4), rng.choice(EXTREMES))
    own = original.find(own_section.MAGIC)
    if own >= 0:  # or the checksum would hide all that comes after it
        own_section.seal(data, own)
    return bytes(data[: rng.randrange(len(data))] if rng.random() < 0.05 else data)


def load_and_run(data):
    """How it ended. RAM is not counted as memory: the host provides only the pages in use."""
    tracemalloc.start()
    try:
        rom = read_elf(data, "a.rom")
        assert len(rom.lines) < len(data)
        assert tracemalloc.get_traced_memory()[1] < 8 * MIB
        tracemalloc.stop()
        machine = Machine(rom, stdin=b"")
    except RomError as error:
        assert "a.rom" in str(error)
        assert tracemalloc.get_traced_memory()[1] < 8 * MIB
        return "refused"
    finally:
        tracemalloc.stop()
    stop = machine.run(cycles=300, check=False)
    assert "pc 0x" in (stop.message if stop.reason == "fault" else describe_place(machine.board))
    return stop.reason


def test_damaged_files(original):
    Machine(read_elf(original, "a.rom"))  # so that imports are not counted
    rng = random.Random(1)
    endings = [load_and_run(damage(rng, original)) for _ in range(150)]
    assert endings.count("refused") > 10 < endings.count("fault")


def test_every_byte_of_a_line_table(original):
    section = ELFFile(BytesIO(original)).get_section_by_name(".debug_line")
    own = original.find(own_section.MAGIC)
    for offset in range(section["sh_size"]):
        data = bytearray(original)
        data[section["sh_offset"] + offset] = 0xFF * (offset % 2)
        if own >= 0:
            own_section.seal(data, own)
        report = Machine(read_elf(bytes(data), "a.rom")).run(cycles=300, check=False).message
        assert "--misaligned allow" in report
