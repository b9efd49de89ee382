import re
import subprocess
from collections import Counter
from functools import cache

import pytest

from roms import FOLDER, LIBRARY
from tests.addresses import HARDWARE, SCREEN
from tests.docs.pages import PAGES
from tests.tools import require
from tick32 import Machine, MachineFault, assemble
from vm.events import HELD_BITS, KEY_NAMES
from vm.machines.tick32 import TICK32
from vm.machines.virt import VIRT

FILES = sorted(path.name for path in LIBRARY.glob("*.inc"))
EVERYTHING = "".join(f'.include "{name}"\n' for name in FILES)
MANUAL = PAGES["library.md"]
WHITE = 0x0F00


@cache
def library():
    return assemble(EVERYTHING + "idle: wfi\nj idle\n.data\nbuffer: .space 64")


def machine(text="", **options):
    """A machine with the whole library, and the address of a buffer that holds the text."""
    m, buffer = Machine(library(), **options), library().symbols["buffer"]
    data = (text if isinstance(text, bytes) else text.encode()).ljust(64, b"\0")
    for offset in range(0, 64, 4):
        m.write_word(buffer + offset, int.from_bytes(data[offset : offset + 4], "little"))
    return m, buffer


def program(text):
    return Machine(assemble(EVERYTHING + text))


def place(row, column, columns=40):
    return SCREEN + 2 * (row * columns + column)


def test_the_library_agrees_with_the_machine():
    names = assemble("".join(f'.include "{name}"\n' for name in FILES) + "nop").symbols
    facts = HARDWARE | TICK32.at._asdict() | {"PLIC": VIRT.at.PLIC}
    facts["PLIC_SOURCE_UART"] = facts.pop("UART_SOURCE")
    left_out = {"ABSENT", "VOICES", "KIB", "MIB", "MAX_COLUMNS", "MAX_ROWS", "PLIC_SOURCES"}
    for name, value in facts.items():
        if name in names or not (name in left_out or name.endswith("_SIZE")):
            assert names[name] == value, name
    for key, code in KEY_NAMES.items():
        if key != "hash":
            assert names[f"KEY_{key.upper()}"] == code
        if code in HELD_BITS:
            assert names[f"KEY_HELD_{key.upper()}"] == HELD_BITS[code]


@pytest.mark.parametrize("name", FILES)
def test_a_file_stands_alone_and_changes_neither_section_nor_entry(name):
    rom = assemble(f'.include "{name}"\nfirst: nop\n.data\n.include "{name}"\nword: .word 0')
    assert rom.entry == rom.symbols["first"]
    assert rom.section_at(rom.symbols["word"]).name == ".data"


def test_every_public_name_is_documented():
    documented = set(re.findall(r"`(\w+)`", MANUAL + PAGES["sound.md"]))
    documented |= {f"SOUND_{key}{octave}" for key in documented for octave in range(2, 7)}
    assert set(library().symbols) - documented == {"idle", "buffer"}


def test_the_manuals_program_counts_seconds_until_a_key():
    m = Machine(assemble(re.search(r"```asm\n(.*?)```", MANUAL, re.DOTALL)[1]))
    m.run(seconds=3.5)
    assert m.screen.text.strip() == "003"
    m.press("x")
    assert m.run(seconds=0.1).exit_code == 0


@pytest.mark.parametrize(
    "source",
    [FOLDER / "snake" / "snake.s", *sorted(FOLDER.glob("examples/**/*.s"))],
    ids=lambda p: p.name,
)
def test_gnu_as_accepts_the_bundled_sources(source, tmp_path):
    shim = tmp_path / "cp437.s"  # the one directive that is Tick32's own
    shim.write_text(".macro .cp437 text:vararg\n.ascii \\text\n.endm\n")
    command = [require("riscv64-unknown-elf-as"), "-march=rv32ima_zicsr", "--fatal-warnings"]
    command += ["-I", LIBRARY, "-I", source.parent, "-o", tmp_path / "out.o", shim, source]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("number", [0, 7, 10, -1, 99999, 2**31 - 1, -(2**31)])
