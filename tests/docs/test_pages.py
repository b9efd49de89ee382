"""The manual's links lead somewhere, and it leaves out no option or public name."""

import re
from importlib import import_module

import pytest

import tick32
from tests.docs.pages import FENCE, PAGES, PATHS

COMMANDS = {
    "vmasm": "vmasm.md",
    "vmcheck": "vmcheck.md",
    "vmdbg": "debugger.md",
    "vmlsp": "vmlsp.md",
    "vmrun": "vmrun.md",
    "vmweb": "vmweb.md",
    "vmlab start": "vmlab.md",
    "vmlab check": "vmlab.md",
    "vmlab new": "writing-a-lab.md",
    "vmlab mutants": "testing-a-lab.md",
    "vmlab grade": "course.md",
}


def pages_in(folder):
    pages = [path.name for path in PATHS if path.parent.name == folder]
    assert pages
    return pages


def links(text):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", text))
    targets = re.findall(r'(?:\]\(|src=")([^)"]+)', prose)
    return [target for target in targets if "://" not in target]


def anchors(text):
    headings = re.findall(r"(?m)^#+ (.*)", FENCE.sub("", text))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.name)
def test_links_and_anchors_resolve(path):
    for link in links(PAGES[path.name]):
        file, _, anchor = link.partition("#")
        target = path.parent / (file or path.name)
        assert target.exists(), link
        assert not anchor or anchor in anchors(target.read_text(encoding="utf-8")), link


def test_the_readme_leads_to_every_page():
    linked = {link.partition("#")[0].rpartition("/")[2] for link in links(PAGES["README.md"])}
    assert set(PAGES) - linked == {"README.md"}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_on_its_command_s_page(command, capsys):
    name, *arguments = command.split()
    with pytest.raises(SystemExit):
        import_module(f"host.cli.{name}").main([*arguments, "--help"])
    options = set(re.findall(r"(?m)^  (--?\w[\w-]*)", capsys.readouterr().out))
    written = set(re.findall(r"(?<![\w-])--?\w[\w-]*", PAGES[COMMANDS[command]]))
    assert "-h" in options
    assert options - written - {"-h", "--version"} == set()


@pytest.mark.parametrize("page", pages_in("reference"))
def test_a_reference_page_opens_with_a_sentence_and_an_example(page):
    example = FENCE.search(PAGES[page])
    assert example, "it has no example"
    title, _, opening = PAGES[page][: example.start()].partition("\n")
    assert title.startswith("# ") and "." in opening
    assert not re.search(r"(?m)^[#|]", opening), "a table or a heading comes before the example"


@pytest.mark.parametrize("page", pages_in("games"))
def test_a_game_s_page_names_no_test(page):
    assert re.findall(r"\b[ACFS]\d+\b|\btest_\w+", PAGES[page]) == []


def test_every_public_name_is_on_the_python_page():
    members = [name for name in vars(tick32.Machine) if not name.startswith("_")]
    assert [name for name in tick32.__all__ if f"`{name}" not in PAGES["python.md"]] == []
    assert [name for name in members if not re.search(rf"m\.{name}\b", PAGES["python.md"])] == []


@pytest.mark.parametrize("fixture", ["boot", "golden", "vmcheck"])
def test_every_fixture_has_its_section(fixture):
    assert fixture in anchors(PAGES["testing.md"])
