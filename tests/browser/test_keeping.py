"""Work is never lost, and links open at their moment."""

import json
import os
import re
import time
import zlib
from base64 import urlsafe_b64encode
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.visiting import export, hosted, served

FIRST_LINK = Path(__file__).parents[1] / "compatibility" / "link1.txt"
READS_A_KEY = """\
.include "machine.inc"
        li      s0, KEY_STATUS
poll:   lw      t0, 0(s0)
        beqz    t0, poll
        lw      a5, 4(s0)
        ebreak
"""
FILL_THE_STORE = """() => {
    for (let size = 1 << 22, n = 0; size; n++) {
        try { localStorage.setItem(n, "x".repeat(size)); } catch { size >>= 1; }
    }
}"""


def packed(contents):
    return urlsafe_b64encode(zlib.compress(json.dumps(contents).encode())).decode().rstrip("=")


def link_with(**changed):
    usual = {"version": 1, "title": "t", "open": "a.s", "main": "a.s", "files": {"a.s": "a: j a"}}
    usual |= {"binaries": {}, "options": {}, "breakpoints": {}, "changes": [], "cycle": 10}
    return packed(usual | changed)


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_work_outlasts_a_reload_an_example_and_a_second_tab(tab, new_tab, site):
    tab.write("li a0, 1 # my own snake\n")
    tab.page.reload()
    expect(tab.source).to_contain_text("my own snake")
    tab.open("Hello").open("Snake")
    second = new_tab(site)
    expect(second.source).to_contain_text("my own snake")
    second.write("li a0, 2 # from the second tab\n")
    expect(tab.source).to_contain_text("from the second tab")
    tab.press("Files", "Start again from the original", "Start again")
    expect(second.source).to_contain_text("# Snake: eat the digits")


def test_text_that_was_typed_over_can_be_brought_back(tab):
    tab.program(READS_A_KEY).write("x")
    tab.open("Hello").press("Examples and labs")
    tab.dialog.get_by_role("button", name="My program").click()
    expect(tab.source).to_have_text("x")
    tab.source.press("Control+z")
    expect(tab.source).to_contain_text("ebreak")
    tab.write("y")
    tab.page.reload()
    tab.press("Files", "Earlier versions")
    tab.dialog.get_by_role("button", name="main.s 6 lines").click()
    expect(tab.source).to_contain_text("ebreak")


def test_a_full_store_is_told_of_and_loses_nothing(tab):
    tab.page.evaluate(FILL_THE_STORE)
    tab.write("li a0, 1 # too much\n")
    expect(tab.notices).to_contain_text("storage is full")
    assert tab.downloaded("Download my files")[0] == "Snake.zip"
    tab.open("Hello").open("Snake")
    expect(tab.source).to_contain_text("too much")
    tab.page.evaluate("localStorage.clear()")
    expect(tab.part("Editor")).to_contain_text("Saved")
    tab.page.reload()
    expect(tab.source).to_contain_text("too much")


def test_a_crashed_worker_is_replaced(new_tab, site, form):
    tab, sockets = new_tab("about:blank"), []
    tab.page.route_web_socket(
        re.compile("worker"), lambda s: sockets.append(s) or s.connect_to_server()
    )
    tab.page.goto(site)
    tab.says("Ready").program("li a0, 4\nspin: j spin\n").press("Run")
    tab.says("Running")
    sockets[0].close() if form == "served" else tab.page.workers[0].evaluate("setTimeout(close)")
    expect(tab.notices).to_contain_text("stopped unexpectedly")
    tab.says("Ready").press("Step")
    tab.holds(a0=4)


