"""Moving a machine forwards and backwards."""

import random
import signal
import threading

import pytest

from host.debugger.engine import history
from host.debugger.engine.stops import Stoppoint
from host.follow import checkpoints
from host.scripts.reading import parse_keys
from tests.host.debugger.driving import Driven
from tests.tools import slow_after
from tests.vm.programs import BUSY, EXIT, start, whole_state
from vm.machines.tick32 import TICK32

pytestmark = pytest.mark.usefixtures("either_core")

# A timer interrupt every 50 cycles, whose handler calls a routine too.
TICKING = f"""_start: la t0, handler; csrw mtvec, t0; li t0, 0x80; csrw mie, t0; csrsi mstatus, 8
first:  li s0, 3
again:  call outer
back:   addi s0, s0, -1
test:   bnez s0, again
last:   csrci mstatus, 8; {EXIT}
outer:  mv s1, ra
nested: call inner
undo:   mv ra, s1
leave:  ret
inner:  lw t0, total
sum:    add t0, t0, s0
save:   sw t0, total, t1
slow:   div t0, t0, t0
done:   ret
handler: mv s5, ra
callin: jal tick
after:  mv ra, s5
resume: mret
tick:   li t5, MTIMECMP; rdtime t6; addi t6, t6, 50; sw t6, (t5); ret
.data
total: .word 0
"""
ROUND = ["again", "outer", "nested", "inner", "sum", "save", "slow", "done", "undo", "leave"]
ROUND += ["back", "test"]


def debug(source, lines=(), **options):
    return Driven(start(source, **options), lines)


def where(session, address=None):
    return session.machine.rom.label_at(session.machine.pc if address is None else address)


def add(session, kind, place=None, **options):
    address = session.machine.rom.symbols[place] if isinstance(place, str) else place
    return session.stops.add(Stoppoint(kind, address or 0, **options))


def run_to(session, label):
    add(session, "break", label, temporary=True)
    assert (session.resume().reason, where(session)) == ("hit", label)
    return session


def seen(session):
    return whole_state(session.machine), session.calls.frames()


@pytest.fixture(params=["rare checkpoints", "many checkpoints"])
def any_history(request, monkeypatch):
    if request.param == "many checkpoints":
        monkeypatch.setattr(history, "_CHECKPOINT_SECONDS", 0.0001)
        monkeypatch.setattr(checkpoints, "MAX_COUNT", 12)


def busy_session(seed):
    keys = "".join(f"+{n * 37 % 900}us press {'abc'[n % 3]}\n+9us stall 7us\n" for n in range(40))
    return debug(
        BUSY, [b"some\n", b"typed lines\n", b""], seed=seed, keys=parse_keys(keys), ram=8192
    )


@pytest.mark.parametrize("seed", slow_after(1, [1, 0]))
def test_n_steps_forward_and_n_back_restore_everything(any_history, seed):
    rng, session = random.Random(seed), busy_session(seed)
    session.resume(until_cycle=rng.randrange(3000) * seed)
    session.stepi()
    states = []
    while len(states) < 300 or b"115" not in session.printed:  # the first byte of input
        if rng.randrange(100) == 0:
            session.change(lambda m: m.press("z"))
        states.append(seen(session))
        assert session.stepi().reason == "done"
    end, printed = seen(session), bytes(session.printed)
    assert session.machine.idle_cycles > 0
    assert b"z" in printed
    for state in reversed(states):
        assert session.stepi(backwards=True).reason == "done"
        assert seen(session) == state
    for _ in states:
        session.stepi()
    assert (seen(session), session.printed) == (end, printed)
    assert printed.decode() == session.machine.console


def test_goto_any_cycle_in_any_order(any_history):
    rng, session, plain = random.Random(1), busy_session(1), busy_session(1).machine
    plain.board.observation = plain.board.on_output = None
    plain.feed(b"some\ntyped lines\n")
    plain.close_input()
    expected = {}
    for cycle in sorted(rng.sample(range(150_000), 25)):
        plain.run(until=cycle)
        expected[cycle] = whole_state(plain)
    for cycle in rng.sample(sorted(expected), 25) * 2:
        session.goto(cycle)
        assert whole_state(session.machine) == expected[cycle]
    assert session.printed.decode() == plain.console
    assert (session.reverse_resume().reason, session.machine.cycles) == ("reset", 0)
    assert session.stepi(backwards=True).reason == "reset"


