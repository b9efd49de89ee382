"""Choosing, for each instruction that touches a shared word, a few of the times that it runs."""

from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import NamedTuple

import numpy as np

from host.checks.races.replay import CARRY, Delivery, Replay
from host.checks.races.survey import Survey
from host.follow.batches import Column
from vm.causes import KEYBOARD_INTERRUPT, TIMER_INTERRUPT
from vm.notes import LOAD

_MOST_FOR_ONE_PLACE = 32
_MOST_PATHS = 4
_CLOSED_IS_WORSE = 3  # with interrupts off, a race needs the value to outlive that
_LOCAL_IS_WORSE = 16  # unoptimised C uses its frame all the time, and seldom shares it
_MOST_WRITERS = 6
_MOST_TICKS_TO_CARRY = 250_000


class Moment(NamedTuple):
    cycle: int
    pc: int
    is_store: bool
    word: int
    delivery: Delivery


def choose_moments(replay: Replay, survey: Survey) -> list[Moment]:
    """Best first: the places take turns, and those with interrupts on have more of them."""
    changes = _changes(survey.writes)
    ranked: list[tuple[int, Moment]] = []
    for pc, rows in survey.places.items():
        is_open = bool(rows["open"].any())
        rows = rows[rows["open"] == is_open]
        choices = [_usual(replay, survey, rows)]
        if rows[0]["kind"] == LOAD:
            words = np.unique(rows["word"])
            near = changes[np.isin(changes["word"], np.concatenate([words - 4, words, words + 4]))]
            choices += [_before_changes(replay, rows, near), _to_the_carry(rows, near)]
        mixed = (choice for group in zip_longest(*choices) for choice in group if choice)
        unique = islice(dict.fromkeys(mixed), _MOST_FOR_ONE_PLACE)
        weight = 1 if is_open else _CLOSED_IS_WORSE
        weight *= _LOCAL_IS_WORSE if survey.frame_users[pc] else 1
        for rank, (cycle, delivery) in enumerate(unique):
            row = rows[np.searchsorted(rows["cycle"], cycle)]
            moment = Moment(cycle, pc, bool(row["kind"] != LOAD), int(row["word"]), delivery)
            cost = 2 * (rank + 1) * weight + moment.is_store
            ranked.append((cost, moment))
    return [moment for _, moment in sorted(ranked, key=lambda entry: entry[0])]


def deliveries_for(replay: Replay, causes: set[int]) -> list[Delivery]:
    """The ways to make handlers for these causes run."""
    ticks = [Delivery()] if causes != {KEYBOARD_INTERRUPT} else []
    by_key = KEYBOARD_INTERRUPT in causes or TIMER_INTERRUPT not in causes
    return ticks + [Delivery(key) for key in replay.keys if by_key]


def _usual(replay: Replay, survey: Survey, rows: Column) -> Iterator[tuple[int, Delivery]]:
    """The first times and the last, and those at which the code is about to take a new path."""
    last = len(rows) - 1
    turns = sorted(np.unique(rows["next"], return_index=True)[1].tolist())[:_MOST_PATHS]
    places = [place - back for place in turns for back in (0, 1)]
    places += [last, last - 1, 1, 2, last // 2, last // 3]
    for place in dict.fromkeys(place for place in places if 0 <= place <= last):
        row = rows[place]
        handlers = survey.written if row["kind"] == LOAD else survey.read
        for delivery in deliveries_for(replay, handlers[int(row["word"])]):
            yield int(row["cycle"]), delivery


def _before_changes(
    replay: Replay, rows: Column, changes: Column
) -> Iterator[tuple[int, Delivery]]:
    """The last time before a handler changed the word or its neighbour, as a carry does."""
    presses = [
        event for event in replay.scenario.script.events if event.action in ("press", "hold")
    ]
    changes = changes[changes["cycle"] > rows[0]["cycle"]]
    for pc in np.unique(changes["pc"])[:_MOST_WRITERS].tolist():
        for cycle, _, _, _, cause in changes[changes["pc"] == pc][:3].tolist():
            before = int(rows["cycle"][np.searchsorted(rows["cycle"], cycle) - 1])
            if cause == KEYBOARD_INTERRUPT:
                for event in [event for event in presses if event.cycle <= cycle][-1:]:
                    yield before, Delivery(event.value)
            else:
                yield before, Delivery()
                yield before, Delivery(until=cycle)


def _to_the_carry(rows: Column, changes: Column) -> Iterator[tuple[int, Delivery]]:
    """A stall long enough for a counter that the timer drives to wrap, if that is in reach."""
    word = int(rows[-1]["word"])
    for low in (word, word - 4):
        ticks = changes[(changes["word"] == low) & (changes["cause"] == TIMER_INTERRUPT)]
        if len(ticks) >= 2:
            (then, _, _, old, _), (now, _, _, new, _) = ticks[-2:].tolist()
            if new > old and (needed := (CARRY - new) // (new - old) + 2) <= _MOST_TICKS_TO_CARRY:
                period = (now - int(ticks[0]["cycle"])) / (len(ticks) - 1) or now - then
                yield int(rows[-1]["cycle"]), Delivery(until=now + int(needed * period * 1.01))


def _changes(writes: Column) -> Column:
    """The handlers' stores, less those that repeat the word's last."""
    ordered = writes[np.argsort(writes["word"], kind="stable")]
    fresh = np.ones(len(ordered), bool)
    fresh[1:] = (np.diff(ordered["word"]) != 0) | (np.diff(ordered["value"]) != 0)
    changes = ordered[fresh]
    return changes[np.argsort(changes["cycle"], kind="stable")]
