"""The checks of lab 10. Each sets the task a deed, and follows it into the kernel and back."""

from functools import lru_cache
from random import Random

import pytest

GREET, LOAD, STORE, JUMP, CSR, CALL = range(6)  # the deeds
SYS_EXIT, SYS_WRITE = 1, 2
FETCH_FAULT, ILLEGAL, LOAD_FAULT, STORE_FAULT = 1, 2, 5, 7
USER_ECALL, MACHINE_ECALL = 8, 11
UART, POWER = 0x10000000, 0x00100000
WORD = 0xFFFFFFFF
REFUSED = -1
STOPPED = 99  # the exit code of stop_task
SLACK = 2000  # cycles for the start, or for a call
BYTE_CYCLES = 50
GREETING = "Hello from the task!\n"
PASSWORD = b"password: tulips"
KEPT = ["ra", "sp", "gp", "tp"] + [
    f"{kind}{n}"
    for kind, numbers in (("t", range(7)), ("s", range(12)), ("a", range(1, 8)))
    for n in numbers
]
CAUSES = {
    FETCH_FAULT: "it may not run there",
    ILLEGAL: "an illegal instruction",
    LOAD_FAULT: "it may not load there",
    STORE_FAULT: "it may not store there",
}
KERNEL_TRAPS = {
    FETCH_FAULT: "It jumped to where there is no code. Does the handler end with `ret`, which "
    "goes to the task's `ra`? End it with `mret`",
    ILLEGAL: "That is an illegal instruction. Does the handler run on into data, with no `mret`?",
    MACHINE_ECALL: "That is an `ecall` of its own, which nothing on virt serves. Store to the "
    "UART to print, and call `console_exit` to exit",
}
BAD_ADDRESS = (
    "Did it use an address from the task, or the task's `sp`? If it swaps with `mscratch`, was "
    "the kernel's `sp` put there before the task started?"
)


@lru_cache(maxsize=1)
def arrivals(rom):
    """The cycle at which each label is reached. Stepping there in every run would be slow."""
    return {}


