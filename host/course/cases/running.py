"""Running one case, and judging what came of it."""

import json
import math
import struct
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from host.base.shell import shell_line
from host.course.cases.case import Case, FloatValue, Value
from host.course.cases.difference import (
    excerpt,
    file_difference,
    labelled,
    text_difference,
    words_difference,
)
from host.course.lab import LabError
from host.course.machine import MOST_OUTPUT, MOST_SERVICE_CALLS, CheckedMachine
from host.course.rules.arguments import Argument, bytes_of
from host.course.submission import Submission
from vm.base.errors import Tick32Error
from vm.base.floats import bits_of, float_of, float_text
from vm.base.text import printable
from vm.explain.ending import service_warnings
from vm.explain.faults import describe_place
from vm.isa import WORD, sign_extend
from vm.registers import Floats

_MOST_WARNINGS = 2
_CALLS_A_BYTE = 4  # a program may read, echo and write its data a byte at a time


class Ran(NamedTuple):
    machine: CheckedMachine
    status: int | None  # None if a routine returned
    result: int = 0
    arguments: tuple[Argument, ...] = ()

    @property
    def output(self) -> bytes:
        return self.machine.board.output.kept()


def failure_of(case: Case, submission: Submission, program: tuple[str, ...]) -> str:
    """The feedback, or nothing if the case passes."""
    try:
        ran = run_case(case, submission, program)
        problem = next(filter(None, _differences(case, ran)), "")
    except LabError:
        raise
    except (AssertionError, Tick32Error, TimeoutError) as error:
        problem = f"{shown_call(case)} went wrong:\n" * bool(case.call) + str(error).rstrip()
    if problem and submission.machine:
        problem = "\n".join([problem, *warnings_from(submission.machine)])
    given = excerpt("input", case.input)
    given += [labelled("arguments", printable(shell_line(case.args))[:200])] * bool(case.args)
    return problem and "\n".join([problem, *["the program was given:"] * bool(given), *given])


def warnings_from(machine: CheckedMachine) -> list[str]:
    """Of services that failed without stopping the program. They often explain a wrong result."""
    return service_warnings(machine.board)[:_MOST_WARNINGS]


def run_case(case: Case, submission: Submission, program: tuple[str, ...]) -> Ran:
    """It raises if the program faults, breaks a rule or does not end."""
    data = (case.input, case.output or b"", *case.files.values(), *case.written.values())
    size = sum(map(len, data)) + submission.size_of_data
    m = submission.boot_program(
        program,
        stdin=case.input,
        args=case.args,
        files=case.files,
        service_calls=case.service_calls or MOST_SERVICE_CALLS + _CALLS_A_BYTE * size,
        most_output=MOST_OUTPUT + len(case.output or b""),
    )
    if case.call is None:
        stop = m.run(seconds=case.seconds, **case.rules)
        if stop.reason != "exit":
            raise TimeoutError(
                f"the program did not end within {case.seconds:g} s of machine time\n"
                f"{describe_place(m.board)}\n"
                "help: look for a loop that never ends, or a missing exit"
            )
        return Ran(m, stop.exit_code)
    arguments = tuple(_as_argument(a) for a in case.arguments if not isinstance(a, FloatValue))
    for number, given in enumerate(a for a in case.arguments if isinstance(a, FloatValue)):
        if registers := _registers_for(given, m):  # a program that has none cannot read them
            registers[f"fa{number}"] = given.number
    try:
        result = m.call(case.call, *arguments, seconds=case.seconds, **case.rules)
    except TimeoutError:
        if case.status is None or not m.last_call or m.last_call.stop.reason != "exit":
            raise
        return Ran(m, m.last_call.stop.exit_code, 0, arguments)
    return Ran(m, None, result, arguments)


def shown_call(case: Case) -> str:
    return printable(f"{case.call}({', '.join(map(_shown, case.arguments))})")


def _as_argument(given: Value | Mapping[str, Any]) -> Argument:
    if isinstance(given, Mapping):
        text = given.get("text", "").encode()
        return (
            str(given["label"])
            if "label" in given
            else bytearray(text.ljust(given["bytes"], b"\0"))
        )
    if isinstance(given, str):
        return bytearray(given.encode() + b"\0")
    return given if isinstance(given, int) else given.copy()


def _registers_for(value: FloatValue, machine: CheckedMachine) -> Floats:
    return machine.doubles if value.size == 8 else machine.singles


