import random
import re
import subprocess

import pytest

from assembler.listing.disassembler import disassemble, paired_address
from assembler.listing.rom_source import disassembly
from host.base.programs import assemble, load_rom
from tests.assembler.gnu import run_tool
from tests.tools import require
from vm import isa
from vm.machines.tick32 import TICK32

RAM = TICK32.at.RAM
OLDER_CSRS = ("sedeleg", "sideleg", *isa.USER_TRAP_CSRS)


def random_words(seed, count, entries=isa.BASE):
    """Words near real instructions. Fields are often 0 or 1, as in pseudo-instructions."""
    generator = random.Random(seed)
    for _ in range(count):
        word = generator.choice(entries).bits
        for shift, width in ((7, 5), (15, 5), (20, 5), (25, 7)):
            word |= generator.choice((0, 0, 1, generator.getrandbits(width))) << shift
        yield word


def text_of(rom):
    return "\n".join(disassembly(rom))


@pytest.mark.parametrize(
    "text",
    [
        *("nop", "ret", "mret", "wfi", "ecall", "li a0, -5", "mv a0, sp", "not t0, t1"),
        *("neg t0, t1", "seqz a0, a1", "jr t0", "csrr a0, mcause", "csrsi mstatus, 8"),
        *("lui a0, 0xb8", "sw ra, -4(sp)", "srai a0, a1, 31", ".word 0xffffffff"),
        *("fmv.s fa0, ft1", "fabs.d fa0, fa0", "fcvt.w.s a0, fa0, rtz", "frcsr a0", "fsrmi 1"),
        *("fsd fs0, -8(sp)", "amoswap.w.aq a0, a1, (a2)", "c.lwsp ra, 12(sp)", "c.li a0, -1"),
    ],
)
def test_an_instruction_reads_as_it_is_usually_written(text):
    rom = assemble(text)
    word = int.from_bytes(rom.segments[0].data[:4], "little")
    assert disassemble(word, RAM, extensions=rom.extensions) == text


def test_a_target_is_a_label_if_there_is_one():
    assert disassemble(0xFE050EE3, RAM + 4) == "beqz a0, 0x80000000"
    assert disassemble(0xFE050EE3, RAM + 4, {RAM: "loop"}.get) == "beqz a0, loop"


def test_a_pair_needs_the_same_register():
    auipc_a0, addi_a0, addi_a1 = 0x00004517, 0xB1850513, 0xB1858513
    assert paired_address(auipc_a0, addi_a0, RAM + 4) == RAM + 0x4000 - 1256
    assert paired_address(auipc_a0, addi_a1, RAM + 4) is None


