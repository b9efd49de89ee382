"""The package's build, with stand-ins for npm. .ci/check-install tries the real one."""

import json
import shutil
import time
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder

import hatch_build
from host.web.export.packs import write_tree
from tests.tools import posix_only

ROOT = Path(__file__).parents[2]
COPIED = ["pyproject.toml", "hatch_build.py", "README.md", ".gitignore", "vm/version.py"]
WORKING = """
case $1 in
ci) mkdir -p node_modules/library && echo terms >node_modules/library/LICENSE ;;
run) mkdir ../built && cp src/index.html ../built ;;
esac
"""


@pytest.fixture
def checkout(tmp_path):
    tree = {name: (ROOT / name).read_bytes() for name in COPIED}
    tree |= {"host/web/page/src/index.html": b"", "host/web/page/node_modules/linter": b""}
    tree |= {"host/vscode/src/extension.ts": b"", "host/vscode/node_modules/linter": b""}
    write_tree(tree, tmp_path / "checkout")
    return tmp_path / "checkout"


@pytest.fixture
def set_npm(tmp_path, monkeypatch):
    def set_script(script):
        if script:
            (tmp_path / "npm").write_text(f"#!/bin/sh\nPATH=/bin:/usr/bin\n{script}")
            (tmp_path / "npm").chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path))

    return set_script


def web_files_of_wheel(folder):
    (wheel,) = WheelBuilder(str(folder)).build(versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        assert "vm/version.py" in archive.namelist()
        return [name for name in archive.namelist() if name.startswith("host/")]


@posix_only
def test_a_wheel_holds_the_page_and_not_its_sources(checkout, set_npm, tmp_path):
    set_npm(WORKING)
    (sdist,) = SdistBuilder(str(checkout)).build()
    shutil.unpack_archive(sdist, tmp_path / "sdist")
    write_tree({"host/web/built/stale.js": b""}, checkout)
    for folder in (checkout, *(tmp_path / "sdist").iterdir()):
        names = ["host/web/built/index.html", "host/web/built/licences.txt"]
        assert web_files_of_wheel(folder) == names
    assert [path.name for path in checkout.glob("host/web/page/node_modules/*")] == ["linter"]


@posix_only
@pytest.mark.parametrize("npm", [None, "exit 1"])
def test_without_a_working_npm_the_rest_is_built(checkout, set_npm, npm):
    set_npm(npm)
    assert web_files_of_wheel(checkout) == []


@posix_only
def test_an_npm_that_hangs_is_ended(checkout, set_npm, monkeypatch):
    set_npm("sleep 60 & wait")
    monkeypatch.setattr(hatch_build, "PATIENCE", 0.1)
    began = time.monotonic()
    with pytest.raises(OSError, match="did not finish"):
        hatch_build.build_page(checkout / "host" / "web")
    assert time.monotonic() - began < 10


@pytest.mark.parametrize("folder", ["host/web/page", "host/vscode"])
def test_the_lock_file_names_no_registry(folder):
    lock = json.loads((ROOT / folder / "package-lock.json").read_bytes())
    assert [name for name, package in lock["packages"].items() if "resolved" in package] == []