def _shown(given: Value | FloatValue | Mapping[str, Any]) -> str:
    if isinstance(given, FloatValue):
        return float_text(bits_of(given.number, given.size), given.size)
    if isinstance(given, Mapping):
        named = _shown(given["text"]) if "text" in given else given.get("label")
        return named or f"a buffer of {given['bytes']} bytes"
    text = json.dumps(given, ensure_ascii=False)
    return text if len(text) <= 60 else f"{text[:50]}...{text[-1]}"


def _differences(case: Case, ran: Ran) -> Iterator[str]:
    who = shown_call(case) if case.call else "the program"
    of = f" of {who}" * bool(case.call)
    is_other_status = ran.status is None or (ran.status - (case.status or 0)) & WORD
    if case.output is not None:
        yield text_difference(f"the output{of}", case.output, ran.output)
    if case.status is not None and is_other_status:
        instead = "returned" if ran.status is None else f"exited with {ran.status}"
        yield f"{who} should exit with the status {case.status}, but it {instead}"
    written = ran.machine.files
    for name, expected in case.written.items():
        if name in written:
            yield file_difference(name, expected, written[name])
        else:
            others = f"; it wrote only {', '.join(list(written)[:5])}" * bool(written)
            yield printable(f"{who} should write the file {name}, but it did not{others}")
    if isinstance(case.returns, int):
        if (ran.result - case.returns) & WORD:
            got = ran.result & WORD if case.returns >= 2**31 else ran.result
            yield f"{who} should return {case.returns} in a0, but it returned {got}"
    elif isinstance(case.returns, FloatValue):
        yield _in_fa0(who, case.returns, ran.machine)
    elif case.returns is not None:
        yield _at_address(f"what {who} returns", case.returns, ran.machine, ran.result & WORD)
    for name, value in case.after.items():
        afterwards = f"after {who}, " if case.call else "at the end, "
        if len(name) == 2 and name[0] == "a" and name[1] in "01234567":
            argument = ran.arguments[int(name[1])]
            assert not isinstance(argument, int | str)
            yield _in_data(f"{afterwards}what {name} pointed to", value, bytes_of(argument))
        else:
            address = ran.machine.rom.find_symbol(name).value
            yield _at_address(f"{afterwards}`{name}`", value, ran.machine, address)


def _in_fa0(who: str, expected: FloatValue, machine: CheckedMachine) -> str:
    kind, size = "double" if expected.size == 8 else "float", expected.size
    leeway = f", give or take {expected.within:g}," * bool(expected.within)
    should = f"{who} should return the {kind} {_shown(expected)}{leeway} in fa0"
    if not (registers := _registers_for(expected, machine)):
        return f"{should}, but the program has no instruction for {kind}s"
    wanted, got = float_of(bits_of(expected.number, size), size), registers["fa0"]
    is_near = math.isclose(got, wanted, rel_tol=0, abs_tol=expected.within)
    if is_near or (math.isnan(got) and math.isnan(wanted)):
        return ""
    return f"{should}, but it returned {_shown(FloatValue(got, size))}"


def _at_address(what: str, expected: Value, machine: CheckedMachine, address: int) -> str:
    size = len(expected.encode()) if isinstance(expected, str) else 4 * len(_as_words(expected))
    if machine.board.memory.contains(address, size):
        return _in_data(what, expected, machine.board.memory.read(address, size + 80))
    return f"{what} should be an address in memory, but it is 0x{address:08x}"


def _in_data(what: str, expected: Value, data: bytes) -> str:
    if isinstance(expected, str):
        text = data.partition(b"\0")[0].decode(errors="replace")
        rows = [labelled("expected", json.dumps(expected, ensure_ascii=False))]
        rows.append(labelled("yours", json.dumps(text, ensure_ascii=False)))
        return "\n".join([f"{what} is not the right text", *rows]) * (text != expected)
    wanted = [sign_extend(word & WORD, 32) for word in _as_words(expected)]
    if len(data) < 4 * len(wanted):
        raise LabError(f"a check expects {len(wanted)} words where it gives {len(data)} bytes")
    got = list(struct.unpack_from(f"<{len(wanted)}i", data))
    if isinstance(expected, int):
        return f"{what} should hold {wanted[0]}, but it holds {got[0]}" * (got != wanted)
    return words_difference(what, wanted, got)


def _as_words(value: int | list[int]) -> list[int]:
    return [value] if isinstance(value, int) else value
