"""Branches and variables in one function, with what is known of each variable at each point."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from vm.wasm import opcodes as wasm
from vm.wasm.compile.numbers import ANY, Integer, Number, Range, as_code, from_i64, hull, truth
from vm.wasm.encoder import Body, get, put

Known = dict[int, Range]  # by local; one that is missing may hold anything


class Join:
    """The end of a block, where paths meet. Only what holds on all of them is known there."""

    def __init__(self, is_usual: bool = False) -> None:
        self.is_usual = is_usual  # a branch to here is mostly taken
        self.known: Known | None = None  # until some path arrives

    def arrive(self, known: Known) -> None:
        if (old := self.known) is None:
            self.known = known.copy()
        elif old != known:
            self.known = {local: hull(old[local], known[local]) for local in old.keys() & known}


class Flow:
    """Every variable is an i64 local. Flows that follow one another can share a list of those."""

    def __init__(self, body: Body, locals_: list[int] | None = None) -> None:
        self.body = body
        self._locals, self._used = [] if locals_ is None else locals_, 0
        self.known: Known = {}
        self.is_reachable = True

    def new_variable(self) -> int:
        if self._used == len(self._locals):
            self._locals.append(self.body.new_local(wasm.I64))
        self._used += 1
        return self._locals[self._used - 1]

    def read(self, local: int) -> Integer:
        return from_i64(get(local), self.known.get(local, ANY))

    def write(self, local: int, value: Integer) -> None:
        number = as_code(value)
        self.body.add(number.wide + put(local))
        self.known[local] = number[2:]

    def kept(self, value: Integer, position: int | None = None) -> Integer:
        """The value as it is now, or was when the code had that length, whatever follows."""
        if isinstance(value, int):
            return value
        code = value.wide + put(local := self.new_variable())
        self.body.add(code) if position is None else self.body.insert(position, code)
        return from_i64(get(local), value[2:])

    def forget(self, locals_: Iterable[int]) -> None:
        for local in locals_:
            self.known.pop(local, None)

    @contextmanager
    def block(self, is_usual: bool = False) -> Iterator[Join]:
        join = self.open_block(is_usual)
        yield join
        self.close_block(join)

    def open_block(self, is_usual: bool = False) -> Join:
        self.body.open(wasm.BLOCK, join := Join(is_usual))
        return join

    def close_block(self, join: Join) -> None:
        if self.is_reachable:
            join.arrive(self.known)
        self.body.close()
        self.is_reachable, self.known = join.known is not None, join.known or {}

    def jump(self, join: Join) -> None:
        if self.is_reachable:
            join.arrive(self.known)
            self.body.br(join)
            self.is_reachable = False

    def jump_if(self, test: Integer, when: bool, join: Join) -> None:
        if isinstance(test, Number):
            join.arrive(self.known)
            self.body.add(truth(test) + (b"" if when else wasm.I32_EQZ))
            self.body.br_if(join, join.is_usual)
        elif bool(test) == when:
            self.jump(join)

    def jump_by(self, index: Number, joins: list[Join], otherwise: Join) -> None:
        """To the join with that number, if there is one."""
        for join in {*joins, otherwise}:
            join.arrive(self.known)
        if index.least < -(2**31) or index.most >= 2**32:  # its low bits might pass for a number
            self.body.add(index.wide + index.low + wasm.I64_EXTEND_I32_U + wasm.I64_NE)
            self.body.br_if(otherwise)
        self.body.add(index.low)
        self.body.br_table(joins, otherwise)
        self.is_reachable = False