class Run:
    """A machine in which the task has just started. An address is a label, or one and an offset."""

    def __init__(self, submission, deed=GREET, **words):
        self.rom = submission.rom
        settings = {name: self.value(word) & WORD for name, word in words.items()}
        self.m = m = submission.boot(settings={"deed": deed, **settings})
        self.go_to("task")
        assert m.pc == self.value("task"), (
            f"`task` should start within {SLACK} cycles, but it did not{self.printed()}. "
            "`mret` goes to the address in `mepc`"
        )
        assert m.mode == "user", (
            "`task` starts in machine mode, where it may do anything. Only `mret` enters user "
            "mode, and only if both bits of MSTATUS_MPP are clear"
        )

    def value(self, word):
        if isinstance(word, int):
            return word
        label, *offset = word.split(maxsplit=1)
        return self.rom.find_symbol(label).value + int("".join(offset).replace(" ", "") or 0)

    def printed(self):
        return f", and the kernel printed {self.m.console[:60]!r}" if self.m.console else ""

    def step_until(self, condition, cycles):
        """Returns the stop if the program ends first."""
        bound = self.m.cycles + cycles
        while not condition() and self.m.cycles < bound:
            if (stop := self.m.step()).reason != "time":
                return stop
        return None

    def go_to(self, label, has_gone_wrong=lambda: False):
        m, address, known = self.m, self.value(label), arrivals(self.rom)
        if label in known:
            m.run(until=known[label])
        self.step_until(lambda: m.pc == address or has_gone_wrong(), SLACK)
        if m.pc == address:
            known[label] = m.cycles

    def next_trap(self):
        """Run to the handler's first instruction, and return mcause."""
        m = self.m
        self.step_until(lambda: m.mode != "user", SLACK)
        return m.csrs["mcause"] if m.mode != "user" else None

    def reach(self, label):
        """The task has every right to come this far."""
        m = self.m
        self.go_to(label, lambda: m.mode != "user")
        assert m.mode == "user", self.wrongly_trapped(f"on its way to `{label}`")
        assert m.pc == self.value(label), f"the task never came to `{label}`: leave it as given"

    def wrongly_trapped(self, when):
        cause = self.m.csrs["mcause"]
        return (
            f"the task broke no rule, but {when} it trapped with mcause {cause} "
            f"({CAUSES.get(cause, 'not expected here')}) and mtval {self.m.csrs['mtval']:#x}. "
            "PMP must let it run its code, and load and store its data. Is each pmpaddr an "
            "address divided by 4, and is each entry's byte at its place in pmpcfg0?"
        )

    def call(self, story, length=0):
        """Make the call of deed 5. Returns its result, and the registers that it changed."""
        m = self.m
        self.reach("try_call")
        before = {name: m.regs[name] for name in KEPT}
        m.step()
        cycles = SLACK + BYTE_CYCLES * length
        stop = self.step_until(lambda: m.mode == "user" or self.is_in_task(), cycles)
        self.expect_served(story)
        assert not stop, f"{story} should return to the task, but the program ended{self.printed()}"
        assert m.mode == "user" or self.is_in_task(), (
            f"{story} should return within {cycles} cycles, but it did not{self.printed()}. "
            "Does each loop end, and does the handler end with `mret`, and not `ret`?"
        )
        assert m.mode == "user", f"{story} came back to the task in machine mode. Use `mret`"
        assert m.pc != self.value("try_call"), (
            f"{story} came back to the same `ecall`, which will trap again. `mepc` is the "
            "address of the instruction that trapped, so add 4 to it"
        )
        assert m.pc == self.value("try_call + 4"), (
            f"{story} should come back just after the `ecall`, to "
            f"{self.value('try_call + 4'):#x}, but it came back to {m.pc:#x}"
        )
        changed = {name: (old, m.regs[name]) for name, old in before.items() if m.regs[name] != old}
        return signed(m.regs["a0"]), changed

    def expect_served(self, story):
        """The kernel took the last `ecall` for a call, and did not trap over it."""
        cause, address = self.m.csrs["mcause"], self.m.csrs["mtval"]
        assert cause == USER_ECALL, (
            f"{story}: the kernel itself trapped, with mcause {cause} and mtval {address:#x}. "
            + KERNEL_TRAPS.get(cause, BAD_ADDRESS)
        )
        assert f"task stopped: mcause {USER_ECALL}" not in self.m.console, (
            f"{story} went to `stop_task`, but no system call should, even one that is refused. "
            f"The task's `ecall` has mcause {USER_ECALL}, which is MCAUSE_USER_ECALL. Only one "
            f"in machine mode has {MACHINE_ECALL}"
        )

    def is_in_task(self):
        return self.value("task_code") <= self.m.pc < self.value("task_code_end")

    def expect_stopped(self, story, cause):
        stop = self.m.run(cycles=SLACK)
        wanted = f"task stopped: mcause {cause}\n"
        assert (self.m.console, stop.exit_code) == (wanted, STOPPED), (
            f"{story}, which traps with mcause {cause}. The kernel should jump to `stop_task`, "
            f"which prints {wanted!r}, but it printed {self.m.console[:60]!r}. Only mcause "
            f"{USER_ECALL} is a system call"
        )


def signed(word):
    return (word + 2**31) % 2**32 - 2**31


def shown(address):
    return address if isinstance(address, str) else f"{address:#x}"


def expect_write(submission, address, length, hint="", **words):
    """A write that is allowed. Returns the registers that it changed."""
    run = Run(submission, CALL, number=SYS_WRITE, address=address, length=length, **words)
    story = f"SYS_WRITE({address}, {length})"
    story += "".join(f" with sp = {shown(sp)}" for sp in words.values())
    wanted = run.m.read_bytes(run.value(address), length).decode(errors="replace")
    result, changed = run.call(story, length)
    assert run.m.console == wanted, (
        f"{story} should print {wanted[:60]!r}, but it printed {run.m.console[:60]!r}{hint}"
    )
    assert result == length, f"{story} should return {length} in a0, not {result}{hint}"
    return run, changed