def test_a_change_in_the_past_starts_a_new_future():
    session = debug(f"li a0, 1\n show: li a7, 1; ecall; {EXIT}")
    assert not session.change(lambda m: m.press("a"))
    assert session.resume()[::3] == ("exit", 0)
    session.goto(1)
    assert session.change(lambda m: m.regs.__setitem__("a0", 2))
    session.resume()
    session.goto(0)
    assert session.resume().reason == "exit"
    assert (session.printed, session.machine.console) == (b"12", "2")
    session.history.restart()
    session.resume()
    assert (session.printed, session.machine.board.state.key_count) == (b"121", 1)


def test_step_stays_out_of_handlers_in_both_directions(any_history):
    session, visited = run_to(debug(TICKING), "again"), []
    while where(session) != "last":
        visited.append(where(session))
        assert session.step().reason == "done"
    assert visited == ROUND * 3
    for label in reversed(visited):
        assert (session.reverse_step().reason, where(session)) == ("done", label)


def test_next_goes_over_calls_in_both_directions():
    session = run_to(debug(TICKING), "again")
    labels = ["again", "back", "test"] * 3 + ["last"]
    for label in labels[1:]:
        assert (session.step("calls").reason, where(session)) == ("done", label)
    for label in labels[-2::-1]:
        assert (session.reverse_step("calls").reason, where(session)) == ("done", label)


def test_a_breakpoint_in_a_handler_stops_next_in_both_directions():
    session = run_to(debug(TICKING), "again")
    add(session, "break", "after")
    assert (session.step("calls").reason, where(session)) == ("hit", "after")
    cycle = session.machine.cycles
    (point,) = session.stops
    point.enabled = False
    run_to(session, "back")
    point.condition = lambda: session.machine.cycles == cycle
    point.enabled = True
    assert session.reverse_step("calls").reason == "hit"
    assert (session.machine.cycles, point.hit_count) == (cycle, 2)


def test_backtrace_and_finish_go_through_an_interrupt():
    session = run_to(run_to(debug(TICKING), "slow"), "tick")
    frames = session.calls.frames()
    assert [where(session, frame.entry) for frame in frames] == [
        "tick",
        "handler",
        "inner",
        "outer",
    ]
    assert [frame.is_interrupt for frame in frames] == [False, True, False, False]
    cycle = session.machine.cycles
    for label in ("after", "done", "undo", "back"):
        assert (session.finish().reason, where(session)) == ("done", label)
    with pytest.raises(ValueError, match="outermost"):
        session.finish()
    session.goto(cycle)
    for label in ("callin", "done", "nested+4", "again+4"):
        assert (session.finish(backwards=True).reason, where(session)) == ("done", label)


def hits(session, move):
    found = []
    while (halt := move()).reason == "hit":
        found.append((where(session), *halt.hits[0][2:4]))
    return found


@pytest.mark.parametrize(
    ("kind", "place", "options", "forwards", "backwards"),
    [
        ("break", "sum", {}, [("sum", None, None)] * 3, "sum"),
        ("watch", "total", {}, [("slow", 0, 3), ("slow", 3, 5), ("slow", 5, 6)], "save+4"),
        ("rwatch", "total", {}, [("sum", 0, 0), ("sum", 3, 3), ("sum", 5, 5)], "inner+4"),
        ("watch", None, {"register": "s1"}, [("nested", 0, 0x80000024)], "outer"),
        ("rwatch", None, {"register": "s1"}, [("leave", 0x80000024, 0x80000024)] * 3, "undo"),
        ("watch", None, {"register": "mtvec"}, [("_start+12", 0, 0x80000068)], "_start+8"),
    ],
)
def test_stops_in_both_directions(any_history, kind, place, options, forwards, backwards):
    session = debug(TICKING)
    add(session, kind, place, **options)
    assert hits(session, session.resume) == forwards
    assert hits(session, session.reverse_resume) == [
        (backwards, *hit[1:]) for hit in forwards[::-1]
    ]
    assert session.machine.cycles == 0


