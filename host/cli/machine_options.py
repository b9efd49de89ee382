"""The options of every command that runs a program, and the machine that they describe."""

import argparse
import os
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from host.base.quantities import parse_ram_size, parse_seed, parse_setting
from host.base.streams import tell
from host.cli.common import CollectPairs, add_assembly_options, add_machine_option, option_type
from vm.events import KeyScript

if TYPE_CHECKING:
    from pathlib import Path

    from vm.machine import Machine
    from vm.rom import Rom


class Prepared(NamedTuple):
    rom: "Rom"
    script: KeyScript
    boot: Callable[..., "Machine"]  # makes a machine at reset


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
    add_assembly_options(parser)


def prepare_machine(
    args: argparse.Namespace,
    *,
    random_seed: bool = False,
    on_sources: Callable[[Iterable["Path"]], None] | None = None,
) -> Prepared:
    """Load `args.program` and the key script. `random_seed` applies if nothing gives a seed.

    `on_sources` is told of every file that the assembler read.
    """
    from host.base.programs import load_with, print_warning, source_files
    from host.scripts.reading import load_keys, other_rom_warning
    from vm.machine import Machine

    script = KeyScript() if args.keys is None else load_keys(args.keys)
    files = source_files(args.include)
    rom = load_with(args.program, files, args.defines, args.dialect, print_warning, args.machine)
    if on_sources:
        on_sources(files.paths)
    if problem := other_rom_warning(script, rom, args.keys):
        tell(f"warning: {problem}, so the run may go differently")
    seed = args.seed
    if seed is None and script.seed is None and random_seed:
        seed = int.from_bytes(os.urandom(4))
    boot = partial(
        Machine,
        rom,
        seed=seed,
        settings=args.settings,
        keys=script,
        ram=args.ram,
        misaligned=args.misaligned,
    )
    return Prepared(rom, script, boot)
