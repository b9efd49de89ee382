"""The checks of lab 6."""

import string
from random import Random

import pytest

KEY_STATUS = 0xFFFF0000
READY, ENABLE, MIE_KEYBOARD = 1 << 0, 1 << 1, 1 << 11
MRET = 0x30200073
RING_SIZE = 32
MANY_KEYS = 300  # more than a byte can count
SLACK = 300  # cycles allowed for setting up, for the handler, and for wait_key
REGISTERS = ["ra", "gp", "tp"] + [
    f"{kind}{n}" for kind, count in (("t", 7), ("s", 12), ("a", 8)) for n in range(count)
]


def boot(submission, job_cycles):
    library = {"trap_attach", "trap_wait", "trap_handler"} <= set(submission.rom.symbols)
    assert not library, "the library's trap.inc does the work: include only machine.inc"
    m = submission.boot(settings={"job_cycles": job_cycles})
    m.run(cycles=SLACK)
    return m


def some_text(random, length):
    return "".join(random.sample(string.ascii_letters + string.digits, length))


def why_no_interrupt(m):
    if m.run(cycles=0).reason == "exit":
        return "the program has exited"
    if 0 < m.csrs["mcause"] < 2**31:
        return "a bad instruction or address has caused an exception, which `vmcheck` explains"
    if not m.csrs["mtvec"]:
        return "`mtvec` is still 0, so the CPU does not know where the handler is"
    if not m.read_word(KEY_STATUS) & ENABLE:
        return "the bit KEY_STATUS_ENABLE of KEY_STATUS is not set"
    if not m.csrs["mie"] & MIE_KEYBOARD:
        return "the bit MIE_KEYBOARD of `mie` is not set"
    if not m.read_word(KEY_STATUS) & READY:
        return "the main program took it from KEY_DATA, which is the handler's job"
    return "the bit MSTATUS_MIE of `mstatus` is not set, or was left off"


def type_keys(m, text, gap=SLACK):
    """Press each key in turn, and see that a handler takes it before the next."""
    for key in text:
        before = m.interrupts["keyboard"]
        pressed = f"the key `{key}` was pressed at cycle {m.cycles}"
        m.press(key)
        m.run(cycles=gap)
        taken = m.interrupts["keyboard"] - before
        assert taken, f"{pressed}, but no interrupt came in {gap} cycles: {why_no_interrupt(m)}"
        assert not m.read_word(KEY_STATUS) & READY, (
            f"{pressed}, and after {taken} interrupts it is still in the keyboard. The handler "
            "must read KEY_DATA every time, even when the ring is full"
        )


def type_ahead(m, text, job_cycles):
    """Type the first key, and all the others during its job. Then let the program catch up."""
    before = m.console
    type_keys(m, text[0], gap=2 * SLACK)
    type_keys(m, text[1:])
    assert m.console == before + text[0], (
        f"after the key `{text[0]}`, `print_slowly` should print it and stay busy for {job_cycles} "
        f"cycles, but in that time the program printed {m.console[len(before) :][:60]!r}"
    )
    m.run(cycles=(len(text) + 1) * (job_cycles + SLACK))
    return m.console[len(before) :]


def expect_ending(m, dropped):
    before = m.console
    m.press("enter")
    stop = m.run(cycles=3 * SLACK)
    ending, expected = m.console[len(before) :], f"\n{dropped} dropped\n"
    assert ending == expected, f"after Enter, expected {expected!r}, but it printed {ending[:60]!r}"
    assert stop.reason == "exit", "after Enter, the program should exit, but it ran on"


