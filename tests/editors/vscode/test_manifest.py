"""What the extension declares, against the commands that it speaks for."""

import json
import re

import pytest

from assembler.dialects import DIALECTS
from host.cli.machine_options import parse_options
from host.cli.vmdbg import _make_parser
from host.editors.dap.launching import command_line
from host.editors.dap.wire import Details
from tests.host.samples import ROOT
from vm.isa.names import FLOAT_REGISTERS, REGISTERS, ROUNDING_MODES
from vm.machines import MACHINES

MANIFEST = json.loads((ROOT / "host/vscode/package.json").read_bytes())
(DEBUGGER,) = MANIFEST["contributes"]["debuggers"]
OPTIONS = DEBUGGER["configurationAttributes"]["launch"]["properties"]

RENAMED = {"I": "include", "D": "defines"}
ONLY_IN_A_TERMINAL = {"help", "version", "batch", "window", "dap"}
NOT_ON_THE_COMMAND_LINE = {"program", "cwd", "stopOnEntry", "stopOnExit", "mute"}
SAMPLES = {"string": "8192", "integer": 8192, "array": ["N=2"], "object": {"N": 2}}


def test_launch_json_has_each_option_of_vmdbg_and_no_other():
    flags = [it.option_strings[-1] for it in _make_parser()._actions if it.option_strings]
    names = {RENAMED.get(flag.lstrip("-"), flag.lstrip("-")) for flag in flags}
    assert set(OPTIONS) == names - ONLY_IN_A_TERMINAL | NOT_ON_THE_COMMAND_LINE | {
        "sources",
        "args",
    }


def test_launch_json_offers_each_machine_and_dialect():
    assert OPTIONS["machine"]["enum"] == list(MACHINES)
    assert OPTIONS["dialect"]["enum"] == list(DIALECTS)


def values_of(schema):
    if "enum" in schema:
        return schema["enum"]
    if schema.get("default"):
        return [schema["default"]]
    return [sample for kind, sample in SAMPLES.items() if kind in schema["type"]]


@pytest.mark.parametrize("name", sorted(set(OPTIONS) - NOT_ON_THE_COMMAND_LINE))
def test_what_the_schema_allows_reaches_vmdbg(name):
    def parsed(launch):
        return parse_options(_make_parser(), command_line(Details(launch), "main.s"))

    values = values_of(OPTIONS[name])
    assert values and all(parsed({name: value}) != parsed({}) for value in values)


@pytest.mark.parametrize(
    ("kind", "names"), [("register", REGISTERS), ("floatOperand", FLOAT_REGISTERS | ROUNDING_MODES)]
)
def test_the_grammar_s_words_are_the_machine_s(kind, names):
    pattern = json.loads((ROOT / "host/web/page/src/editor/words.json").read_bytes())[kind]
    near = {f"{stem}{n}" for stem in ("x", "t", "s", "a", "f", "ft", "fs", "fa") for n in range(33)}
    assert {word for word in near.union(names) if re.fullmatch(pattern, word)} == set(names)