def test_random_words_agree_with_objdump(tmp_path):
    words = list(random_words(1, 5000))
    (tmp_path / "words").write_bytes(b"".join(word.to_bytes(4, "little") for word in words))
    command = [require("riscv64-unknown-elf-objdump"), "-D", "-b", "binary", "-m", "riscv:rv32"]
    command += [f"--adjust-vma={RAM}", tmp_path / "words"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    rows = re.findall(r"^([0-9a-f]{8}):\s+\w+\s+([^#\n]*)", output, re.MULTILINE)

    def parts(text):
        return [int(p, 0) if p[0] in "-0123456789" else p for p in re.findall(r"[-\w.]+", text)]

    compared = set()
    for (address, theirs), word in zip(rows, words, strict=True):
        ours, theirs = parts(disassemble(word, int(address, 16))), parts(theirs)
        if ours[0] == ".word":
            is_ours = theirs[0] in isa.BY_MNEMONIC and theirs[0] != "uret"  # which only rars has
            assert not is_ours or word & 0x7F in (0x0F, 0x13), hex(word)
        elif word & 0x707F > 0x73 and word & 0x7F == 0x73:
            continue  # objdump names the CSRs of other CPUs too
        elif ours[0].replace("i", "") == theirs[0].replace("i", ""):  # it may print addi as add
            if ours[0] in ("jr", "jalr"):  # it leaves out `ra` and an offset of 0
                ours, theirs = ([p for p in each if p not in ("ra", 0)] for each in (ours, theirs))
            assert ours[1:] == theirs[1:], hex(word)
            compared.add(ours[0])
        else:  # another name for it, which must give the same word
            text = ", ".join(map(str, theirs[1:]))
            if theirs[0][0] == "b":
                text = f"{theirs[1]}, .+({theirs[2] - int(address, 16)})"
            data = assemble(f".space 4096\n{theirs[0]} {text}\n.space 4096").segments[0].data
            assert data[4096:4100] == word.to_bytes(4, "little"), hex(word)
    assert len(compared) > 50


def test_floats_atomics_and_csr_names_agree_with_objdump(tmp_path):
    generator = random.Random(3)
    words = [*random_words(3, 2000, isa.ATOMICS + isa.FLOATS)]
    words = [
        word | generator.choice((0, 1, 3, 4, 7)) << 12 * (word & 0x40 > 0) & 0x7000
        for word in words
    ]
    words += [number << 20 | 0x5B573 for number in range(4096)]
    lines = "\n".join(f".insn {word}" for word in words)
    (tmp_path / "in.s").write_text(f"{lines}\n")
    run_tool(tmp_path, "as", "-march=rv32imafd", "-mpriv-spec=1.12", "in.s")
    listed = run_tool(tmp_path, "objdump", "-d", "-M", "no-aliases", "a.out")
    rows = re.findall(r"^ *\w+:\t\w+\s+([^#\n]*)", listed, re.MULTILINE)
    for theirs, word in zip(rows, words, strict=True):
        ours = disassemble(word, RAM, pseudo=False, extensions="ADFU")
        ours, theirs = (re.findall(r"[-\w.]+", text) for text in (ours, theirs))
        if theirs[0] == ".4byte" or "unknown" in theirs:  # 2.40 has no mode for what is exact
            assert ours[0] == ".word" or ours[0].startswith("fcvt.d"), hex(word)
        elif theirs[0] == "csrrc" and theirs[2].startswith("0x"):
            assert ours[2] == f"0x{word >> 20:03x}" or ours[2] in OLDER_CSRS
        else:
            assert ours == theirs, hex(word)


def test_a_plain_program_is_listed_without_the_extensions():
    text = text_of(assemble("_start: .word 0x00259553, 0x45154515\ncsrr a0, 3\ncsrw 0x3b0, a0"))
    assert [row.partition("#")[0].strip() for row in text.splitlines()[-4:]] == [
        *(".word 0x00259553", ".word 0x45154515", "csrr a0, 0x003", "csrw 0x3b0, a0")
    ]


PROGRAMS = {
    "every extension": "c.nop\nfld fa0, 8(sp)\nlr.w a0, (a0)\n"
    + "\n".join(f".half {half}" for half in random.Random(4).choices(range(65536), k=3000)),
    "compressed": "main: c.li a0, 1\n1: la a1, x\nc.bnez a0, 1b\nc.jr ra\n.data\nx: .double 1",
    "a label like a CSR": "csrsi frm, 1\nfrm: csrs 2, a0",
    "random words": "\n".join(f".word {word}" for word in random_words(2, 3000)),
    "main and its stub": "main: li a0, 0\nret\n.bss\nbuffer: .space 1000000",
    "late entry": "helper: ret\n_start: call helper",
    "no code": ".data\nx: .byte 1",
    "nothing": "",
    "odd sizes": 'nop\na: .byte 1\nb: .half 2\n.data\n.byte 3\nc: .ascii "abcde"\n.bss\n.space 3',
    "alignment": ".balign 64\nnop\n.section .text.b\nnop\n.data\n.balign 256\nx: .word x\n"
    ".bss\n.balign 4096\ny: .space 4",
    "own sections": 'beqz a0, far\nj far\n.section .more, "ax"\nfar: .word 0xfe000ae3\nret',
    "strings": '.data\ns: .asciz "a \\"b\\" \\\\ # /* ;\\n"\n.text\nnop # /* not closed',
    "a label like a register": "t0: nop\nj t0",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_disassembly_assembles_to_the_same_rom(name):
    rom = assemble(PROGRAMS[name])
    again = assemble(text_of(rom))
    assert (again.entry, again.segments) == (rom.entry, rom.segments)


def test_snake_comes_back_the_same_and_reads_well():
    rom = load_rom("snake.rom")
    text, warnings = text_of(rom), []
    assert assemble(text, on_warning=warnings.append).identity == rom.identity
    assert not warnings
    assert re.search(r"j main_loop +# \w{8}  \w{8}  snake\.s:\d+  j main_loop\n", text)
    assert re.search(r"jalr .* = read_input\n", text)


@pytest.mark.parametrize("march", ["rv32im", "rv32imac"])
def test_another_linkers_program_keeps_its_addresses(tmp_path, march):
    (tmp_path / "p.s").write_text(
        ".globl _start\n_start: la a0, x\n1: j 1b\n.section .rodata\n.byte 1\n.data\nx: .word x\n"
    )
    command = [require("riscv64-unknown-elf-gcc"), f"-march={march}", "-mabi=ilp32", "-nostdlib"]
    subprocess.run([*command, f"-Wl,-n,-Ttext={RAM:#x}", "p.s"], cwd=tmp_path, check=True)
    rom = load_rom(tmp_path / "a.out")
    image = assemble(text_of(rom)).segments[0].data
    assert rom.segments
    for address, data, _ in rom.segments:
        assert image[address - RAM :].startswith(data)
