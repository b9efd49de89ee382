"""A source gives the same code however an editor saved it."""

import unicodedata

import pytest

from tick32 import Machine, assemble, load_rom

SOURCE = """\
# Größe, déjà vu
main:   la a0, text     # the “greeting”
        li a7, 4
        ecall
        li a0, 0
        ret
        .data
text:   .string "café"
screen: .cp437 "é½"
"""
SAVED = {
    "crlf": SOURCE.replace("\n", "\r\n").encode(),
    "cr": SOURCE.replace("\n", "\r").encode(),
    "bom": SOURCE.encode("utf-8-sig"),
    **{name: SOURCE.encode(name) for name in ("utf-16", "utf-16-le", "utf-16-be", "cp1252")},
    "latin-1": SOURCE.encode("latin-1", errors="replace"),
    "a latin-1 comment in utf-8": "# Größe\n".encode("latin-1") + SOURCE.encode(),
    "no last newline": SOURCE.rstrip().encode(),
    "non-breaking spaces": SOURCE.replace(" ", "\xa0").encode(),
    "non-breaking spaces in cp1252": SOURCE.replace(" ", "\xa0").encode("cp1252"),
    "upper case": SOURCE.replace("li a", "LI A").replace(".data", ".DATA").encode(),
    "slash comments": SOURCE.replace("#", "//").encode(),
    "block comments": SOURCE.replace("ecall", "/* one\ntwo */ ecall /* # */").encode(),
    "separate accents": SOURCE.replace("é½", unicodedata.normalize("NFD", "é½")).encode(),
}


@pytest.mark.parametrize("name", SAVED)
def test_same_code(name, tmp_path):
    folder = tmp_path / "Mes études" / "TP 1"
    folder.mkdir(parents=True)
    (folder / "première partie.inc").write_bytes(SAVED[name])
    (folder / "mon été.s").write_text('.include "première partie.inc"', encoding="utf-8")
    (folder / "tout seul.s").write_bytes(SAVED[name])
    for file in ("mon été.s", "tout seul.s"):
        assert load_rom(folder / file).segments == assemble(SOURCE).segments


def test_strings_are_utf8_and_cp437_is_for_the_screen():
    machine = Machine(assemble(SOURCE + 'box: .cp437 "╔═╗░♥"'))
    machine.run()
    assert machine.console == "café"
    assert machine.read_bytes("screen", 7) == "é½╔═╗░".encode("cp437") + b"\x03"
