"""Writing what the page has changed, but never over a change that it has not seen."""

import errno
import os
from pathlib import Path

from host.web.folder import Unusable, WorkFolder, check_size, check_totals, read_limited, text_in
from host.web.names import SOURCE_SUFFIXES, is_source, locate
from vm.base.decoding import normalize_text
from vm.base.files import write_whole


class ChangedOnDisk(Exception):
    def __init__(self, text: str | None) -> None:
        self.text = text


def save(folder: WorkFolder, name: str, text: str | None, was: str | None) -> None:
    """A text of None is a file that is not there."""
    contents = folder.read()
    real = _writable_place(folder, name)
    old = read_limited(real) if os.path.lexists(real) else None
    on_disk = None if old is None else text_in(old)
    text, was = (None if each is None else normalize_text(each) for each in (text, was))
    if on_disk not in (was, text):
        raise ChangedOnDisk(on_disk)
    if on_disk != text and old is not None and not os.access(real, os.W_OK):
        raise PermissionError(errno.EACCES, "it is read-only")  # replacing it would succeed
    if text is None:
        (folder.root / name).unlink(missing_ok=True)
        return
    if on_disk != text:
        data = _encoded(text, old or b"")
        sizes = contents.sizes | {name: len(data)}
        check_totals(len(sizes), sum(sizes.values()))
        real.parent.mkdir(parents=True, exist_ok=True)
        write_whole(real, data)
    folder.saved.add(name)


def _writable_place(folder: WorkFolder, name: str) -> Path:
    if not (real := locate(folder.root, name)):
        raise Unusable("the page may not write a file of that name")
    if name in folder.listed or name in folder.saved:
        return real
    if not is_source(name):
        raise Unusable(f"a new file's name must end in one of {', '.join(SOURCE_SUFFIXES)}")
    if folder.only and os.path.lexists(real):
        raise Unusable(f"a file of that name lies beside {folder.only}, which alone was opened")
    return real


def _encoded(text: str, old: bytes) -> bytes:
    if b"\r\n" in old.replace(b"\0", b""):  # also in UTF-16
        text = text.replace("\n", "\r\n")
    try:
        data = text.encode()
    except UnicodeEncodeError:
        raise Unusable("it holds half of a Unicode character") from None
    check_size(data)
    text_in(data)
    return data
