"""The options of every command that runs a program, and the machine that they describe."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from host.base.quantities import parse_ram_size, parse_seed, parse_setting
from host.base.streams import STDIN, tell
from host.cli.common import CollectPairs, add_assembly_options, add_machine_option, option_type
from vm.base.errors import OptionError
from vm.bitmap.option import parse_bitmap
from vm.events import KeyScript, is_on_keyboard

if TYPE_CHECKING:
    from assembler.syntax.source import Files
    from vm.base.diagnostics import Diagnostic
    from vm.machine import Machine
    from vm.rom import Rom


_NO_PROGRAM = "\0"  # no shell can pass it


class Prepared(NamedTuple):
    rom: "Rom"
    script: KeyScript
    boot: Callable[..., "Machine"]  # makes a machine at reset
    arguments: list[str]  # with a recording, they make another command load the same program

    @property
    def has_picture(self) -> bool:
        return self.rom.machine.has_screen or self.script.bitmap is not None


def add_program(parser: argparse.ArgumentParser, if_none: str = "") -> None:
    """Add `program` and `more`. It is optional if `if_none` says what happens without one."""
    parser.add_argument(
        "program",
        metavar="PROGRAM",
        nargs="?" if if_none else None,
        help=f"a ROM, an ELF executable or an assembly source{if_none}",
    )
    parser.set_defaults(args=None)
    parser.add_argument(
        "more", metavar="SOURCE", nargs="*", default=[], help="more to link with it"
    )


def parse_options(
    parser: argparse.ArgumentParser, argv: Sequence[str] | None
) -> argparse.Namespace:
    """For a parser that `add_program` was given."""
    words, given = _split_at_arguments(parser, list(sys.argv[1:] if argv is None else argv))
    args, others = parser.parse_known_args(words)
    if others and all(word == "--" or not word.startswith("-") for word in others):
        args.more = [*args.more, *(word for word in others if word != "--")]  # after an option
    elif others:
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    args.args = given
    return args


def _split_at_arguments(
    parser: argparse.ArgumentParser, words: list[str]
) -> tuple[list[str], list[str] | None]:
    """The command's words, and the program's. Before a program is named, `--` only ends options."""
    places = [place for place, word in enumerate(words) if word == "--"]
    if places:
        trial, _ = parser.parse_known_args([*words[: places[0] + 1], _NO_PROGRAM])
        places = places[1:] if trial.program in (None, _NO_PROGRAM) else places
    return (words[: places[0]], words[places[0] + 1 :]) if places else (words, None)


def add_machine_options(parser: argparse.ArgumentParser, usual_seed: str = "1") -> None:
    group = parser.add_argument_group("the machine")
    add_machine_option(group)
    group.add_argument(
        "--seed",
        metavar="N",
        type=option_type(parse_seed),
        help=f"the SEED register (default: the key script's, else {usual_seed})",
    )
    group.add_argument(
        "--set",
        dest="settings",
        metavar="NAME=VALUE",
        action=CollectPairs,
        type=option_type(parse_setting),
        default={},
        help="write a word at the data symbol NAME before the start",
    )
    group.add_argument("--keys", metavar="FILE", help="play a key script")
    group.add_argument(
        "--ram",
        metavar="SIZE",
        type=option_type(parse_ram_size),
        help="the size of RAM, up to 256M (default: 1M)",
    )
    group.add_argument(
        "--misaligned",
        choices=["allow"],
        metavar="allow",
        help="perform misaligned loads and stores instead of trapping",
    )
    group.add_argument(
        "--files",
        metavar="DIR",
        help="the folder that the program reads (default: this one); vmrun saves its files there",
    )
    group.add_argument(
        "--bitmap",
        metavar="WxH@ADDRESS",
        type=option_type(lambda text: str(parse_bitmap(text))),
        help="show that memory as pixels, such as 64x32@0x10010000 or 64x32@label",
    )
    add_assembly_options(parser)


def prepare_machine(
    args: argparse.Namespace,
    *,
    random_seed: bool = False,
    reads_pipe: bool = False,
    on_files: Callable[["Files"], object] | None = None,
    on_warning: Callable[["Diagnostic"], object] | None = None,
) -> Prepared:
    """Load `args.program` and the key script. `random_seed` applies if nothing gives a seed.

    `on_files` is told of every file that the assembler read. With `reads_pipe`, what is piped
    in for a serial line becomes the script's input.
    """
    from host.base.granted import GrantedFolder
    from host.base.piped import PipedInput
    from host.cli.program import NamedProgram
    from host.scripts.reading import completed, load_keys, machine_of, other_rom_warning
    from vm.machine import Machine

    script = KeyScript() if args.keys is None else load_keys(args.keys)
    program = NamedProgram(
        [args.program, *args.more], args, machine_of(script), script.ignores_toml, on_warning
    )
    rom = program.load().as_recorded(script.rom)
    if on_files:
        on_files(program.files)
    folder = GrantedFolder(
        program.readable_folder if args.files is None else args.files, script.given
    )
    if args.files is not None:
        folder.start_in_current_folder()
    for problem in (
        other_rom_warning(script, rom, args.keys),
        folder.change_warning(script.files, args.keys),
    ):
        if problem:
            tell(f"warning: {problem}, so the run may go differently")
    if not rom.machine.has_serial_input and not all(is_on_keyboard(key) for key in _keys(script)):
        raise OptionError(f"{args.keys} presses keys that {rom.machine.name} does not have")
    script = completed(
        replace(script, machine=rom.machine.name), program.project, args.args, args.bitmap
    )
    if (
        reads_pipe
        and rom.machine.has_serial_input
        and script.input is None
        and not os.isatty(STDIN)
    ):
        script = replace(script, input=PipedInput().whole(is_awaited=False))
    seed = args.seed
    has_chance = any(service.name == "seed" for service in rom.machine.services.values())
    if seed is None and script.seed is None and random_seed and has_chance:
        seed = int.from_bytes(os.urandom(4))
    boot = partial(
        Machine,
        rom,
        seed=seed,
        settings=args.settings,
        keys=script,
        ram=args.ram,
        misaligned=args.misaligned,
        files=folder,
    )
    return Prepared(rom, script, boot, _arguments(args))


def refuse_screen_options(prepared: Prepared, args: argparse.Namespace, *names: str) -> None:
    """Those options are of no use if there is neither a screen nor a bitmap."""
    given = [f"--{name}" for name in names if getattr(args, name)]
    if given and not prepared.has_picture:
        raise OptionError(
            f"{given[0]} needs a screen, and the {prepared.rom.machine.name} machine has none\n"
            "help: what the program prints goes to standard output; `--bitmap` shows pixels"
        )


def _keys(script: KeyScript) -> set[int]:
    return {event.value for event in script.events if event.action != "stall"}


def _arguments(args: argparse.Namespace) -> list[str]:
    words = [args.program, *args.more]
    words += [word for folder in args.include for word in ("-I", folder)]
    words += [word for name, value in args.defines.items() for word in ("-D", f"{name}={value}")]
    for name in ("dialect", "start", "files"):
        words += [f"--{name}", value] if (value := getattr(args, name)) else []
    return words
