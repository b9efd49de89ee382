from textwrap import dedent

import pytest

from tick32 import Machine, assemble

_SHOW = """
import pytest
from vm.font import default_font
from vm.screen import Screen

def show(text, attr=7):
    cells = bytes(byte for code in text.ljust(8).encode() for byte in (code, attr))
    return Screen(8, 1, cells, default_font())
"""


@pytest.fixture(scope="module", autouse=True)
def _native_modules_loaded():
    """Pytester forgets the modules that its runs import, and these cannot be imported twice."""
    import PIL.PngImagePlugin  # noqa: F401

    Machine(assemble("spin: j spin")).run(seconds=0.2)


@pytest.fixture
def write_tests(pytester):
    """Saves test_it.py, in which `show(text)` makes a screen, and returns its goldens' folder."""

    def write(source):
        pytester.makepyfile(test_it=_SHOW + dedent(source))
        return pytester.path / "golden" / "test_it"

    return write