def expect_registers_kept(m, random, when=""):
    """For a machine at the handler's first instruction."""
    # The interrupted code could have had anything in its registers.
    own = {name: m.regs[name] for name in REGISTERS}
    for name in REGISTERS:
        m.regs[name] = random.getrandbits(32)
    before = {name: m.regs[name] for name in ("sp", *REGISTERS)}
    for _ in range(SLACK):
        if m.read_word(m.pc) == MRET:
            break
        m.step()
        assert m.pc != before["ra"] & ~1, (
            f"{when}the handler ends with `ret`, where it needs `mret`"
        )
    assert m.read_word(m.pc) == MRET, f"{when}the handler did not reach `mret` in {SLACK} cycles"
    assert when or not m.read_word(KEY_STATUS) & READY, "the handler does not take the key yet"
    changed = [name for name, value in before.items() if m.regs[name] != value]
    assert not changed, (
        f"{when}the handler changes {', '.join(changed)}: save and restore what it uses"
    )
    for name, value in own.items():
        m.regs[name] = value


def enters_handler(m):
    before, bound = m.interrupts["keyboard"], m.cycles + SLACK
    m.press("k")
    while m.interrupts["keyboard"] == before and m.cycles < bound and m.step().reason == "time":
        pass
    return m.interrupts["keyboard"] > before


def expect_slot_read_first(submission, text, job_cycles):
    """With the ring full, one more key lands on each cycle in turn while the oldest is taken."""
    m = boot(submission, job_cycles)
    m.press(text[0])
    while not m.console and m.cycles < 4 * SLACK and m.step().reason == "time":
        pass
    job_end = m.cycles + job_cycles
    type_keys(m, text[1:])
    m.run(until=job_end)
    start = m.snapshot()
    for delay in range(2 * SLACK):
        m.restore(start)
        m.run(cycles=delay)
        if len(m.console) > 1:
            break
        m.press("!")
        m.run(cycles=3 * SLACK)
        assert m.console == text[:2], (
            f"the ring was full, and `!` came just as `wait_key` took the oldest key, `{text[1]}`. "
            f"Expected {text[:2]!r}, but it printed {m.console[:60]!r}. Read a slot before you add "
            "to `taken`: from then on the handler may fill it again"
        )


def expect_full_ring_after_many_keys(submission, job_cycles):
    """Each count passes what a byte holds: first those of the ring, and then `dropped`."""
    m, flood = boot(submission, job_cycles), MANY_KEYS + 2 * RING_SIZE
    time = m.cycles
    for gap in [job_cycles + 2 * SLACK] * MANY_KEYS + [2 * SLACK] * flood:
        time += gap
        m.press("k", at=time)
    m.run(until=time + (RING_SIZE + 2) * (job_cycles + 2 * SLACK))
    missing, counted = MANY_KEYS + flood - len(m.console), m.read_word("dropped")
    assert counted == missing >= 256, (
        f"{MANY_KEYS} keys were typed slowly, and then {flood} so fast that most must be dropped. "
        f"It printed {len(m.console)}, and `dropped` is {counted}. Are the counts whole words?"
    )


@pytest.mark.points(2)
def test_key_interrupts(submission, seed):
    """A key brings an interrupt, and the handler takes the key"""
    type_keys(boot(submission, 100), some_text(Random(seed), 3), gap=1000)


@pytest.mark.points(1)
def test_keeps_registers(submission, seed):
    """The handler leaves every register as it found it"""
    random = Random(seed)
    m = boot(submission, 100)
    assert enters_handler(m), f"a key brought no interrupt: {why_no_interrupt(m)}"
    entered = m.snapshot()
    m.run(cycles=3 * SLACK, check=False)
    usual = m.console
    m.restore(entered)
    expect_registers_kept(m, random)
    m.run(cycles=3 * SLACK, check=False)
    assert m.console[:1] == usual[:1], (
        f"the key `k` gave {usual[:9]!r}, but {m.console[:9]!r} with other values in the "
        "registers: the handler may rely on sp, but on no other register"
    )

    # A full ring takes another way through the handler. If it never gets there, step 5 says so.
    m = boot(submission, 100_000)
    for count in range(1, RING_SIZE + 3):
        m.press("k", at=count * 2 * SLACK)
    m.run(until=(RING_SIZE + 3) * 2 * SLACK, check=False)
    if not m.read_word(KEY_STATUS) & READY and enters_handler(m):
        expect_registers_kept(m, random, "when the ring is full, ")


