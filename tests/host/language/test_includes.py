import time

import pytest

from host.language.includes import program_of, reached_from
from tests.host.language.sources import snake


def reached(text, **others):
    return reached_from("main.s", {"main.s": text, "x.s": "", "y.s": "", **others}.get)[1:]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ('top: .INCLUDE"x.s" # why', ["x.s"]),
        ('.include "x.s"; .incbin "y.s", 4', ["x.s", "y.s"]),
        ("li a0, '#'; .include \"./x.s\"", ["x.s"]),
        ('\ufeff.include "x.s"\r# old line ends\r.include "y.s"', ["x.s", "y.s"]),
        ('# .include "x.s"\n// .include "y.s"', []),
        ('/*\n.include "x.s"\n*/ .include "y.s"', ["y.s"]),
        ('.include "y.s"\n/*\n.include "x.s"', ["y.s"]),
        ('.string "; .include \\"x.s\\""', []),
        (".import x.s # Venus\n.import 'y.s'\n.import", ["x.s", "y.s"]),
        ('.include "missing.s"\n.include\n.include ""', []),
    ],
)
def test_what_counts_as_an_include(text, wanted):
    assert reached(text) == wanted


def test_bytes_include_nothing():
    assert reached('.incbin "z"', z='.include "x.s"') == ["z"]
    assert reached('.incbin "z"\n.include "z"', z='.include "x.s"') == ["z", "x.s"]


def test_beside_the_includer_first_then_from_the_top():
    texts = {
        "main.s": '.include "sub\\a.s"',
        "sub/a.s": '.include "b.s"\n.include "c.s"\n.include "../d.s"',
        **dict.fromkeys(("sub/b.s", "b.s", "c.s", "d.s"), ""),
    }
    assert reached_from("main.s", texts.get) == ["main.s", "sub/a.s", "sub/b.s", "c.s", "d.s"]


def test_a_cycle_ends():
    texts = {"a.s": '.include "b.s"', "b.s": '.include "a.s"\n.include "b.s"'}
    assert reached_from("b.s", texts.get) == ["b.s", "a.s"]
    assert program_of("b.s", texts) == "a.s"


def test_which_program_a_file_belongs_to():
    texts = {"a.s": '.include "x.inc"', "b.asm": '.include "x.inc"', "x.inc": "", "notes.md": ""}
    assert program_of("x.inc", texts) == "a.s"
    assert program_of("x.inc", texts, usual="b.asm") == "b.asm"
    assert program_of("a.s", texts, usual="b.asm") == "a.s"
    assert program_of("notes.md", texts, usual="b.asm") == "b.asm"
    assert program_of("new.s", {}) == "new.s"
    assert program_of("b.s", {"a.s": '.include "b.s"', "b.s": ""}, usual="b.s") == "a.s"


def test_each_part_of_snake_belongs_to_it():
    texts = {name: text for name, text in snake().texts.items() if not name.startswith("lib/")}
    assert {program_of(name, texts) for name in texts} == {"snake.s"}


def test_quick_on_a_chain_of_500_files():
    texts = {f"{n}.s": f'.include "{n + 1}.s"\n' + "addi a0, a0, 1\n" * 200 for n in range(500)}
    start = time.process_time()
    assert program_of("499.s", texts) == "0.s"
    assert time.process_time() - start < 2
