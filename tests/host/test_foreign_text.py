"""Other people's text stays text in every command, and names in any script stay as they are."""

import os
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from host.base.shell import shell_line
from host.debugger.console.output import Printer
from vm.base.text import printable

ACTING = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202e\u2066]|\r(?!\n)")
NOISE = "\x1b[2J\x07\x9b31m\u202e"
NAME = "p\u202e\x9b2J" if os.name == "nt" else f"p{NOISE}"
NAMES = ["محمد\u200cرضا", "山田\u3000太郎", "ශ්\u200dරී", "Zoë\xa0𠮷田", "สม\u200bชาย", "אבי\u200f"]
FAULTY = "_start: nop # {0}\ncall f # {0}\nf: lw a0, 0(zero) # {0}\n"
DEBUGGING = [
    "list",
    "break f",
    "info breakpoints",
    "continue",
    "backtrace",
    "info sources",
    "stepi",
]
COMMANDS = {
    "fault": "vmrun FILE --headless",
    "trace": "vmrun FILE --headless --trace -",
    "profile": "vmrun FILE --headless --profile --timeline -",
    "limit": "vmrun FILE --headless --limit 2cycles",
    "missing": "vmrun FILEs",
    "option": "vmrun FILE FILE",
    "keys": "vmrun FILE --keys FILE",
    "listing": "vmasm FILE -o out.rom --listing -",
    "disassembly": "vmasm --disassemble FILE",
    "error": "vmasm FILE FILE.s",
    "check": "vmcheck FILE --witness-dir bugs",
    "debugger": "vmdbg FILE --batch -x commands",
    "lab": "vmlab check FILE --lab 1",
}


def printed(command, name, text, capfd):
    Path(f"{name}.s").write_text(FAULTY.format(text), encoding="utf-8")
    Path(f"{name}.s.s").write_text(f"addd # {text}", encoding="utf-8")
    Path("commands").write_text("\n".join(DEBUGGING))
    program, *arguments = (word.replace("FILE", f"{name}.s") for word in command.split())
    try:
        import_module(f"host.cli.{program}").main(arguments)
    except SystemExit as leaving:
        assert leaving.code == 2
    return "".join(capfd.readouterr())


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_commands(command, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    shown = printed(command, NAME, NOISE, capfd)
    assert not ACTING.search(shown) and printable(NAME) in shown
    assert NAMES[0] in printed(command, NAMES[0], NAMES[0], capfd)


@pytest.mark.parametrize("name", NAMES, ids=ascii)
def test_ordinary_names_are_left_alone(name):
    assert printable(name) == name


def test_a_line_stays_one_line():
    assert printable("a\nb\tc\u2028\udcff") == r"a\nb\tc\u2028\udcff"
    assert printable("a\nb\tc\r", lines=True) == "a\nb\tc\\r"


def test_only_the_debuggers_own_colours_are_escapes(capsys):
    output = Printer()
    output.coloured = True
    output.say(output.paint("name", "\x1b[31m") + "\x1b[0m")
    assert capsys.readouterr().out == "\x1b[33m\\x1b[31m\x1b[0m\\x1b[0m\n"


def test_a_command_survives_this_systems_shell():
    words = [
        "plain.s",
        "goto 5cycles",
        "a&b.s",
        "(1).s",
        "50%OS%.s",
        "it's",
        "C:\\my work\\",
        "a^b",
    ]
    line = shell_line([sys.executable, "-c", "import sys; print(sys.argv[1:])", *words, "$x;y"])
    done = subprocess.run(line, shell=True, capture_output=True, text=True)
    assert done.stdout.strip() == str([*words, "$x;y"])


def test_a_command_for_windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    line = shell_line(["vmdbg", "bugs\\a.keys", "goto 5cycles", "a&b.s"])
    assert line == 'vmdbg bugs\\a.keys "goto 5cycles" "a&b.s"'
