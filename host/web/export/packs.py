"""Trees of files, and the packs in which the page's worker downloads them.

A pack is gzip, so it is small from any file server, and the browser inflates it natively.
"""

import gzip
import hashlib
import io
import zipfile
from pathlib import Path

Tree = dict[str, bytes]  # by POSIX path


def files_under(folder: Path) -> Tree:
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def write_tree(tree: Tree, folder: Path) -> None:
    for name, data in tree.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def unzipped(path: Path) -> Tree:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def pack(contents: Tree | bytes) -> bytes:
    """The same contents always give the same bytes, so a browser's copy stays good."""
    return gzip.compress(contents if isinstance(contents, bytes) else zipped(contents), 6, mtime=0)


def zipped(tree: Tree) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name in sorted(tree):
            archive.writestr(zipfile.ZipInfo(name), tree[name])
    return stream.getvalue()


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
