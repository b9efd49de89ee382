"""Finding races by making them happen. docs/reference/races.md tells how.

survey.py watches the run as given, and moments.py chooses where an interrupt could do harm.
trial.py goes back and delivers one there. Each kind's own file judges the trace that results.
work.py limits all that. endings.py is a search of its own, which knows no kind.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from host.base.quantities import time_in_words
from host.checks.finding import Bug
from host.checks.races.csr_update import find_lost_csr_update
from host.checks.races.deadline import find_torn_deadline
from host.checks.races.hand_over import HandOvers
from host.checks.races.lock import BrokenLocks
from host.checks.races.lost_update import find_lost_update
from host.checks.races.lost_wakeup import find_lost_wakeup
from host.checks.races.moments import Moment, choose_moments, deliveries_for
from host.checks.races.replay import Replay
from host.checks.races.restoring import find_unrestored
from host.checks.races.survey import Survey, take_survey
from host.checks.races.torn import find_torn_clock, find_torn_read, find_torn_write
from host.checks.races.trial import Trial, carry_after, interrupt_after
from host.checks.scenario import Progress, Scenario


class Races(NamedTuple):
    bugs: list[Bug]  # one of a kind for each instruction
    not_covered: list[str]


class _Attempt(NamedTuple):
    pc: int
    run: Callable[[], Bug | None]


def find_races(scenario: Scenario, progress: Progress) -> Races:
    if not scenario.rom.machine.sources:
        return Races([], [])
    replay = Replay(scenario)
    survey = take_survey(replay, lambda part: progress("looking for shared data", part))
    hand_overs, locks, work = HandOvers(replay, survey), BrokenLocks(scenario), replay.work
    for cycle, delivery in survey.ways_in.values():
        with work.trial():
            if bug := find_unrestored(replay, cycle, delivery):
                return Races([bug], ["races, as another bug would be in the way"])
    attempts = list(_on_registers(replay, survey))
    for moment in choose_moments(replay, survey):
        run = partial(_try, replay, survey, hand_overs, locks, moment)
        attempts.append(_Attempt(moment.pc, run))

    found: list[Bug] = []
    made = 0
    while made < len(attempts) and work.share_done < 1:
        progress("trying interrupts", max(made / len(attempts), work.share_done))
        with work.trial():
            found += filter(None, [attempts[made].run()])
        made += 1
    progress("trying interrupts", 1)

    bugs: dict[tuple[str, int], Bug] = {}
    for bug in sorted(found, key=lambda bug: bug.cycle):
        bugs.setdefault((bug.kind, bug.pc), bug)
    causes = [bug for bug in bugs.values() if not locks.explain(bug)]
    return Races(causes, list(_not_covered(replay, survey, attempts, made)))


def _not_covered(
    replay: Replay, survey: Survey, attempts: list[_Attempt], made: int
) -> Iterator[str]:
    if survey.gave_up_at is not None:
        yield f"races after {time_in_words(survey.gave_up_at)}, as the run is too busy to search"
    if made < len(attempts):
        places, tried = {a.pc for a in attempts}, {a.pc for a in attempts[:made]}
        yield (
            f"{len(attempts) - made:,} of {len(attempts):,} moments chosen for an interrupt, as "
            f"the limit on work was reached; {len(tried):,} of {len(places):,} instructions that "
            "share data were tried"
        )
    if unfinished := replay.work.cut_short + replay.lost_trials:
        yield (
            f"the end of {unfinished:,} {'trial' if unfinished == 1 else 'trials'}, in which the "
            "interrupted code took too long to go on"
        )


def _on_registers(replay: Replay, survey: Survey) -> Iterator[_Attempt]:
    """The clock and the deadline have two words each, and a CSR has bits for both sides."""

    def torn_clock(cycle: int) -> Bug | None:
        trial = carry_after(replay, cycle)
        return find_torn_clock(trial) if trial else None

    for pc, (csr, cycles) in survey.csr_writes.items():
        if causes := survey.handlers_csrs.get(csr):
            deliveries = deliveries_for(replay, causes)
            for cycle in cycles:
                yield _Attempt(pc, partial(find_lost_csr_update, replay, cycle, deliveries))
    if replay.board.hardware.has_tools:  # its timer counts milliseconds, and looks once in each
        return
    if any(address != replay.board.at.MTIME for _, address in survey.clock_reads.values()):
        for pc, (cycle, _) in survey.clock_reads.items():
            yield _Attempt(pc, partial(torn_clock, cycle))
    for pc, cycles in survey.deadline_writes.items():
        yield _Attempt(pc, partial(find_torn_deadline, replay, cycles))


def _try(
    replay: Replay, survey: Survey, hand_overs: HandOvers, locks: BrokenLocks, moment: Moment
) -> Bug | None:
    is_device = moment.word in survey.registers

    def torn_read(trial: Trial) -> Bug | None:
        return find_torn_read(trial, survey.changes)

    def lost_update(trial: Trial) -> Bug | None:
        return find_lost_update(trial, moment.word in survey.stored or is_device, locks)

    def start() -> Trial | None:
        return interrupt_after(replay, moment.cycle, moment.delivery)

    if moment.is_store:
        trial = start() if moment.word in survey.pairs else None
        torn = find_torn_write(trial) if trial and trial.first.writes else None
        return hand_overs.find(moment.cycle, moment.delivery) or torn
    trial = start()
    if not trial or not trial.first.reads or not trial.is_overtaken():
        return None
    for judge in (lost_update,) if is_device else (lost_update, torn_read, find_lost_wakeup):
        if not replay.added:  # the last judge moved the machine to ask "what if"
            trial = start()
        if trial and (bug := judge(trial)):
            return bug
    return None
