import pytest

from roms import FOLDER
from tests.vm.virt.probe import CPU, on_qemu, on_virt
from tick32 import check, load_rom
from vm.base.units import CLOCK_HZ

EXAMPLES = FOLDER / "examples"


def test_hello_prints_a_line(boot):
    m = boot(EXAMPLES / "hello.s")
    assert m.run(seconds=1).exit_code == 0
    assert m.console == "Hello, Tick32!\n"


def test_colors_shows_every_ink_on_every_paper(boot, golden):
    m = boot(EXAMPLES / "colors.s")
    assert m.run(seconds=1).exit_code == 0
    assert m.screen.attrs[4:20, 12:28].flatten().tolist() == list(range(256))
    assert m.screen.text.count("A") == 256
    golden.check(m.screen, "colors", colors=True)


def test_countdown_prints_a_number_a_second_and_sleeps_between(boot):
    m = boot(EXAMPLES / "countdown.s")
    m.run(seconds=2.5)
    assert m.console == "5\n4\n3\n"
    assert m.run(seconds=10).exit_code == 0
    assert m.console == "5\n4\n3\n2\n1\n0\n"
    assert 0 < m.cycles - 5 * CLOCK_HZ < 200
    assert m.cycles - m.idle_cycles < 1000


def test_typewriter_shows_keys_until_enter(boot):
    m = boot(EXAMPLES / "typewriter.s")
    for key in "Hi there":
        m.press(key)
    m.run(seconds=1)
    assert m.screen.lines[0].rstrip() == "Hi there_"
    m.press("enter")
    assert m.run(seconds=1).exit_code == 0


def test_typewriter_starts_over_at_the_end_of_the_screen(boot):
    m = boot(EXAMPLES / "typewriter.s")
    for count, key in enumerate("a" * 1000 + "b"):
        m.press(key, at=1000 * count)
    m.run(seconds=1)
    assert m.screen.lines[0].startswith("b_aa")


def test_spinlock_keeps_lines_whole_and_only_with_its_lock(boot):
    whole = ["PONG PONG PONG PONG"] * 5 + ["ping ping ping ping"] * 5
    for locking in (1, 0):
        m = boot(EXAMPLES / "spinlock.s", settings={"locking": locking})
        assert m.run(seconds=1).exit_code == 0
        assert sorted(m.console) == sorted("\n".join(whole) + "\n")
        assert (sorted(m.console.splitlines()) == whole) == locking
        assert not locking or m.console.count("ping\nPONG") > 1, "the tasks take turns"


def test_echo_sleeps_between_keys(boot):
    m = boot(load_rom(EXAMPLES / "virt/echo.s", machine="virt"))
    for count, key in enumerate(["h", "i", "!", "enter"], 1):
        m.press(key, at=100_000 * count)
    assert (m.run(seconds=1).exit_code, m.console) == (0, "HI!\n")
    assert m.interrupts["external"] == 4 and m.cycles - m.idle_cycles < 1000


@pytest.mark.parametrize(
    ("name", "printed"),
    [("echo.s", "`AZ{ 42\n"), ("sandbox.s", "trap 5\ntrap 7\ntrap 2\ntrap 8\n")],
)
def test_an_example_for_virt_runs_on_qemu_too(name, printed, tmp_path):
    rom = load_rom(EXAMPLES / "virt" / name, machine="virt")
    path, typed = tmp_path / "a.rom", b"`az{ 42\n"
    rom.save(path)
    assert on_virt(path, typed) == on_qemu(path, typed, CPU) == (0, printed)
    assert check(rom, stdin=typed) == []
