"""The `vmlsp` command."""

import argparse
import os
from collections.abc import Sequence
from typing import NoReturn

from host.base.streams import STDIN, set_pipes_aside, tell
from host.cli.common import make_parser, run_command

_DESCRIPTION = """\
A language server for Tick32's assembly, on standard input and output. An editor starts it.
It gives errors as you type, fixes, hover, completion, definitions, references, renaming,
symbols, the cycles of each line, and vmcheck's findings. It reads tick32.toml."""

_EXAMPLES = """
    vmlsp    what to give your editor as the server's command
"""


def main(argv: Sequence[str] | None = None) -> int:
    parser = make_parser("vmlsp", _DESCRIPTION, _EXAMPLES)
    parser.add_argument("--stdio", action="store_true", help=argparse.SUPPRESS)  # editors add it
    parser.parse_args(argv)
    return run_command(_serve)


def _serve() -> NoReturn:
    import asyncio  # --help is quick
    import gc
    import logging

    from host.editors.lsp.features import make_server

    if os.isatty(STDIN):
        tell("vmlsp is for an editor to start, and is waiting for one. Ctrl-C ends it.")
    logging.getLogger("pygls").setLevel(logging.CRITICAL)  # it logs a traceback for each refusal
    server = make_server()
    gc.freeze()  # or each search for garbage would go through all the modules again
    try:
        asyncio.run(server.serve(*set_pipes_aside()))
    except SystemExit as request:  # the protocol's `exit`
        os._exit(1 if request.code else 0)
    os._exit(0)  # Python would first wait for the thread that may be assembling


if __name__ == "__main__":
    raise SystemExit(main())
