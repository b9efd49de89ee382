"""The `vmcheck` command."""

import argparse
import json
import sys
import textwrap
import time
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from host.base.quantities import parse_time
from host.cli.common import make_parser, option_type, run_command
from host.cli.machine_options import (
    add_machine_options,
    add_program,
    parse_options,
    prepare_machine,
)
from vm.base.errors import OptionError
from vm.base.text import printable

if TYPE_CHECKING:
    from host.checks.check import Verdict

_DESCRIPTION = """\
Run a program and find its interrupt bugs, even races that this run would not hit.
Exit with 0 if there is no finding, 1 if there is any, and 2 if it could not run.
The comment `# vmcheck: ignore KIND` silences one kind of finding on its line."""

_EXAMPLES = """
    vmcheck timer.s                       check 5 s of machine time
    vmcheck game.s --keys lost.keys       check a recorded run
    vmcheck timer.s --for 30s --json      check longer, and answer in JSON
    vmcheck timer.s --witness-dir bugs    keep the key scripts that show the bugs
"""

_JSON_KEYS = ("kind", "file", "line", "cycle", "message", "witness")


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(partial(_check, parse_options(_make_parser(), argv)))


def _make_parser() -> argparse.ArgumentParser:
    parser = make_parser("vmcheck", _DESCRIPTION, _EXAMPLES)
    parser.usage = "vmcheck PROGRAM [SOURCE...] [options] [-- ARGUMENT...]"
    add_program(parser)
    add = parser.add_argument_group("checking").add_argument
    add(
        "--for",
        dest="cycles",
        metavar="TIME",
        type=option_type(parse_time),
        help="how much machine time to check (default: up to the key script's `end`, else 5s)",
    )
    add("--json", action="store_true", help="print the findings as JSON")
    add(
        "--witness-dir",
        metavar="DIR",
        help="where to write the key scripts that show the bugs (default: a temporary folder)",
    )
    add_machine_options(parser)
    return parser


def _check(args: argparse.Namespace) -> int:
    from host.checks.check import check_scenario, scenario_of  # --help is quick

    if args.cycles == 0:
        raise OptionError("`--for` is 0, so nothing would be checked")
    _, script, boot, arguments = prepare_machine(args, reads_pipe=True)
    scenario = scenario_of(boot(), script, args.settings, args.cycles)
    progress = _ProgressLine()
    try:
        verdict = check_scenario(
            scenario, args.keys is None, args.witness_dir, arguments, progress.show, _read_input
        )
    finally:
        progress.clear()
    if args.json:
        rows = [{key: getattr(found, key) for key in _JSON_KEYS} for found in verdict.findings]
        print(json.dumps({"findings": rows, "not_covered": verdict.not_covered}, indent=2))
    else:
        print(*verdict.findings, _summary(scenario.rom.name, verdict), sep="\n\n")
    return 1 if verdict.findings else 0


def _summary(name: str, verdict: "Verdict") -> str:
    gaps = (f"not covered: {gap}" for gap in verdict.not_covered)
    rows = [row for gap in gaps for row in textwrap.wrap(gap, 100, subsequent_indent=" " * 6)]
    rows.append(verdict.in_words(name))
    return "\n".join(map(printable, rows))


def _read_input() -> bytes:
    from host.base.piped import PipedInput

    return b"" if sys.stdin.isatty() else PipedInput().whole()


class _ProgressLine:
    """One line on a terminal, once the work has taken a second."""

    def __init__(self) -> None:
        self._next_at = time.monotonic() + 1
        self._shown = ""

    def show(self, doing: str, share: float) -> None:
        if time.monotonic() >= self._next_at and sys.stderr.isatty():
            self._next_at = time.monotonic() + 0.1
            self._replace(f"{doing}: {share:.0%}")

    def clear(self) -> None:
        if self._shown:
            self._replace("")

    def _replace(self, text: str) -> None:
        print(f"\r{text:{len(self._shown)}}\r", end="", file=sys.stderr, flush=True)
        self._shown = text


if __name__ == "__main__":
    raise SystemExit(main())
