"""What Tab offers."""

import re
from collections.abc import Iterable

from host.debugger.console.commands.table import TABLE
from host.debugger.console.debugger import Debugger
from host.debugger.console.interpreter import split
from host.debugger.engine.registers import main_registers
from host.debugger.engine.stops import catchable
from vm.base.errors import Tick32Error
from vm.events import KEY_NAMES


def complete(debugger: Debugger, line: str) -> tuple[str, list[str]]:
    """The unfinished word at the end of `line`, and what it could become."""
    in_command = re.fullmatch(r"\s*(h\w*\s+)?[\w-]*", line)
    partial = re.split(r"\s" if in_command else r"[^\w.$]", line)[-1]
    names = _names(debugger, line.removesuffix(partial))
    return partial, sorted({name for name in names if name.startswith(partial)})


def _names(debugger: Debugger, before: str) -> Iterable[str]:
    word, rest = split(before)
    try:
        if not word or (TABLE.full_word(word) == "help" and not rest):
            return [*TABLE.words, "info"]
        if TABLE.full_word(word) == "info" and not rest:
            return TABLE.info
        kind = TABLE.find(word, rest)[0].completes
    except Tick32Error:
        return []
    symbols, known = debugger.rom.symbol_table, ("pc", *main_registers(debugger.rom))
    if kind == "expression" or "if" in rest.split():
        registers = (f"${name}" for name in (*known, "cycle"))
        own = (each.name for _, found in debugger.session.scope().functions() for each in found)
        return [*(symbol.name for symbol in symbols), *own, *registers, "screen"]
    if kind == "location":
        files = (f"{file.rpartition('/')[2]}:" for file in debugger.sources.files)
        return [*(symbol.name for symbol in symbols if symbol.kind == "code"), *files]
    events = catchable(debugger.rom)
    fixed: dict[str, Iterable[str]] = {"event": events, "key": KEY_NAMES, "register": known}
    return fixed.get(kind, [])
