"""A small lab, as an instructor would write one, and programs for it."""

import io
import zipfile
from textwrap import dedent

from host.course.lab import find_lab

SETTINGS = 'version = 1\ntitle = "Doubling"\nsource = "double.s"\nseeds = [1, 2]\n'
CHECKS = '''
import pytest

from . import numbers


@pytest.mark.points(3)
def test_doubles(submission, seed):
    """Prints twice the number"""
    n = numbers.pick(seed)
    m = submission.boot(stdin=f"{n}\\n", seed=seed)
    m.run(seconds=0.1)
    assert m.console == str(2 * n), f"for {n}, expected {2 * n}, but it printed {m.console[:50]}"


@pytest.mark.points(1)
def test_exits(submission):
    """Exits"""
    stop = submission.boot(stdin="1\\n", limit=0.1).run()
    assert stop.reason == "exit", "it should exit"
'''
RIGHT = "li a7, 5\necall\nadd a0, a0, a0\nli a7, 1\necall\nli a7, 10\necall\n"
WRONG = RIGHT.replace("add a0, a0, a0", "nop")


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
    return folder


def make_lab(folder, more=()):
    files = {
        "lab.toml": SETTINGS,
        "handout.md": "# Doubling\n",
        "starter/double.s": WRONG,
        "numbers.py": "def pick(seed):\n    return 10 + seed\n",
        "test_double.py": CHECKS,
    }
    return find_lab(write(folder, files | dict(more)))


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()
