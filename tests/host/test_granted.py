"""A program reads only its folder, and is saved only into it."""

import os

import pytest

from host.base.granted import GrantedFolder, files_note
from host.base.outputs import write_outputs
from tests.tools import posix_only
from tick32 import Machine, assemble
from vm.base.errors import OptionError, Tick32Error
from vm.files.rules import LARGEST_FILE, Errno, FileFailure
from vm.files.store import FileStore, OpenMode

WRITING = OpenMode(writes=True, empties=True)


@pytest.fixture
def root(tmp_path):
    (tmp_path / "outside.txt").write_bytes(b"outside")
    (tmp_path / "root" / "data").mkdir(parents=True)
    (tmp_path / "root" / "data" / "a.txt").write_bytes(b"inside")
    (tmp_path / "root" / ".hidden").write_bytes(b"hidden")
    return tmp_path / "root"


def read(folder, name):
    try:
        return FileStore().open(folder, name.encode(), OpenMode(), 1).read(1, 100)[1]
    except FileFailure as failure:
        return failure.errno


def having_written(folder, names, removed=()):
    machine, store = Machine(assemble("nop"), files=folder), FileStore()
    for name in names:
        store = store.open(folder, name.encode(), WRITING, 1).write(1, b"new").close(1)
    for name in removed:
        store = store.remove(folder, name.encode())
    machine.board.services = machine.board.services._replace(files=store)
    return machine


def test_names(root):
    folder = GrantedFolder(root)
    assert read(folder, "data/a.txt") == read(folder, "/data/a.txt") == b"inside"
    assert read(folder, "../outside.txt") == read(folder, ".hidden") == Errno.REFUSED
    assert read(folder, "outside.txt") == Errno.NO_SUCH_FILE
    assert read(folder, "data") == Errno.IS_A_FOLDER
    with pytest.raises(OptionError, match="there is no folder"):
        GrantedFolder(root / "data" / "a.txt")


@posix_only
def test_links_and_pipes(root):
    links = {"out": "../outside.txt", "up": "..", "dot": ".hidden", "loop": "loop"}
    for name, target in (links | {"dangling": "../nothing", "in": "data/a.txt"}).items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe")
    folder = GrantedFolder(root)
    assert read(folder, "in") == b"inside"
    for name in ("out", "up/outside.txt", "up/nothing", "dot", "loop", "dangling", "pipe"):
        assert read(folder, name) == Errno.REFUSED, name
        with pytest.raises(FileFailure):
            having_written(folder, [name])


def test_a_file_that_is_too_large_can_be_replaced_but_not_read(root):
    with open(root / "large", "wb") as file:
        file.truncate(LARGEST_FILE + 1)
    folder = GrantedFolder(root)
    assert read(folder, "large") == Errno.TOO_LARGE
    assert having_written(folder, ["large"]).files == {"large": b"new"}


def test_answers_stay_the_same_but_a_later_run_sees_the_change(root):
    folder = GrantedFolder(root)
    before = [read(folder, name) for name in ("data/a.txt", "late")]
    assert GrantedFolder(root).changed(folder.digests()) == []
    (root / "data" / "a.txt").write_bytes(b"changed")
    (root / "late").write_bytes(b"late")
    assert [read(folder, name) for name in ("data/a.txt", "late")] == before
    assert GrantedFolder(root).changed(folder.digests()) == ["data/a.txt"]


def test_saving_makes_folders_and_removes_nothing(root):
    folder = GrantedFolder(root)
    machine = having_written(folder, ["new/b.txt"], removed=["data/a.txt"])
    assert not (root / "new").exists()
    write_outputs(folder.outputs(machine))
    assert (root / "new" / "b.txt").read_bytes() == b"new"
    assert (root / "data" / "a.txt").read_bytes() == b"inside"
    assert files_note(machine, is_saved=True).startswith("the program removed data/a.txt, but")


@posix_only
def test_a_link_that_appears_during_the_run_is_not_saved_through(root):
    folder = GrantedFolder(root)
    machine = having_written(folder, ["a", "b"])
    (root / "a").symlink_to("../outside.txt")
    with pytest.raises(Tick32Error, match="the program's a is not saved: a link leads out"):
        write_outputs(folder.outputs(machine))
    assert (root.parent / "outside.txt").read_bytes() == b"outside"
    assert (root / "b").read_bytes() == b"new"


def test_the_note_is_one_short_line(root):
    folder = GrantedFolder(root)
    machine = having_written(folder, "edcba")
    assert files_note(machine, is_saved=False).startswith("the program wrote a, b, c and 2 more; ")
    assert files_note(machine, is_saved=True) == files_note(having_written(folder, ""), False) == ""
