"""Watching the run as given, to choose the few moments at which an interrupt could do harm.

The first pass learns which words the handlers touch. The second finds who else touches them.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from host.checks.races.csr_update import shared_bits
from host.checks.races.gates import GateWatch
from host.checks.races.replay import Delivery, Replay
from host.checks.races.saves import saving_stores
from host.checks.races.trace import clock_half
from host.checks.races.trial import interrupt_after
from host.follow.batches import Column, WhoRuns
from host.follow.devices import key_switches
from vm.causes import INTERRUPT, KEYBOARD_INTERRUPT, TIMER_INTERRUPT
from vm.explain.vocabulary import vocabulary
from vm.isa import REGISTERS
from vm.memory_map import SCREEN_SIZE
from vm.notes import CSR_WRITE, IDLE, LOAD, STORE, TRAP, TRAP_RETURN
from vm.observer import Notes

_MOST_NOTES = 40_000_000  # in one pass; a longer run is surveyed only so far
_MOST_SLICES = 100_000  # likewise; each console service ends a slice, and is slow to replay
_SLICES_APART = 128  # between checkpoints, at most
_BATCH = 8192  # notes; numpy is slow on a few at a time
_MOST_ROWS = 400_000
_MOST_PROBES = 24
_PLIC_CLAIM = 0x200004
_FRAME_POINTER = REGISTERS["s0"]
_LARGEST_FRAME = 2048

_MOST_TIMES = 3  # that one instruction's write of a register is tried

# `open` is whether interrupts were on, and `next` is the pc of the following note.
ACCESS = np.dtype([(name, np.int64) for name in ("cycle", "pc", "kind", "word", "open", "next")])
WRITE = np.dtype([(name, np.int64) for name in ("cycle", "pc", "word", "value", "cause")])


@dataclass
class Survey:
    written: dict[int, set[int]] = field(default_factory=dict)  # by handlers: word, and causes
    read: dict[int, set[int]] = field(default_factory=dict)
    stored: set[int] = field(default_factory=set)  # words that interruptible code writes
    clock_reads: dict[int, tuple[int, int]] = field(default_factory=dict)  # pc: cycle, address
    deadline_writes: dict[int, list[int]] = field(default_factory=dict)  # pc: its first cycles
    places: dict[int, Column] = field(default_factory=dict)  # by pc, its accesses to shared words
    writes: Column = field(default_factory=lambda: np.zeros(0, WRITE))  # `cycle` is the trap's
    changes: Counter[int] = field(default_factory=Counter)  # by handlers, at each address
    pairs: set[int] = field(default_factory=set)  # words that handlers read beside another
    registers: set[int] = field(default_factory=set)  # of devices, that handlers write
    handlers_csrs: dict[int, set[int]] = field(default_factory=dict)  # that they write, and causes
    csr_writes: dict[int, tuple[int, list[int]]] = field(default_factory=dict)  # pc: CSR, cycles
    ways_in: dict[int, tuple[int, Delivery]] = field(default_factory=dict)  # to each handler
    frame_users: dict[int, bool] = field(default_factory=dict)  # by pc: is it to its own frame?
    gave_up_at: int | None = None  # the cycle, if the run was too long

    def ran_before(self, pc: int, address: int, other_pc: int) -> bool:
        """Whether one instruction used that word before the other first used shared data."""
        ours, others = self.accesses_by(pc), self.accesses_by(other_pc)
        ours = ours[ours["word"] == address & ~3]
        return bool(len(ours) and len(others) and ours["cycle"][0] < others["cycle"][0])

    def accesses_by(self, pc: int) -> Column:
        return self.places.get(pc, np.zeros(0, ACCESS))


class _Surveyor:
    def __init__(self, replay: Replay) -> None:
        self.replay, self.at = replay, replay.board.at
        self.survey = Survey()
        self.context = WhoRuns(replay.board.memory)
        self.openings: dict[int, int] = {}  # pc and cycle of what may have enabled an interrupt
        self.accesses: list[Column] = []
        self.writes: list[Column] = []
        self.rows = 0
        self.known_pcs: set[int] = set()  # of those accesses
        self.gates = GateWatch(replay.rom)
        self.say = vocabulary(replay.rom.machine)
        self.handlers: set[int] = set()
        self.saves: set[int] = set()  # their stores that save registers
        self.frames: set[int] = set()  # the words that those go to
        self.last_stored: dict[int, int] = {}  # by a handler, at each address
        self.written = self.read = np.zeros(0, np.int64)

    def run(self, on_notes: Callable[[Notes], None], progress: Callable[[float], None]) -> None:
        replay, seen, handed, slices = self.replay, 0, 0, 0
        waiting: list[Notes] = []

        def hand_over() -> None:
            nonlocal handed
            if waiting:
                on_notes(waiting[0] if len(waiting) == 1 else np.concatenate(waiting))
            waiting.clear()
            handed = seen

        def counted(notes: Notes) -> None:
            nonlocal seen
            seen += len(notes)
            waiting.append(notes)
            if seen - handed >= _BATCH:
                hand_over()

        def should_pause() -> bool:
            nonlocal slices
            slices += 1
            return slices % _SLICES_APART == 0

        replay.go_to(0)
        replay.observe(log=LOAD | STORE | TRAP | TRAP_RETURN | CSR_WRITE | IDLE)
        replay.observation.on_notes = counted
        self.context, self.gates = WhoRuns(replay.board.memory), GateWatch(replay.rom)
        awaited = self._clock_csr_reads() - self.survey.clock_reads.keys()
        end, state = replay.scenario.end, replay.state
        while state.clock < end:
            if seen >= _MOST_NOTES or slices >= _MOST_SLICES:
                self.survey.gave_up_at = state.clock
                break
            replay.observation.set_breakpoints(awaited)
            bound = min(end, state.clock + replay.stride)
            stop = replay.board.run(bound, should_pause=should_pause)
            if stop.reason == "breakpoint":
                awaited.discard(state.pc)
                half = clock_half(replay.board.memory.instruction_at(state.pc)) or 0
                self.survey.clock_reads[state.pc] = (state.clock, self.at.MTIME + half)
            elif stop.reason != "time":
                break
            replay.checkpoints.keep(None)
            progress(min(1, state.clock / end))
        hand_over()

    def learn_handlers(self, notes: Notes) -> None:
        survey = self.survey
        causes, _, exposed = self.context.split(notes)
        kinds, addresses = notes["kind"], notes["address"]
        self._learn_frames(notes)
        self._look_for_tasks(notes)
        self._learn_csr_writes(notes[(kinds == CSR_WRITE) & (exposed != 0)])
        self._learn(notes[causes != 0], causes[causes != 0])
        stores = notes[(kinds == STORE) & (exposed != 0)]
        survey.stored.update(np.unique(self._shareable(stores)["address"] & ~3).tolist())

        for pc, note in _firsts(notes[(kinds == LOAD) & (addresses & ~4 == self.at.MTIME)]):
            survey.clock_reads.setdefault(pc, (int(note["cycle"]), int(note["address"])))
        deadlines = stores[stores["address"] & ~4 == self.at.MTIMECMP]
        for pc, _ in _firsts(deadlines):
            cycles = survey.deadline_writes.setdefault(pc, [])
            cycles += deadlines["cycle"][deadlines["pc"] == pc][
                : _MOST_TIMES - len(cycles)
            ].tolist()
        gates = notes[(kinds == CSR_WRITE) & (causes == 0)]
        to_user = notes[(kinds == TRAP_RETURN) & (notes["size"] != 0)]
        switches = stores[np.isin(stores["address"], key_switches(self.replay.board))]
        for group in (gates, to_user, deadlines, switches):
            for pc, note in _firsts(group):
                self.openings.setdefault(pc, int(note["cycle"]))

    def probe(self) -> None:
        """Make each handler run, since the run as given may end before it does."""
        for cycle in sorted(self.openings.values())[:_MOST_PROBES]:
            for delivery in (Delivery(), Delivery(self.replay.keys[0])):
                with self.replay.work.trial():
                    self._probe(cycle, delivery)
        self.replay.lost_trials = self.replay.work.cut_short = 0  # these were not for a race

    def _probe(self, cycle: int, delivery: Delivery) -> None:
        if trial := interrupt_after(self.replay, cycle, delivery):
            list(trial.trace.after(trial.first, 4))
            for intrusion in trial.trace.intrusions:
                notes = intrusion.accesses
                self._learn_frames(notes)
                if (delivery.key is None) == (intrusion.cause != KEYBOARD_INTERRUPT):
                    self.survey.ways_in.setdefault(intrusion.cause, (cycle, delivery))
                self.replay.has_tasks |= intrusion.has_tasks
                self._learn(notes, np.full(len(notes), intrusion.cause))

    def find_sharers(self, notes: Notes) -> None:
        are_open = self.gates.are_open(notes)
        causes, since, exposed = self.context.split(notes)
        kinds, words = notes["kind"], notes["address"] & ~3
        is_written, is_store = _among(words, self.written), kinds == STORE
        shared = (is_written & (kinds == LOAD)) | (is_store & _among(words, self.read))
        places = np.flatnonzero(shared & (exposed != 0))
        if self.rows > _MOST_ROWS:  # from here on, only code that runs for the first time
            places = places[~_among(notes["pc"][places], np.array(sorted(self.known_pcs)))]
        # Of a loop's many rounds between two interrupts, keep the first and last of each path.
        pcs, following = notes["pc"][places], notes["pc"][np.minimum(places + 1, len(notes) - 1)]
        paths = (pcs * 1_000_003 + following) * 1_000_003 + since[places]
        firsts = np.unique(paths, return_index=True)[1]
        lasts = len(paths) - 1 - np.unique(paths[::-1], return_index=True)[1]
        chosen = np.union1d(firsts, lasts)
        kept = notes[places[chosen]]
        columns = (kept["cycle"], kept["pc"], kept["kind"], kept["address"] & ~3)
        self.accesses.append(_table(ACCESS, *columns, are_open[places[chosen]], following[chosen]))
        for pc, note in _firsts(kept):
            self.known_pcs.add(pc)
            self._is_to_frame(pc, note)
        if self.rows > _MOST_ROWS:
            return

        places = np.flatnonzero(is_written & is_store & (causes != 0))
        kept = notes[places]
        where = (since[places], kept["pc"], words[places])
        self.writes.append(_table(WRITE, *where, kept["value"], causes[places]))
        self.rows += len(chosen) + len(places)
        for address, value in zip(kept["address"].tolist(), kept["value"].tolist(), strict=True):
            self.survey.changes[address] += self.last_stored.get(address) != value
            self.last_stored[address] = value

    def _look_for_tasks(self, notes: Notes) -> None:
        """A kernel may also leave its handler for a scheduler, which switches with no `mret`."""
        control = notes[notes["kind"] & (TRAP | TRAP_RETURN) != 0]
        traps, next_ = control[:-1], control[1:]
        pairs = (traps["kind"] == TRAP) & (traps["value"] >= INTERRUPT) & (next_["kind"] != TRAP)
        self.replay.has_tasks |= bool((pairs & (traps["pc"] != next_["address"])).any())
        self.replay.has_tasks |= self.context.switches_tasks

    def _learn_csr_writes(self, writes: Notes) -> None:
        for pc, note in _firsts(writes):
            _, cycles = self.survey.csr_writes.setdefault(pc, (int(note["address"]), []))
            cycles += writes["cycle"][writes["pc"] == pc][: _MOST_TIMES - len(cycles)].tolist()

    def _learn_frames(self, notes: Notes) -> None:
        """With no exceptions, only the handlers of interrupts use them, and those do not count."""
        traps = notes[notes["kind"] == TRAP]
        if not self.handlers and (traps["value"] >= INTERRUPT).all():
            return
        for handler in set(traps["address"].tolist()) - self.handlers:
            self.handlers.add(handler)
            self.saves |= saving_stores(self.replay.board.memory, handler)
        stores = notes[notes["kind"] == STORE]
        saved = stores["address"][np.isin(stores["pc"], list(self.saves))]
        self.frames.update(np.unique(saved).tolist())

    def _learn(self, notes: Notes, causes: Column) -> None:
        for cause in np.unique(causes).tolist():
            own = notes[causes == cause]
            written = set(own["address"][own["kind"] == CSR_WRITE].tolist())
            for csr in written & set(map(self.say.number, shared_bits(self.say))):
                self.survey.handlers_csrs.setdefault(csr, set()).add(cause)
            for word in self._registers_in(own[own["kind"] == STORE]):
                self.survey.registers.add(word)
                self.survey.written.setdefault(word, set()).add(cause)
            shareable = self._shareable(own)
            for kind, found in ((STORE, self.survey.written), (LOAD, self.survey.read)):
                words = shareable["address"][shareable["kind"] == kind] & ~3
                for word in np.unique(words).tolist():
                    found.setdefault(word, set()).add(cause)

    def _registers_in(self, stores: Notes) -> set[int]:
        """The words of devices that hold what is stored, and so can be read and written back."""
        at, addresses = self.at, stores["address"]
        addresses = np.unique(addresses[~self.replay.board.memory.contains_each(addresses)])
        ports = (at.UART, at.TX_DATA, at.POWER, at.PLIC + _PLIC_CLAIM)
        on_screen = range(at.SCREEN, at.SCREEN + SCREEN_SIZE)
        return {a & ~3 for a in addresses.tolist() if a not in ports and a not in on_screen}

    def _shareable(self, notes: Notes) -> Notes:
        """The accesses to memory, less those to a routine's own frame, which is private."""
        addresses, memory = notes["address"], self.replay.board.memory
        in_ram = memory.contains_each(addresses)
        on_screen = (addresses >= self.at.SCREEN) & (addresses < self.at.SCREEN + SCREEN_SIZE)
        notes = notes[(in_ram | on_screen) & (notes["kind"] & (LOAD | STORE) != 0)]
        private = [pc for pc, note in _firsts(notes) if self._is_to_frame(pc, note)]
        return np.compress(~_among(notes["pc"], np.array(private)), notes)

    def _is_to_frame(self, pc: int, note: Any) -> bool:
        users = self.survey.frame_users
        if pc not in users:
            op = self.replay.board.memory.instruction_at(pc)
            by_pointer = op.rs1 == _FRAME_POINTER and op.imm < 0
            is_near = 0 <= note["address"] - note["sp"] < _LARGEST_FRAME
            users[pc] = op.on_stack or bool(by_pointer and is_near)
        return users[pc]

    def _clock_csr_reads(self) -> set[int]:
        """Where the program may read the clock from a CSR, which leaves no note."""
        memory = self.replay.board.memory
        segments = self.replay.rom.segments
        candidates = (pc for at, data, _ in segments for pc in memory.may_use_csrs(at, len(data)))
        return {pc for pc in candidates if clock_half(memory.instruction_at(pc)) is not None}


