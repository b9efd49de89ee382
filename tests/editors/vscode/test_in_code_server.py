"""A student's first hour, in real VS Code."""

import zipfile

import pytest
from playwright.sync_api import expect

from host.web.export.packs import write_tree
from tests.browser.visiting import chromium, chromium_path
from tests.editors.vscode.workbench import SCRIPTS, Workbench, code_server, package
from tests.tools import missing, posix_only
from vm.version import VERSION

pytestmark = [pytest.mark.slow, posix_only]

GAME = """\
.include "machine.inc"
main:   la   t0, tick
        csrw mtvec, t0
        li   t0, MIE_TIMER
        csrs mie, t0
        li   s0, SCREEN
        li   s1, KEY_HELD
look:   lw   t0, 0(s1)
        addi t0, t0, '0' + COLOR_GREEN * CELL_INK
        sh   t0, 0(s0)
        lw   t0, KEY_DATA - KEY_HELD(s1)
        addi t0, t0, -'q'
        bnez t0, look
        csrsi mstatus, MSTATUS_MIE
idle:   j    idle
tick:   li   tp, 1234
        li   s3, 5678
        mret
oops
"""
DOUBLE = (
    "\ufeff# é\r\nli a7, 5\r\necall\r\nadd a0 a0 a0\r\nli a7, 1\r\necall\r\nli a7, 10\r\necall\r\n"
)


@pytest.fixture
def vsix(tmp_path):
    return package(tmp_path / "tick32.vsix")


@pytest.fixture
def folder(tmp_path):
    write_tree({"game.s": GAME.encode(), "double.asm": DOUBLE.encode()}, tmp_path / "lab é")
    return tmp_path / "lab é"


def test_from_installing_to_playing(vsix, folder, tmp_path):
    if not chromium_path():
        missing("this test needs chromium")
    with zipfile.ZipFile(vsix) as archive:
        assert f'Version="{VERSION}"' in archive.read("extension.vsixmanifest").decode()
        licences = archive.read("extension/licences.txt").decode().splitlines()
        assert {"preact", "vscode-languageclient", "vscode-jsonrpc"} <= set(licences)
    with code_server(tmp_path / "home", vsix, trusts_all=False) as url, chromium() as browser:
        # Were this run before the folder is trusted, it would leave its mark.
        write_tree({".venv/bin/vmlsp": b'#!/bin/sh\ntouch "$HOME/ran"\n'}, folder)
        (folder / ".venv/bin/vmlsp").chmod(0o755)
        code = Workbench(browser, url, folder / "game.s", folder)
        code.run("Tick32: Find Bugs")
        expect(code.notices).to_contain_text("trust this folder first")
        assert not (tmp_path / "home" / "ran").exists()
        (folder / ".venv/bin/vmlsp").unlink()
        install(code, folder)
        mend(code)
        play(code)
        step_through_the_handler(code)
        type_input(code)


def install(code, folder):
    code.trust()
    expect(code.notices).to_contain_text("pip install")
    for name in ("vmdbg", "vmlsp"):
        (folder / ".venv" / "bin" / name).symlink_to(SCRIPTS / name)
    expect(code.squiggles).to_have_count(1)


def mend(code):
    words = ("tick", "li", "tp", "1234")
    assert len({code.colour("1234", word) for word in words}) == len(words)
    code.line("oops").click()
    code.keyboard.press("Control+/")
    expect(code.line("oops")).to_have_text("# oops")
    expect(code.squiggles).to_have_count(0)
    code.keyboard.press("End")
    code.keyboard.type("\necall")
    expect(code.page.locator(".suggest-widget.visible")).to_contain_text("ecall")
    code.keyboard.type("\n# next")
    expect(code.line("next")).to_have_text("# next")


def play(code):
    code.line("5678").click()
    code.keyboard.press("F9")
    code.keyboard.press("F5")  # with the mended line unsaved
    held, hint = code.panel.locator("#screen-text"), code.panel.get_by_role("status")
    expect(hint).to_have_text("Keys go to the program")
    code.keyboard.down("ArrowLeft")
    expect(held).to_have_text("4")
    code.line("csrw").click()
    expect(hint).to_have_text("Click the screen to give it keys")
    expect(held).to_have_text("0")
    code.keyboard.up("ArrowLeft")
    code.panel.get_by_role("application").click()
    code.keyboard.down("ArrowUp")
    expect(held).to_have_text("1")
    code.page.get_by_role("tab", name="Tick32 Screen").dispatch_event("auxclick", {"button": 1})
    expect(code.page.locator("iframe.webview")).to_have_count(0)
    code.run("Tick32: Show Screen")
    expect(hint).to_have_text("Keys go to the program")
    expect(held).to_have_text("0")
    code.keyboard.press("q")


def step_through_the_handler(code):
    code.is_at("17:1")
    expect(code.stack.locator(".stack-frame", has_text="timer")).to_contain_text("15:1")
    code.press("Step Back")
    code.is_at("16:1")
    expect(code.variables).to_contain_text("tp =0")
    code.press("Step Over")
    code.is_at("17:1")
    expect(code.variables).to_contain_text("tp =1234")
    code.line("5678").click()
    code.keyboard.press("End")
    code.keyboard.type(" 9")
    code.press("Restart")  # which fails, and must leave F5 working
    expect(code.notices).to_contain_text("does not assemble")
    expect(code.panel.get_by_role("status")).to_have_text("The program has ended.")


def type_input(code):
    code.open("double.asm")
    code.keyboard.press("F5")
    expect(code.console).to_contain_text("waits for input")
    expect(code.page.locator(".repl-input-wrapper .monaco-editor.focused")).to_be_visible()
    code.keyboard.type("333\n")
    expect(code.console).to_contain_text("666")
    expect(code.console).to_contain_text("exited with code 0")
    expect(code.page.get_by_role("tab", name="Tick32 Screen")).to_have_count(0)
