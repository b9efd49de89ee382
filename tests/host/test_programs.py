import pytest

from assembler.diagnostics import AssemblyError
from host.base.programs import assemble, load_rom
from tests.addresses import RAM
from vm.base.errors import RomError

SOURCE = "# café\nmain: li a0, 3\nret"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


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


def test_a_rom_is_known_by_its_contents():
    rom = assemble("nop")
    rom.save("no-suffix")
    assert load_rom("no-suffix").identity == rom.identity


def test_a_file_wins_over_the_bundled_game():
    assert "main_loop" in load_rom("snake.rom").symbols
    assemble("mine: nop").save("snake.rom")
    assert list(load_rom("snake.rom").symbols) == ["mine"]


@pytest.mark.parametrize(
    ("name", "message"),
    [("./snake.rom", "no file"), (".", "is a folder")],
)
def test_a_wrong_name_is_explained(name, message):
    with pytest.raises(RomError, match=message):
        load_rom(name)


def test_a_damaged_rom_is_not_read_as_source(tmp_path):
    (tmp_path / "p.rom").write_text("nop\n")
    with pytest.raises(RomError, match=r"p\.rom"):
        load_rom("p.rom")


def test_folders_constants_and_warnings_reach_the_assembler(tmp_path):
    (tmp_path / "inc").mkdir()
    (tmp_path / "inc/a.inc").write_text('.equ B, A + 1\n.warning "careful"\n')
    (tmp_path / "p.s").write_text('.include "a.inc"\nnop\n')
    warnings = []
    rom = load_rom("p.s", include=["inc"], defines={"A": 4}, on_warning=warnings.append)
    assert rom.symbols["B"] == 5
    assert ["careful" in str(warning) for warning in warnings] == [True]


def test_text_is_called_program_s():
    with pytest.raises(AssemblyError, match=r"program\.s:2:1: error"):
        assemble("nop\nnope\n")


def test_a_c_source_gets_one_error_but_assembly_may_have_any_name(tmp_path):
    (tmp_path / "f.c").write_text("int main(void)\n{\n    return 0;\n}\n")
    with pytest.raises(AssemblyError, match=r"f\.c is not assembly\nhelp: compile it") as caught:
        load_rom("f.c")
    assert len(caught.value.diagnostics) == 1
    (tmp_path / "f.c").write_text(SOURCE, encoding="utf-8")
    assert "main" in load_rom("f.c").symbols
