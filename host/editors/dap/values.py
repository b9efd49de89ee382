"""Scopes, variables and expressions. A number stands for each thing that can be opened."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from host.base.quantities import quoted
from host.debugger.engine import expressions, variables
from host.debugger.engine.scope import FrameScope
from host.debugger.engine.variables import TypedVariable
from host.editors.dap.debuggee import Debuggee
from host.editors.dap.memory import address_in, reference_to
from host.editors.dap.registers import csr_names, fields_of, register_text
from host.editors.dap.stack import level_in
from host.editors.dap.watches import ACCESSES, Watched
from host.editors.dap.wire import Details, Json
from vm import isa
from vm.base.errors import OptionError, Tick32Error
from vm.base.text import printable

_MOST_ROWS = 2000  # in one answer
_LONGEST_SUMMARY = 240  # of something that can be opened


class _Bits(NamedTuple):
    """One field of a CSR."""

    csr: str
    name: str


_Item = TypedVariable | _Bits | str  # the last is a register's name


class _Openable(NamedTuple):
    level: int
    items: Callable[[FrameScope, int, int], Sequence[_Item]]  # from a start, and how many


def _listing(items: Callable[[FrameScope], Sequence[_Item]], level: int) -> _Openable:
    return _Openable(level, lambda scope, start, count: items(scope)[start : start + count])


class ValueTree:
    def __init__(self, debuggee: Debuggee) -> None:
        self._debuggee, self._session = debuggee, debuggee.session
        self._machine, self._rom = debuggee.machine, debuggee.session.rom
        self._branches: list[_Openable] = []
        self._moves = debuggee.moves
        self._known_labels: dict[str | None, list[TypedVariable]] = {}

    def scopes(self, arguments: Details) -> Json:
        level = level_in(arguments)
        scope = self._session.scope(level)
        lists: dict[str, Callable[[FrameScope], Sequence[_Item]]] = {}
        if scope.function:
            lists["Locals"] = lambda at: [*variables.arguments(at), *variables.local_variables(at)]
        lists["Registers"] = lambda at: [*isa.REGISTER_NAMES[1:], "pc"]
        if self._rom.hardware.has_floats:
            lists["Float registers"] = lambda at: [*isa.FLOAT_REGISTER_NAMES, "fflags", "frm"]
        lists["CSRs"] = lambda at: csr_names(self._machine)
        if variables.c_globals(scope):
            lists["Globals"] = variables.c_globals
        if any(symbol.kind == "data" for symbol in self._rom.symbol_table):
            lists["Data"] = self._labels
        hints = {"Locals": "locals", "Registers": "registers", "Float registers": "registers"}
        shown = [
            {"name": name, "variablesReference": self._keep(_listing(items, level))}
            | {"expensive": False}
            | ({"presentationHint": hints[name]} if name in hints else {})
            for name, items in lists.items()
        ]
        return {"scopes": shown}

    def variables(self, arguments: Details) -> Json:
        branch, in_hex = self._branch(arguments), arguments.part("format").get("hex", False)
        count = min(arguments.amount("count") or _MOST_ROWS, _MOST_ROWS)
        scope = self._session.scope(branch.level)
        items = branch.items(scope, arguments.amount("start"), count)
        return {"variables": [self._row(item, scope, branch.level, in_hex) for item in items]}

    def evaluate(self, arguments: Details) -> Json:
        level, text = level_in(arguments), arguments.need("expression", str).strip()
        scope, in_hex = self._session.scope(level), arguments.part("format").get("hex", False)
        return _about_value(self._row(self._meant(text, scope), scope, level, in_hex), "result")

    def set_variable(self, arguments: Details) -> Json:
        level, text = self._branch(arguments).level, arguments.need("value", str)
        item = self._named(arguments)
        if isinstance(item, _Bits):
            field = fields_of(self._machine, item.csr)[item.name]
            if not 0 <= (value := self._session.value(text)) <= field.of(field.mask):
                raise OptionError(f"{item.name} holds 0 to {field.of(field.mask)}, not {value}")
            text = str(field.put(value, self._machine.csrs[item.csr]))
        self._assign(_expression(item), text, level)
        row = self._row(self._named(arguments), self._session.scope(level), level, False)
        return _about_value(row, "value")

    def set_expression(self, arguments: Details) -> Json:
        place, text = arguments.need("expression", str), arguments.need("value", str)
        self._assign(place, text, level_in(arguments))
        shown = self.evaluate(arguments)
        return {"value": shown.pop("result"), **shown}

    def data_breakpoint_info(self, arguments: Details) -> Json:
        try:
            watched = self._watched(arguments)
            watched.stop(self._session, "watch")
        except Tick32Error as error:
            return {"dataId": None, "description": str(error)}
        shown = {"dataId": watched.data_id, "description": watched.name}
        return shown | {"accessTypes": list(ACCESSES), "canPersist": not watched.is_in_c}

    def _labels(self, scope: FrameScope) -> list[TypedVariable]:
        """Finding their types is too slow to do at each step. A copy reads its value anew."""
        if scope.function not in self._known_labels:  # whose locals may hide some
            self._known_labels[scope.function] = variables.data_labels(scope)
        return [replace(label) for label in self._known_labels[scope.function]]

    def _meant(self, text: str, scope: FrameScope) -> _Item:
        """A register or a label alone is shown as it is in the tree."""
        register = expressions.parse(text, self._rom, scope).register
        if register and register == _plain_register(text):
            return register
        is_label = text in self._rom.symbols and not scope.local(text)
        labels = self._labels(scope) if is_label else ()
        return next((it for it in labels if it.name == text), None) or variables.evaluate(
            text, scope
        )

    def _watched(self, arguments: Details) -> Watched:
        level, size = level_in(arguments), arguments.amount("bytes")
        if arguments.get("asAddress", False):
            start = reference_to(address_in(arguments, "name"))
            return Watched(start, f"*(char *){start}", size or 4)
        if arguments.amount("variablesReference"):
            level, item = self._branch(arguments).level, self._named(arguments)
        else:
            item = self._meant(arguments.need("name", str), self._session.scope(level))
        if not isinstance(item, TypedVariable):
            return Watched(_expression(item), _expression(item))
        name = item.expression if item.name.startswith("[") else item.name
        is_in_c = self._session.scope(level).function is not None
        return Watched(name, item.expression, size or item.size * item.is_indexed, level, is_in_c)

    def _assign(self, place: str, text: str, level: int) -> None:
        scope = self._session.scope(level)
        action = expressions.assignment(f"{place} = {text}", self._rom, self._machine, scope)
        self._debuggee.change(action)

    def _keep(self, branch: _Openable) -> int:
        if self._moves != self._debuggee.moves:
            self._branches, self._moves = [], self._debuggee.moves
        self._branches.append(branch)
        return len(self._branches)

    def _branch(self, arguments: Details) -> _Openable:
        number = arguments.need("variablesReference", int)
        if not 0 < number <= len(self._branches):
            raise OptionError(f"there is no variablesReference {number} at this stop")
        return self._branches[number - 1]

    def _named(self, arguments: Details) -> _Item:
        branch, name = self._branch(arguments), arguments.need("name", str)
        scope, index = self._session.scope(branch.level), name.strip("[]")
        start = int(index) if index.isdecimal() and len(index) < 10 else 0
        for item in branch.items(scope, start, 1 if start else _MOST_ROWS):
            if name == (item if isinstance(item, str) else printable(item.name)):
                return item
        raise OptionError(f"there is no variable {quoted(name)} here")

    def _row(self, item: _Item, scope: FrameScope, level: int, in_hex: bool) -> Json:
        if isinstance(item, _Bits):
            value = fields_of(self._machine, item.csr)[item.name].of(scope.register(item.csr))
            return {"name": item.name, "value": str(value), "variablesReference": 0}
        if isinstance(item, str):
            return self._register_row(item, scope, level, in_hex)
        row: Json = {"name": printable(item.name), "value": printable(item.value)}
        row |= {"type": item.type_name, "evaluateName": item.expression, "variablesReference": 0}
        if item.address is not None:
            row["memoryReference"] = reference_to(item.address)
        if item.child_count:
            branch = _Openable(level, lambda at, start, count: item.children(start, count))
            row["variablesReference"] = self._keep(branch)
            if len(item.value) > _LONGEST_SUMMARY:
                row["value"] = f"{row['value'][:_LONGEST_SUMMARY]}..."
            row["indexedVariables" if item.is_indexed else "namedVariables"] = item.child_count
        return row

    def _register_row(self, name: str, scope: FrameScope, level: int, in_hex: bool) -> Json:
        row: Json = {"name": name, "value": register_text(scope, self._machine, name, in_hex)}
        row |= {"evaluateName": f"${name}", "variablesReference": 0}
        if name in isa.REGISTERS or name == "pc":
            row["memoryReference"] = reference_to(scope.register(name))
        if fields := [_Bits(name, field) for field in fields_of(self._machine, name)]:
            row["variablesReference"] = self._keep(_listing(lambda at: fields, level))
        return row


def _plain_register(text: str) -> str:
    name = text.removeprefix("$")
    return isa.REGISTER_NAMES[isa.REGISTERS[name]] if name in isa.REGISTERS else name


def _expression(item: _Item) -> str:
    if isinstance(item, TypedVariable):
        return item.expression
    return f"${item if isinstance(item, str) else item.csr}"


def _about_value(row: Json, key: str) -> Json:
    """A row as the answer to a request that named it."""
    rest = {name: row[name] for name in row.keys() - {"name", "value", "evaluateName"}}
    return {key: row["value"], **rest}