def take_survey(replay: Replay, progress: Callable[[float], None]) -> Survey:
    surveyor = _Surveyor(replay)
    survey = surveyor.survey
    surveyor.run(surveyor.learn_handlers, lambda part: progress(part / 2))
    surveyor.probe()
    read = survey.read.keys() - surveyor.frames
    survey.pairs = {word for word in read if {word - 4, word + 4} & read}
    if replay.has_tasks:  # then any task is as good as a handler to the others
        for word in survey.stored:
            survey.written.setdefault(word, set()).add(TIMER_INTERRUPT)
            survey.read.setdefault(word, set()).add(TIMER_INTERRUPT)
    for word in surveyor.frames:
        survey.written.pop(word, None)
        survey.read.pop(word, None)
    if survey.written or survey.read:
        surveyor.written = np.array(sorted(survey.written), np.int64)
        surveyor.read = np.array(sorted(survey.read), np.int64)
        surveyor.run(surveyor.find_sharers, lambda part: progress((1 + part) / 2))
        rows = np.concatenate([np.zeros(0, ACCESS), *surveyor.accesses])
        rows = rows[np.argsort(rows["pc"], kind="stable")]
        pcs, starts = np.unique(rows["pc"], return_index=True)
        survey.places = dict(zip(pcs.tolist(), np.split(rows, starts[1:]), strict=False))
        survey.writes = np.concatenate([survey.writes, *surveyor.writes])
    return survey


def _among(values: Column, ordered: Column) -> Column:
    """`np.isin` would sort both again for every batch."""
    if not len(ordered):
        return np.zeros(len(values), bool)
    found: Column = ordered.take(np.searchsorted(ordered, values), mode="clip") == values
    return found


def _firsts(notes: Notes) -> list[tuple[int, Any]]:
    pcs, places = np.unique(notes["pc"], return_index=True)
    return list(zip(pcs.tolist(), notes[places], strict=True))


def _table(dtype: np.dtype[Any], *columns: Column) -> Column:
    table = np.zeros(len(columns[0]), dtype)
    for name, column in zip(dtype.names or (), columns, strict=True):
        table[name] = column
    return table
