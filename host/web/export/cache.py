"""What takes long to fetch or make is kept in the user's cache folder."""

import os
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

_UNUSED_FOR = 30 * 24 * 3600  # seconds, after which an entry goes


def cache_folder() -> Path:
    if chosen := os.environ.get("XDG_CACHE_HOME"):
        return Path(chosen).absolute() / "tick32" / "vmweb"
    usual = {"win32": "AppData/Local", "darwin": "Library/Caches"}.get(sys.platform, ".cache")
    return Path.home() / usual / "tick32" / "vmweb"


def cached(name: str, fill: Callable[[Path], None]) -> Path:
    """A folder that `fill` has filled. It gets its name only when it is whole."""
    entry = cache_folder() / name
    if entry.is_dir():
        with suppress(OSError):
            os.utime(entry)
        return entry
    entry.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=entry.parent, prefix="draft-", ignore_cleanup_errors=True) as home:
        draft = Path(home, name)
        draft.mkdir()
        fill(draft)
        try:
            draft.rename(entry)
        except OSError:
            if not entry.is_dir():  # or else another export was quicker
                raise
    for other in entry.parent.iterdir():
        with suppress(OSError):
            if time.time() - other.stat().st_mtime > _UNUSED_FOR:
                shutil.rmtree(other)
    return entry
