"""The tables `[[checks]]` of lab.toml."""

import math
import re
from collections.abc import Callable, Collection, Mapping
from fnmatch import fnmatchcase
from typing import Any, TypeGuard

from host.base.quantities import quoted
from host.base.toml import unknown_key
from host.course.cases.case import Case, FloatValue, PlainCheck
from host.course.cases.files import CASES, split_arguments
from host.course.cases.texts import as_input
from host.course.rules.arguments import MOST_ARGUMENT_DATA
from host.course.rules.rules import RULE_KEYS, rules_of
from vm.base.errors import OptionError
from vm.base.spelling import did_you_mean

_Fields = dict[str, Any]
_MOST_SECONDS = 3600
_FLOAT_SIZES = {"float": 4, "double": 8}
_OF_A_CHECK = ("title", "points", "choice", "program", "cases")


def is_points(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < math.inf


def _is_word(value: object) -> bool:
    return type(value) is int and -(2**31) <= value < 2**32


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _is_value(value: object) -> bool:
    is_array = isinstance(value, list) and all(map(_is_word, value))
    return is_array or _is_word(value) or _is_text(value)


def _float_of(value: Any, *others: str) -> FloatValue | None:
    """Of a table such as `{ float = 1.5 }`, which may have those other keys too."""
    for kind, size in _FLOAT_SIZES.items() if isinstance(value, dict) else ():
        number, within = value.get(kind), value.get("within", 0)
        is_number = type(number) is float or _is_word(number)
        if is_number and is_points(within) and set(value) <= {kind, *others}:
            return FloatValue(float(number), size, within)
    return None


def _is_argument(value: Any) -> bool:
    if _float_of(value):
        return True
    if not isinstance(value, dict):
        return _is_value(value)
    if set(value) == {"label"}:
        return _is_text(value["label"])
    size, text = value.get("bytes"), value.get("text", "")
    is_buffer = set(value) <= {"bytes", "text"} and type(size) is int and _is_text(text)
    return is_buffer and len(text.encode()) < value["bytes"] <= MOST_ARGUMENT_DATA


def _is_args(value: object) -> bool:
    is_list = isinstance(value, list) and all(type(word) in (str, int) for word in value)
    return (is_list or _is_text(value)) and "\\x00" not in repr(value)


_A_VALUE = "a whole number of 32 bits, text in quotes, or a list of such numbers"
_OF_A_CASE: dict[str, tuple[Callable[[Any], bool], str]] = {
    "input": (_is_text, "text in quotes"),
    "args": (_is_args, 'a list of words, such as ["a.txt", "3"]'),
    "output": (_is_text, "text in quotes"),
    "status": (_is_word, "a whole number"),
    "call": (_is_text, "a label in quotes"),
    "with": (
        lambda value: isinstance(value, list) and len(value) <= 8 and all(map(_is_argument, value)),
        f"a list of up to eight arguments. Each is {_A_VALUE}, or else {{ bytes = 64 }}, "
        '{ text = "hi", bytes = 64 }, { label = "table" }, { float = 1.5 } or { double = 1.5 }',
    ),
    "returns": (
        lambda value: _is_value(value) or bool(_float_of(value, "within")),
        f"{_A_VALUE}, or else {{ float = 1.5 }} or {{ double = 0.3, within = 1e-9 }}",
    ),
    "after": (
        lambda value: isinstance(value, dict) and all(map(_is_value, value.values())),
        "a table such as { a0 = [1, 2], total = 3 }",
    ),
    "seconds": (
        lambda value: is_points(value) and 0 < value <= _MOST_SECONDS,
        f"a number above 0, and at most {_MOST_SECONDS}",
    ),
    "service_calls": (lambda value: type(value) is int and value > 0, "a whole number above 0"),
}
_CASE_KEYS = (*_OF_A_CASE, *RULE_KEYS)


def checks_of(
    tables: object,
    in_files: Mapping[str, _Fields],
    choices: Collection[str],
    program_of: Callable[[object], tuple[str, ...]],
    hidden: bool,
) -> list[PlainCheck]:
    """A case in files that no table names is a check of its own."""
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise OptionError("each check is a table that begins `[[checks]]`, with two brackets")
    checks = []
    for number, table in enumerate(tables, 1):
        title, points, choice = table.get("title"), table.get("points", 1), table.get("choice")
        try:
            if problem := unknown_key(table, (*_OF_A_CHECK, *_CASE_KEYS)):
                late = "; the lab's own keys go above the first table"
                raise OptionError(problem + late * ("did you mean" not in problem))
            if not isinstance(title, str) or not title.strip():
                raise OptionError('it needs a title, such as `title = "Prints the sum"`')
            if not is_points(points):
                raise OptionError("`points` is a number, 0 or more")
            if choice is not None and not (_is_text(choice) and choice in choices):
                raise OptionError(f"its choice needs a table `[choices.{choice}]` in lab.toml")
            program = program_of(table["program"]) if "program" in table else ()
            cases = tuple(_cases_of(table, in_files))
        except OptionError as error:
            which = quoted(title) if isinstance(title, str) else f"number {number}"
            raise OptionError(f"in the check {which}: {error}") from None
        checks.append(PlainCheck(title.strip(), cases, points, choice, program, hidden))
    named = {case.stem for check in checks for case in check.cases}
    return checks + [
        PlainCheck(f"{'Hidden case' if hidden else 'Case'} {name}", (Case(**some),), hidden=hidden)
        for name, some in in_files.items()
        if some["stem"] not in named
    ]


def _cases_of(table: _Fields, in_files: Mapping[str, _Fields]) -> list[Case]:
    """What the check itself says holds for each of them, unless that says otherwise."""
    shared = {key: value for key, value in table.items() if key in _CASE_KEYS}
    entries = table.get("cases", [{}])
    entries = [entries] if isinstance(entries, str) else entries
    if not (isinstance(entries, list) and entries and {*map(type, entries)} <= {str, dict}):
        raise OptionError(f"`cases` is a list of tables, or of names from the folder {CASES}")
    cases = []
    for entry in entries:
        if isinstance(entry, dict):
            cases.append(_case_of(shared | entry, {}))
            continue
        names = [name for name in in_files if name == entry or fnmatchcase(name, entry)]
        if not names:
            hint = did_you_mean(entry[:40], in_files) or "write a case's name without its suffix"
            raise OptionError(f"the folder {CASES} has no case {quoted(entry)}\nhelp: {hint}")
        cases += [_case_of(shared, in_files[name]) for name in names]
    return cases


def _case_of(table: _Fields, from_files: _Fields) -> Case:
    if problem := unknown_key(table, _CASE_KEYS):
        raise OptionError(problem)
    fields = {key: value for key, value in table.items() if key in _OF_A_CASE}
    for key, value in fields.items():
        is_right, what = _OF_A_CASE[key]
        if not is_right(value):
            raise OptionError(f"`{key}` is {what}")
    for key in ("with", "returns"):
        if key in table and "call" not in table:
            raise OptionError(f'`{key}` needs a routine, as in `call = "gcd"`')
    rules = {key: value for key, value in table.items() if key in RULE_KEYS}
    rules_of(rules)
    arguments = tuple(_float_of(given) or given for given in fields.pop("with", ()))
    words = [given for given in arguments if not isinstance(given, FloatValue)]
    args = fields.pop("args", [])
    if result := _float_of(fields.get("returns"), "within"):
        fields["returns"] = result
    for name in filter(re.compile("a[0-7]").fullmatch, fields.get("after", ())):
        given = words[int(name[1])] if int(name[1]) < len(words) else 0
        if isinstance(given, int) or (isinstance(given, dict) and "label" in given):
            raise OptionError(f"`after` names {name}, but `with` gives no array or text there")
    fields["args"] = split_arguments(args) if isinstance(args, str) else tuple(map(str, args))
    fields["input"] = as_input(fields.get("input", "").encode())
    if "output" in fields:
        fields["output"] = fields["output"].encode()
    return Case(**(fields | from_files), arguments=arguments, rules=rules)
