"""The core's compiler gives what Python gives, and refuses the rest with its file and line."""

import ctypes
import importlib.util
import random

import numpy as np
import pytest

from vm.wasm.compile.compiler import compile_module
from vm.wasm.compile.places import ZERO, Place
from vm.wasm.compile.sources import SubsetError
from vm.wasm.encoder import BASE
from vm.wasm.hosts import the_host

Cells = ctypes.c_int64 * 64
HEADER = """from vm.core.basics import apart, core
TABLE = (5, -7, 5, 1 << 40)
def unmarked(a): return a
@core
def bump(cells):
    cells[2] += 1
    return cells[2]
@apart
def halved(a):
    return a // 2
def run(cells):
    a = cells[0]; b = cells[1] & 0xFFFFFFFF
"""
CORNERS = [0, 1, -1, 2, -3, 255, 2**31 - 1, -(2**31)]


def load(tmp_path, body):
    (path := tmp_path / "sample.py").write_text(HEADER + "".join(f"    {x}\n" for x in body))
    spec = importlib.util.spec_from_file_location("sample", path)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module.run


def compiled(function):
    host = the_host()
    cells = Place(Cells, 0, BASE if host.shares_memory else ZERO)
    space = host.new_space(ctypes.sizeof(Cells), 1)
    run = space.link_core(host.compile(compile_module(function, [cells], host.shares_memory)))
    return run, np.frombuffer(space.bytes, np.int64)[: Cells._length_]


def assert_agrees(function):
    run, cells = compiled(function)
    for a in CORNERS:
        for b in CORNERS:
            cells[:] = expected = [a, b] + [0] * (len(cells) - 2)
            function(expected)
            run()
            assert cells.tolist() == expected, (a, b)


def expression(rng, depth):
    """Its value stays well within 64 bits."""
    if depth == 0:
        return rng.choice(["a", "b", "(a & 7)", "(b & 0xFF)", "bump(cells)", "cells[2]", "-5", "3"])
    x, y, z = (expression(rng, rng.randrange(depth)) for _ in range(3))
    return "(" + rng.choice([
        f"{x} {rng.choice(['+', '-', '&', '|', '^', 'and', 'or'])} {y}",
        f"{x} {rng.choice(['<', '<=', '==', '!=', '>', '>='])} {y}",
        f"{x} {rng.choice(['//', '%'])} ({y} | 1)",
        f"{x} {rng.choice(['<<', '>>', '*'])} ({y} & 7)",
        f"{x} >> ({y} & 63)", f"{x} & 0xFFFFFFFF", f"{x} if {y} else {z}", f"{x} < {y} <= a",
        f"{x} in (a, 3, {y})", f"not {x}", f"-{x}", f"~(0 + {x})", f"min({x}, {y}, {z})",
        f"max({x}, {y})", f"halved({x})", f"TABLE[{x} & 3]",
    ]) + ")"  # fmt: skip


@pytest.mark.parametrize("seed", range(20))
def test_random_expressions(tmp_path, seed):
    rng = random.Random(seed)
    assert_agrees(load(tmp_path, [f"cells[{n}] = {expression(rng, 3)}" for n in range(3, 64)]))


def test_loops_and_a_chain_of_cases(tmp_path):
    arms = [f"    {'el' * (n > 0)}if op == {n} or op == {n + 20}: a += {n * n}" for n in range(9)]
    body = [
        "for turn in range(b & 31):",
        "    op = a % 32 - 1",
        *arms,
        "    elif op < 0: break",
        "    cells[3 + turn] = a",
        "while a > 0:",
        "    a //= 3",
        "    if a == 9: return",
        "cells[40] = a",
    ]
    assert_agrees(load(tmp_path, body))


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("cells[0] = a / b", "`a / b`: it is not in the subset"),
        ("cells[0] = 1.5", "`1.5`: it is not in the subset"),
        ("cells[0] = [a][0]", "`[a]`: it is not in the subset"),
        ("cells[0] = 1 << 64", "it does not fit in 64 bits"),
        ("cells[0] = unmarked(a)", "only a function marked `@core` can be called"),
        ("cells[0] = halved(a, b)", "a call gives every argument, by position"),
        ("cells[0] = halved(a=1)", "it is not in the subset"),
        ("cells[0] = c", "`c`: it has no value here"),
        ("cells[0] = cells", "a whole number is needed here"),
        ("cells[0] = cells.size", "there is no `size` there"),
        ("cells[0] = TABLE[9]", "there is no such item"),
        ("cells[0] = 1 // 0", "by zero"),
        ("cells[bump(cells)] += 1", "give the call's result a name first"),
        ("a = cells", "stands for a record or an array"),
        ("a, b = b, a", "it is not in the subset"),
        ("TABLE[0] = a", "only a name, or a number in a record or array, can change"),
        ("for a in TABLE: pass", "it is not in the subset"),
        ("while a: continue", "`continue`: it is not in the subset"),
        ("raise ValueError", "it is not in the subset"),
    ],
)
def test_what_is_outside_the_subset_is_refused(tmp_path, line, problem):
    with pytest.raises(SubsetError) as refusal:
        compiled(load(tmp_path, [line]))
    assert str(refusal.value).startswith(f"{tmp_path / 'sample.py'}:13: cannot compile")
    assert problem in str(refusal.value)
