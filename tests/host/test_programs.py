import pytest

from host.programs import assemble, load_rom
from vm.errors import RomError
from vm.memory_map import RAM

SOURCE = "# café\nmain: li a0, 3\nret"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
def test_files_as_people_save_them(tmp_path, encoding, ending):
    (tmp_path / "a.s").write_bytes(SOURCE.replace("\n", ending).encode(encoding))
    rom = load_rom(tmp_path / "a.s")
    assert (rom.name, rom.identity) == ("a.s", assemble(SOURCE).identity)
    assert rom.sources == {"a.s": SOURCE}


def test_layout_leaves_a_zero_word_after_code():
    rom = assemble('.data; .word 1; .section .lib, "ax"; ret; .text; main: ret; .bss; .space 4')
    assert [s.name for s in rom.sections] == [".text", ".lib", ".start", ".data", ".bss"]
    for section in rom.sections[:3]:
        assert rom.segments[0].data[section.end - RAM :][:4] == bytes(4)
    assert rom.entry == rom.sections[2].address


def test_entry_is_start_or_else_the_first_instruction():
    assert assemble("main: nop; _start: nop").entry == RAM + 4
    assert assemble(".word 0, 0; nop").entry == RAM + 8


def test_a_macro_has_the_line_of_its_outermost_call():
    rom = assemble(".macro a\nnop\n.endm\n.macro b\na\na\n.endm\nb")
    assert rom.lines == ((RAM, 8, "program.s", 8),)


def test_library_include_folders_and_defines(tmp_path):
    (tmp_path / "mine.inc").write_text(".equ TWICE, 2 * N")
    text = '.include "machine.inc"; .include "mine.inc"; nop'
    rom = assemble(text, include=[tmp_path], defines={"N": 4})
    assert rom.find_symbol("TWICE")[1:3] == (8, "constant")
    assert set(rom.sources) == {"program.s", "lib/machine.inc", "mine.inc"}


def test_screen_text_and_binary_files(tmp_path):
    (tmp_path / "b.bin").write_bytes(b"abcd")
    rom = assemble(""".cp437 "╔☺"; .byte '█', '\\0'; .incbin "b.bin", 1, 2""", include=[tmp_path])
    assert rom.segments[0].data[:6] == b"\xc9\x01\xdb\0bc"


def test_bundled_games_are_found_and_suggested():
    assert load_rom("snake.rom").name == "snake.rom"
    with pytest.raises(RomError, match=r"did you mean `snake\.rom`"):
        load_rom("snak.rom")
