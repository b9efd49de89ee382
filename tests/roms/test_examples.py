from roms import FOLDER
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