@pytest.mark.parametrize("digits", [0, 1, 5, 10])
def test_format_decimal(number, digits):
    m, buffer = machine("x" * 20)
    assert m.call("format_decimal", buffer, number, digits) % 2**32 == buffer
    expected = "-" * (number < 0) + str(abs(number)).zfill(digits) + "\0"
    assert m.read_bytes(buffer, 20) == expected.ljust(20, "x").encode()


def test_console_text_and_number():
    m, buffer = machine("low: ")
    m.call("console_text", buffer)
    m.call("console_number", -(2**31))
    assert m.console == "low: -2147483648"


@pytest.mark.parametrize("code", [0, 1, 300])
def test_console_exit(code):
    assert program(f"li a0, {code}\ncall console_exit").run(seconds=1).exit_code == code


@pytest.mark.parametrize("seed", [0, 1, 2**32 - 1])
def test_random_below_is_even_and_in_range(seed):
    m, _ = machine(seed=seed)
    counts = Counter(m.call("random_below", 6) for _ in range(600))
    assert sorted(counts) == list(range(6)) and min(counts.values()) > 65
    assert m.call("random_below", 1) == m.call("random_below", 0) == 0


def test_random_words_follow_from_the_seed():
    def words(seed):
        m, _ = machine(seed=seed)
        return [m.call("random_word") for _ in range(20)]

    assert words(7) == words(7)
    assert len({*words(7), *words(8)}) == 40


def test_screen_routines_follow_the_screens_size():
    m, buffer = machine("abcd")
    m.call("screen_resize", 10, 4)
    m.call("screen_clear", ord(".") | WHITE)
    assert m.call("screen_at", 2, 3) == place(2, 3, 10)
    m.call("screen_fill", place(0, 8, 10), 2, 3, ord("#"))
    for width, height in ((0, 3), (3, 0), (-1, -1)):
        m.call("screen_fill", place(0, 0, 10), width, height, ord("!"))
    assert m.call("screen_text", place(0, 0, 10), buffer, 0x1E00) == place(0, 4, 10)
    assert m.call("screen_number", place(1, 1, 10), -42, WHITE, 3) == place(1, 5, 10)
    m.call("screen_center", place(3, 5, 10), buffer, WHITE)
    assert m.screen.lines == ["abcd....##", ".-042...##", "........##", "...abcd..."]
    assert m.screen.attrs[0].tolist() == [0x1E] * 4 + [0x0F] * 4 + [0] * 2


def test_screen_hold_hides_drawing_until_screen_show():
    m, buffer = machine(bytes(range(1, 10)))
    before = m.screen
    m.call("screen_hold")
    m.call("screen_glyph", 200, buffer)
    assert m.screen == before
    m.call("screen_show")
    assert m.screen.font == before.font[:1600] + bytes(range(1, 9)) + before.font[1608:]


def test_large_letters_are_centred_and_leave_the_background():
    m, buffer = machine("Hi M")
    m.call("screen_resize", 17, 5)
    m.call("screen_clear", ord("."))
    m.call("large_center", place(0, 8, 17), buffer, ord("#"))
    assert m.screen.lines == [
        ".#.#.###...#...#.",
        ".#.#..#....##.##.",
        ".###..#....#.#.#.",
        ".#.#..#....#...#.",
        ".#.#.###...#...#.",
    ]


def test_only_letters_have_large_pictures_and_all_differ():
    pictures = {}
    for character in "@[`{1!ABCDEFGHIJKLMNOPQRSTUVWXYZ":
        m, buffer = machine(character)
        m.call("large_center", place(0, 8), buffer, ord("#"))
        pictures[character] = m.screen.text
    assert len(set(pictures.values())) == 27
    assert all(("#" in picture) == key.isalpha() for key, picture in pictures.items())


