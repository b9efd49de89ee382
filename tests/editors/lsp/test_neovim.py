"""vmlsp with a real editor as its client."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.tools import require

HERE = Path(__file__).parent
WIDE = "/* é😀\f\u2028 */"


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["utf-16", "utf-8"])
def test_a_session(save, tmp_path, encoding):
    text = f"\ufeff{WIDE} mov a0, a1\r\n{WIDE} lw a0, größe\r\n\tlw a0, 0(zero)\r\n"
    text += '.include "part.s"\r\n'
    part_text = f"\ufeff.data\n{WIDE} größe: .word 0\n"
    main, part, seen = save("main.s", text), save("part.s", part_text), tmp_path / "seen.json"
    homes = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    script = [HERE / "session.lua", sys.executable, encoding, main, seen]
    done = subprocess.run(
        [require("nvim"), "--clean", "--headless", "-n", "-l", *script],
        cwd=HERE.parents[2],
        env=os.environ | homes,
        input="",
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(seen.read_text(encoding="utf-8")) == {
        "encoding": encoding,
        "errors": ["unknown-instruction mov"],
        "hint": "(1 cycle)",
        "findings": ["fault lw a0, 0(zero)"],
        "definition": "size",
    }
    assert main.read_bytes().decode() == text.replace("mov", "mv").replace("größe", "size")
    assert part.read_bytes().decode() == part_text.replace("größe", "size")
