"""Compiling the core's expressions. compiler.py adds statements and calls.

An expression gives a Number, a Place, or any Python value that is known while compiling: a
constant, a module, a function, None. What is known is worked out at once and leaves no code.
"""

import ast
import builtins
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, NamedTuple

from vm.wasm.compile import numbers
from vm.wasm.compile.flow import Flow, Join
from vm.wasm.compile.numbers import Integer, Number, combine, compare, select
from vm.wasm.compile.places import Place
from vm.wasm.compile.sources import CoreFunction, SubsetError


class Variable(NamedTuple):
    local: int


@dataclass
class CallScope:
    """One call of one function."""

    function: CoreFunction
    names: dict[str, Any]  # a Variable, or else a value that never changes
    end: Join | None = None
    result: int = 0  # the local that `return` writes
    loops: list[Join] = field(default_factory=list)


class ExpressionCompiler(ABC):
    def __init__(self, flow: Flow, scope: CallScope) -> None:
        self.flow, self.scope = flow, scope

    @abstractmethod
    def call(self, node: ast.Call, function: CoreFunction, arguments: list[Any]) -> Any: ...

    def refusal(self, node: ast.AST, problem: str = "") -> SubsetError:
        return SubsetError(self.scope.function, node, problem)

    def value(self, node: ast.expr) -> Any:
        match node:
            case ast.Name(name):
                return self._name(node, name)
            case ast.Constant(int() | None as constant):
                return constant
            case ast.Attribute() | ast.Subscript():
                found = self.place(node)
                return found.load() if isinstance(found, Place) and found.is_scalar else found
            case ast.BinOp(left, operator, right) if type(operator) in numbers.OPERATORS:
                return self.operation(node, operator, left, right)
            case ast.UnaryOp(ast.USub(), operand):
                return combine(ast.Sub, 0, self.integer(operand))
            case ast.UnaryOp(ast.Invert(), operand):
                return combine(ast.BitXor, self.integer(operand), -1)
            case ast.UnaryOp(ast.Not(), operand):
                return compare(ast.Eq, self.integer(operand), 0)
            case ast.Compare():
                return self._comparison(node)
            case ast.BoolOp(operator, operands):
                return self._first_decisive(operands, isinstance(operator, ast.Or))
            case ast.IfExp():
                return self._choice(node)
            case ast.Call(keywords=[]):
                return self._call(node)
        raise self.refusal(node)

    def integer(self, node: ast.expr) -> Integer:
        return self._as_integer(node, self.value(node))

    def operation(self, node: ast.AST, operator: ast.operator, *operands: ast.expr) -> Integer:
        try:
            return combine(type(operator), *self.integers(*operands))
        except (ZeroDivisionError, ValueError) as error:  # among constants
            raise self.refusal(node, str(error)) from None

    def values(self, *nodes: ast.expr) -> list[Any]:
        """From left to right. A call among them may change what an earlier one has read."""
        code = self.flow.body.code
        found = [(self.value(node), len(code)) for node in nodes]
        end = len(code)
        return [
            self.flow.kept(value, at) if at < end and isinstance(value, Number) else value
            for value, at in reversed(found)
        ][::-1]

    def integers(self, *nodes: ast.expr) -> list[Integer]:
        return list(map(self._as_integer, nodes, self.values(*nodes)))

    def place(self, node: ast.Attribute | ast.Subscript) -> Any:
        whole = self.value(node.value)
        if isinstance(node, ast.Subscript):
            if isinstance(whole, Place) and whole.is_array:
                return whole.item(self.integer(node.slice))
            if type(whole) is tuple:
                index = self.integer(node.slice)
                if isinstance(index, int) and not 0 <= index < len(whole):
                    raise self.refusal(node, "there is no such item")
                return self._look_up(whole, index)
            raise self.refusal(node, "only an array or a tuple of numbers has items")
        try:
            return whole.field(node.attr) if isinstance(whole, Place) else getattr(whole, node.attr)
        except (AttributeError, KeyError):
            raise self.refusal(node, f"there is no `{node.attr}` there") from None

    def branch(self, test: ast.expr, when: bool, join: Join) -> None:
        """Go to `join` if the truth of `test` is `when`. `and` and `or` become branches too."""
        if not self.flow.is_reachable:
            return
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                self.branch(operand, not when, join)
            case ast.BoolOp(operator, operands) if isinstance(operator, ast.Or) == when:
                for operand in operands:
                    self.branch(operand, when, join)
            case ast.BoolOp(_, [*operands, last]):
                with self.flow.block() as decided:
                    for operand in operands:
                        self.branch(operand, not when, decided)
                    self.branch(last, when, join)
            case _:
                self.flow.jump_if(self.integer(test), when, join)

    def _as_integer(self, node: ast.expr, value: Any) -> Integer:
        if not isinstance(value, Number | int):
            raise self.refusal(node, "a whole number is needed here")
        if isinstance(value, int) and not numbers.ANY[0] <= value <= numbers.ANY[1]:
            raise self.refusal(node, "it does not fit in 64 bits")
        return value

    def _name(self, node: ast.expr, name: str) -> Any:
        for names in (self.scope.names, self.scope.function.__globals__, vars(builtins)):
            if name in names:
                found = names[name]
                return self.flow.read(found.local) if isinstance(found, Variable) else found
        raise self.refusal(node, "it has no value here")

    def _comparison(self, node: ast.Compare) -> Integer:
        match node:
            case ast.Compare(left, [ast.Is() | ast.IsNot() as kind], [ast.Constant(None)]):
                return (self.value(left) is None) == isinstance(kind, ast.Is)
            case ast.Compare(left, [ast.In()], [ast.Tuple(choices)]):
                wanted, *among = self.integers(left, *choices)
                return self._is_among(wanted, among)
            case ast.Compare(left, [ast.In()], [right]) if type(self.value(right)) is tuple:
                return self._is_among(self.integer(left), self.value(right))
        kinds = [type(kind) for kind in node.ops]
        if not all(kind in numbers.COMPARISONS for kind in kinds):
            raise self.refusal(node)
        operands = self.integers(node.left, *node.comparators)
        answers = list(map(compare, kinds, operands, operands[1:]))
        return all(answers) and reduce(lambda a, b: combine(ast.BitAnd, a, b), answers)

    def _is_among(self, wanted: Integer, choices: list[Integer]) -> Integer:
        answers = [compare(ast.Eq, wanted, choice) for choice in choices]
        return True in answers or reduce(lambda a, b: combine(ast.BitOr, a, b), answers)

    def _first_decisive(self, operands: list[ast.expr], is_or: bool) -> Integer:
        """`a or b` is `a` if that is true, and otherwise `b`."""
        flow, result = self.flow, self.flow.new_variable()
        with flow.block() as decided:
            for operand in operands:
                if flow.is_reachable:
                    flow.write(result, self.integer(operand))
                    if operand is not operands[-1]:
                        flow.jump_if(flow.read(result), is_or, decided)
        return flow.read(result)

    def _choice(self, node: ast.IfExp) -> Integer:
        if all(isinstance(arm, ast.Name | ast.Constant) for arm in (node.body, node.orelse)):
            return select(*self.integers(node.test, node.body, node.orelse))
        flow, result = self.flow, self.flow.new_variable()
        with flow.block() as chosen:
            with flow.block() as otherwise:
                self.branch(node.test, False, otherwise)
                if flow.is_reachable:
                    flow.write(result, self.integer(node.body))
                flow.jump(chosen)
            if flow.is_reachable:
                flow.write(result, self.integer(node.orelse))
        return flow.read(result)

    def _look_up(self, table: tuple[int, ...], index: Integer) -> Integer:
        if isinstance(index, int):
            return table[index]
        flow, result = self.flow, self.flow.new_variable()
        with flow.block() as found:
            joins = {value: flow.open_block() for value in dict.fromkeys(table)}
            flow.jump_by(index, [joins[value] for value in table], joins[table[-1]])
            for value, join in reversed(joins.items()):
                flow.close_block(join)
                flow.write(result, value)
                flow.jump(found)
        return flow.read(result)

    def _call(self, node: ast.Call) -> Any:
        function = self.value(node.func)
        if function in (min, max) and len(node.args) > 1:
            kind = ast.Lt if function is min else ast.Gt
            best, *others = map(self.flow.kept, self.integers(*node.args))
            for other in others:
                best = self.flow.kept(select(compare(kind, other, best), other, best))
            return best
        arguments = self.values(*node.args)
        if function is not len:
            return self.call(node, function, arguments)
        match arguments:
            case [Place(length=Place() as length)]:
                return length.load()
            case [Place() as array] if array.is_array:
                return array.type._length_
            case [table] if type(table) is tuple:
                return len(table)
        raise self.refusal(node, "only an array or a tuple has a length")
