"""What an instruction computes, read from the core's own source, so that it is stated once.

An arm of the chain in vm/core/cpu.py that is just `result = ...` or `taken = ...` is compiled
with the instruction's operands in place of `a`, `b` and `imm`.
"""

import ast
from functools import cache, lru_cache

from vm import isa
from vm.core.cpu import run_ordinary
from vm.wasm.compile.compiler import FunctionCompiler, cases_of
from vm.wasm.compile.expressions import CallScope
from vm.wasm.compile.flow import Flow
from vm.wasm.compile.numbers import SIGNED, Integer, from_i32
from vm.wasm.compile.sources import SubsetError, tree_of
from vm.wasm.encoder import TRANSLATED, Body


def is_simple(name: str) -> bool:
    return name in _expressions()


@lru_cache(maxsize=8192)
def meaning(name: str, a: Integer, b: Integer, imm: int, pc: int = 0) -> Integer:
    """Its result, or whether the branch is taken. Only `auipc` needs to know where it is."""
    return _compile(
        _expressions()[name], Body(TRANSLATED), a=a, b=b, imm=imm, RAM=pc, slot=0, shift=0
    )


def _compile(expression: ast.expr, body: Body, **names: Integer) -> Integer:
    return FunctionCompiler(Flow(body), CallScope(run_ordinary, names)).integer(expression)


@cache
def _expressions() -> dict[str, ast.expr]:
    found = {}
    for node in ast.walk(tree_of(run_ordinary)):
        match node:
            case ast.If(test, [ast.Assign([ast.Name("result" | "taken")], expression)]):
                for _, constant in cases_of(test) if _stands_alone(expression) else ():
                    number = _compile(constant, Body(TRANSLATED))
                    assert isinstance(number, int)
                    found[isa.INSTRUCTIONS[number - 1].mnemonic] = expression
    return found


def _stands_alone(expression: ast.expr) -> bool:
    """Whether it needs nothing but the operands: no other variable, and no statement."""
    body, unknown = Body(TRANSLATED), from_i32(b"", SIGNED)
    try:
        _compile(
            expression, body, **dict.fromkeys(("a", "b", "imm", "RAM", "slot", "shift"), unknown)
        )
    except SubsetError:
        return False
    return not body.code
