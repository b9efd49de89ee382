"""The checks of lab 7. Each makes its race happen, by trying a coin at one cycle after another."""

from random import Random

import pytest

SLACK = 300  # cycles for which an interrupt may be kept waiting
SALE = 1000  # cycles from a coin to its ticket, at most
SECOND = 20_000  # cycles: a short second keeps the checks quick


def boot(submission, **settings):
    library = {"trap_attach", "trap_wait", "trap_handler"} <= set(submission.rom.symbols)
    assert not library, "keep the program's own handler, and include only machine.inc"
    m = submission.boot(settings={"second_cycles": SECOND, "motor_cycles": 0, **settings})
    m.run(until=SALE)
    return m


def expect_working_machine(submission, seed):
    """No race counts as mended in a machine that no longer does its job."""
    random = Random(seed)
    price, minutes, motor = random.randrange(5, 8), random.randrange(10, 50), 5000
    m = boot(submission, price=price, minutes=minutes, seconds=58, motor_cycles=motor)
    broken = f"the machine no longer works as it did (price={price}, motor_cycles={motor})"

    def pay(coin, doing):
        before = m.interrupts["keyboard"]
        m.press(str(coin))
        m.run(cycles=SLACK)
        assert m.interrupts["keyboard"] > before, (
            f"{broken}: a coin that came while {doing} was not handled in {SLACK} cycles. "
            "Are interrupts left off?"
        )

    def expect(printed, when):
        assert m.console == printed, (
            f"{broken}: {when}, expected {printed!r}, not {m.console[:99]!r}"
        )

    pay(price - 1, "it was asleep")
    m.run(until=SECOND + SALE)
    expect("", f"with only {price - 1} paid")
    assert m.idle_cycles > 0.9 * m.cycles, f"{broken}: it should sleep in `wfi` while it waits"
    pay(1, "it was asleep")
    m.run(cycles=SALE)
    first = f"ticket {minutes}:59\n"
    for _ in range(price + 2):
        pay(1, "the motor ran")
    expect(first, "while the motor runs for the first ticket")
    m.run(until=3 * SECOND + SALE)
    expect(first * 2, "after two tickets were paid for")
    pay(price - 1, "it was asleep")
    m.run(cycles=motor + SALE)
    m.press("enter")
    stop = m.run(cycles=SALE)
    expect(f"{first * 2}ticket {minutes + 1}:01\nchange 1\n", "after one more ticket and Enter")
    assert stop.reason == "exit", f"{broken}: it should exit after Enter"


def two_coins(submission, price, first, second):
    """Machines that get their second coin one cycle later each, until it finds them asleep."""
    m = boot(submission, price=price, minutes=11, seconds=57)
    start, idle = m.snapshot(), m.idle_cycles
    for delay in range(1, SALE):
        m.restore(start)
        m.press(str(first))
        m.run(cycles=delay)
        asleep_again = m.idle_cycles > idle + 1
        m.press(str(second))
        yield m, f"with price={price}, a {first} was paid, and a {second} just {delay} cycles later"
        if asleep_again:
            return


@pytest.mark.points(3)
def test_no_coin_is_lost(submission, seed):
    """No coin is ever lost"""
    expect_working_machine(submission, seed)
    price, extra = 5 + seed % 4, 1 + seed % 3
    for m, story in two_coins(submission, price, price, extra):
        m.run(cycles=2 * SALE)
        m.press("enter")
        m.run(until=SECOND + SALE)
        expected = f"ticket 11:57\nchange {extra}\n"
        assert m.console == expected, (
            f"{story}. After Enter, expected {expected!r}, but it printed {m.console[:99]!r}"
        )


@pytest.mark.points(3)
def test_time_is_right(submission, seed):
    """A ticket never shows a wrong time"""
    expect_working_machine(submission, seed)
    minutes = Random(seed).randrange(10, 50)
    old, new = f"ticket {minutes}:59\n", f"ticket {minutes + 1}:00\n"
    m = boot(submission, price=5, minutes=minutes, seconds=59)
    start = m.snapshot()
    for lead in range(SALE):
        m.restore(start)
        m.press("5", at=SECOND - lead)
        m.run(until=SECOND)
        printed = m.console.endswith("\n")
        m.run(until=2 * SECOND - SALE)
        assert m.console in (old, new), (
            f"a ticket was paid for {lead} cycles before the minute changed. Expected {old!r} or "
            f"{new!r}, but it printed {m.console[:99]!r}"
        )
        if printed:  # so an earlier coin cannot meet the tick
            break


@pytest.mark.points(3)
def test_ticket_comes_at_once(submission, seed):
    """A customer who has paid never has to wait"""
    expect_working_machine(submission, seed)
    price, first = 5 + seed % 4, 1 + seed % 3
    for m, story in two_coins(submission, price, first, price - first):
        m.run(cycles=2 * SALE)
        assert m.console.startswith("ticket"), (
            f"{story}. The ticket should come at once, but {2 * SALE} cycles later there is none"
        )


@pytest.mark.points(1)
def test_vmcheck_finds_nothing(submission):
    """vmcheck finds nothing"""
    expect_working_machine(submission, 0)
    findings = submission.check(keys="starter/coins.keys", settings={"motor_cycles": 1000})
    assert not findings, "\n".join(str(finding) for finding in findings)
