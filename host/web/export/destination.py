"""DIR, of which an export replaces only what an earlier export wrote."""

import os
import shutil
from pathlib import Path

from host.web.export.packs import Tree, write_tree
from vm.base.errors import OptionError
from vm.base.files import write_whole

_MARKER = ".tick32-export"  # lists the names that are ours
_MAY_BE_THERE = {".git", "CNAME", ".DS_Store"}


def is_export(folder: Path) -> bool:
    return os.path.isfile(folder / _MARKER)


def check_destination(folder: Path) -> None:
    if os.path.lexists(folder) and not folder.is_dir():
        raise OptionError(f"{folder} is a file; name a folder for the site")
    names = set(os.listdir(folder)) if folder.is_dir() else set()
    if names - _MAY_BE_THERE and not is_export(folder):
        raise OptionError(
            f"{folder} is not empty, and is not an earlier export\n"
            "help: name a new folder, as in `--export site`"
        )


def replace_site(folder: Path, site: Tree) -> None:
    os.makedirs(folder, exist_ok=True)
    marker = folder / _MARKER
    ours = {name.partition("/")[0] for name in site}
    old = set(marker.read_text("utf-8", "replace").split("\n")) if marker.is_file() else set()
    for path in list(folder.iterdir()):
        if path.name in (ours | old) - _MAY_BE_THERE:
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
    # First, so that an export that is cut short can be replaced too.
    write_whole(marker, "".join(f"{name}\n" for name in sorted(ours)).encode())
    write_tree(site, folder)