def test_a_link_opens_at_its_moment_in_a_project_of_its_own(tab, visitor, site):
    tab.press("Run")
    tab.keyboard.press("Space")
    tab.shows("SCORE")
    tab.keyboard.press("ArrowDown")
    tab.press("Pause")
    tab.says("Paused").word("s11").click()
    tab.keyboard.type("77\n")
    tab.holds(s11=77)
    link, screen = tab.share(), tab.screen_text.text_content()
    assert not urlsplit(link).query and "token" not in link

    other = visitor()(f"{site}#{urlsplit(link).fragment}")
    expect(other.clock).to_have_text(f"{tab.cycle:,}")
    other.holds(s11=77)
    assert other.screen_text.text_content() == screen
    other.write("li a0, 1 # changed\n")
    expect(other.page).to_have_url(re.compile(r"/$"))
    other.page.reload()
    expect(other.source).to_contain_text("# changed")
    other.open("Centipede").press("Examples and labs")
    expect(other.dialog.get_by_role("button", name="Shared: Snake")).to_be_visible()
    expect(other.dialog).not_to_contain_text("edited")


def test_the_first_version_of_links_opens_embedded_too(new_tab, site):
    tab = new_tab(f"{site}#embed={FIRST_LINK.read_text(encoding='ascii').strip()}")
    tab.says("Paused").prints("?21 42")
    tab.holds(s1=7, s2=5, s3=107)
    expect(tab.button("Examples and labs")).to_have_count(0)
    with tab.page.context.expect_page() as opened:
        tab.press("Open in a new tab")
    expect(opened.value.get_by_role("button", name="Examples and labs")).to_be_visible()


def test_an_embedded_program_shows_its_registers_and_gets_keys(visitor, site):
    link = f"{site}#embed={link_with(files={'a.s': READS_A_KEY}, cycle=None)}"
    tab = visitor(viewport={"width": 760, "height": 640})(link).says("Ready")
    expect(tab.word("a5")).to_be_in_viewport(ratio=1)
    tab.press("Run")
    tab.says("Running").keyboard.press("a")
    tab.holds(a5=97)


def test_a_link_survives_an_e_mail(new_tab, site):
    code = link_with()
    expect(new_tab(f"{site}#share={code[:40]}%20{code[40:]}).").clock).to_have_text("10")


def test_bad_links_get_a_plain_message_and_cost_no_work(tab):
    tab.write("li a0, 1 # still here\n")
    for code, words in (
        (link_with()[:-9], "is damaged"),
        (packed("x" * (9 << 20)), "too large"),
        (link_with(files={"a.s": 5}), "is damaged"),
        ("A" * 1_000_001, "too large"),
        (link_with(version=2), "later version"),
    ):
        tab.page.evaluate("code => { location.hash = `share=${code}` }", code)
        expect(tab.notices).to_contain_text(words)
        expect(tab.source).to_contain_text("still here")
    for changed, words in (
        ({"changes": [[1, 0, "exec", "x", 0]]}, "recorded input is damaged"),
        ({"options": {"ram": "9000M"}}, "is not a RAM size"),
        ({"cycle": 2**52}, "Going to that moment"),
    ):
        tab.page.evaluate("code => { location.hash = `share=${code}` }", link_with(**changed))
        tab.says(words)
    tab.press("Pause")
    tab.says("Paused").open("Snake")
    expect(tab.source).to_contain_text("still here")


@pytest.fixture
def work(tmp_path):
    folder = tmp_path / "work"
    folder.mkdir()
    (folder / "a.s").write_bytes(b'li a0, 1\r\n.include "b.inc"\r\n')
    (folder / "b.inc").write_bytes(b"li a7, 1\necall\nli a7, 10\necall\n")
    return folder