@pytest.mark.points(2)
def test_echo(submission, seed):
    """Keys that are typed slowly are printed in order"""
    random = Random(seed)
    text = some_text(random, random.randrange(8, 16))
    m = boot(submission, 100)
    type_keys(m, text, gap=random.randrange(1000, 1200))
    assert m.console == text, f"after typing {text!r}, it has printed {m.console[:60]!r}"
    expect_ending(m, 0)


@pytest.mark.points(2)
def test_type_ahead(submission, seed):
    """Bursts of keys wait in the ring, which wraps round"""
    random, job_cycles = Random(seed), 10_000
    m = boot(submission, job_cycles)
    for burst in range(1, 4):
        text = some_text(random, random.randrange(23, 29))
        printed = type_ahead(m, text, job_cycles)
        assert printed == text, (
            f"burst {burst} was {text!r}, typed while `print_slowly` was busy, but it came out "
            f"as {printed[:60]!r}. Do both places wrap round at the end of the ring?"
        )
    expect_ending(m, 0)

    m, text = boot(submission, 0), "".join(random.choices(string.ascii_letters, k=MANY_KEYS))
    for count, key in enumerate(text, 1):
        m.press(key, at=count * 3 * SLACK)
    m.run(until=(MANY_KEYS + 2) * 3 * SLACK)
    assert m.console == text, (
        f"{MANY_KEYS} keys were typed slowly, ending with {text[-20:]!r}, but it printed "
        f"{len(m.console)}, ending with {m.console[-20:]!r}. Are the counts whole words?"
    )


@pytest.mark.points(2)
def test_full_ring(submission, seed):
    """A full ring keeps its 32 keys, and counts those that it drops"""
    random, job_cycles, dropped = Random(seed), 14_000, 0
    m = boot(submission, job_cycles)
    for extra in (random.randrange(2, 9), 0, 1):
        text = some_text(random, 1 + RING_SIZE + extra)
        printed, expected = type_ahead(m, text, job_cycles), text[: 1 + RING_SIZE]
        assert printed == expected, (
            f"{RING_SIZE + extra} keys came while `{text[0]}` was being printed. The oldest "
            f"{RING_SIZE} should be kept, giving {expected!r}, but it printed {printed[:60]!r}"
        )
        dropped += extra
        counted = m.read_word("dropped")
        assert counted == dropped, f"{dropped} keys have been dropped, but `dropped` is {counted}"
    expect_ending(m, dropped)
    expect_slot_read_first(submission, some_text(random, 1 + RING_SIZE), job_cycles)
    expect_full_ring_after_many_keys(submission, job_cycles)


@pytest.mark.points(1)
def test_any_moment(submission):
    """It sleeps while it waits, and a key may come at any moment"""
    m = boot(submission, 0)
    m.run(cycles=10_000)
    share = m.idle_cycles / m.cycles
    assert share >= 0.9, (
        f"with no keys it should sleep in `wfi`, but it slept {share:.0%} of the time"
    )

    type_keys(m, "x", gap=4 * SLACK)
    assert m.console == "x", f"after the key `x`, it has printed {m.console[:60]!r}"

    # A second key lands on each cycle in turn, until it finds the program asleep again.
    start, asleep_before = m.snapshot(), m.idle_cycles
    for delay in range(1, 2 * SLACK):
        m.restore(start)
        m.press("a")
        m.run(cycles=delay)
        settled = m.idle_cycles > asleep_before + 1
        m.press("b")
        m.run(cycles=4 * SLACK)
        assert m.console == "xab", (
            f"`b` came {delay} cycles after `a`, and then it had printed {m.console[1:60]!r}, not "
            "'ab'. Can a key slip in between your look at the ring and `wfi`, or into the middle "
            "of a change to a word that the handler writes too? `vmcheck keyboard.s` finds the line"
        )
        if settled:
            break
