"""The pytest plugin's entry. docs/reference/testing.md is its manual; host/golden/ does the work.

Pytest loads this in every project on the computer. So nothing more is imported until a test uses
a fixture or has a folder of goldens, and never a project's own `host` or `vm`.
"""

import os
import sys
from collections.abc import Generator
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from host.checks.fixture import Vmcheck
    from host.golden.boot import Boot
    from host.golden.checker import Golden
    from host.golden.ledger import GoldenLedger

_PACKAGES = ("assembler", "host", "roms", "vm")
_COLLECTED = pytest.StashKey[list[pytest.Item]]()
_LEDGER = pytest.StashKey["GoldenLedger"]()


@pytest.fixture
def boot(request: pytest.FixtureRequest) -> "Boot":
    """`boot("snake.rom", seed=7, keys="turn.keys")` gives a Tick32 machine at reset.

    Paths start from the test file. `limit=SECONDS` bounds each `run()` that has no bound.
    """
    _require_packages()
    from host.golden.boot import Boot

    return Boot(request.path.parent)


@pytest.fixture
def golden(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> "Golden":
    """`golden.check(m.screen, name=None, colors=False)` compares a Tick32 screen with its file.

    `pytest --update-golden` writes the files, in golden/<test module>/.
    """
    _require_packages()
    from host.golden.checker import Golden

    return Golden(request.node, _ledger(request.config), tmp_path_factory)


@pytest.fixture
def vmcheck(request: pytest.FixtureRequest, tmp_path: Path) -> "Vmcheck":
    """`vmcheck("timer.s", seconds=1)` fails the test if Tick32's checker finds a bug.

    It takes what `boot` takes. Witnesses go in the test's temporary folder.
    """
    _require_packages()
    from host.checks.fixture import Vmcheck

    return Vmcheck(request.path.parent, tmp_path)


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("tick32")
    group.addoption(
        "--update-golden",
        action="store_true",
        help="write the golden screens that are missing or differ; nothing is deleted",
    )
    group.addoption(
        "--lab-submission",
        metavar="PATH",
        help="the source or folder that a lab's checks judge (default: the lab's starter)",
    )


def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> Any:
    """The checks of a lab, which host/course/ runs. docs/guide/writing-a-lab.md describes them."""
    folder = module_path.parents[1] if module_path.parent.name == "hidden" else module_path.parent
    if not (os.path.isfile(folder / "lab.toml") and os.path.isdir(folder / "starter")):
        return None
    _require_packages()
    from host.course.plugin import collect

    return collect(folder, module_path, parent)


def pytest_ignore_collect(collection_path: Path) -> bool | None:
    """Pytest reads every test*.txt as a doctest, which a screen with `>>>` on it would fail."""
    folder = collection_path.parent
    if collection_path.suffix != ".txt" or folder.parent.name != "golden":
        return None
    module = folder.parent.with_name(f"{folder.name}.py")
    return folder.name.startswith("test_") or os.path.exists(module) or None


def pytest_itemcollected(item: pytest.Item) -> None:
    # Unlike session.items, this keeps the tests that -k and -m go on to deselect.
    item.config.stash.setdefault(_COLLECTED, []).append(item)


@pytest.hookimpl(wrapper=True)
def pytest_runtestloop(session: pytest.Session) -> Generator[None, object, object]:
    try:
        return (yield)
    finally:
        config = session.config
        items = config.stash.get(_COLLECTED, [])
        folders = {path.parent for path in {item.path for item in items}}
        if any(os.path.isdir(folder / "golden") for folder in folders) and not _hidden_package():
            _ledger(config).note_collected(items)
        if _LEDGER in config.stash:
            config.stash[_LEDGER].finish(session)


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node: Any) -> None:
    """Under xdist, a worker has ended. One that crashed has no output."""
    if notes := getattr(node, "workeroutput", {}).get("tick32"):
        _ledger(node.config).merge(notes)


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    if _LEDGER in config.stash:
        config.stash[_LEDGER].summarize(terminalreporter)


def _ledger(config: pytest.Config) -> "GoldenLedger":
    from host.golden.ledger import GoldenLedger

    return config.stash.setdefault(_LEDGER, GoldenLedger(config))


def _require_packages() -> None:
    if problem := _hidden_package():
        pytest.fail(problem, pytrace=False)


def _hidden_package() -> str | None:
    """What to say if one of our packages' names would import something else. It imports nothing."""
    home = os.path.dirname(os.path.dirname(__file__))
    for name in _PACKAGES:
        if name in sys.modules:
            found = getattr(sys.modules[name], "__file__", None)
        else:
            found = getattr(find_spec(name), "origin", None)
        ours = os.path.join(home, name, "__init__.py")
        if not found or os.path.realpath(found) != os.path.realpath(ours):
            return (
                f"Tick32 cannot load: its package `{name}` is hidden by {found or 'another module'}"
                f"\nhelp: rename that, or move it into a package; Tick32 needs the top-level names "
                f"{', '.join(_PACKAGES)}"
            )
    return None
