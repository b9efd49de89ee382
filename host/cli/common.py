"""What every command shares: help, common options, and how failures reach the user."""

import argparse
import atexit
import gc
import sys
import textwrap
from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

from assembler.dialects import DIALECTS
from host.base.failures import INTERRUPTED, PIPE_CLOSED, WRONG_USE, describe_error
from host.base.quantities import parse_setting, parse_word
from host.base.streams import flush_streams, prepare_streams, tell
from vm.base.errors import Tick32Error
from vm.base.text import printable
from vm.version import VERSION

T = TypeVar("T")

atexit.register(gc.freeze)  # or a last search for garbage would take a tenth of a short command


class _OptionParser(argparse.ArgumentParser):
    """Also for subcommands. Its --help ends with `examples`, a command on each line."""

    def __init__(self, examples: str, **options: Any) -> None:
        super().__init__(
            epilog="examples:\n" + textwrap.indent(textwrap.dedent(examples).strip("\n"), "  "),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,  # or each new option would break somebody's abbreviation
            **options,
        )

    def _print_message(self, message: str, file: Any = None) -> None:
        """argparse would drop the error from a full disk."""

        def show() -> int:
            print(message, end="")
            return 0

        if file is not sys.stdout:
            super()._print_message(message, file)
        elif status := run_command(show):
            sys.exit(status)

    def error(self, message: str) -> NoReturn:
        # The usual block of usage would bury the one line that matters.
        self.exit(
            WRONG_USE,
            f"{self.prog}: error: {printable(message, lines=True)}\nTry `{self.prog} --help`.\n",
        )


class CollectPairs(argparse.Action):
    """Gathers a repeated NAME=VALUE option into a dict."""

    def __call__(self, parser: Any, namespace: Any, pair: Any, option: Any = None) -> None:
        name, value = pair
        setattr(namespace, self.dest, {**getattr(namespace, self.dest), name: value})


def make_parser(prog: str, description: str, examples: str) -> argparse.ArgumentParser:
    parser = _OptionParser(examples, prog=prog, description=description)
    parser.add_argument("--version", action="version", version=f"{prog} (Tick32) {VERSION}")
    return parser


def option_type(parse: Callable[[str], T]) -> Callable[[str], T]:
    """Make `parse` an argparse type that keeps the wording of its errors."""

    def convert(text: str) -> T:
        try:
            return parse(text)
        except Tick32Error as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert


def add_machine_option(group: "argparse._ActionsContainer") -> None:
    """Add --machine, as the `machine` of `load_rom`."""
    group.add_argument(
        "--machine",
        metavar="NAME",
        type=option_type(_parse_machine),
        help="tick32, virt (QEMU's board), rars or venus (default: the program's, else tick32)",
    )


def _parse_define(text: str) -> tuple[str, int | str]:
    """A value that is no number stays text, which only the venus dialect takes."""
    name, equals, value = (part.strip() for part in text.partition("="))
    name, _ = parse_setting(f"{name}=1" if value or not equals else text)
    try:
        return name, parse_word(value if equals else "1")
    except Tick32Error:
        return name, value


def _parse_machine(text: str) -> str:
    from vm.machines import machine_named  # here, so that --help is quick

    return machine_named(text.lower()).name


def add_assembly_options(parser: argparse.ArgumentParser) -> None:
    """Add -I, -D, --dialect and --start, which `NamedProgram` reads."""
    group = parser.add_argument_group("assembling")
    group.add_argument(
        "-I",
        dest="include",
        metavar="DIR",
        action="append",
        default=[],
        help="also look here for included files",
    )
    group.add_argument(
        "-D",
        dest="defines",
        metavar="NAME=VALUE",
        action=CollectPairs,
        type=option_type(_parse_define),
        default={},
        help="define a constant; NAME alone is 1",
    )
    group.add_argument(
        "--dialect",
        choices=DIALECTS,
        type=str.lower,
        help="the syntax of the sources (default: the machine's, else rars for .asm, else gnu)",
    )
    group.add_argument("--start", metavar="LABEL", help="begin at this label, such as main")


def run_command(body: Callable[[], int], error_status: int = WRONG_USE) -> int:
    """Run a command and give its exit status. Failures become messages, never tracebacks."""
    prepare_streams()
    try:
        status = body()
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = INTERRUPTED
    except BrokenPipeError:
        status = PIPE_CLOSED
    except (Tick32Error, OSError) as error:
        status = error_status
        tell(describe_error(error))
    flush_streams()
    return status