def expect_unknown(submission, number):
    run = Run(submission, CALL, number=number, address="greeting", length=5)
    story = f"a call with the unknown number {number}"
    result, changed = run.call(story)
    assert (result, run.m.console) == (REFUSED, ""), (
        f"{story} should only return {REFUSED} in a0, but it returned {result}{run.printed()}"
    )
    return changed


@pytest.mark.points(1)
def test_user_mode(submission):
    """The task starts in user mode, on its own stack"""
    run = Run(submission)
    sp, top = run.m.regs["sp"] & WORD, run.value("task_stack_top")
    assert sp == top, f"the task starts with sp={sp:#x}, but `task_stack_top` is {top:#x}"
    run.reach("greet")


@pytest.mark.points(2)
def test_calls(submission, seed):
    """The kernel serves the calls"""
    random = Random(seed)
    expect_write(submission, "greeting", len(GREETING))
    expect_write(submission, f"greeting + {random.randint(1, 6)}", random.randint(2, 9))
    expect_write(submission, "greeting", 0, ". Test the length before the first byte")
    expect_write(submission, "task_stack", 3, ". The length says where to stop, and not a 0 byte")
    for number in (0, 3, -1, random.randrange(4, 1000)):
        expect_unknown(submission, number)

    code = random.randrange(2, STOPPED)
    run = Run(submission, CALL, number=SYS_EXIT, address=code)
    run.reach("try_call")
    stop = run.m.run(cycles=SLACK)
    run.expect_served(f"SYS_EXIT({code})")
    assert stop.reason == "exit", f"SYS_EXIT({code}) should end the program, but it runs on"
    assert stop.exit_code == code, (
        f"SYS_EXIT({code}) should exit with {code}, but the code was {stop.exit_code}"
    )

    run = Run(submission)
    stop = run.m.run(cycles=2 * SLACK + BYTE_CYCLES * len(GREETING))
    assert (run.m.console, stop.exit_code) == (GREETING, 0), (
        f"the task should print {GREETING!r} with one call, and exit with 0 with a second. It "
        f"printed {run.m.console[:60]!r}, and the exit code was {stop.exit_code}"
    )


@pytest.mark.points(2)
def test_keeps_registers(submission, seed):
    """A call keeps the task's registers, and does not trust its sp"""

    def expect_kept(story, changed):
        for name, (old, new) in changed.items():
            raise AssertionError(
                f"{story} may change only a0, but these differ: {', '.join(changed)}. For "
                f"example, {name} was {old & WORD:#x}, and is now {new & WORD:#x}"
            )

    length = Random(seed).randint(2, 9)
    expect_kept("SYS_WRITE", expect_write(submission, "greeting", length)[1])
    expect_kept("a call with an unknown number", expect_unknown(submission, 77))
    run = Run(submission, CALL, number=SYS_WRITE, address="secret", length=length)
    story = f"SYS_WRITE(secret, {length})"
    expect_kept(story, run.call(story, length)[1])

    for stack in ("secret + 16", 0):
        run, changed = expect_write(submission, "greeting", length, stack=stack)
        assert run.m.read_bytes("secret", 16) == PASSWORD, (
            f"the task made a call with sp = {shown(stack)}, and the kernel overwrote its own "
            "password. Swap `sp` with `mscratch` before you push anything"
        )
        expect_kept(f"SYS_WRITE with sp = {shown(stack)}", changed)

    # The next trap needs the kernel's stack as much as this one did.
    run = Run(submission, CALL, number=0, stack="secret + 16")
    run.reach("try_call")
    before = run.m.csrs["mscratch"]
    run.call("an unknown call")
    after = run.m.csrs["mscratch"]
    assert not run.value("kernel_stack") <= after < before <= run.value("kernel_stack_top"), (
        f"`mscratch` held the kernel's sp, {before:#x}, before a call, but {after:#x} after "
        "it. Pop all that you pushed, and then swap again, or later calls will go wrong"
    )
    run.m.run(cycles=SLACK)
    assert run.m.read_bytes("secret", 16) == PASSWORD, (
        "the task made two calls with sp = secret + 16, and in the second the kernel overwrote its "
        "own password. The first must put the kernel's sp back in `mscratch`"
    )


