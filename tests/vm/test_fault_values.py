"""A fault or a finding is a value: a code, a place, and edits where the mending is plain."""

import pytest

from tests.host.checks.test_corpus import CORPUS
from tick32 import Machine, assemble, check
from vm.base.diagnostics import edited

EXIT = "li a7, 10\necall"


def diagnostics_of(source):
    machine = Machine(assemble(source), stdin="x")
    stop = machine.run(check=False)
    assert stop.message == "\n".join(map(str, machine.board.diagnostics))
    return machine.board.diagnostics


@pytest.mark.parametrize(
    ("code", "line", "source"),
    [
        ("bad-address", 2, "nop\nlw a0, 0(zero)"),
        ("misaligned-access", 1, "sw a0, -6(sp)"),
        ("bad-screen-size", 2, "li t0, 0xFFFF0020\nsw zero, (t0)"),
        ("ran-past-end", 2, "nop\nnop"),
        ("no-return-address", 1, "ret"),
        ("ebreak", 1, "ebreak"),
        ("unimp", 1, "unimp"),
        ("unknown-service", 2, "li a7, 999\necall"),
        ("not-an-integer", 2, "li a7, 5\necall"),
        ("bad-buffer", 2, "li a7, 4\necall"),
        ("endless-sleep", 1, "wfi\nnop"),
        ("no-handler", 4, "li t0, 0x80\ncsrs mie, t0\ncsrsi mstatus, 8\nnop"),
    ],
)
def test_each_stop_has_its_code_and_place(code, line, source):
    (found,) = diagnostics_of(source)
    assert (found.code, found.location.file, found.location.line) == (code, "program.s", line)
    assert found.location.text == source.split("\n")[line - 1]


def test_a_clean_stop_has_none():
    assert diagnostics_of(EXIT) == ()


@pytest.mark.parametrize(
    "source",
    [
        f'lw a0, count\n{EXIT}\n.data\n.ascii "abc"\n  count: .word 1',
        "li a0, 1  # and then nothing",
        "li a0, 1\r\n\tli a1, 2\r\n",
    ],
)
def test_the_first_fix_mends_the_program(source):
    (found,) = diagnostics_of(source)
    assert diagnostics_of(edited(source, found.fixes[0].edits)) == ()


def test_a_finding_has_its_other_places_and_its_edit(tmp_path):
    source = (CORPUS / "wrong-return/ret_for_mret.s").read_text("utf-8")

    def findings(text):
        return check(
            assemble(text, include=[CORPUS / "correct"]), seconds=0.01, witness_dir=tmp_path
        )

    (found,) = findings(source)
    told = found.diagnostic
    assert (told.code, told.location.line, told.cycle) == ("wrong-return", found.line, found.cycle)
    assert [note.message for note in told.notes] == ["the trap struck here"]
    assert findings(edited(source, told.fixes[0].edits)) == []
