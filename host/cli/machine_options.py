"""The options of every command that runs a program."""

import argparse

from host.cli.common import CollectPairs, add_assembly_options, option_type
from host.quantities import parse_ram_size, parse_seed, parse_setting


def add_machine_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the machine")
    group.add_argument(
        "--seed",
        metavar="N",
        type=option_type(parse_seed),
        help="the SEED register (default: the key script's, else random in live play, else 1)",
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
