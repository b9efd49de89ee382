"""The checks of lab 5. Periods are short, so that even a program that spins is quick to check."""

from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import pytest

from tick32 import load_keys

MTIMECMP = 0x02004000
MIE_TIMER, MSTATUS_MIE = 1 << 7, 1 << 3
MRET = 0x30200073
SLACK = 300  # cycles allowed for setting up, and for a handler
LATE_START = 2**32 - 20_000
MANY_BEATS = 260  # more than a byte holds
HANDLER_BUGS = ("wrong-return", "clobbered-register")
REGISTERS = ["ra", "gp", "tp"] + [
    f"{kind}{n}" for kind, count in (("t", 7), ("s", 12), ("a", 8)) for n in range(count)
]


def boot(submission, period, beats, **options):
    library = {"trap_attach", "trap_wait", "trap_handler"} <= set(submission.rom.symbols)
    assert not library, "the library's trap.inc does the work: include only machine.inc"
    return submission.boot(settings={"period": period, "beats": beats}, **options)


def stall(cycle, length):
    """A key script that holds the CPU up, while the clock runs on."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "stall.keys")
        path.write_text(f"{cycle}cycles stall {length}cycles\n", encoding="utf-8")
        return load_keys(path)


def some_period(seed):
    return Random(seed).randrange(2000, 4000)


def deadline(m):
    return int.from_bytes(m.read_bytes(MTIMECMP, 8), "little")


def why_no_tick(m):
    if m.run(cycles=0).reason == "exit":
        return "the program has exited"
    if 0 < m.csrs["mcause"] < 2**31:
        return "a bad instruction or address has caused an exception, which `vmcheck` explains"
    if not m.csrs["mtvec"]:
        return "`mtvec` is still 0, so the CPU does not know where the handler is"
    if not m.csrs["mie"] & MIE_TIMER:
        return "the bit MIE_TIMER of `mie` is not set"
    if deadline(m) > m.cycles:
        return f"MTIMECMP is {deadline(m)}, which is still in the future"
    if m.interrupts["timer"]:
        return "interrupts have stayed off. Does the handler end with `mret`?"
    return "the bit MSTATUS_MIE of `mstatus` is not set"


def expect_ticks(m, period, count, start=0):
    """Run to half a period after tick number `count`."""
    m.run(until=start + count * period + period // 2)
    taken = m.interrupts["timer"]
    problem = (
        f"with period={period}, the count of timer interrupts should be {count} "
        f"at cycle {m.cycles}, but it is {taken}"
    )
    assert taken >= count, f"{problem}: {why_no_tick(m)}"
    assert taken == count, (
        f"{problem}. The deadline comes too soon: MTIMECMP is now {deadline(m)}, and the timer "
        "interrupts again and again while that is not ahead of the clock"
    )


def expect_beats(m, period, beats, start=0):
    for count in range(beats + 1):
        expect_ticks(m, period, count, start)
        ticks = m.read_word("ticks")
        assert ticks == count, f"after interrupt {count}, `ticks` should be {count}, not {ticks}"
        lines = "".join(f"{n}\n" for n in range(1, count + 1))
        assert m.console == lines, (
            f"after interrupt {count}, it should have printed {lines!r}, not {m.console[:60]!r}"
        )
    stop = m.run(cycles=0)
    assert (stop.reason, stop.exit_code) == ("exit", 0), (
        f"with beats={beats}, it should exit with 0 after printing {beats}, but it did not"
    )


def expect_no_tick_slept_through(submission, period):
    """The second tick lands before each instruction in turn, while the first is dealt with."""
    m, moments = boot(submission, period, 5), []
    m.run(until=period)
    while not m.interrupts["timer"] and m.step().reason == "time":
        pass
    idle = m.idle_cycles
    while m.idle_cycles == idle and m.cycles < 2 * period:
        if m.csrs["mstatus"] & MSTATUS_MIE:
            moments.append((m.cycles, m.rom.locate(m.pc)))
        if m.step().reason != "time":
            break
    for cycle, place in moments:
        m = boot(submission, period, 5, keys=stall(cycle, period))
        m.run(until=cycle + period + 3 * SLACK)
        assert m.read_word("ticks") < 2 or m.console == "1\n2\n", (
            f"the second tick came early, just before {place}. Now `ticks` is 2, but the program "
            f"has printed {m.console[:60]!r}: it sleeps with a number still to print. Look at "
            "`ticks` before every `wfi`, and keep interrupts off from the look to the `wfi`"
        )


@pytest.mark.points(2)
def test_first_interrupt(submission, seed):
    """The first interrupt comes after one period"""
    period = some_period(seed)
    m = boot(submission, period, 3)
    m.run(until=period)
    assert not m.interrupts["timer"], (
        f"with period={period}, an interrupt came before cycle {period}. Set MTIMECMP to the "
        "clock plus the word `period` before you open the gates: at reset it is 0, and so due"
    )
    m.run(cycles=SLACK)
    assert m.interrupts["timer"], (
        f"with period={period}, no timer interrupt had come by cycle {m.cycles}: {why_no_tick(m)}"
    )


@pytest.mark.points(2)
def test_counts_beats(submission, seed):
    """Each period brings one interrupt, one tick and one number"""
    period, beats = some_period(seed), 3 + seed % 4
    m = boot(submission, period, beats)
    try:
        expect_beats(m, period, beats)
    except AssertionError as problem:
        if not 0 < m.interrupts["timer"] <= beats:  # none, or a flood: the message says why
            raise
        findings = submission.check(seconds=0.001, settings={"period": period, "beats": beats})
        causes = [str(finding) for finding in findings if finding.kind in HANDLER_BUGS]
        raise AssertionError("\n".join([str(problem), *causes[:1]])) from None

    m = boot(submission, period, MANY_BEATS)
    stop = m.run(until=MANY_BEATS * (period + SLACK))
    lines, ticks = "".join(f"{n + 1}\n" for n in range(MANY_BEATS)), m.read_word("ticks")
    assert (m.console, ticks, stop.reason) == (lines, MANY_BEATS, "exit"), (
        f"with beats={MANY_BEATS}, it should count that far and exit, but `ticks` is {ticks}, and "
        f"it printed ...{m.console[-20:]!r}. Are `ticks` and `beats` used as whole words?"
    )


@pytest.mark.points(2)
def test_keeps_registers(submission, seed):
    """The handler leaves every register as it found it"""
    period = some_period(seed)
    m = boot(submission, period, 5)
    expect_ticks(m, period, 1)
    first = m.read_word("ticks")
    m.run(until=2 * period - SLACK)
    while m.interrupts["timer"] == 1 and m.cycles < 3 * period and m.step().reason == "time":
        pass
    assert m.interrupts["timer"] == 2, f"the second interrupt did not come: {why_no_tick(m)}"

    # The interrupted code could have had anything in its registers.
    random = Random(seed)
    for name in REGISTERS:
        m.regs[name] = random.getrandbits(32)
    before = {name: m.regs[name] for name in ("sp", *REGISTERS)}
    place, bound = m.csrs["mepc"], m.cycles + SLACK
    while m.read_word(m.pc) != MRET:
        assert m.cycles < bound and m.step().reason == "time", (
            f"the handler should reach `mret` within {SLACK} cycles, but it did not"
        )
        assert m.pc != before["ra"] & ~1, "the handler ends with `ret`, where it needs `mret`"
    for name, value in before.items():
        assert m.regs[name] == value, (
            f"{name} was {value:#x} when the interrupt came, but {m.regs[name]:#x} at `mret`: "
            "the handler must put back every register that it uses"
        )
    assert m.csrs["mepc"] == place, "the handler changed `mepc`, so `mret` goes to the wrong place"
    assert first != 1 or (m.read_word("ticks"), deadline(m) // period) == (2, 3), (
        f"with other values in the registers, the second interrupt left `ticks` at "
        f"{m.read_word('ticks')} and MTIMECMP at {deadline(m)}: the handler may rely on sp, but on "
        "no other register"
    )


@pytest.mark.points(1)
def test_no_drift(submission, seed):
    """The ticks do not drift"""
    period = some_period(seed)
    m = boot(submission, period, 9)
    expect_ticks(m, period, 0)
    for count in range(1, 5):
        last = deadline(m)
        expect_ticks(m, period, count)
        moved = deadline(m) - last
        problem = f"with period={period}, tick {count} moved the deadline by {moved} cycles"
        assert abs(moved - period) < period / 2, f"{problem}: the handler must add one period"
        assert moved == period, (
            f"{problem}, and such errors add up. "
            "Add the period to the old deadline, not to the clock"
        )


@pytest.mark.points(1)
def test_carry(submission):
    """It keeps time when the clock's low word overflows"""
    # The carry falls first to the handler, and then to the very first deadline.
    for period, beats in ((6007, 5), (20_011, 2)):
        m = boot(submission, period, beats, keys="starter/late.keys")
        try:
            expect_beats(m, period, beats, LATE_START)
        except AssertionError as problem:
            raise AssertionError(
                f"started at cycle {LATE_START}, just below 2^32, by late.keys: {problem}"
            ) from None
    start = 2**32 + LATE_START
    try:
        expect_beats(boot(submission, 6007, 5, keys=stall(0, start)), 6007, 5, start)
    except AssertionError as problem:
        raise AssertionError(
            f"started at cycle {start}, when the clock's high word is 1 already: {problem}. "
            "Add the carry to the high word that is there"
        ) from None


@pytest.mark.points(2)
def test_sleeps(submission):
    """It sleeps between ticks, and cannot sleep through one"""
    period, beats = 5003, 3
    m = boot(submission, period, beats)
    expect_beats(m, period, beats)
    share = m.idle_cycles / m.cycles
    assert share >= 0.8, f"it should be asleep in `wfi` at least 80% of the time, not {share:.0%}"
    # It sleeps, so a long period costs nothing; and vmcheck's stalls pile up fewer ticks.
    for finding in submission.check(seconds=25, settings={"period": 100_000_000, "beats": 2}):
        assert finding.kind != "lost-wakeup", str(finding)
    expect_no_tick_slept_through(submission, period)
