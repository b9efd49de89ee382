"""The site's runtime/ and licences/: all that page/src/worker.ts loads, and its manifest."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

import roms
from host.course.lab import Lab
from host.web.export.cache import cached
from host.web.export.packs import Tree, digest, files_under, pack, zipped
from host.web.export.python import PACKAGE, PYTHON, browser_python
from host.web.export.tools import bytecode_of

_HOME = "/tick32"  # in the browser's file system
_OURS = ("assembler", "host", "roms", "tick32", "vm")
_NOT_FOR_BROWSERS = re.compile(
    r"(.*/)?(\.|__pycache__|node_modules)|roms/labs/"
    r"|host/(cli|editors|vscode|debugger/gdb|display/terminal|web/(page|built|export))/"
)


def runtime_files(labs: Mapping[str, Lab], lab_files: Mapping[str, Tree]) -> Tree:
    python = browser_python()
    homes = {name: f"{'roms/' * lab.is_bundled}labs/{name}" for name, lab in labs.items()}
    checks = {f"{homes[lab]}/{name}": data for lab in labs for name, data in lab_files[lab].items()}
    parts = files_under(python / "runtime")
    parts |= {"tick32.pack": _our_pack(python), "labs.pack": pack(checks)}

    site = {f"licences/{name}": data for name, data in files_under(python / "licences").items()}
    listed = {}
    for name, data in parts.items():
        part, suffix = name.split(".")
        # A name that changes with the contents keeps a browser from mixing two exports.
        file = f"{part}-{digest(data)}.{suffix}"
        site[f"runtime/{file}"] = data
        listed[part] = {"file": file, "bytes": len(data)}
    manifest = {
        "parts": listed,
        "home": _HOME,
        "labs": {name: f"{_HOME}/{home}" for name, home in homes.items()},
        "lock": json.loads((python / "lock.json").read_bytes()),
    }
    return site | {"runtime/manifest.json": json.dumps(manifest, sort_keys=True).encode()}


def _our_pack(python: Path) -> bytes:
    tree = {}
    waiting = [roms.FOLDER.parent / package for package in _OURS]
    while waiting:
        path = waiting.pop()
        name = path.relative_to(roms.FOLDER.parent).as_posix()
        if _NOT_FOR_BROWSERS.match(f"{name}/"):
            continue
        if path.is_dir():
            waiting += path.iterdir()
        else:
            tree[name] = path.read_bytes()

    def compile_into(folder: Path) -> None:
        # The sources stay, since the engine compiles some of them to WebAssembly.
        tag = f"cpython-{PYTHON.replace('.', '')}"
        for name, bytecode in bytecode_of(tree, python / PACKAGE, 0).items():
            parent, _, file = name.rpartition("/")
            tree[f"{parent}/__pycache__/{file.removesuffix('.py')}.{tag}.pyc"] = bytecode
        (folder / "tick32.pack").write_bytes(pack(tree))

    version = digest(python.name.encode() + zipped(tree))
    return (cached(f"tick32-{version}", compile_into) / "tick32.pack").read_bytes()
