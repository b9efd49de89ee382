"""Real VS Code in a browser, with the real .vsix installed, and a person's view of it."""

import json
import os
import re
import signal
import subprocess
import sysconfig
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from playwright.sync_api import expect

from host.web.export.packs import write_tree
from tests.browser.visiting import PATIENCE
from tests.host.samples import ROOT
from tests.tools import missing, require

EXTENSION = ROOT / "host" / "vscode"
SCRIPTS = Path(sysconfig.get_path("scripts"))
QUIET = {
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "extensions.autoCheckUpdates": False,
    "extensions.autoUpdate": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",  # as on a desktop
    "git.enabled": False,
    "remote.autoForwardPorts": False,
    "security.workspace.trust.startupPrompt": "never",
    "telemetry.telemetryLevel": "off",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}


def require_modules():
    if not (EXTENSION / "node_modules").is_dir():
        missing("this test needs `npm ci` in host/vscode")


def package(vsix):
    require_modules()
    subprocess.run([require("node"), "build.mjs", vsix], cwd=EXTENSION, check=True)
    return vsix


@contextmanager
def code_server(home, vsix, settings=(), trusts_all=True):
    """Gives its address. Its PATH has its own Node.js, and no Tick32."""
    program = Path(require("code-server"))
    chosen = json.dumps(QUIET | dict(settings)).encode()
    write_tree({f"data/{scope}/settings.json": chosen for scope in ("User", "Machine")}, home)
    path = os.pathsep.join([str(program.resolve().parent), os.defpath])
    env = {"HOME": str(home), "PATH": path, "LANG": "C.UTF-8", "EXTENSIONS_GALLERY": "{}"}
    command = [program, "--user-data-dir", home / "data", "--extensions-dir", home / "extensions"]
    subprocess.run([*command, "--install-extension", vsix], env=env, check=True)
    command += ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy"]
    command += ["--disable-telemetry", "--disable-update-check"]
    command += ["--disable-workspace-trust"] * trusts_all
    with subprocess.Popen(
        command, env=env, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as server:
        try:
            found = (re.search(r"http://127\.0\.0\.1:\d+/", line) for line in server.stdout)
            yield next(filter(None, found))[0]
        finally:
            os.killpg(server.pid, signal.SIGKILL)


class Workbench:
    """One window, with a file open, and with a folder if one is given."""

    def __init__(self, browser, url, file, folder=None):
        context = browser.new_context(viewport={"width": 1280, "height": 720})
        context.set_default_timeout(PATIENCE)
        context.route(
            re.compile(r"^https?://(?!127\.0\.0\.1:|.*\.vscode-resource\.)"),
            lambda route: route.abort(),
        )
        page = self.page = context.new_page()
        self.keyboard = page.keyboard
        self.notices = page.locator(".notifications-toasts")
        self.console = page.locator(".repl .repl-tree")
        self.stack = page.locator(".debug-call-stack")
        self.variables = page.locator(".debug-variables")
        self.squiggles = page.locator(".editor-instance .squiggly-error")
        self.status_bar = page.locator(".part.statusbar")
        self.toolbar = page.locator(".debug-toolbar")
        self.panel = page.frame_locator("iframe.webview").frame_locator("#active-frame")
        payload = json.dumps([["openFile", f"vscode-remote://{urlsplit(url).netloc}{file}"]])
        place = {"folder": folder} if folder else {"ew": "true"}
        page.goto(f"{url}?{urlencode(place | {'payload': payload})}")
        self.source = page.locator(".editor-instance .view-lines").first
        self.source.locator(".view-line").first.click()
        expect(self.status_bar).to_contain_text("Tick32")

    def pick(self, text, choice):
        self.keyboard.press("F1")
        self.page.locator(".quick-input-box input").fill(text)
        self.page.locator(".quick-input-list").get_by_text(choice).first.click()

    def run(self, command):
        self.pick(f">{command}", command)

    def open(self, name):
        self.pick(name, name)
        expect(self.page).to_have_title(re.compile(re.escape(name)))

    def line(self, text):
        return self.source.locator(".view-line", has_text=text).first

    def press(self, button):
        self.toolbar.get_by_role("button", name=button).first.click()

    def is_at(self, text):
        expect(self.stack.locator(".stack-frame").first).to_contain_text(text)

    def trust(self):
        self.status_bar.get_by_text("Restricted Mode").click()
        self.page.get_by_role("button", name="Trust", exact=True).click()
        self.page.locator(".workspace-trust-editor.trusted").wait_for()
        self.page.locator(".monaco-modal-editor-block .codicon-close").first.click()

    def colour(self, line, word):
        token = self.line(line).get_by_text(word, exact=True)
        return token.evaluate("token => getComputedStyle(token).color")
