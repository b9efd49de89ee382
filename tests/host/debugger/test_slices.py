"""Moves in slices, for a caller that cannot block, and what the engine then tells it."""

import itertools
from functools import partial

import pytest

from host.debugger.engine import frames, moves
from host.debugger.engine.session import Halt
from tests.host.debugger.programs import DOUBLER
from tests.host.debugger.test_engine import TICKING, add, debug, run_to, seen, where
from vm import engine

MOVES = {
    "continue": moves.resume,
    "run for": lambda session: moves.resume(session, session.machine.cycles + 70),
    "until": lambda session: moves.until(session, session.rom.symbols["done"]),
    "leave loop": moves.leave_loop,
    "step": moves.step,
    "next": partial(moves.step, skip="calls"),
    "20 steps": lambda session: moves.repeated(partial(moves.step, session), 20),
    "reverse continue": moves.reverse_resume,
    "reverse step": moves.reverse_step,
    "reverse next": partial(moves.reverse_step, skip="calls"),
    "goto the past": partial(moves.goto, cycle=60),
    "goto the future": partial(moves.goto, cycle=10_000),
}
for backwards, way in enumerate(("", "reverse ")):
    MOVES[f"{way}stepi"] = partial(moves.stepi, backwards=backwards)
    MOVES[f"{way}nexti"] = partial(moves.stepi, skip="calls", backwards=backwards)
    MOVES[f"{way}finish"] = partial(moves.finish, backwards=backwards)
    MOVES[f"{way}next interrupt"] = partial(moves.next_interrupt, backwards=backwards)


@pytest.fixture
def slice_finely(monkeypatch):
    """From the call on, each piece of work is a single instruction."""

    def start():
        monkeypatch.setattr(engine, "_UNCOMPILED_SLICE", 1)
        monkeypatch.setattr(engine, "_COMPILED_SLICE", 1)
        monkeypatch.setattr("host.debugger.engine.history._CHECKPOINT_SECONDS", 0)

    return start


def halfway(label, watched):
    """In the second of three rounds."""
    session = run_to(run_to(debug(TICKING), "back"), label)
    if watched:
        add(session, "watch", "total")
    return session


def summary(session, halt):
    counts = [point.hit_count for point in session.stops]
    return halt.reason, [hit[1:] for hit in halt.hits], counts, seen(session)


@pytest.mark.parametrize("watched", [False, True])
@pytest.mark.parametrize("label", ["nested", "undo"])
@pytest.mark.parametrize("name", MOVES)
def test_a_sliced_move_ends_where_a_whole_one_does(slice_finely, name, label, watched):
    whole, sliced = halfway(label, watched), halfway(label, watched)
    expected = summary(whole, moves.run_slice(MOVES[name](whole), seconds=60))
    slice_finely()
    move = MOVES[name](sliced)
    while (end := moves.run_slice(move)) == "work":
        frames.backtrace(sliced)  # a page looks between slices
    assert summary(sliced, end) == expected


@pytest.mark.parametrize("name", MOVES)
def test_an_abandoned_move_leaves_a_moment_of_the_run(slice_finely, name):
    plain = debug(TICKING)
    moments = {0: seen(plain)}
    while plain.stepi().reason == "done":
        moments[plain.machine.cycles] = seen(plain)
    slice_finely()
    for slices in (1, 2, 5, 23):
        session = halfway("undo", watched=True)
        move = MOVES[name](session)
        assert list(itertools.islice(move, slices))
        move.close()
        assert seen(session) == moments[session.machine.cycles]
        session.stops.delete(session.stops[3])
        assert session.resume().reason == "exit"
        assert seen(session) == seen(plain)


@pytest.mark.parametrize(
    ("move", "sums"), [(moves.resume, [3, 5, 6]), (moves.reverse_resume, [6, 5, 3])]
)
def test_abandoning_again_and_again_passes_over_no_stop(slice_finely, move, sums):
    session, found, abandoned = debug(TICKING), [], 0
    if move is moves.reverse_resume:
        session.resume()
    point = add(session, "watch", "total")
    slice_finely()
    for slices in itertools.cycle((1, 3, 7, 20, 400)):
        running = move(session)
        ends = (moves.run_slice(running) for _ in range(slices))
        halt = next((end for end in ends if isinstance(end, Halt)), None)
        running.close()
        abandoned += halt is None
        if halt and not halt.hits:
            break
        found += [hit.new for hit in halt.hits] if halt else []
    assert (found, point.hit_count) == (sums, 3)
    assert abandoned > 3


def test_a_slice_of_an_endless_loop_ends():
    session = debug("1: j 1b")
    move = moves.resume(session)
    assert moves.run_slice(move, seconds=0.01) == "work"
    assert session.machine.cycles > 0


def test_a_move_goes_on_after_input_and_ends_without():
    session = debug(DOUBLER)
    move = moves.resume(session)
    assert [moves.run_slice(move, seconds=60) for _ in range(2)] == ["input", Halt("input")]
    move = moves.resume(session)
    assert moves.run_slice(move, seconds=60) == "input"
    session.feed(b"21\n")
    assert (moves.run_slice(move, seconds=60).reason, session.printed) == ("exit", b"42")


def test_next_interrupt_stops_at_the_handler_in_both_directions():
    session, cycles = debug(TICKING), []
    while (halt := session.next_interrupt()).reason != "exit":
        assert (halt, where(session)) == (Halt("done"), "handler")
        cycles.append(session.machine.cycles)
    assert len(cycles) == session.machine.interrupts["timer"] > 2
    for cycle in reversed(cycles):
        assert session.next_interrupt(backwards=True) == Halt("done")
        assert session.machine.cycles == cycle
    assert session.next_interrupt(backwards=True).reason == "reset"


def test_a_backtrace_has_locations_and_traps():
    session = run_to(run_to(debug(TICKING), "slow"), "tick")
    levels = frames.backtrace(session)
    assert [level.routine for level in levels] == ["tick", "callin", "done", "nested", "again"]
    assert [level.trap is not None for level in levels] == [False, False, True, False, False]
    assert levels[1].location.text == "callin: jal tick"
    assert {level.sp for level in levels} == {session.machine.regs["sp"]}
    assert frames.backtrace(session, 2) == levels[:2]


def test_a_move_with_nothing_left_to_do_is_done():
    session = debug(DOUBLER)
    move = moves.repeated(partial(moves.stepi, session), 0)
    assert [moves.run_slice(move), moves.run_slice(move)] == [Halt("done")] * 2
    assert session.machine.cycles == 0


def test_next_interrupt_stops_for_an_exception_too():
    session = debug("la t0, handler; csrw mtvec, t0; li a7, 99; ecall\nhandler: j handler")
    assert (session.next_interrupt(), where(session)) == (Halt("done"), "handler")
