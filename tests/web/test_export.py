"""What an export publishes, and what it never does. The browser's tests run a whole one."""

import gzip
import io
import json
import os
import zipfile

import pytest

from host.cli.vmweb import main
from host.web import assets
from host.web.export import runtime, site, tools
from host.web.export.cache import cache_folder, cached
from host.web.export.packs import files_under, write_tree
from host.web.export.privacy import why_private
from tests.tools import posix_only
from vm.base.errors import Tick32Error

SECRET = b"# 31337 is the secret\n"
CHECK = b"import pytest, tick32\n@pytest.mark.points(1)\ndef test_it(submission):\n    %s\n"
PUBLIC = {
    "lab.toml": b'version = 1\ntitle = "Own"\nsource = "main.s"',
    "handout.md": b"# Own ![](img/a.png)",
    **dict.fromkeys(["img/a.png", "cases/1.txt", "more1.txt", "parts/a.py"], b""),
    "starter/main.s": b"_start: nop",
    "test_open.py": CHECK
    % b"from .parts import a; data = 'cases', 'more*.txt', '*', '[a-z]*' # not 'roster.csv'",
}
PRIVATE = {
    "hidden/lab.toml": b"seeds = [31337]",
    **dict.fromkeys(["hidden/test_more.py", "hidden/a.keys", "reference.s", "old/a.s~"], SECRET),
    **dict.fromkeys(["starter/Solution.s", "answers.py", "grades/all.csv", ".git/a.s"], SECRET),
    **dict.fromkeys(["solved.svg", "starter/main.s~", "starter/main.s.bak", "img/b.png"], SECRET),
    **dict.fromkeys(["out/grades.csv", "roster.csv", "hidden_tests/test_a.py", "a.py.bak"], SECRET),
}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """With stand-ins for all that is fetched or built."""
    write_tree(dict.fromkeys(["index.html", "page.js", "worker.js"], b""), tmp_path / "built")
    write_tree({"lock.json": b"{}", "runtime/wasm.pack": b""}, tmp_path / "python")
    write_tree(PUBLIC | PRIVATE, tmp_path / "course" / "own")
    for module in (assets, site):
        monkeypatch.setattr(module, "BUILT", tmp_path / "built")
    monkeypatch.setattr(site, "poster", str.encode)
    monkeypatch.setattr(runtime, "browser_python", lambda: tmp_path / "python")
    monkeypatch.setattr(runtime, "bytecode_of", lambda *arguments: {})
    monkeypatch.setattr(runtime, "_OURS", ["roms"])
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def published(folder):
    """Each file, with the packs opened."""
    files = files_under(folder)
    for name in [name for name in files if name.endswith(".pack") and files[name]]:
        with zipfile.ZipFile(io.BytesIO(gzip.decompress(files.pop(name)))) as archive:
            files |= {inner: archive.read(inner) for inner in archive.namelist()}
    return files


def test_the_machine_option_is_for_the_folder_and_new_programs_only(home):
    write_tree({"a.s": b"nop", "tick32.toml": b'start = "go"'}, home / "work")
    assert main(["work", "--export", "site", "--machine", "virt"]) == 0
    catalog = json.loads((home / "site" / "catalog.json").read_bytes())
    assert (catalog["machine"], catalog["folder"]["machine"]) == ("virt", "virt")
    assert list(catalog["folder"]["files"]) == ["a.s", "tick32.toml"]
    assert (catalog["examples"][0]["machine"], catalog["labs"][0]["machine"]) == ("", "tick32")


def test_without_a_path_it_has_only_what_is_bundled(home):
    assert main(["--export", "site"]) == 0
    files = published(home / "site")
    catalog, manifest = (json.loads(files[n]) for n in ("catalog.json", "runtime/manifest.json"))
    assert (catalog["form"], catalog["folder"], len(catalog["labs"])) == ("static", None, 11)
    assert list(manifest["labs"]) == [lab["id"] for lab in catalog["labs"]]
    assert {"index.html", ".nojekyll", "posters/fish.json", "roms/lib/machine.inc"} < set(files)
    assert "roms/labs/05-timer/test_timer.py" in files
    assert not any(os.fsencode(home) in data for data in files.values())


@posix_only
@pytest.mark.parametrize("path", ["course", "course/own", "course/own/starter"])
def test_nothing_private_is_published(home, capsys, path):
    lab = home / "course" / "own"
    (lab / "starter" / "link.s").symlink_to("../reference.s")
    (lab / "link.py").symlink_to("hidden/test_more.py")
    (lab / "starter" / "more.s").write_text('.incbin "../hidden/lab.toml"')
    for _ in ("a new folder", "an earlier export"):
        assert main([path, "--export", "course/own/site", "--lab", "course/own"]) == 0
    files = published(lab / "site")
    assert [name for name, data in files.items() if b"31337" in data] == []
    names = {name.removeprefix("labs/own/") for name in files if name.startswith("labs/")}
    assert names == {*PUBLIC, "starter/more.s"}
    folder = json.loads(files["catalog.json"])["folder"]
    assert list(json.loads(files["catalog.json"])["labs"][-1]["pictures"]) == ["img/a.png"]
    assert (len(folder["files"]), folder["binaries"]) == (2, {})
    report = capsys.readouterr().out
    assert all(f"  {name}\n" in report for name in (*names, *folder["files"]))
    assert "hidden/ is left out" in report and "reference.s is left out" in report


