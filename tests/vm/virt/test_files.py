"""The files that belong to a machine."""

import io
import os
import random
import sys
from zlib import crc32

import pytest

from tick32 import Machine, assemble
from vm.base.errors import OptionError
from vm.base.units import KIB, MIB
from vm.files import store as limits
from vm.files.given import GivenFiles
from vm.files.rules import LARGEST_FILE, MOST_BYTES, MOST_OPEN, Errno, FileFailure, plain_name
from vm.files.store import FileStore, OpenMode

NONE = GivenFiles()
UPDATE = OpenMode(writes=True)


def errno_of(operation, *arguments):
    with pytest.raises(FileFailure) as caught:
        operation(*arguments)
    return caught.value.errno


@pytest.mark.parametrize("seed", range(3))
def test_reads_writes_and_seeks_agree_with_python_s_and_leave_the_past_alone(seed):
    rng = random.Random(seed)
    model = io.BytesIO(first := rng.randbytes(40_000))
    store, past = FileStore().open(GivenFiles({"a": first}), b"a", UPDATE, 1), []
    for _ in range(300):
        size = rng.choice([0, 1, 16 * KIB, rng.randrange(100), rng.randrange(50_000)])
        choice = rng.randrange(3)
        if choice == 0:
            store = store.seek(1, model.seek(size * rng.randrange(5)))
        elif choice == 1:
            store, data = store.read(1, size)
            assert data == model.read(size)
        else:
            store = store.write(1, data := rng.randbytes(size))
            model.write(data)
        past.append((store, crc32(model.getvalue())))
    for store, expected in past:
        assert crc32(store.seek(1, 0).read(1, store.size(1))[1]) == expected


def test_a_small_write_to_a_large_file_costs_history_little():
    before = FileStore().open(NONE, b"a", UPDATE, 1).write(1, bytes(4 * MIB))
    assert before.bytes_beyond(FileStore()) == 4 * MIB
    assert 0 < before.seek(1, MIB).write(1, b"x").bytes_beyond(before) <= 16 * KIB


def test_a_file_that_was_only_read_is_not_kept():
    store = FileStore().open(GivenFiles({"a": b"x"}), b"a", UPDATE, 1).read(1, 1)[0]
    assert store.written() == {}
    assert store.close(1) == FileStore()


def test_appending_ignores_the_position():
    store = FileStore().open(GivenFiles({"a": b"12"}), b"a", UPDATE._replace(appends=True), 1)
    assert bytes(store.seek(1, 0).write(1, b"3").written()["a"]) == b"123"


def test_a_given_file_stays_removed_after_another_has_had_its_name():
    given = GivenFiles({"a": b"old"})
    store = FileStore().open(given, b"b", UPDATE, 1).rename(given, b"b", b"a")
    store = store.rename(given, b"a", b"c")
    assert errno_of(store.open, given, b"a", OpenMode(), 2) == Errno.NO_SUCH_FILE


def test_the_limits_on_size():
    store = FileStore()
    for handle in range(MOST_BYTES // LARGEST_FILE):
        store = store.open(NONE, b"%d" % handle, UPDATE, handle).seek(handle, LARGEST_FILE - 1)
        assert errno_of(store.write, handle, b"xy") == Errno.TOO_LARGE
        store = store.write(handle, b"x")
    store = store.open(NONE, b"more", UPDATE, 9).remove(NONE, b"0")
    assert errno_of(store.write, 9, b"x") == Errno.NO_SPACE  # the removed one is still open
    assert store.close(0).write(9, b"x").size(9) == 1


def test_the_limits_on_counts(monkeypatch):
    monkeypatch.setattr(limits, "MOST_FILES", MOST_OPEN)
    store = FileStore()
    for handle in range(MOST_OPEN):
        store = store.open(NONE, b"%d" % handle, UPDATE, handle)
    assert errno_of(store.open, NONE, b"0", UPDATE, 99) == Errno.TOO_MANY_OPEN
    assert errno_of(store.close(0).open, NONE, b"new", UPDATE, 0) == Errno.NO_SPACE


@pytest.mark.parametrize("name", [b"a/b", b"/a/b", b"./a//b", b"a/./b"])
def test_a_name_has_one_spelling(name):
    assert plain_name(name) == "a/b"


@pytest.mark.skipif(sys.platform != "linux", reason="the numbers are Linux's")
@pytest.mark.parametrize("name", [b"new/", b"a/", b"a//", b"new/.", b"a/."])
def test_a_name_that_ends_like_a_folder_s_fails_as_on_linux(name, tmp_path, monkeypatch):
    def on_linux(operation, *arguments):
        with pytest.raises(OSError) as caught:
            operation(*arguments)
        return caught.value.errno

    monkeypatch.chdir(tmp_path)
    (tmp_path / "a").touch()
    store, given = FileStore(), GivenFiles({"a": b""})
    for mode, how in {
        "r": OpenMode(),
        "r+": OpenMode(writes=True, must_exist=True),
        "w": OpenMode(writes=True, empties=True),
        "a+": UPDATE,
    }.items():
        assert errno_of(store.open, given, name, how, 1) == on_linux(open, name, mode), mode
    assert errno_of(store.remove, given, name) == on_linux(os.remove, name)
    assert errno_of(store.rename, given, name, b"b") == on_linux(os.rename, name, b"b")
    if name != b"new/.":  # Linux misses the folder `new`, but here folders need no making
        assert errno_of(store.rename, given, b"a", name) == on_linux(os.rename, b"a", name)


@pytest.mark.parametrize(
    "name", [b"../a", b"a/../b", b".a", b"a/.git/b", b"a\\b", b"C:a", b"a\x1b", b"\xff"]
)
def test_names_that_are_refused(name):
    assert errno_of(plain_name, name) == Errno.REFUSED


@pytest.mark.parametrize(
    ("files", "error", "words"),
    [
        ({"../a": b""}, OptionError, "may begin with a dot"),
        ({"é" * 128: b""}, OptionError, "at most 255 bytes"),
        ({"a": b"", "./a": b""}, OptionError, "another spelling"),
        ({"a/": b""}, OptionError, "names a folder"),
        ({"a": b"", "a/b": b""}, OptionError, "'a' is a file"),
        ({"a": bytes(LARGEST_FILE + 1)}, OptionError, "at most 16 MiB"),
        ({"a": 3}, TypeError, "entry for 'a'"),
        ("folder", TypeError, "dictionary"),
    ],
    ids=range(8),
)
def test_files_that_cannot_be_given(files, error, words):
    with pytest.raises(error, match=words):
        Machine(assemble("nop"), files=files)
