"""Each `vmweb` command of the manual gives a page that can run."""

import pytest

from host.web.export.packs import write_tree
from tests.browser.conftest import OWN_LAB
from tests.browser.visiting import export, hosted, served
from tests.docs.desk import commands, furnish
from tests.docs.pages import WEB_BLOCKS

LINES = {tuple(words) for b in WEB_BLOCKS for words in commands(b.text) if words[0] == "vmweb"}


@pytest.mark.parametrize("words", sorted(LINES), ids=" ".join)
def test_a_command_gives_a_page(words, new_tab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    furnish(tmp_path)
    write_tree(dict.fromkeys(("my-timer/timer.s", "lectures/first.s"), b"nop\n"), tmp_path)
    for name in ("stopwatch", "sorting"):
        write_tree(OWN_LAB, tmp_path / "labs" / name)
    arguments = list(words[1:])
    if "--export" in arguments:
        at = arguments.index("--export")
        export(arguments[at + 1], *arguments[:at], *arguments[at + 2 :])
        with hosted(tmp_path / arguments[at + 1]) as url:
            new_tab(url).says("Ready")
    else:
        with served(*arguments) as (url, _):
            new_tab(url).says("Ready")
