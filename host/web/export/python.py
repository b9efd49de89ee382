"""The Python that browsers run, with numpy and pytest: fetched, trimmed and packed, once."""

import json
import re
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory

from host.base.streams import tell
from host.web.export.cache import cache_folder, cached
from host.web.export.packs import Tree, digest, pack, unzipped, write_tree
from host.web.export.tools import bytecode_of, fetch_from_npm, fetch_wheels

PYODIDE = "314.0.8"
PYTHON = "3.14"
PACKAGE = "node_modules/pyodide"

_PLATFORM = "pyemscripten_2026_0_wasm32"
_WHEELS = (
    "numpy==2.6.0rc1",  # the first with a wheel for this platform
    "pytest==9.2.0",
    *("iniconfig==2.3.1", "packaging==26.4", "pluggy==1.7.0", "pygments==2.21.1"),  # pytest's
)
_UNUSED_IN_WHEELS = re.compile(
    r"""
      .*\.dist-info/ | .*(?<!\.py)(?<!\.so)$
    | numpy/(.*/)?tests/ | numpy/.*(?<!_multiarray)_tests\.cpython
    | numpy/(_pyinstaller|conftest|core|doc|f2py|fft|polynomial|random|testing|linalg/lapack_lite)\b
    | pygments/lexers/(?!(__init__|_mapping|diff|python)\.py)
    """,
    re.VERBOSE,
)
_UNUSED_IN_STDLIB = re.compile(
    r"(_pydecimal|_pydatetime|_pyio|dbm|wsgiref|xmlrpc|(ftp|imap|pop|smtp)lib|mailbox)\b"
    r"|encodings/(cp(?!437|1252)|mac_|iso|euc|gb|big5|shift|koi8)"
)
_NOTICE = f"""\
This site runs on Pyodide {PYODIDE}, which is under the Mozilla Public License 2.0:
https://www.mozilla.org/MPL/2.0/. Its source is at https://github.com/pyodide/pyodide.

Pyodide holds Python {PYTHON}, copyright (c) 2001 Python Software Foundation, under the terms at
https://docs.python.org/{PYTHON}/license.html. Parts of its library and of numpy and pygments are
left out here, and the rest is compiled to bytecode.
"""


def browser_python() -> Path:
    """A folder with `runtime/` and `licences/` for the site, and Pyodide's package for Node.js."""
    recipe = b"".join(Path(__file__).with_name(n).read_bytes() for n in ("python.py", "packs.py"))
    return cached(f"python-{digest(recipe)}", _prepare)


def _prepare(folder: Path) -> None:
    tell(f"Fetching Pyodide, numpy and pytest, once, into {cache_folder()}")
    fetch_from_npm(f"pyodide@{PYODIDE}", folder)
    pyodide = folder / PACKAGE
    wheels: Tree = {}
    with TemporaryDirectory() as downloads:
        fetch_wheels(_WHEELS, _PLATFORM, PYTHON, Path(downloads))
        for wheel in Path(downloads).iterdir():
            wheels |= unzipped(wheel)

    stdlib = _compiled(unzipped(pyodide / "python_stdlib.zip"), _UNUSED_IN_STDLIB, pyodide, 2)
    site = _compiled(wheels, _UNUSED_IN_WHEELS, pyodide, 0)  # these use their docstrings
    numpy = {name: site.pop(name) for name in list(site) if name.startswith("numpy/")}
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes()) | {"packages": {}}
    runtime = {
        # Not .mjs, which some servers send with a type that browsers refuse.
        "loader.js": (pyodide / "pyodide.mjs").read_bytes(),
        "glue.js": (pyodide / "pyodide.asm.mjs").read_bytes(),
        "wasm.pack": pack((pyodide / "pyodide.asm.wasm").read_bytes()),
        "stdlib.pack": pack(stdlib),
        "numpy.pack": pack(numpy),
        "pytest.pack": pack(site),
    }
    write_tree(runtime, folder / "runtime")
    write_tree(_licences(wheels), folder / "licences")
    (folder / "lock.json").write_text(json.dumps(lock), encoding="utf-8")


def _compiled(tree: Tree, unused: re.Pattern[str], pyodide: Path, optimize: int) -> Tree:
    """With bytecode in place of source: compiling would take most of each visit's wait."""
    kept = {name: data for name, data in tree.items() if not unused.match(name)}
    for name, bytecode in bytecode_of(kept, pyodide, optimize).items():
        del kept[name]
        kept[f"{name}c"] = bytecode
    return kept


def _licences(wheels: Tree) -> Tree:
    licences = {"pyodide.txt": _NOTICE.encode()}
    pythons = Path(sysconfig.get_path("stdlib"), "LICENSE.txt")
    if pythons.is_file():
        licences["python.txt"] = pythons.read_bytes()
    for name in sorted(wheels):
        if ".dist-info/licenses/" in name:
            file = f"{name.partition('-')[0]}.txt"
            licences[file] = licences.get(file, b"") + b"%s\n\n%s\n" % (name.encode(), wheels[name])
    return licences
