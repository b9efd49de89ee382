"""The debugger's pages say what it does."""

import re

from host.debugger.console.commands.help import TERMS
from host.debugger.console.commands.table import TABLE
from tests.host.debugger.programs import CALLS, ECHO, SQUARES
from tests.host.samples import ROOT

REFERENCE = (ROOT / "docs" / "reference/debugger.md").read_text(encoding="utf-8")
HUNT = (ROOT / "docs" / "guide/bug-hunt.md").read_text(encoding="utf-8")


def test_the_reference_lists_exactly_the_commands():
    rows = re.findall(r"^\| `([^|]+)` \| ([^|]*) \| ([^|]+) \|$", REFERENCE, re.MULTILINE)
    listed = [(usage, re.findall("`(.+?)`", short), summary) for usage, short, summary in rows]
    assert listed == [(c.usage, c.short.split(), c.summary) for c in TABLE.commands]
    for term, meaning in TERMS.items():
        assert f"| `{term}` | {meaning} |".lower() in REFERENCE.lower().replace("\\", "")


def test_help_knows_every_command_by_every_name(vmdbg):
    overview = vmdbg(CALLS, "help").out
    for command in TABLE.commands:
        assert command.summary in overview
        names = [command.name, *command.short.split()]
        assert vmdbg(CALLS, *(f"help {n}" for n in names)).out.count(command.summary) == len(names)


def test_the_hunt_goes_as_told(vmdbg):
    transcript = "".join(re.findall(r"^```\n(.*?)^```", HUNT, re.MULTILINE | re.DOTALL))
    prompt = re.compile(r"^\(vmdbg\) (.*)\n", re.MULTILINE)
    assert vmdbg(SQUARES, *prompt.findall(transcript)) == (0, prompt.sub("", transcript), "")


def test_the_pmp_table_is_the_sandboxs(vmdbg):
    out = vmdbg(ECHO.with_name("sandbox.s"), "catch trap", "continue", "info pmp").out
    assert f"```\n{out[out.index('entry  first') :]}```" in REFERENCE


def test_the_hunts_fix_gives_the_right_sum(vmdbg):
    assert "`sw t0, ticks, t2`" in HUNT
    fixed = SQUARES.read_text().replace("t0, ticks, t1", "t0, ticks, t2")
    assert vmdbg(fixed, "run").out.startswith(f"{sum(n * n for n in range(1001))}\n")