def test_a_catch_stops_at_the_handler_in_both_directions():
    session = busy_session(1)
    add(session, "catch", event="keyboard")
    cycles = []
    for _ in range(5):
        assert (session.resume().reason, where(session)) == ("hit", "handler")
        assert session.machine.csrs["mcause"] == 0x8000000B
        cycles.append(session.machine.cycles)
    for cycle in cycles[-2::-1]:
        assert (session.reverse_resume().reason, session.machine.cycles) == ("hit", cycle)


def test_stepping_back_over_a_watched_store_says_so():
    session = debug(f"li t0, SCREEN; li t1, 65\n store: sb t1, (t0)\n next: {EXIT}")
    run_to(session, "next")
    add(session, "watch", TICK32.at.SCREEN, length=1)
    (hit,) = session.stepi(backwards=True).hits
    assert (where(session), hit.old, hit.new) == ("store", 32, 65)


def test_a_sleeping_ecall_hits_its_breakpoint_once():
    source = TICKING.replace("first:  li s0, 3", "li a0, 1; li a7, 32\n nap: ecall; j last")
    session = debug(source)
    add(session, "break", "nap")
    assert hits(session, session.resume) == [("nap", None, None)]


TASKS = """
    la t0, switch; csrw mtvec, t0; la s2, second; addi s3, sp, -1024
    jal first
first: jal work; j first
second: jal rest; j second
work: ecall
worked: ret
rest: ecall
rested: ret
switch: csrr t0, mepc; addi t0, t0, 4; csrw mepc, s2; mv s2, t0
    mv t0, sp; mv sp, s3; mv s3, t0
    mv t0, ra; mv ra, s4; mv s4, t0
    mret
"""


def test_each_task_has_its_own_stack_of_calls():
    session = debug(TASKS)
    for _ in range(3):
        run_to(session, "worked")
        assert [where(session, frame.entry) for frame in session.calls.frames()] == [
            "work",
            "first",
        ]
        run_to(session, "rested")
        assert [where(session, frame.entry) for frame in session.calls.frames()] == ["rest"]
    run_to(session, "work")
    assert (session.step("calls").reason, where(session)) == ("done", "worked")
    assert (session.reverse_step("calls").reason, where(session)) == ("done", "work")


def test_jal_as_a_goto_does_not_overflow_the_stack_of_calls():
    session = debug("1: jal 1b")
    assert session.resume(until_cycle=140_000).reason == "done"
    assert session.calls.frames(1)[0].cycle == 139_998


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("ebreak", "ebreak"),
        ("wfi", "asleep"),
        ("lw a0, (a0)", "fault"),
        ("li a7, 5; ecall", "input"),
    ],
)
def test_other_halts_can_be_left_backwards(source, reason):
    session = debug(f"nop; nop; {source}")
    assert session.resume().reason == reason
    assert session.stepi(backwards=True).reason == "done"
    assert session.resume().reason == reason


def test_stepping_gives_up_when_interrupts_leave_no_room():
    session = debug(
        "la t0, h; csrw mtvec, t0; li t0, 0x80; csrw mie, t0; csrsi mstatus, 8\nhere: nop\nh: mret"
    )
    while where(session) != "here":
        session.stepi()
    assert session.step().reason == "starved"


def test_ctrl_c_breaks_in():
    session = debug("1: addi a0, a0, 1; j 1b")
    session.resume(until_cycle=10)
    threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    assert session.resume().reason == "interrupted"
    assert session.stepi(backwards=True).reason == "done"
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_history_keeps_to_its_budget(monkeypatch):
    monkeypatch.setattr(checkpoints, "MAX_BYTES", 500_000)
    session = debug("1: addi sp, sp, -512; sw sp, (sp); j 1b")
    for step in range(1, 50):
        session.resume(until_cycle=step * 50)
        session.history.save()
        assert session.history.checkpoints.size <= 500_000
    session.goto(1000)
    assert session.machine.regs["sp"] == 0x80100000 - 200 * 512
