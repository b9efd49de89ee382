"""The compiler for the core: from `@core` functions to a WebAssembly module.

It takes whole numbers, records and arrays; `if`, `while`, `for` over a range, `break` and
`return`; and calls. It refuses anything else, with the file and the line. A function is compiled
for the arguments that are known, so a machine's addresses become constants, and
`if observer is not None` disappears.
"""

import ast
from collections.abc import Sequence
from typing import Any

from vm.base import leb128
from vm.core.basics import APART, CORE_FUNCTIONS
from vm.core.hot import call_translated
from vm.wasm import encoder
from vm.wasm import opcodes as wasm
from vm.wasm.compile import numbers
from vm.wasm.compile.expressions import CallScope, ExpressionCompiler, Variable
from vm.wasm.compile.flow import Flow, Join
from vm.wasm.compile.numbers import Integer, Number, as_code, combine, compare, from_i64
from vm.wasm.compile.places import Place
from vm.wasm.compile.sources import CoreFunction, assigned_in, tree_of
from vm.wasm.encoder import Body, get, put

_LEAST_CASES = 8  # a shorter chain of `elif`s is as quick without a table
_MOST_CASES = 256


def compile_module(function: CoreFunction, arguments: Sequence[Any], has_base: bool) -> bytes:
    """A module whose `run` calls `function`. A Number among `arguments` is a parameter of it."""
    functions = Functions()
    functions.number_of(function, arguments)
    return encoder.module(functions.bodies, has_base)


class Functions:
    """Those of one module. Each takes its numbers as i64, and a record's address as i32."""

    def __init__(self) -> None:
        self.bodies: list[Body] = []
        self._numbers: dict[tuple[Any, ...], int] = {}

    def number_of(self, function: CoreFunction, arguments: Sequence[Any]) -> int:
        types, inside = b"", []
        for argument in arguments:
            if isinstance(argument, Number | int):
                argument, types = from_i64(get(len(types))), types + wasm.I64
            elif isinstance(argument, Place) and not argument.is_fixed:
                argument, types = argument._replace(address=get(len(types))), types + wasm.I32
            inside.append(argument)
        if (key := (function, *inside)) not in self._numbers:
            self._numbers[key] = len(self.bodies)
            self.bodies.append(body := Body((types, wasm.I64)))
            body.add(as_code(inline(Flow(body), function, inside, self) or 0).wide)
        return self._numbers[key]


def inline(
    flow: Flow, function: CoreFunction, arguments: Sequence[Any], apart: Functions | None = None
) -> Any:
    """Write out a call in place, and give its result. Without `apart`, so are all that it makes."""
    return FunctionCompiler(flow, CallScope(function, {}), apart).compile(arguments)


