"""The checks of lab 4. They call one routine, and press keys at chosen cycles while it runs."""

from random import Random
from string import ascii_letters

import pytest

from tick32 import MachineFault

CLOCK_HZ = 10_000_000
KEY_STATUS = 0xFFFF0000
PIECE = CLOCK_HZ // 4  # the cycles that `work` takes
GAP = 20_000  # cycles between keys: far quicker than typing, to keep the checks short
LONGEST_LOOP = 100  # instructions


def call(machine, routine, *arguments, cycles, situation, hint=""):
    try:
        result = machine.call(routine, *arguments, seconds=cycles / CLOCK_HZ)
    except (TimeoutError, MachineFault) as error:
        advice = f"\nhelp: {hint}" if hint and isinstance(error, TimeoutError) else ""
        raise AssertionError(
            f"{situation}, {routine} should return, but:\n{error}{advice}"
        ) from None
    assert not machine.idle_cycles and not any(machine.interrupts.values()), (
        f"{routine} should poll, but it slept or used an interrupt; those come in the next labs"
    )
    return result


def expect_wait_key(submission, seed):
    random, machine = Random(seed), submission.boot()
    for key in ["a", *random.sample(ascii_letters, 3)]:
        delay, start = random.randrange(GAP, 5 * GAP), machine.cycles
        machine.press(key, at=start + delay)
        situation = f"with `{key}` pressed after {delay:,} cycles"
        hint = "load KEY_STATUS again in each round: a register does not change by itself"
        result = call(machine, "wait_key", cycles=delay + GAP, situation=situation, hint=hint)
        assert machine.cycles >= start + delay, (
            f"{situation}, wait_key should wait for it, but it returned {result} after "
            f"{machine.cycles - start:,} cycles"
        )
        assert result == ord(key), (
            f"{situation}, wait_key should return {ord(key)} in a0, but it returned {result}\n"
            "help: load from KEY_DATA just once, since each load takes a key away"
        )
    for key in "xy":
        machine.press(key)
    for key in "xy":
        situation = "with `x` and `y` both waiting, and called once for each"
        result = call(machine, "wait_key", cycles=GAP, situation=situation)
        assert result == ord(key), f"{situation}, wait_key should return {ord(key)}, not {result}"


def waiting_loop(machine):
    """The instructions and the cycles in one round of the loop that the machine is in."""
    places, clock = [], []
    for _ in range(2 * LONGEST_LOOP):
        places.append(machine.pc)
        clock.append(machine.cycles)
        machine.step()
    lengths = [n for n in range(1, LONGEST_LOOP) if places[n:] == places[:-n]]
    assert lengths, f"expected a waiting loop of under {LONGEST_LOOP} instructions, but found none"
    return lengths[0], clock[lengths[0]] - clock[0]


def expect_work(submission, typed, hint):
    """`typed` holds the keys that are pressed during each piece."""
    machine = submission.boot()
    for piece, keys in enumerate(typed):
        for n, key in enumerate(keys):
            machine.press(key, at=piece * PIECE + PIECE // 3 + n * GAP)
    presses = [f"`{keys}` in piece {n}" for n, keys in enumerate(typed, 1) if keys]
    situation = f"for {len(typed)} pieces, with {' and '.join(presses) or 'no keys'}"
    call(
        machine,
        "work_and_echo",
        len(typed),
        cycles=(len(typed) + 2) * PIECE,
        situation=situation,
        hint="it must not wait for a key, and its count must survive `call work`",
    )
    wanted, printed = "".join(f".{keys}" for keys in typed), machine.console
    assert printed == wanted, (
        f"{situation}, work_and_echo should print {wanted!r}, but it printed {printed[:80]!r}"
        + (f"\nhelp: {hint}" if presses and printed else "")
    )
    assert machine.cycles >= len(typed) * PIECE, (
        f"{situation}, the work should take {len(typed) * PIECE:,} cycles, but it took "
        f"{machine.cycles:,}\nhelp: call `work` for each piece, and leave it as it was given"
    )


@pytest.mark.points(2)
def test_wait_key(submission, seed):
    """wait_key waits for a key and returns it"""
    expect_wait_key(submission, seed)


@pytest.mark.points(2)
def test_echo_line(submission, seed):
    """echo_line prints keys up to Enter"""
    random = Random(seed)
    for line in ["hi there\n", "\n", "".join(random.sample(ascii_letters, 20)) + "\n"]:
        machine = submission.boot()
        for n, key in enumerate(line, 1):
            machine.press(ord(key), at=n * GAP)
        machine.press("z", at=len(line) * GAP)
        situation = f"with {line!r} typed and then `z`"
        hint = "compare each key with KEY_ENTER, and save ra if you call wait_key"
        call(machine, "echo_line", cycles=(len(line) + 1) * GAP, situation=situation, hint=hint)
        assert machine.console == line, (
            f"{situation}, echo_line should print {line!r}, but it printed {machine.console[:80]!r}"
        )


@pytest.mark.points(1)
def test_poll_cycles(submission, seed):
    """POLL_CYCLES is the cost of one round of the waiting loop"""
    expect_wait_key(submission, seed)
    machine = submission.boot()
    stop = machine.run(cycles=GAP)
    assert stop.reason == "time", (
        "with no key pressed, the program should wait in echo_line, but it ended"
    )
    instructions, cycles = waiting_loop(machine)
    claimed = machine.rom.find_symbol("POLL_CYCLES").value
    right = claimed == cycles  # the feedback keeps the answer to itself
    assert right, (
        f"POLL_CYCLES is {claimed}, but one round of your waiting loop takes "
        f"{'more' if cycles > claimed else 'fewer'} cycles than that\n"
        f"help: the loop runs {instructions} instructions; a load costs 2, and a taken branch 3"
    )


@pytest.mark.points(2)
def test_time_key(submission, seed):
    """time_key returns the cycles spent waiting"""
    random, machine = Random(seed), submission.boot()
    for _ in range(3):
        delay, start = random.randrange(GAP, 10 * GAP), machine.cycles
        machine.press("k", at=start + delay)
        situation = f"called at cycle {start:,}, with a key {delay:,} cycles later"
        result = call(machine, "time_key", cycles=delay + GAP, situation=situation)
        assert abs(result - delay) <= 200, (
            f"{situation}, time_key should return {delay:,}, give or take 200, "
            f"but it returned {result:,}"
        )
        assert not machine.read_word(KEY_STATUS) & 1, (
            f"{situation}, time_key should take the key, but it is still waiting"
        )


@pytest.mark.points(2)
def test_work_and_echo(submission, seed):
    """work_and_echo does the work, and prints a key after the piece that it came in"""
    first, second = Random(seed).sample(ascii_letters, 2)
    for typed in [["", ""], [first, "", second]]:
        expect_work(submission, typed, "after each piece, print a key only if one is waiting")


@pytest.mark.points(1)
def test_bursts(submission, seed):
    """work_and_echo keeps up with many keys in one piece"""
    keys = "".join(Random(seed).sample(ascii_letters, 19))
    expect_work(submission, [keys[:3], keys[3:]], "after each piece, take keys until none waits")
