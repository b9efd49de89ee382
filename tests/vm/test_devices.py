import pytest

from tests import addresses as at
from tests.vm.programs import finish, first_trap, start
from vm.font import default_font

pytestmark = pytest.mark.usefixtures("either_core")


def store(address, value, instruction="sw"):
    return f"li t0, {address}; li t1, {value}; {instruction} t1, 0(t0)\n"


def test_the_screen_at_reset():
    screen = start("nop").screen
    assert screen.lines == [" " * 40] * 25
    assert screen.text == "\n" * 25
    assert screen.attrs.shape == (25, 40)
    assert (screen.attrs == 7).all()
    assert screen.font == default_font()


def test_cells_take_any_aligned_access():
    m = finish(
        store("SCREEN_COLUMNS", 3)
        + store("SCREEN_ROWS", 2)
        + store("SCREEN", 0x1F69_8E48)
        + store("SCREEN + 6", 0x2A01, "sh")
        + store("SCREEN + 10", 0xDB, "sb")
        + "li t0, SCREEN; lb s0, 1(t0); lhu s1, 2(t0)"
    )
    assert m.screen.text == "Hi\n☺ █\n"
    assert m.screen.attrs.tolist() == [[0x8E, 0x1F, 7], [0x2A, 7, 7]]
    assert (m.regs["s0"], m.regs["s1"]) == (0xFFFFFF8E, 0x1F69)


def test_hold_shows_the_old_cells_size_and_font():
    m = finish(store("SCREEN", 65, "sb") + store("SCREEN_HOLD", 1))
    before = m.screen
    m.write_bytes(at.SCREEN, b"B")
    m.write_word(at.FONT, 0x55)
    m.write_word(at.SCREEN_COLUMNS, 80)
    m.write_word(at.SCREEN_HOLD, 1)
    assert m.screen == before
    assert before.lines[0][0] == "A"
    m.write_word(at.SCREEN_HOLD, 0)
    assert (m.screen.lines[0], m.screen.font[0]) == ("B".ljust(80), 0x55)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        *[(store("SCREEN_COLUMNS", value), 7) for value in (0, 81, -1)],
        *[(store("SCREEN_ROWS", value), 7) for value in (0, 51)],
        (store("MTIMECMP", 1, "sh"), 7),
        (store("MTIME", 1, "lb"), 5),
        (store("POWER", 1, "sb"), 7),
        (store("KEY_STATUS + 1", 1, "lb"), 5),
        (store("SCREEN + SCREEN_SIZE", 1), 7),
        (store("FONT + FONT_SIZE", 1, "lw"), 5),
        (store("UART + 8", 1, "sb"), 7),
        (store("PLIC + PLIC_SIZE", 1), 7),
    ],
)
def test_refused_accesses(source, cause):
    assert first_trap(source).csrs["mcause"] == cause


@pytest.mark.parametrize(
    ("name", "reads"),
    [("SEED", 7), ("TX_STATUS", 1), ("KEY_HELD", 0), ("MTIME + 4", 0), ("PLIC + 64", 0)],
)
def test_stores_to_read_only_registers_are_ignored(name, reads):
    assert finish(store(name, 99) + "lw s0, 0(t0)", seed=7).regs["s0"] == reads


@pytest.mark.parametrize(
    ("value", "instruction", "code"), [(0x5555, "sw", 0), (0x5555, "sh", 0), (0x2A3333, "sw", 42)]
)
def test_power(value, instruction, code):
    m = start(store("POWER", 0x1234) + store("POWER", value, instruction) + "ebreak")
    assert m.run()[:2] == ("exit", code)
    cycles = m.cycles
    assert m.run(cycles=100)[:2] == ("exit", code)
    assert m.cycles == cycles


def test_setting_up_the_uart_prints_nothing():
    writes = [(1, 0), (3, 0x80), (0, 3), (1, 0), (3, 3), (2, 7), (0, ord("o"))]
    source = "".join(store(f"UART + {register}", value, "sb") for register, value in writes)
    m = finish(source + store("TX_DATA", 0x100 + ord("k")) + "li t0, UART; lbu s0, 5(t0)")
    assert (m.console, m.regs["s0"]) == ("ok", 0x60)


def test_more_output_than_one_buffer_holds():
    m = finish(
        "li t0, UART; li s0, 9000\n 1: andi t1, s0, 63; sb t1, (t0); addi s0, s0, -1; bnez s0, 1b"
    )
    assert m.console == "".join(chr(n & 63) for n in range(9000, 0, -1))


def test_the_key_queue_holds_16_and_drops_the_newest():
    m = start(
        "li t0, KEY_DATA; li s0, 18\n"
        "1: lbu t1, (t0); sw t1, 8(t0); addi s0, s0, -1; bnez s0, 1b; wfi"
    )
    for key in "abcdefghijklmnopqr":
        m.press(key)
    assert m.read_word(at.KEY_DATA) == m.read_word(at.KEY_DATA) == ord("a")
    assert m.read_word(at.KEY_STATUS) == 1
    m.run()
    assert m.console == "abcdefghijklmnop\0\0"
    assert m.read_word(at.KEY_STATUS) == 0


def test_held_keys():
    m = start("wfi")
    for key in ("up", "right", "space", "x"):
        m.hold(key)
    m.release("up")
    assert (m.read_word(at.KEY_HELD), m.read_word(at.KEY_DATA)) == (0b11000, 0x80)


@pytest.mark.parametrize(
    ("name", "touched"),
    [("SCREEN", True), ("FONT", True), ("KEY_STATUS", True), ("TX_STATUS", False), ("SEED", False)],
)
def test_hosts_can_tell_whether_a_display_is_needed(name, touched):
    assert finish(store(name, 0, "lw")).board.touched == touched