class FunctionCompiler(ExpressionCompiler):
    def __init__(self, flow: Flow, scope: CallScope, apart: Functions | None = None) -> None:
        super().__init__(flow, scope)
        self._apart = apart

    def compile(self, arguments: Sequence[Any]) -> Any:
        flow, scope, tree = self.flow, self.scope, tree_of(self.scope.function)
        for parameter, argument in zip(tree.args.args, arguments, strict=True):
            if isinstance(argument, Number | int) and parameter.arg not in assigned_in(tree):
                scope.names[parameter.arg] = flow.kept(argument)
            else:
                self._bind(tree, parameter.arg, argument)
        if tree.body and isinstance(tree.body[0], ast.Return) and tree.body[0].value:
            return self.integer(tree.body[0].value)

        scope.result = flow.new_variable()
        with flow.block() as scope.end:
            self.statements(tree.body)
            if flow.is_reachable:
                flow.write(scope.result, 0)
        result = flow.read(scope.result)
        variables = [name.local for name in scope.names.values() if isinstance(name, Variable)]
        flow.forget([scope.result, *variables])
        return result

    def call(self, node: ast.Call, function: CoreFunction, arguments: list[Any]) -> Any:
        if function is call_translated:
            fuel, slot, which = map(as_code, arguments)
            return self._result_of(fuel.wide + slot.low + which.low + encoder.CALL_TRANSLATED)
        if function not in CORE_FUNCTIONS:
            raise self.refusal(node, "only a function marked `@core` can be called")
        if len(arguments) != function.__code__.co_argcount:
            raise self.refusal(node, "a call gives every argument, by position")
        if function not in APART or not self._apart:
            return inline(self.flow, function, arguments, self._apart)
        pushed = b"".join(
            as_code(argument).wide if isinstance(argument, Number | int) else argument.address
            for argument in arguments
            if isinstance(argument, Number | int)
            or (isinstance(argument, Place) and not argument.is_fixed)
        )
        number = self._apart.number_of(function, arguments)
        return self._result_of(pushed + wasm.CALL + leb128.unsigned(number))

    def _result_of(self, call: bytes) -> Integer:
        return self.flow.kept(from_i64(call))

    def statements(self, nodes: list[ast.stmt]) -> None:
        for index, node in enumerate(nodes):
            if not self.flow.is_reachable:
                return
            if self.scope.loops and (chain := self._chain_of_cases(node)):
                self._switch(*chain, tail=nodes[index + 1 :])
                return
            self._statement(node)

    def _statement(self, node: ast.stmt) -> None:
        flow, scope = self.flow, self.scope
        match node:
            case ast.Assign([ast.Name(name)], value):
                self._bind(node, name, self.value(value))
            case ast.Assign(targets, value):
                number = self.integer(value)
                if len(targets) > 1 or self._may_call(targets[0]):
                    number = flow.kept(number)
                for target in targets:
                    self._assign(target, number)
            case ast.AugAssign(target, operator, value) if type(operator) in numbers.OPERATORS:
                if self._may_call(target):
                    raise self.refusal(node, "give the call's result a name first")
                self._assign(target, self.operation(node, operator, target, value))
            case ast.If(test, body, orelse):
                with flow.block() as end:
                    # In a loop, an `if` that has no `else` is taken to be for a rare case.
                    with flow.block(is_usual=bool(scope.loops and not orelse)) as otherwise:
                        self.branch(test, False, otherwise)
                        self.statements(body)
                        if orelse:
                            flow.jump(end)
                    self.statements(orelse)
            case ast.While(orelse=[]):
                self._loop(node)
            case ast.For(ast.Name(), ast.Call(ast.Name("range"), [_], []), orelse=[]):
                self._loop(node)
            case ast.Break():
                flow.jump(scope.loops[-1])
            case ast.Return(value) if scope.end:
                flow.write(scope.result, self.integer(value) if value else 0)
                flow.jump(scope.end)
            case ast.Expr(ast.Call() as call):
                self.value(call)
            case _:
                raise self.refusal(node)

    def _may_call(self, target: ast.expr) -> bool:
        return isinstance(target, ast.Subscript) and any(
            isinstance(part, ast.Call) for part in ast.walk(target.slice)
        )

    def _assign(self, target: ast.expr, value: Integer) -> None:
        if isinstance(target, ast.Name):
            self._bind(target, target.id, value)
            return
        place = self.place(target) if isinstance(target, ast.Attribute | ast.Subscript) else None
        if not isinstance(place, Place) or not place.is_scalar:
            raise self.refusal(target, "only a name, or a number in a record or array, can change")
        self.flow.body.add(place.store(value))

    def _bind(self, node: ast.AST, name: str, value: Any) -> None:
        flow, names = self.flow, self.scope.names
        if isinstance(value, Number | int):
            if name not in names:
                names[name] = Variable(flow.new_variable())
            if isinstance(names[name], Variable):
                flow.write(names[name].local, value)
                return
        elif name not in names:
            if isinstance(value, Place) and not value.is_fixed:
                local = flow.new_variable()
                flow.body.add(value.address + wasm.I64_EXTEND_I32_U + put(local))
                value = value._replace(address=get(local) + wasm.I32_WRAP_I64)
            names[name] = value
            return
        raise self.refusal(
            node, f"`{name}` stands for a record or an array, so it is set only once"
        )

    def _loop(self, node: ast.While | ast.For) -> None:
        flow, scope, again = self.flow, self.scope, object()
        if isinstance(node, ast.For):
            assert isinstance(node.iter, ast.Call)
            limit, counter = flow.kept(self.integer(node.iter.args[0])), flow.new_variable()
            flow.write(counter, 0)
            flow.known[counter] = (0, max(as_code(limit).most, 1))
        changing = (scope.names.get(name) for name in assigned_in(node))
        flow.forget(name.local for name in changing if isinstance(name, Variable))
        with flow.block() as end, flow.body.inside(wasm.LOOP, again):
            scope.loops.append(end)
            if isinstance(node, ast.While):
                self.branch(node.test, False, end)
            else:
                flow.jump_if(compare(ast.Lt, flow.read(counter), limit), False, end)
                self._assign(node.target, flow.read(counter))
                flow.write(counter, combine(ast.Add, flow.read(counter), 1))
            self.statements(node.body)
            scope.loops.pop()
            flow.body.br(again)
            flow.is_reachable = False

    def _chain_of_cases(
        self, node: ast.stmt
    ) -> tuple[Variable, list[tuple[list[int], list[ast.stmt]]], list[ast.stmt]] | None:
        """`if op == A: ... elif op == B or op == C: ...`: the variable, its arms, and the rest."""
        arms, subjects, rest = [], set[str](), [node]
        while len(rest) == 1 and isinstance(arm := rest[0], ast.If):
            tests = cases_of(arm.test)
            subjects |= {name for name, _ in tests}
            if not tests or len(subjects) > 1:
                break
            values = [self.value(constant) for _, constant in tests]
            if not all(isinstance(value, int) and 0 <= value < _MOST_CASES for value in values):
                break
            arms.append((values, arm.body))
            subject, rest = self.scope.names.get(tests[0][0]), arm.orelse
        if len(arms) < _LEAST_CASES or not isinstance(subject, Variable):
            return None
        return subject, arms, rest

    def _switch(
        self,
        subject: Variable,
        arms: list[tuple[list[int], list[ast.stmt]]],
        rest: list[ast.stmt],
        tail: list[ast.stmt],
    ) -> None:
        """One jump through a table. Each arm has its own copy of the statements after the chain,
        in which the tests of flags that the arm has set are already decided."""
        flow, names = self.flow, self.scope.names
        with flow.block() as end:
            joins = [flow.open_block() for _ in range(len(arms) + 1)][::-1]
            table: dict[int, Join] = {}
            for (values, _), join in zip(arms, joins, strict=False):
                table = dict.fromkeys(values, join) | table  # the first arm that matches wins
            cases = [table.get(value, joins[-1]) for value in range(max(table) + 1)]
            flow.jump_by(as_code(flow.read(subject.local)), cases, joins[-1])
            for (values, body), join in zip([*arms, ([], rest)], joins, strict=True):
                flow.close_block(join)
                if values:
                    flow.known[subject.local] = (min(values), max(values))
                self.statements([*body, *tail])
                flow.jump(end)
                for name in [name for name in names if not isinstance(names[name], Variable)]:
                    if any(name in assigned_in(statement) for statement in tail):
                        del names[name]  # the next copy names its own records


def cases_of(test: ast.expr) -> list[tuple[str, ast.expr]]:
    """For `name == A or name == B`, each name and what it is compared with. Otherwise nothing."""
    match test:
        case ast.Compare(ast.Name(name), [ast.Eq()], [ast.Attribute() | ast.Constant() as other]):
            return [(name, other)]
        case ast.BoolOp(ast.Or(), tests) if all(parts := [cases_of(test) for test in tests]):
            return [case for part in parts for case in part]
    return []
