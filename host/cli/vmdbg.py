"""The `vmdbg` command."""

import argparse
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from host.cli.common import make_parser, run_command
from host.cli.machine_options import (
    add_machine_options,
    add_program,
    parse_options,
    prepare_machine,
    refuse_screen_options,
)
from vm.base.errors import OptionError

if TYPE_CHECKING:
    from assembler.syntax.source import Files
    from host.editors.dap.launching import Launched
    from vm.base.diagnostics import Diagnostic

_DESCRIPTION = """\
Debug a program on Tick32, forwards and backwards, with GDB's commands.
Type `help` at the prompt to list them."""

_EXAMPLES = """
    vmdbg timer.s                         debug a source
    vmdbg snake.rom --window              with the live screen beside the prompt
    vmdbg snake.rom --keys lost.keys -ex continue
                                          run a recording to its end, then walk back
    vmdbg timer.s --batch -ex 'catch timer' -ex continue -ex backtrace
                                          run these commands, and leave
"""


class _Alone(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, value: Any, option: Any = None) -> None:
        parser.error(f"{option} takes nothing else: the editor names the program and its options")


def main(argv: Sequence[str] | None = None) -> int:
    if list(sys.argv[1:] if argv is None else argv) == ["--dap"]:
        return run_command(_serve_editor)
    return run_command(partial(_debug, parse_options(_make_parser(), argv)))


def _make_parser() -> argparse.ArgumentParser:
    parser = make_parser("vmdbg", _DESCRIPTION, _EXAMPLES)
    parser.usage = "vmdbg PROGRAM [SOURCE...] [options] [-- ARGUMENT...]"
    add_program(parser)
    parser.set_defaults(commands=[])
    add = parser.add_argument_group("debugging").add_argument
    add("-ex", dest="commands", metavar="COMMAND", action="append", help="run a command first")
    add(
        "-x",
        dest="commands",
        metavar="FILE",
        action="append",
        type="source {}".format,
        help="run the commands in a file first",
    )
    add("--batch", action="store_true", help="then leave, with status 1 if a command failed")
    add("--window", action="store_true", help="show the live screen, and take keys there")
    add("--mute", action="store_true", help="start that window with the sound off")
    add("--dap", action=_Alone, nargs=0, help="alone: be an editor's debug adapter")
    add_machine_options(parser)
    return parser


def _serve_editor() -> int:
    from host.base.streams import set_pipes_aside
    from host.editors.dap.adapter import DebugAdapter
    from host.editors.dap.wire import Wire

    return DebugAdapter(Wire(*set_pipes_aside()), launch).serve()


def launch(words: list[str], on_warning: Callable[["Diagnostic"], None]) -> "Launched":
    """The program that a command line names, for the debug adapter."""
    from host.editors.dap.launching import Launched

    parser = _make_parser()
    parser.exit_on_error = False
    try:
        args = parse_options(parser, words)
    except argparse.ArgumentError as error:
        raise OptionError(str(error)) from None
    read: list[Files] = []
    prepared = prepare_machine(args, on_files=read.append, on_warning=on_warning)
    paths = {name: file.path for name, file in read[0].sources.items() if file.path}
    folder = Path(args.program).parent
    return Launched(prepared.boot(), prepared.script.end, folder, paths, args.commands)


def _debug(args: argparse.Namespace) -> int:
    from host.base.project import PROJECT_FILE  # here, so that --help is quick
    from host.debugger.console.program_files import Booted, ProgramFiles
    from host.debugger.console.shell import Shell

    program, first = Path(args.program), None

    def boot() -> Booted:
        nonlocal first
        read: list[Files] = []
        prepared = prepare_machine(args, reads_pipe=args.batch and not first, on_files=read.append)
        refuse_screen_options(prepared, args, "window")
        first, script = first or prepared, prepared.script
        if script.input is None:  # what was piped in cannot be read again
            script = replace(script, input=first.script.input)
        paths = [program, program.parent / PROJECT_FILE, *read[0].paths]
        return Booted(prepared.boot(keys=script), script.end, paths)

    shell = Shell(ProgramFiles(program, boot))
    if args.window:
        shell.open_window(args.mute)
    return shell.run(args.commands, args.batch)


if __name__ == "__main__":
    raise SystemExit(main())