def test_served_files_are_the_real_ones_and_a_clash_keeps_both(new_tab, work):
    with served(work / "a.s") as (url, _):
        tab = new_tab(url).says("Ready")
        assert "token" not in tab.page.url
        tab.write('li a0, 2\n.include "b.inc"\n')
        eventually(lambda: (work / "a.s").read_bytes() == b'li a0, 2\r\n.include "b.inc"\r\n')
        (work / "a.s").write_text('li a0, 3\n.include "b.inc"\n')
        expect(tab.source).to_contain_text("li a0, 3")
        tab.press("Run")
        tab.prints("3")

        tab.page.route("**/files/*", lambda route: route.abort())
        tab.write("li a0, 4 # mine\n")
        (work / "a.s").write_text("li a0, 5 # theirs\n")
        tab.page.unroute("**/files/*")
        expect(tab.notices).to_contain_text("your version is now a-mine.s")
        eventually((work / "a-mine.s").exists)
        assert "mine" in (work / "a-mine.s").read_text()
        assert "theirs" in (work / "a.s").read_text()
        tab.keyboard.type("# goes on")
        eventually(lambda: (work / "a-mine.s").read_text().endswith("# mine\n# goes on"))


def test_undo_leaves_what_another_editor_wrote(new_tab, work):
    with served(work / "a.s") as (url, _):
        tab = new_tab(url).says("Ready")
        tab.source.focus()
        tab.keyboard.insert_text("# mine\n")
        eventually(lambda: "# mine" in (work / "a.s").read_text())
        (work / "a.s").write_text((work / "a.s").read_text() + "# theirs\n")
        expect(tab.source).to_contain_text("# theirs")
        tab.keyboard.press("Control+z")
        eventually(lambda: "# mine" not in (work / "a.s").read_text())
        assert (work / "a.s").read_text().endswith("# theirs\n")


def test_edits_outlast_a_stopped_server(new_tab, work):
    with served(work) as (url, _):
        tab = new_tab(url).says("Ready")
    expect(tab.notices).to_contain_text("vmweb is not answering")
    tab.write("li a0, 8 # while it was down\n")
    expect(tab.part("Editor")).to_contain_text("Not saved")
    tab.page.close()
    with served(work, port=urlsplit(url).port) as (again, _):
        expect(new_tab(again).source).to_contain_text("while it was down")
        eventually(lambda: "while it was down" in (work / "a.s").read_text())


def test_a_link_cannot_reach_the_served_folder(new_tab, work):
    before = (work / "a.s").read_bytes()
    with served(work) as (url, _):
        tab = new_tab(f"{url}#share=" + link_with(files={"a.s": '.include "b.inc"'}))
        expect(tab.part("Problems")).to_contain_text("cannot find the file b.inc")
        tab.write("li a0, 6\n")
        expect(tab.part("Editor")).to_contain_text("Saved")
        tab.open("work")
    assert (work / "a.s").read_bytes() == before


def test_a_browser_that_has_kept_an_export_gets_the_next(new_tab, work, tmp_path):
    site = tmp_path / "site"
    export(site, work)
    (site / "index.html").write_text(re.sub(r"\?\w+", "?old", (site / "index.html").read_text()))
    catalog = json.loads((site / "catalog.json").read_text()) | {"build": "old"}
    (site / "catalog.json").write_text(json.dumps(catalog))
    for path in site.iterdir():
        os.utime(path, (1e9, 1e9))  # a browser keeps an old file for longer
    with hosted(site) as url:
        new_tab(url).says("Ready").page.close()
        (work / "a.s").write_text("li a0, 2 # week two\n")
        export(site, work)
        tab = new_tab(url)
        expect(tab.page.locator("script")).not_to_have_attribute("src", "page.js?old")
        expect(tab.source).to_contain_text("week two")


def test_an_export_starts_with_its_files_and_edits_while_python_loads(new_tab, work, tmp_path):
    export(tmp_path / "site", work)
    with hosted(tmp_path / "site") as url:
        tab, held = new_tab("about:blank"), []
        tab.page.context.route("**/manifest.json", lambda route: held.append(route))
        tab.page.goto(url)
        expect(tab.page.get_by_role("progressbar", name="Loading")).to_be_visible()
        tab.write('li a0, 9\n.include "b.inc"\n')
        tab.press("Run")
        tab.page.context.unroute("**/manifest.json")
        tab.prints("9")
