from roms import FOLDER
from tick32 import Machine, load_rom
from vm.memory_map import CLOCK_HZ


def boot(name):
    return Machine(load_rom(FOLDER / "examples" / name))


def test_hello_prints_a_line():
    m = boot("hello.s")
    assert m.run(seconds=1).exit_code == 0
    assert m.console == "Hello, Tick32!\n"


def test_colors_shows_every_ink_on_every_paper():
    m = boot("colors.s")
    assert m.run(seconds=1).exit_code == 0
    assert m.screen.attrs[4:20, 12:28].flatten().tolist() == list(range(256))
    assert m.screen.text.count("A") == 256


def test_countdown_prints_a_number_a_second_and_sleeps_between():
    m = boot("countdown.s")
    m.run(seconds=2.5)
    assert m.console == "5\n4\n3\n"
    assert m.run(seconds=10).exit_code == 0
    assert m.console == "5\n4\n3\n2\n1\n0\n"
    assert 0 < m.cycles - 5 * CLOCK_HZ < 200
    assert m.cycles - m.idle_cycles < 1000


def test_typewriter_shows_keys_until_enter():
    m = boot("typewriter.s")
    for key in "Hi there":
        m.press(key)
    m.run(seconds=1)
    assert m.screen.lines[0].rstrip() == "Hi there_"
    m.press("enter")
    assert m.run(seconds=1).exit_code == 0


def test_typewriter_starts_over_at_the_end_of_the_screen():
    m = boot("typewriter.s")
    for count, key in enumerate("a" * 1000 + "b"):
        m.press(key, at=1000 * count)
    m.run(seconds=1)
    assert m.screen.lines[0].startswith("b_aa")
