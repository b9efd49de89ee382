import pytest

from host.language.lines import MOST_ROWS, Made, cost_by_line, made_by_line
from tests.host.language.sources import read, snake
from vm.machine import Machine

RAM = 0x80000000


def made(text):
    return made_by_line(read(text), "main.s")


def test_a_line_has_its_instructions_with_labels():
    assert made("top: li a0, 0x12345\n# nothing\nbnez a0, top\ndiv a0, a0, a1") == {
        1: [
            Made(RAM, "00012537", "lui a0, 0x12", "1"),
            Made(RAM + 4, "34550513", "addi a0, a0, 837", "1"),
        ],
        3: [Made(RAM + 8, "fe051ce3", "bne a0, zero, top", "1/3")],
        4: [Made(RAM + 12, "02b54533", "div a0, a0, a1", "38/2")],
    }


@pytest.mark.parametrize("section", [".data", ".text"])
def test_data_is_data_in_any_section(section):
    reading = read(f'nop\n{section}\n.string "Hi!"')
    assert [row[1:] for row in made_by_line(reading, "main.s")[3]] == [("48 69 21 00", "Hi!.", "")]
    assert cost_by_line(reading, "main.s") == {1: "1"}


@pytest.mark.parametrize(
    ("text", "last"),
    [
        (".rept 1000\nnop\n.endr", f"and {4000 - 4 * MOST_ROWS} more bytes"),
        (".rept 1000\nnop\nret\n.endr", f"and {4000 - 4 * MOST_ROWS} more bytes"),
        ("nop\n.space 10000000", "and 9999968 more bytes"),
        ("nop\n.align 20", f"and {2**20 - 4 - 4 * MOST_ROWS} more bytes"),
        ("nop; .bss\n.space 4000", "4000 bytes of zeros"),
    ],
)
def test_a_long_line_ends_in_a_summary(text, last):
    rows = made(text)[2]
    assert len(rows) <= MOST_ROWS + 1
    assert rows[-1][1:] == ("", last, "")


def test_no_summary_when_the_rows_just_fit():
    assert [row.text for row in made(f".rept {MOST_ROWS}\nnop\n.endr")[2]] == [
        "addi zero, zero, 0"
    ] * MOST_ROWS


@pytest.mark.parametrize(
    ("line", "cost"),
    [
        ("la a0, top", "2"),
        ("call top", "3"),
        ("beq a0, a1, top", "1/3"),
        ("1: beqz a0, 1b", "1/3"),
        ("rem a0, a0, a1; nop", "39/3"),
        ("li t0, 5; beq a0, t0, top", "2/4"),
        ("beqz a0, 1f; mul a0, a0, a0; 1: nop", "5/4"),
        ("beqz a0, far", "3"),
        ("1: addi a0, a0, -1; bnez a0, 1b", "~2"),
        ("beqz a0, top; beqz a1, top", "~2"),
        ("twice", "6"),
    ],
)
def test_cost(line, cost):
    macro = ".macro twice; mul a0, a0, a0; mul a0, a0, a0; .endm"
    reading = read(f"{macro}\ntop: nop\n{line}\n.space 5000\nfar: nop")
    assert cost_by_line(reading, "main.s")[3] == cost


def test_costs_are_what_the_machine_takes():
    reading = read("la a0, x\nlw a1, x\nmulh a1, a1, a1\ncall 1f\n1: nop\n.data\nx: .word 3")
    machine = Machine(reading.rom)
    for _ in range(8):
        machine.step()
    assert machine.cycles == sum(map(int, cost_by_line(reading, "main.s").values()))


def test_nothing_with_errors_or_for_another_file():
    assert made("nop\nwrong") == cost_by_line(read("nop\nwrong"), "main.s") == {}
    assert made_by_line(read("nop"), "other.s") == {}


def test_a_section_that_is_not_loaded_has_nothing():
    assert list(made("nop\n.section .debug_info\n.word 5")) == [1]


def test_a_file_has_one_name_however_it_is_reached():
    reading = read('.include "../x.s"', "sub/main.s", {"x.s": "nop"})
    assert list(reading.texts) == ["sub/main.s", "x.s"]
    assert cost_by_line(reading, "x.s") == {1: "1"}


def test_every_instruction_of_snake_agrees_with_the_roms_line_table():
    reading = snake()
    for file in reading.texts:
        for number, rows in made_by_line(reading, file).items():
            for row in (row for row in rows if row.cycles):
                assert reading.shown(reading.rom.locate(row.address))[:2] == (file, number)
