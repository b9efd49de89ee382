import pytest

from tests.vm.programs import EXIT, finish, start
from vm import console
from vm.base.units import MIB

pytestmark = pytest.mark.usefixtures("either_core")

BUFFER = "\n.data\nbuffer: .fill 16, 1, '.'\n.text\n"


def serve(number, *arguments):
    loads = "".join(
        f"{'la' if isinstance(value, str) else 'li'} a{n}, {value}; "
        for n, value in enumerate(arguments)
    )
    return f"{loads}li a7, {number}; ecall\n"


@pytest.mark.parametrize(
    ("number", "text"),
    [(1, "-191"), (36, "4294967105"), (34, "0xffffff41"), (35, "1" * 24 + "01000001"), (11, "A")],
)
def test_printing_a0(number, text):
    assert finish(serve(number, -191)).console == text


def test_printing_strings_keeps_their_order_with_the_uart():
    source = serve(4, "text") + "li t0, UART; li t1, '!'; sb t1, (t0)\n" + serve(64, 2, "text", 2)
    m = start(f'{source}{EXIT}\n.data\ntext: .fill 700, 1, 120\n.string "é"')
    sent = []
    m.board.on_output = lambda descriptor, data: sent.append((descriptor, data[-2:]))
    m.run()
    assert m.console == "x" * 700 + "é!xx"
    assert sent == [(1, "é".encode()), (1, b"!"), (2, b"xx")]
    assert m.regs["a0"] == 2


@pytest.mark.parametrize(
    ("line", "value"),
    [(b"42\n", 42), (b" -7 \r\n", -7), (b"+007", 7), (b"0\n", 0), (b"-2147483648\n", -(2**31))],
)
def test_reading_an_integer(line, value):
    assert finish(serve(5) + serve(1), stdin=line).console == str(value)


@pytest.mark.parametrize("line", ["ten", "", "1 2", "0x10", "1_0", "2147483648", "٣"])
def test_a_line_that_is_no_integer_is_quoted(line):
    stop = start(serve(5), stdin=line + "\n").run(check=False)
    assert stop.reason == "fault"
    assert f"the line is {line!r}" in stop.message


@pytest.mark.parametrize(
    ("room", "stored"),
    [(9, b"abc\n\0."), (5, b"abc\n\0."), (4, b"abc\0.."), (1, b"\0."), (0, b".")],
)
@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_reading_a_string_drops_the_rest_of_the_line(room, stored, newline):
    m = finish(BUFFER + serve(8, "buffer", room) + serve(12), stdin=b"abc" + newline + b"z")
    assert m.read_bytes("buffer", len(stored)) == stored
    assert m.regs["a0"] == ord("z")


def test_the_end_of_input():
    assert finish(serve(12), stdin=b"").regs["a0"] == 0xFFFFFFFF
    assert finish(BUFFER + serve(63, 0, "buffer", 9), stdin=b"").regs["a0"] == 0
    assert "the input has ended" in start(serve(5), stdin=b"").run(check=False).message


def test_there_are_no_files():
    assert finish(BUFFER + serve(63, 3, "buffer", 9)).regs["a0"] == 0xFFFFFFFF
    assert finish(BUFFER + serve(64, 3, "buffer", 9)).regs["a0"] == 0xFFFFFFFF


def test_a_read_waits_for_its_line_however_it_is_fed():
    source = BUFFER + serve(63, 0, "buffer", 9) + serve(1) + serve(5) + serve(1)
    m = start(source + EXIT)
    for byte in b"hey\n12\n":
        assert m.run().reason == "input"
        m.feed(bytes([byte]))
    assert m.run().reason == "exit"
    assert (m.console, m.read_bytes("buffer", 5)) == ("412", b"hey\n.")
    assert m.cycles == finish(source, stdin=b"hey\n12\n").cycles


def test_the_heap_starts_after_the_rom_and_grows_by_words():
    m = finish(BUFFER + serve(9, 5) + "mv s0, a0\n" + serve(9, 0))
    assert m.rom.end <= m.regs["s0"] < m.rom.end + 16
    assert m.regs["a0"] == m.regs["s0"] + 8
    assert "`--ram SIZE`" in start(serve(9, MIB)).run(check=False).message


@pytest.mark.parametrize("code", [0, 3, -1, 256])
def test_exit_with_a_code(code):
    assert start(serve(93, code)).run()[:2] == ("exit", code)


def test_sleep_and_time():
    m = finish(serve(32, 250) + serve(30))
    assert (m.regs["a0"], m.regs["a1"], m.idle_cycles) == (250, 0, 2_500_000)


def test_interrupts_are_taken_during_a_sleep_and_do_not_lengthen_it():
    m = finish(
        "la t0, tick; csrw mtvec, t0; li t0, 0x80; csrw mie, t0; csrsi mstatus, 8\n"
        + serve(32, 10)
        + f"rdtime s1; {EXIT}\n"
        "tick: addi s0, s0, 1; li t5, MTIMECMP; lw t6, (t5); li t4, 7000; add t6, t6, t4\n"
        "sw t6, (t5); mret"
    )
    assert m.regs["s0"] == 15
    assert 100_000 < m.regs["s1"] < 100_050


def test_random_numbers_follow_the_seed():
    def draws(prefix="", seed=1):
        return finish(prefix + (serve(42, 0, 6) + serve(1)) * 60, seed=seed).console

    assert draws(seed=0) != draws(seed=1) == draws(seed=1)
    assert draws(serve(40, 0, 9), seed=1) == draws(seed=9)
    assert set(draws(seed=0)) == set("012345")
    assert finish(serve(41), seed=0).regs["a0"] == 0xE220A839  # SplitMix64's first output


def test_only_the_last_16_mib_of_output_are_kept():
    output = console.Output()
    for letter in b"abcdefghijklmnopq":
        output.write(bytes([letter]) * MIB)
    output.write(b"!")
    kept = output.kept()
    assert (len(kept), kept[:1], kept[-2:]) == (16 * MIB, b"b", b"q!")
