"""The Python API."""

import pytest

from tests.addresses import RAM
from tests.vm.programs import EXIT, start
from tick32 import Machine, MachineFault
from vm.base.errors import Tick32Error
from vm.base.units import FRAME_CYCLES, MIB
from vm.events import KeyScript

ROUTINES = """
    wfi
gcd: beqz a1, 1f; rem t0, a0, a1; mv a0, a1; mv a1, t0; j gcd
1:  ret
bump: lw t0, (a0); addi t0, t0, -1; sw t0, (a0); mv a0, t0; ret
spin: j spin
crash: lw a0, (zero)
.data
count: .word 0
.equ LIMIT, 3
"""


def test_a_bounded_run_ends_at_the_next_boundary_and_the_next_counts_from_the_bound():
    m = start("li a0, 1\n 1: div a0, a0, a0; j 1b")
    assert m.run(cycles=10) == ("time", None, "")
    assert m.cycles == 39
    m.run(cycles=10)
    assert m.cycles == 39
    m.run(cycles=20)
    assert m.cycles == 41
    m.step()
    m.run(cycles=1)
    assert m.cycles == 81


def test_only_an_unbounded_run_ends_asleep():
    m = start("wfi")
    assert m.run(seconds=1.5).reason == "time"
    assert (m.cycles, m.idle_cycles) == (15_000_000, 14_999_999)
    m.press("a", at=20_000_000)
    assert not m.board.stuck
    assert m.run().reason == m.step().reason == "asleep"
    assert (m.cycles, m.board.stuck) == (20_000_000, True)


def test_run_until_asks_once_a_frame():
    m, asked = start("wfi"), []
    m.run(cycles=5)
    m.run_until(lambda m: asked.append(m.cycles) or len(asked) == 3, seconds=1)
    assert asked == [5, FRAME_CYCLES, 2 * FRAME_CYCLES]


@pytest.mark.parametrize(
    ("source", "why"),
    [("1: j 1b", "within 0.01 s"), (EXIT, "exited with 0"), ("li a7, 5; ecall", "console input")],
)
def test_run_until_says_why_it_gave_up(source, why):
    with pytest.raises(TimeoutError, match=why):
        start(source).run_until(lambda m: False, seconds=0.01)


def test_call(either_core):
    m = start(ROUTINES)
    m.run()
    before = dict(m.regs), m.pc
    assert m.call("gcd", 12, 18) == 6
    assert [m.call("bump", "count") for _ in range(2)] == [-1, -2]
    with pytest.raises(TimeoutError, match="`spin` did not return"):
        m.call("spin", seconds=0.001)
    with pytest.raises(MachineFault):
        m.call("crash")
    assert m.read_word("count") == 0xFFFFFFFE
    assert (dict(m.regs), m.pc) == before
    assert m.run().reason == "asleep"


def test_writing_and_restoring_code_takes_effect(either_core):
    m = start("f: li a0, 1; ret")
    saved = m.snapshot()
    assert m.call("f") == 1
    m.write_word("f", 0x00200513)
    assert m.call("f") == 2
    m.restore(saved)
    assert m.call("f") == 1


def test_snapshots_share_the_pages_that_did_not_change(either_core):
    m = start("sw sp, -4(sp); wfi", ram=256 * MIB)
    first = m.snapshot().image
    m.run()
    second = m.snapshot().image
    assert sum(a is not b for a, b in zip(first, second, strict=True)) == 1
    assert sum(a is not b for a, b in zip(first[-1], second[-1], strict=True)) == 1


def test_arguments_win_over_the_key_script():
    script = KeyScript(end=500, seed=0, settings={"count": 4}, ram=2 * MIB)
    m = start(ROUTINES, keys=script)
    assert (m.seed, m.read_word("count"), m.regs["sp"]) == (0, 4, RAM + 2 * MIB)
    assert (m.run().reason, m.cycles) == ("time", 500)
    m = start(ROUTINES, keys=script, seed=9, settings={"count": -1}, ram=MIB)
    assert (m.seed, m.read_word("count"), m.regs["sp"]) == (9, 0xFFFFFFFF, RAM + MIB)
    assert start(ROUTINES).seed == 1


