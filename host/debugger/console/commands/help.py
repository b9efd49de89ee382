"""The `help` command."""

import textwrap

from host.debugger.console.debugger import Debugger
from host.debugger.console.interpreter import Command, Interpreter

# What the capitals in a command's usage stand for.
TERMS = {
    "LOCATION": "a label, LINE, FILE:LINE, FILE:LABEL, +LINES or *ADDRESS",
    "EXPR": "an expression as in C, of numbers, symbols, constants, $registers, CSRs such as "
    "$mepc (on rars, $uepc), $pc, $cycle, *ADDRESS, &symbol, symbol[INDEX], screen[ROW][COL] "
    "and C's variables",
    "PLACE": "a variable, symbol[INDEX], *ADDRESS, screen[ROW][COL], a $register or a CSR",
    "EVENT": "timer, keyboard (on virt and rars, external), software, ecall, or trap for any",
    "/F": "a format: x hex, d signed, u unsigned, o octal, t binary, c character, a address, "
    "z hex with zeros, f floating point",
    "/NFU": "a count, a format (those of `print`, s string, i instruction) and a unit "
    "(b byte, h half, w word, g two words), such as /8xw",
    "NUMBERS": "such as 1 3 5-7",
    "PATTERN": "part of a name, or a regular expression such as ^snake_",
    "TIME": "machine time with a unit: 1.5s, 20ms, 100us or 5000cycles",
    "KEY": "one character, or up, down, left, right, space, enter, tab, backspace or hash",
}
_WIDTH = 80


def show_help(table: Interpreter, debugger: Debugger, text: str) -> None:
    word, *rest = text.split(maxsplit=1) or [""]
    if not word:
        for heading, commands in table.groups.items():
            debugger.say(debugger.paint("current", heading), *map(_row, commands))
        debugger.say("`help COMMAND` says more. Enter repeats a step; Ctrl-C stops the machine.")
    elif table.full_word(word) == "info" and not rest:
        debugger.say(*map(_row, table.info.values()))
    else:
        command, _ = table.find(word, "".join(rest))
        debugger.say(debugger.paint("current", command.usage), f"  {command.summary}.")
        if command.short:
            debugger.say(f"  Also: {', '.join(command.short.split())}")
        for term, meaning in TERMS.items():
            if term in command.arguments:
                debugger.say(
                    textwrap.fill(f"  {term} is {meaning}.", _WIDTH, subsequent_indent="    ")
                )


def _row(command: Command) -> str:
    names = ", ".join([command.name, *command.short.split()[:1]])
    return f"  {names:22}{command.summary}"
