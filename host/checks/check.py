"""Checking a program: watch one run of it, then look for races in that run."""

import math
import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Literal, NamedTuple

from assembler.syntax.source import StrPath
from host.base.granted import files_to_carry
from host.base.programs import Defines, load_rom
from host.base.quantities import time_in_words
from host.checks.races import Races, find_races
from host.checks.races.endings import find_bad_ending
from host.checks.report import Finding, publish
from host.checks.scenario import Progress, Scenario
from host.checks.trial_keys import with_trial_keys
from host.checks.watch import watch
from host.scripts.reading import load_keys, other_rom_warning
from vm.base.errors import OptionError
from vm.base.units import CLOCK_HZ
from vm.events import LAST_CYCLE, KeyScript
from vm.machine import Machine
from vm.rom import Rom

DEFAULT_SECONDS = 5


class Verdict(NamedTuple):
    findings: list[Finding]
    cycles: int  # how much of the run was checked
    ending: str  # why no more was, or nothing if the time was up
    trial_keys: bool
    not_covered: list[str]  # what a limit or another finding kept from being checked

    def in_words(self, name: str) -> str:
        count = len(self.findings)
        found = f"{count or 'no'} finding{'' if count == 1 else 's'}"
        keys = ", with trial keys" if self.trial_keys else ""
        ending = f"; then {self.ending}" if self.ending else ""
        return f"{name}: {found} in {time_in_words(self.cycles)} of machine time{keys}{ending}"


def check(
    program: StrPath | Rom,
    *,
    seconds: float | None = None,
    keys: StrPath | KeyScript | None = None,
    seed: int | None = None,
    settings: Mapping[str, int] | None = None,
    stdin: bytes | str | None = None,
    ram: int | None = None,
    misaligned: Literal["allow"] | None = None,
    include: Iterable[StrPath] = (),
    defines: Defines = None,
    dialect: str | None = None,
    machine: str | None = None,
    files: Mapping[str, bytes | str] | None = None,
    args: Sequence[str] | None = None,
    bitmap: str | None = None,
    witness_dir: StrPath | None = None,
) -> list[Finding]:
    """The bugs that `vmcheck` finds in a program, in the order in which they showed.

    It runs for `seconds` of machine time: by default up to the key script's `end`, or else 5.
    """
    cycles = cycles_in(seconds)
    if isinstance(keys, str | os.PathLike):
        keys = load_keys(keys)
    if machine is None and keys:
        machine = keys.machine
    if isinstance(program, Rom):
        rom, arguments = program, [program.name]
    else:
        include = [include] if isinstance(include, str | os.PathLike) else list(include)
        rom = load_rom(program, include=include, defines=defines, dialect=dialect, machine=machine)
        arguments = program_arguments(program, include, defines, dialect)
    booted = Machine(
        rom,
        seed=seed,
        settings=settings,
        stdin=stdin,
        keys=keys,
        ram=ram,
        misaligned=misaligned,
        machine=machine,
        files=files,
        args=args,
        bitmap=bitmap,
    )
    if problem := other_rom_warning(keys, booted.rom):
        warnings.warn(problem, stacklevel=2)
    scenario = scenario_of(booted, keys, settings or {}, cycles)
    return check_scenario(scenario, keys is None, witness_dir, arguments).findings


def cycles_in(seconds: float | None) -> int | None:
    if seconds is not None and not (isinstance(seconds, Real) and 0 < seconds < math.inf):
        raise OptionError(f"`seconds` is a finite number above 0, not {seconds!r}")
    return None if seconds is None else min(math.ceil(seconds * CLOCK_HZ), LAST_CYCLE)


def scenario_of(
    machine: Machine, keys: KeyScript | None, settings: Mapping[str, int], cycles: int | None
) -> Scenario:
    """The run of a machine that is at reset and was made with these keys and settings."""
    script, board = keys or KeyScript(), machine.board
    end = next(n for n in (cycles, script.end, DEFAULT_SECONDS * CLOCK_HZ) if n is not None)
    script = replace(
        script,
        end=None,
        machine=machine.rom.machine.name,
        seed=machine.seed,
        settings={**script.settings, **settings},
        args=machine.args or None,
        given=files_to_carry(board.given),
        bitmap=str(machine.bitmap_area.option) if machine.bitmap_area else None,
        ram=board.asked_ram_size,
        misaligned="allow" if board.state.allow_misaligned else None,
        input=board.input.data if board.input.closed else None,
    )
    return Scenario(machine.rom, script, end, board.given)


def check_scenario(
    scenario: Scenario,
    try_keys: bool,
    witness_dir: StrPath | None,
    arguments: Sequence[str],
    progress: Progress = lambda doing, share: None,
    read_input: Callable[[], bytes] = bytes,
) -> Verdict:
    """`read_input` is called only if the program reads the console and was given no input."""
    played = with_trial_keys(scenario) if try_keys else scenario
    has_trial_keys = played is not scenario
    run = watch(played, progress, has_trial_keys)
    if run.needs_input:
        fed = _with_input(scenario, read_input())
        return check_scenario(fed, try_keys, witness_dir, arguments, progress)
    sound = _with_input(replace(played, end=run.sound_until), played.script.input or b"")
    races = find_races(sound, progress) if sound.end else Races([], [])
    not_covered = [*run.not_covered, *races.not_covered]
    if sound.end < run.cycles and run.has_handler:
        when = f" after {time_in_words(sound.end)}" if sound.end else ""
        not_covered.append(f"races{when}, as another bug would be in the way")
    bugs = [*run.bugs, *races.bugs]
    if not bugs and run.has_handler and run.exit_code == 0:
        bug, untried = find_bad_ending(sound, progress)
        bugs, not_covered = [bug] if bug else [], not_covered + untried
    findings = publish(played, bugs, witness_dir, arguments)
    return Verdict(findings, run.cycles, run.ending, has_trial_keys, not_covered)


def program_arguments(
    program: StrPath, include: Iterable[StrPath], defines: Defines, dialect: str | None
) -> list[str]:
    """What `vmrun` needs to load the same program."""
    arguments = [os.fspath(program)]
    for folder in include:
        arguments += ["-I", os.fspath(folder)]
    for name, value in (defines or {}).items():
        arguments += ["-D", f"{name}={value}"]
    return [*arguments, "--dialect", dialect] if dialect else arguments


def _with_input(scenario: Scenario, data: bytes) -> Scenario:
    return replace(scenario, script=replace(scenario.script, input=data))