def test_ram_grows_to_fit_the_rom():
    assert start("nop\n.bss\n.space 3 * MIB").regs["sp"] in range(RAM + 4 * MIB, RAM + 5 * MIB)


def test_a_screen_is_an_immutable_copy():
    m = start("wfi")
    screen = m.screen
    m.write_bytes(0xB8000, b"A")
    assert (screen.chars[0, 0], m.screen.chars[0, 0]) == (32, 65)
    with pytest.raises(ValueError, match="read-only"):
        screen.chars[0, 0] = 1


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda m: Machine(m.rom, settings={"cuont": 1}), "did you mean `count`"),
        (lambda m: Machine(m.rom, settings={"LIMIT": 1}), "is a constant"),
        (lambda m: Machine(m.rom, settings={"gcd": 1}), "label in the code"),
        (lambda m: Machine(m.rom, settings={"count": 2**32}), "fits in 32 bits"),
        (lambda m: Machine(m.rom, seed=1.5), "the seed"),
        (lambda m: Machine(m.rom, ram=257 * MIB), "256 MiB"),
        (lambda m: Machine("snake.rom"), "load_rom"),
        (lambda m: Machine(m.rom, keys="a.keys"), "load_keys"),
        (lambda m: m.press("escape"), "is not a key"),
        (lambda m: m.press("a", at=-1), "`at`"),
        (lambda m: m.run(seconds=float("nan")), "`seconds`"),
        (lambda m: m.run(cycles=1.5), "`cycles`"),
        (lambda m: m.run(seconds=1, cycles=1), "only one"),
        (lambda m: m.read_word(0), "no memory or device at 0x00000000"),
        (lambda m: m.write_word(RAM + MIB - 2, 0), "no memory or device at 0x80100000"),
        (lambda m: m.write_word(0xFFFF0020, 99), "does not take 99"),
        (lambda m: m.call("gcd", *range(9)), "at most 8"),
        (lambda m: m.restore(start("nop").snapshot()), "another ROM"),
    ],
)
def test_mistakes_are_named(mistake, words):
    with pytest.raises((ValueError, TypeError), match=words):
        mistake(start(ROUTINES))


def test_a_call_that_exits_keeps_the_program_s_own_exit_code():
    m = start("li a0, 3; 1: li a7, 93; ecall; quit: li a0, 7; j 1b")
    m.run()
    with pytest.raises(TimeoutError, match="exited with 7"):
        m.call("quit")
    assert m.run().exit_code == 3


def test_a_call_that_timed_out_asleep_does_not_shorten_the_next():
    m = start("nap: li a7, 32; ecall; ret")
    with pytest.raises(TimeoutError):
        m.call("nap", 100, seconds=0.01)
    before = m.idle_cycles
    m.call("nap", 100)
    assert m.idle_cycles - before == 1_000_000


def test_a_setting_cannot_overwrite_the_next_variable():
    with pytest.raises(ValueError, match="only 1 of the 4 bytes"):
        start("nop\n.data\nlives: .byte 3\nname: .space 8", settings={"lives": 5})


def test_both_words_of_the_timer_can_be_written_at_once():
    m = start("nop")
    m.write_bytes("MTIMECMP", bytes(range(8)))
    assert m.read_bytes("MTIMECMP", 8) == bytes(range(8))


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: start("nop").restore(None), "snapshot"),
        (lambda: start("nop").read_bytes(RAM, 1.5), "cannot read 1.5 bytes"),
        (lambda: start("nop", ram="1M"), "counts bytes, not '1M'"),
        (lambda: start('.string "hi"; nop'), "put `.data` before"),
    ],
)
def test_a_mistake_is_named(mistake, words):
    with pytest.raises((TypeError, Tick32Error), match=words):
        mistake()