@pytest.mark.parametrize("path", ["own/hidden", "own/reference.s", "solutions/5", "my-answer"])
def test_a_path_that_is_itself_private(home, capsys, path):
    write_tree({"solutions/5/a.s": SECRET, "my-answer/a.s": SECRET}, home / "course")
    assert main([f"course/{path}", "--export", "site"]) == 2
    assert "may be published" in capsys.readouterr().err
    assert not (home / "site").exists()


def test_an_include_from_outside_the_folder_is_told_of(home, capsys):
    write_tree({"week/a.s": b'.include "../all.inc"', "all.inc": SECRET}, home)
    assert main(["week", "--export", "site"]) == 0
    assert "../all.inc is left out: it is outside the folder" in capsys.readouterr().out
    assert b"31337" not in (home / "site" / "catalog.json").read_bytes()


def test_names_like_a_solution(home):
    private = ["SOLUTION.s", "timer_sol.s", "soln2.s", "answer-key/a.s", "lab1.ans.s"]
    public = ["console.s", "resolution.s", "solitaire.s", "transfer.s", "ansi.inc"]
    assert [name for name in private + public if why_private(home / name, home)] == private


@pytest.mark.parametrize(
    "need",
    [b"from . import answers", b"tick32.load_rom(__file__.replace('test_open.py', 'reference.s'))"],
)
def test_checks_that_need_a_private_file(home, capsys, need):
    (home / "course/own/test_open.py").write_bytes(CHECK % need)
    assert main(["--export", "site", "--lab", "course/own"]) == 2
    assert "does not work as it would be published" in capsys.readouterr().err
    assert not (home / "site").exists()


def test_a_score_that_would_differ(home, capsys):
    (home / "course/own/test_hidden.py").write_bytes(CHECK % b"pass")
    assert main(["--export", "site", "--lab", "course/own"]) == 2
    assert "would earn 1 of 1, but it earns 2 of 2" in capsys.readouterr().err


def test_an_earlier_export_is_replaced_and_nothing_else(home, capsys):
    kept = {".git/HEAD": b"main", "CNAME": b"course.invalid"}
    write_tree(kept, home / "site")
    assert main(["--export", "site", "--lab", "course/own"]) == 0
    write_tree({"README.md": b"mine"}, home / "site")
    assert main(["--export", "site"]) == main(["--export", "fresh"]) == 0
    assert files_under(home / "site") == files_under(home / "fresh") | kept | {"README.md": b"mine"}

    before = files_under(home / "course")
    assert main(["--export", "course"]) == main(["--export", "site/CNAME"]) == 2
    assert "not an earlier export" in capsys.readouterr().err
    assert files_under(home / "course") == before


def test_the_cache_survives_an_interruption_and_a_race():
    def interrupted(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    def overtaken(folder):
        (folder / "slow").touch()
        cached("entry", lambda other: (other / "quick").touch())

    with pytest.raises(KeyboardInterrupt):
        cached("entry", interrupted)
    assert os.listdir(cached("entry", overtaken)) == ["quick"]
    assert (
        os.listdir(cached("entry", interrupted).parent) == os.listdir(cache_folder()) == ["entry"]
    )


@posix_only
def test_npm_missing_or_offline(home, monkeypatch):
    monkeypatch.setenv("PATH", str(home))
    with pytest.raises(Tick32Error, match=r"install Node\.js"):
        tools.fetch_from_npm("pyodide", home)
    (home / "npm").write_text("#!/bin/sh\necho ENOTFOUND; exit 1")
    (home / "npm").chmod(0o755)
    with pytest.raises(Tick32Error, match=r"ENOTFOUND\n.*needs a network"):
        tools.fetch_from_npm("pyodide", home)


def test_a_classs_work_and_grades_stay_behind_wherever_they_are(home):
    results = ["out/grades.csv", "out/feedback/ann/replays/1.keys", "grades-2/feedback/b.keys"]
    handed_in = ["subs/ann.s", "Submissions/bob/a.s", "hand-ins/cy.s"]
    public = dict.fromkeys(["subs.s", "substring.s", "handler.s"], b"nop")
    write_tree(public | dict.fromkeys([*results, *handed_in], SECRET), home / "work")
    assert main(["work", "--export", "site"]) == 0
    catalog = json.loads((home / "site" / "catalog.json").read_bytes())
    assert catalog["folder"]["files"].keys() == public.keys()