def test_timer_now_is_never_torn_at_the_32_bit_wrap():
    rom = assemble(
        EVERYTHING
        + """
        li t0, MTIMECMP
        lw t1, wake
        sw t1, TIME_LOW(t0)
        li t0, MIE_TIMER
        csrs mie, t0
        wfi
        call timer_now
        li a7, ECALL_EXIT
        ecall
        .data
        wake: .word 0
        """
    )
    highs = set()
    for early in range(1, 24):
        m = Machine(rom, settings={"wake": 2**32 - early})
        m.run()
        assert 0 < m.cycles - (m.regs["a1"] << 32 | m.regs["a0"]) < 20
        highs.add(m.regs["a1"])
    assert highs == {0, 1}


def test_ticks_wait_to_be_taken_and_timer_start_forgets_them():
    m = program("li a0, 100000\ncall timer_start\nidle: wfi\nj idle")
    m.run(cycles=350_000)
    assert [m.call("timer_take") for _ in range(5)] == [1, 1, 1, 0, 0]
    m.run(cycles=300_000)
    m.call("timer_start", 100_000)
    assert m.call("timer_take") == 0


def test_the_key_ring_keeps_order_wraps_and_drops_the_newest_when_full():
    m = program("call keys_start\nidle: wfi\nj idle")
    for count in (20, 40):
        codes = list(range(48, 48 + count))
        for code in codes:
            m.press(chr(code))
            m.run(cycles=1000)
        assert list(iter(lambda: m.call("keys_take"), 0)) == codes[:32]


def test_the_handler_keeps_every_register():
    scratch = ["ra", *(f"t{n}" for n in range(7)), *(f"a{n}" for n in range(8))]
    fill = "".join(f"li {name}, {100 + n}\n" for n, name in enumerate(scratch))
    wreck = "".join(f"li {name}, -1\n" for name in scratch[1:])
    m = program(
        f"""
        li a0, IRQ_SOFTWARE
        la a1, routine
        call trap_attach
        li s0, MSIP
        li s1, 1
        mv s2, sp
        {fill}
        sw s1, 0(s0)
        spin: j spin
        routine: sw zero, 0(s0)
        sw s1, calls, t0
        {wreck}
        ret
        .data
        calls: .word 0
        """
    )
    m.run(cycles=1000)
    assert m.read_word("calls") == 1 and m.regs["sp"] == m.regs["s2"]
    assert [m.regs[name] for name in scratch] == list(range(100, 116))


def test_trap_wait_misses_no_key_whenever_it_comes():
    rom = assemble(
        EVERYTHING
        + """
        call keys_start
        look: call keys_take
        bnez a0, console_exit
        call trap_wait
        j look
        """
    )
    for cycle in range(100):
        m = Machine(rom)
        m.press("x", at=cycle)
        assert m.run(cycles=1000).exit_code == ord("x")


def test_a_fault_is_still_reported_at_its_own_line():
    m = program("call keys_start\nli t0, 5\nmistake: lw a0, 0(zero)")
    with pytest.raises(MachineFault, match=r"lw a0, 0\(zero\)"):
        m.run(cycles=1000)
    assert m.regs["t0"] == 5


@pytest.mark.parametrize(("value", "code"), [(-6, 1), (-5, 0), (5, 0), (6, 1)])
def test_setting_check_includes_both_limits(value, code):
    source = (
        "setting_word tilt, 0, -5, 5\nla a0, tilt\ncall setting_check\nli a0, 0\nj console_exit"
    )
    m = Machine(assemble(EVERYTHING + source), settings={"tilt": value})
    assert m.run(seconds=1).exit_code == code
    assert m.console == f"tilt must be from -5 to 5, not {value}\n" * code


def test_game_poll_passes_on_the_keys_that_it_does_not_use():
    m = program("call keys_start\nidle: wfi\nj idle")
    for key in ("A", "p", "space", "space", "@", "Z", "[", "up"):
        m.press(key)
    m.run(cycles=5000)
    polled = list(iter(lambda: m.call("game_poll"), 0))
    assert polled == [ord("a"), library().symbols["GAME_NEW"], *b" @z[", KEY_NAMES["up"]]
