"""What pytest needs to run a lab's checks: `submission`, `seed`, and the mark `points`."""

import hashlib
import importlib
import os
import sys
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

import pytest

from host.course.lab import HIDDEN, Lab, LabError, load_lab
from host.course.submission import Submission

_PLUGIN = pytest.StashKey["LabPlugin"]()


class LabModule(pytest.Module):
    """A file of checks. Its lab is a package of its own, whatever the folder is called."""

    lab: Lab

    def _getobj(self) -> ModuleType:
        package = _package_name(self.lab)
        if package not in sys.modules:
            spec = ModuleSpec(package, None, is_package=True)
            spec.submodule_search_locations = [str(self.lab.folder)]
            sys.modules[package] = module_from_spec(spec)
        inner = [HIDDEN] if self.path.parent.resolve() != self.lab.folder else []
        return importlib.import_module(".".join([package, *inner, self.path.stem]))


class LabPlugin:
    def __init__(self, hidden: bool) -> None:
        self._hidden = hidden

    def submission_for(self, lab: Lab, config: pytest.Config) -> Submission:
        given = config.getoption("lab_submission", None)
        return Submission(lab, Path(given) if given else lab.starter)

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "points(n, choice=None): what a lab's check is worth")
        config.stash[_PLUGIN] = self
        config.pluginmanager.register(sys.modules[__name__])  # for its fixture

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        module = metafunc.definition.getparent(LabModule)
        marks = metafunc.definition.iter_markers("parametrize")
        has_own = any("seed" in _parameter_names(mark) for mark in marks)
        if module and "seed" in metafunc.fixturenames and not has_own:
            seeds = module.lab.seeds + (module.lab.hidden_seeds if self._hidden else ())
            metafunc.parametrize("seed", seeds, ids="seed{}".format, scope="module")


@pytest.fixture(scope="module")
def submission(request: pytest.FixtureRequest) -> Submission:
    """The program that a lab's checks are judging."""
    if not isinstance(request.node, LabModule):
        pytest.fail("`submission` is for the checks in a lab's folder", pytrace=False)
    return request.config.stash[_PLUGIN].submission_for(request.node.lab, request.config)


def collect(folder: Path, path: Path, parent: pytest.Collector) -> LabModule:
    """For plain pytest, which has met a file of checks in a lab's folder."""
    try:
        lab = load_lab(folder)
    except LabError as error:
        raise pytest.UsageError(str(error)) from None
    if _PLUGIN not in parent.config.stash:
        parent.config.pluginmanager.register(LabPlugin(hidden=True))
    return lab_module(lab, path, parent)


def lab_module(lab: Lab, path: Path, parent: pytest.Collector) -> LabModule:
    module = LabModule.from_parent(parent, path=path)
    module.lab = lab
    return module


def forget_modules(lab: Lab) -> None:
    """So that nothing that the checks keep can pass from one submission to the next."""
    package = _package_name(lab)
    for name in [name for name in sys.modules if name.partition(".")[0] == package]:
        del sys.modules[name]
    importlib.invalidate_caches()


def _package_name(lab: Lab) -> str:
    return "tick32_lab_" + hashlib.sha256(os.fsencode(lab.folder)).hexdigest()[:12]


def _parameter_names(mark: pytest.Mark) -> list[str]:
    names = mark.args[0] if mark.args else mark.kwargs["argnames"]
    return names.replace(",", " ").split() if isinstance(names, str) else list(names)
