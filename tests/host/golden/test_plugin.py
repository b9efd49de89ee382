import re
from textwrap import indent

import pytest

from host.golden import files
from roms import FOLDER

MANUAL = (FOLDER.parent / "docs" / "reference/testing.md").read_text(encoding="utf-8")

SUITE = """
    import os

    def test_twice(golden):
        golden.check(show("one"))
        golden.check(show("two"), colors=True)

    def test_named(golden):
        if os.environ.get("TROUBLE") == "skip":
            pytest.skip()
        assert os.environ.get("TROUBLE") != "fail"
        golden.check(show("title"), "title")

    class TestKeys:
        @pytest.mark.parametrize("key", ["p", "P", "a/b"])
        def test_key(self, golden, key):
            golden.check(show(key))
"""


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


def listed(result, word):
    lines = (line for line in result.outlines if line.startswith(f"{word} golden"))
    return {re.split(r"[/\\]", line)[-1] for line in lines}


def test_the_manual_s_first_test(pytester):
    missing, wrote, differs = blocks("text")
    pytester.makefile(".s", greet=blocks("asm")[0])
    pytester.makepyfile(test_greet=blocks("python")[0])

    def run(*arguments, **outcomes):
        result = pytester.runpytest(*arguments)
        result.assert_outcomes(**outcomes)
        return re.sub(r"(?m)^E {7}", "", result.stdout.str()).replace("\\", "/")

    assert missing in run(failed=1) and not (pytester.path / "golden").exists()
    assert wrote in run("--update-golden", passed=1)
    assert "golden screens" not in run(passed=1)
    pytester.makefile(".s", greet=blocks("asm")[0].replace("HELLO", "HELP"))
    output = run(failed=1)
    assert differs in output
    with open(re.search(r"picture: (.*)", output)[1], "rb") as picture:
        assert picture.read(4) == b"\x89PNG"


def test_the_manual_s_colours_file_is_what_is_written(tmp_path):
    (text,) = blocks("colors")
    (tmp_path / "g.colors").write_text(indent(text.upper(), "  "))
    colors = files.read_colors(tmp_path / "g.colors")
    assert (colors.attrs[2], colors.blanks) == (0x1E, {(0, 2): 255})
    assert files.format_colors(colors) == text


def test_an_update_writes_what_is_missing_wrong_or_damaged_and_no_more(pytester, write_tests):
    folder = write_tests(SUITE)
    written = listed(pytester.runpytest("--update-golden"), "wrote")
    assert len(written) == 7 and written == {file.name for file in folder.iterdir()}
    assert (folder / "TestKeys.test_key[p].txt").read_bytes() == b"p\n"
    assert (folder / "test_twice.2.txt").read_bytes() == b"two\n"

    (folder / "test_twice.txt").write_bytes(b"\xef\xbb\xbfone  \r\n")
    (folder / "test_twice.2.colors").write_text("<<<<<<< HEAD")
    (folder / "title.txt").write_text("old")
    result = pytester.runpytest()
    result.assert_outcomes(passed=3, failed=2)
    result.stdout.fnmatch_lines(["E *test_twice.2.colors:1: expected `tick32 colors 1`*"])
    result = pytester.runpytest("--update-golden")
    assert listed(result, "wrote") == {"test_twice.2.colors", "title.txt"}
    pytester.runpytest().assert_outcomes(passed=5)


def test_colours_count_only_when_asked_for(pytester, write_tests):
    source = "def test_it(golden): golden.check(show('a', {}), colors={})"
    write_tests(source.format(7, True))
    pytester.runpytest("--update-golden")
    write_tests(source.format(0x1E, True))
    pytester.runpytest().stdout.fnmatch_lines(["E *got `a` in yellow on blue*"])
    write_tests(source.format(0x1E, False))
    result = pytester.runpytest()
    assert (result.ret, listed(result, "unused")) == (0, {"test_it.colors"})


@pytest.mark.parametrize(
    ("arguments", "trouble", "unused"),
    [
        ("", "", {"old.txt", "test_gone.txt"}),
        ("--update-golden", "", {"old.txt", "test_gone.txt"}),
        ("-n2", "", {"old.txt", "test_gone.txt"}),
        ("-n2 -k named", "", {"test_gone.txt"}),
        ("-k twice", "", {"test_gone.txt"}),
        ("--collect-only", "", {"test_gone.txt"}),
        ("", "skip", {"test_gone.txt"}),
        ("-x", "fail", {"test_gone.txt"}),
        ("test_it.py::test_twice", "", set()),
        ("--lf", "", set()),
    ],
)
def test_unused_goldens(pytester, write_tests, monkeypatch, arguments, trouble, unused):
    folder = write_tests(SUITE)
    pytester.runpytest("--update-golden")
    pytester.makepyfile(test_not_run="")
    pytester.makefile(
        ".txt",
        **{f"golden/{name}": "" for name in ("test_it/old", "test_it/test_gone")},
        **{f"golden/{name}": "" for name in ("test_removed/a", "test_not_run/b", "notes/c")},
    )
    before = sorted(folder.parent.rglob("*"))
    monkeypatch.setenv("TROUBLE", trouble)
    result = pytester.runpytest(*arguments.split())
    assert listed(result, "unused") == unused | {"a.txt"}
    assert result.ret == (trouble == "fail") and sorted(folder.parent.rglob("*")) == before


