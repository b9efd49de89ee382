"""Take one safeguard at a time out of the library's handlers, and check the games with it gone.

Whether a safeguard matters is decided here without the checker: by what the handler changes, and
by running the game with and without it.
"""

from dataclasses import replace
from functools import cache

import pytest

import roms
import tick32
from host.scripts.reading import parse_keys
from tests.addresses import MTIMECMP
from tests.tools import slow_after
from tick32 import Machine, load_rom
from vm.events import Event

GAMES = sorted(roms.BUNDLED)
SAVED = ["ra", *(f"t{n}" for n in range(7)), *(f"a{n}" for n in range(8))]
SCRIPT = parse_keys("10ms press space\n+20ms press up\n+20ms press left")
SECONDS = 0.1
IN_PLAY = 600_000  # a cycle after the script's last key
READY = {"centipede.rom": 10_000_000, "fish.rom": 15_500_000}  # cycles more, until the field moves
MSTATUS_MIE = 8
STRIDE = 23  # instructions; a prime, so that it does not keep pace with a loop

NOP = 0x00000013
SLOW_NOP = 0x0040006F  # a jump to the next word: as slow as the load or store that it replaces
RET = 0x00008067

game_rom = cache(load_rom)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def address_of(rom, routine, instruction):
    """Where the first line that starts like `instruction` is, from a label on."""
    words = instruction.split()
    return next(
        line.address
        for line in rom.lines
        if line.address >= rom.symbols[routine] and rom.text_of(line).split()[: len(words)] == words
    )


def mutate(game, routine, replacements):
    rom = game_rom(game)
    segments = []
    for segment in rom.segments:
        data = bytearray(segment.data)
        for instruction, word in replacements.items():
            offset = address_of(rom, routine, instruction) - segment.address
            if 0 <= offset < len(data):
                data[offset : offset + 4] = word.to_bytes(4, "little")
        segments.append(segment._replace(data=bytes(data)))
    mutant = replace(rom, segments=tuple(segments), file_bytes=None)
    assert mutant.identity != rom.identity
    return mutant


def check(rom):
    findings = tick32.check(rom, seconds=SECONDS, keys=SCRIPT)
    return [finding.kind for finding in findings], [finding.message for finding in findings]


def with_events(*events):
    return replace(SCRIPT, events=(*SCRIPT.events, *events))


@cache
def changed_by_the_handler(game):
    """The registers that a tick or a key has changed by the time the handler restores them."""
    rom = game_rom(game)
    first, last = rom.symbols["trap_handler"], address_of(rom, "trap_handler", "lw ra,")
    changed = set()
    for key in (None, "x"):
        machine = Machine(rom, keys=SCRIPT)
        machine.run(until=IN_PLAY)
        if key:
            machine.press(key)
        while machine.pc != first:
            machine.step()
        marks = {name: 0x5EED0000 + number for number, name in enumerate(SAVED)}
        for name, mark in marks.items():
            machine.regs[name] = mark
        while machine.pc != last:
            machine.step()
        changed |= {name for name, mark in marks.items() if machine.regs[name] != mark}
    return changed


@cache
def interruptions(game):
    """Scripts with a key and a tick at one boundary each, spread over the main loop."""
    machine = Machine(game_rom(game), keys=SCRIPT)
    machine.run(until=IN_PLAY + READY.get(game, 0))
    late = 0
    if game == "snake.rom":  # only a note changes t3, and the last screen is what needs it
        late = 2_000_000  # cycles, until a note is due
        while machine.pc != machine.rom.symbols["place_panel"]:
            machine.step()
    scripts = []
    while len(scripts) < 300:
        for _ in range(STRIDE):
            machine.step()
        now, deadline = machine.cycles, machine.read_word(MTIMECMP) + late
        if machine.csrs["mstatus"] & MSTATUS_MIE and deadline > now:
            events = Event(now, "press", ord("x")), Event(now, "stall", deadline - now)
            scripts.append((with_events(*events), deadline + 400_000))
    return scripts


def outcome(rom, script, until):
    machine = Machine(rom, keys=script)
    stop = machine.run(until=until, check=False)
    return stop.reason, machine.instructions, machine.screen.text


@pytest.mark.parametrize("register", SAVED)
@pytest.mark.parametrize("game", GAMES)
@pytest.mark.slow
def test_a_register_that_is_not_saved(game, register):
    slot = f"{register}, {4 * SAVED.index(register)}(sp)"
    removed = {f"sw {slot}": SLOW_NOP, f"lw {slot}": SLOW_NOP}
    mutant = mutate(game, "trap_handler", removed)
    matters = register in changed_by_the_handler(game)
    if matters:
        assert any(
            outcome(mutant, *run) != outcome(game_rom(game), *run) for run in interruptions(game)
        ), "the game never needs it"
    kinds, messages = check(mutant)
    assert kinds == (["clobbered-register"] if matters else []), messages


@pytest.mark.parametrize(
    ("routine", "instruction", "word", "kind"),
    [
        pytest.param(
            "trap_handler", "addi sp, sp, .Ltrap_frame_bytes", NOP, "clobbered-register", id="sp"
        ),
        pytest.param("keys_take", "lw a0, 0(t0)", NOP, "unacknowledged", id="key taken"),
        pytest.param("timer_take", "j .Ltimer_schedule", RET, "unacknowledged", id="deadline"),
        pytest.param("trap_wait", "csrci mstatus,", NOP, "lost-wakeup", id="off before wfi"),
        pytest.param("timer_now", "bne a1, t1,", NOP, "torn-access", id="clock read again"),
    ],
)
@pytest.mark.parametrize("game", GAMES)
@pytest.mark.slow
def test_a_safeguard_that_matters(game, routine, instruction, word, kind):
    kinds, messages = check(mutate(game, routine, {instruction: word}))
    assert kinds == [kind], messages


@pytest.mark.parametrize("game", slow_after(1, GAMES))
def test_the_deadline_s_guard_is_spare_while_the_timer_cannot_interrupt(game):
    kinds, messages = check(mutate(game, "timer_take", {"sw t1, TIME_LOW(t0)": SLOW_NOP}))
    assert kinds == [], messages


@pytest.mark.parametrize("game", slow_after(1, ["centipede.rom", "fish.rom"]))
def test_masking_the_timer_is_spare_in_a_game_that_starts_it_once(game):
    kinds, messages = check(mutate(game, "timer_start", {"csrc mie,": NOP}))
    assert kinds == [], messages
