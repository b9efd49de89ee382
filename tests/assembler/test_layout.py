"""Where things go, where a program starts, and what we take beyond GNU `as`."""

from pathlib import Path

import pytest

from assembler.diagnostics import AssemblyError
from assembler.driver import assemble_files
from assembler.listing.rom_source import disassembly
from assembler.syntax.source import Files
from tests.assembler.gnu import build, contents
from tick32 import Machine
from vm.machines.tick32 import TICK32
from vm.rom import Rom

RAM = TICK32.at.RAM


def test_start_is_the_entry_even_beside_main():
    rom = build("main: nop\n_start: nop").rom
    assert rom.entry == RAM + 4
    assert len(contents(rom, ".text")) == 8


def test_main_is_called_by_a_stub_after_the_code_and_its_result_is_the_exit_code():
    rom = build("helper: li a0, 1\nret\nmain: li a0, 7\nret").rom
    assert rom.symbols["helper"] == RAM
    assert rom.entry >= RAM + 16
    assert Machine(rom).run(cycles=1000).exit_code == 7


def test_the_first_example_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "reference/assembler.md").read_text(
        encoding="utf-8"
    )
    rom = build(manual.split("```asm")[1].split("```")[0]).rom
    assert Machine(rom).run(cycles=1000).exit_code == 42


def test_with_neither_the_first_instruction_is_the_entry():
    assert build(".data\n.word 1\n.text\n.word 2\nnop").rom.entry == RAM + 4


def test_sections_go_in_order_with_a_zero_word_after_code():
    rom = build(".bss\n.space 4\n.data\n.word 1\n.section .rodata\n.word 2\n.text\nnop").rom
    places = [(section.name, section.address - RAM) for section in rom.sections]
    assert places == [(".text", 0), (".rodata", 8), (".data", 12), (".bss", 16)]
    assert rom.segments[0].data[4:8] == bytes(4)


def test_a_section_too_large_to_settle_as_gnu_does_lengthens_only_far_branches():
    rom = build("beqz a0, end\n.rept 20000\nbnez a0, 1f\n1:\n.endr\nend:").rom
    assert rom.symbols["end"] == RAM + 8 + 4 * 20000


def test_a_macro_has_the_line_of_its_call():
    rom = build(".macro two\nnop\nnop\n.endm\ntwo\nret").rom
    assert list(rom.read_lines()) == [(RAM, 8, "a.s", 5), (RAM + 8, 4, "a.s", 6)]


def test_defines_are_constants():
    rom = build(".data\n.byte A, B", defines={"A": 3, "B": "1 << 4"}).rom
    assert contents(rom, ".data") == b"\x03\x10"


@pytest.mark.parametrize(
    ("ours", "plain"),
    [
        ("ADD A0, A1, SP // comment", "add a0, a1, sp"),
        ("li a0, N\n.equ N, 5", "lui a0, 0\naddi a0, a0, 5"),
        ('.string "a"\n.align 2\nret', '.string "a"\n.half 1\nret'),
        ("addi a0, a0, N\n.equ N, 5", "addi a0, a0, 5"),
        (".cp437 \"█a\"\n.byte '█', '\\e'", ".byte 219, 97, 219, 27"),
    ],
)
def test_extensions(ours, plain):
    assert build(ours).rom.identity == build(plain).rom.identity


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, ending):
    text = 'li a0, 1 # café\n.string "é"\n'
    (tmp_path / "a.s").write_bytes(text.replace("\n", ending).encode(encoding))
    files = Files()
    rom = assemble_files([files.open(tmp_path / "a.s")], files, {}).rom
    assert rom.identity == build(text).rom.identity


ELSEWHERE = TICK32._replace(name="elsewhere", at=TICK32.at._replace(RAM=0x400000, POWER=0x5000))


def built_elsewhere(text: str, dialect: str = "gnu") -> Rom:
    files = Files()
    return assemble_files([files.add_text(text, "a.s")], files, {}, dialect, machine=ELSEWHERE).rom


@pytest.mark.parametrize("dialect", ["gnu", "rars"])
def test_a_program_is_laid_out_for_the_machine_that_is_given(dialect: str) -> None:
    rom = built_elsewhere("main: ret\n.data\nself: .word self", dialect)
    (segment,) = rom.segments
    assert rom.machine is ELSEWHERE
    assert segment.address == rom.symbols["main"] == 0x400000
    assert segment.data[-4:] == rom.symbols["self"].to_bytes(4, "little")
    source = "\n".join(disassembly(rom))
    assert "lui t0, 0x5 " in source  # the exit stores to this machine's POWER
    assert built_elsewhere(source).segments == rom.segments


@pytest.mark.parametrize(("text", "dialect"), [(".org 0x80000000", "gnu"), (".data 0x10", "rars")])
def test_messages_name_the_ram_of_that_machine(text: str, dialect: str) -> None:
    with pytest.raises(AssemblyError, match="0x00400000"):
        built_elsewhere(text, dialect)