@pytest.mark.parametrize("arguments", [[], ["-n2"]])
def test_an_update_refuses_two_screens_for_one_file(pytester, write_tests, arguments):
    folder = write_tests("""
        def test_a(golden): golden.check(show("a"), "shared")
        def test_b(golden): golden.check(show("b"), "shared")
    """)
    result = pytester.runpytest("--update-golden", *arguments)
    assert result.ret == 1 and (folder / "shared.txt").read_text() in ("a\n", "b\n")
    result.stdout.fnmatch_lines(["*shared.txt cannot hold the two different screens of *"])


def test_a_golden_is_never_taken_for_a_doctest(pytester, write_tests):
    folder = write_tests("def test_it(golden): golden.check(show('>>> RUN'))")
    pytester.runpytest("--update-golden")
    pytester.runpytest().assert_outcomes(passed=1)
    (folder / "test_it.txt").write_text(">>> RUN", encoding="utf-16")
    pytester.runpytest().assert_outcomes(passed=1)


def test_wrong_use_is_explained(pytester, write_tests):
    write_tests("""
        def test_text(golden): golden.check(show("a").text)
        def test_name(golden): golden.check(show("a"), True)
        def test_case(golden):
            golden.check(show("a"), "title")
            golden.check(show("b"), "Title")
    """)
    pytester.runpytest("--update-golden").stdout.fnmatch_lines(
        ["E *takes a screen*", "E *name is text*", "E *one file on macOS and Windows"]
    )


def test_a_project_with_its_own_host_module_loads_nothing_and_is_told_why_boot_fails(pytester):
    pytester.makefile(".txt", **{"golden/test_it/old": ""})
    pytester.makepyfile(
        host="raise SystemExit('imported')",
        test_it="""
            import sys
            def test_light():
                assert not {"host", "vm", "assembler", "roms", "numpy"} & set(sys.modules)
            def test_boot(boot): pass
        """,
    )
    result = pytester.runpytest_subprocess()
    result.assert_outcomes(passed=1, errors=1)
    result.stdout.fnmatch_lines(["Tick32 cannot load: its package `host` is hidden by *host.py"])


def test_an_update_that_fails_changes_neither_file(pytester, write_tests):
    test = "def test_it(golden): golden.check(show({!r}, {}), colors=True)"
    folder = write_tests(test.format("old", 7))
    pytester.runpytest("--update-golden").assert_outcomes(passed=1)
    (folder / "test_it.colors").unlink()
    (folder / "test_it.colors").mkdir()
    write_tests(test.format("newer", 14))
    pytester.runpytest("--update-golden").assert_outcomes(failed=1)
    assert (folder / "test_it.txt").read_text().strip() == "old"


@pytest.mark.parametrize(
    ("cells", "colors", "is_told"),
    [
        (b" \x10 \x20 \x40 \x07", False, True),
        (b"\xdb\x01\xdb\x02\xdb\x04A\x07", False, True),
        (b" \x10 \x10 \x10 \x10", False, True),
        (b" \x10 \x20 \x40 \x07", True, False),
        (b"H\x1ei\x1f \x17 \x12", False, False),
    ],
)
def test_a_picture_that_the_text_would_miss(pytester, write_tests, cells, colors, is_told):
    screen = f"Screen(4, 1, {cells!r}, default_font())"
    write_tests(f"def test_it(golden): golden.check({screen}, colors={colors})")
    result = pytester.runpytest("--update-golden")
    result.assert_outcomes(passed=1)
    assert ("colors=True" in result.stdout.str()) == is_told


def test_a_golden_on_virt_pins_the_console(pytester, write_tests, monkeypatch):
    folder = write_tests("""
        import os
        from tick32 import assemble

        def test_it(boot, golden):
            codes = os.environ["SAY"].encode()
            source = "".join(f"li t1, {code}\\nsb t1, 0(t0)\\n" for code in codes)
            m = boot(assemble(f"main: li t0, 0x10000000\\n{source}ret"), machine="virt")
            m.run()
            golden.check(m.screen, "console")
            golden.check(m, "console")
    """)
    monkeypatch.setenv("SAY", "one\r\n\x1b[1mtwo")
    pytester.runpytest("--update-golden").assert_outcomes(passed=1)
    assert (folder / "console.txt").read_text() == "one\n\\x1b[1mtwo\n"
    pytester.runpytest().assert_outcomes(passed=1)
    monkeypatch.setenv("SAY", "one\nthree")
    pytester.runpytest().stdout.fnmatch_lines(["*console differs*from line 2*", "E * +three"])