@pytest.mark.points(1)
def test_other_traps(submission):
    """Any other trap stops the task"""
    expect_unknown(submission, 0)  # a kernel that stops the task for every trap earns nothing
    run = Run(submission, CSR)
    run.reach("try_csr")
    run.expect_stopped("the task wrote to `mtvec`", ILLEGAL)
    run = Run(submission, LOAD, address=0)
    run.reach("try_load")
    run.expect_stopped("the task loaded from address 0", LOAD_FAULT)


@pytest.mark.points(2)
def test_protection(submission):
    """The task can reach its own memory, and no other"""
    tries = {
        LOAD: ("try_load", "load from", LOAD_FAULT),
        STORE: ("try_store", "store to", STORE_FAULT),
    }
    kernels = ["secret + 15", "task_data_end", "kernel_stack", "_start", "task_code - 1"]
    for deed, (label, verb, cause) in tries.items():
        for address in ("task_data", "task_data_end - 1"):
            run = Run(submission, deed, address=address)
            run.reach(label)
            run.m.step()
            assert run.m.mode == "user", run.wrongly_trapped(f"at a {verb} {address}")
        others = [*kernels, "task_code_end", UART, POWER, *["task_code"] * (deed == STORE)]
        for address in others:
            run = Run(submission, deed, address=address)
            run.reach(label)
            run.m.step()
            assert run.m.mode != "user" and run.m.csrs["mcause"] == cause, (
                f"the task could {verb} {shown(address)}. That should trap with mcause {cause}, "
                "so no PMP entry may grant it"
            )
    for address in ("_start", "task_code - 4", "task_code_end", "task_stack"):
        run = Run(submission, JUMP, address=address)
        run.reach("try_jump")
        trap = run.next_trap(), run.m.csrs["mepc"]
        assert trap == (FETCH_FAULT, run.value(address)), (
            f"the task jumped to {address}, and could run what is there. That should trap with "
            f"mcause {FETCH_FAULT}: only its own code may have PMP_X"
        )


@pytest.mark.points(2)
def test_pointers(submission, seed):
    """SYS_WRITE prints only the task's own data"""
    few = Random(seed).randint(2, 9)
    expect_write(submission, "greeting", few)
    for address in ("task_data", f"task_data_end - {few}"):
        story = f"SYS_WRITE({address}, {few})"
        run = Run(submission, CALL, number=SYS_WRITE, address=address, length=few)
        result, _ = run.call(story, few)
        assert result != REFUSED, f"{story} was refused, but all those bytes are the task's own"
    unsigned = "Addresses and lengths have no sign, so compare them with `bltu` and `bgeu`"
    wraps = "Address + length wraps around here. Compare the length with the room that is left"
    for address, length, why in [
        ("secret", 16, "PMP does not hold the kernel back, so it has to check for itself"),
        ("task_data - 1", few, "The first byte is the kernel's"),
        (f"task_data_end - {few}", few + 1, "The last byte is the kernel's"),
        ("other_secret", 16, "That is above the task's data"),
        ("other_secret + 4", few, "That is above the task's data"),
        (UART, 1, unsigned),
        ("greeting", WORD, f"{wraps}. {unsigned}"),
        ("greeting", 0x7FFFFFFF, wraps),
    ]:
        run = Run(submission, CALL, number=SYS_WRITE, address=address, length=length)
        story = f"SYS_WRITE({shown(address)}, {length if length < 100 else hex(length)})"
        run.reach("try_call")
        start = run.m.snapshot()
        run.m.run(cycles=SLACK)
        assert not run.m.console or run.m.console.startswith("task stopped"), (
            f"{story} should be refused, but it printed {run.m.console[:30]!r}. {why}"
        )
        run.m.restore(start)
        result, _ = run.call(story)
        assert result == REFUSED, f"{story} should return {REFUSED}, not {result}. {why}"
