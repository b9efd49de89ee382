"""The tools' advice is for a command line. This words it for someone in an editor."""

import re

from host.base.project import PROJECT_FILE
from vm.base.diagnostics import Diagnostic

_FOR_AN_EDITOR = {
    r"leave out `--machine`": f"take `machine` out of {PROJECT_FILE}",
    r"`--(machine|dialect|start) (\w+)`": rf'`\1 = "\2"` in {PROJECT_FILE}',
    r"add that option": "write that",
    r"name its folder with -I": f"name its folder in `include` of {PROJECT_FILE}",
    r"`--(misaligned|ram) (\w+)`": r'`"\1": "\2"` in the launch configuration',
}


def for_an_editor(diagnostic: Diagnostic) -> Diagnostic:
    words = diagnostic.help
    for command_line, editor in _FOR_AN_EDITOR.items():
        words = re.sub(command_line, editor, words)
    return diagnostic._replace(help=words)
