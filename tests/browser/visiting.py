"""The two forms of the page, and a person's view of it. The benchmark uses these too."""

import os
import re
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect, sync_playwright

VMWEB = [sys.executable, "-m", "host.cli.vmweb"]
PATIENCE = 60_000  # milliseconds; a passing test never waits it out
expect.set_options(timeout=PATIENCE)


def chromium_path():
    """The shell is the same engine, without the toolbars that each new visitor would wait for."""
    found = map(shutil.which, ("chromium-headless-shell", "chromium"))
    return os.environ.get("CHROMIUM") or next(filter(None, found), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path())


@contextmanager
def served(*arguments, port=0):
    """Gives the address and the process."""
    command = [*VMWEB, *map(str, arguments), "--port", str(port), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip(), process
        finally:
            process.terminate()


def export(folder, *arguments):
    command = [*VMWEB, *map(str, arguments), "--export", str(folder)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


class _PlainFiles(SimpleHTTPRequestHandler):
    def log_message(self, *details):
        pass


@contextmanager
def hosted(folder):
    """A file server that knows nothing of Tick32."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_PlainFiles, directory=folder)) as server:
        server.handle_error = lambda request, address: None  # a tab closed in mid-download
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


class Visit:
    """One tab. It finds things by their roles and names, as a screen reader would."""

    def __init__(self, page, url):
        self.page, self.keyboard, self.url = page, page.keyboard, url
        self.status = page.locator(".status").get_by_role("status")
        self.source = self.part("Editor").get_by_role("textbox", name="Source of")
        self.current_line = page.locator("[aria-current=step]")
        self.notices = page.get_by_role("alert").first
        self.dialog = page.get_by_role("dialog")
        self.screen_text = page.locator("#screen-text")
        self.display = page.get_by_role("application")
        page.goto(url)

    def part(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True).first

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def says(self, words):
        expect(self.status).to_contain_text(words)
        return self

    def open(self, title):
        self.press("Examples and labs")
        self.dialog.get_by_role("button", name=title).first.click()
        expect(self.page).to_have_title(re.compile(re.escape(title)))
        return self.says("Ready")

    def write(self, text):
        """In place of all that the open file holds."""
        self.source.focus()
        self.keyboard.press("Control+a")
        self.keyboard.insert_text(text)

    def program(self, text):
        self.press("Examples and labs", "New program")
        expect(self.source).to_contain_text("Press Step")
        self.write(text)
        self.press("Reset")
        expect(self.current_line).not_to_contain_text("li      a0, 6")
        return self.says("Ready")

    def word(self, name):
        return self.page.get_by_role("button", name=re.compile(f"^{name}: ")).first

    def holds(self, **words):
        for name, value in words.items():
            expect(self.word(name)).to_have_text(str(value))

    def is_at(self, text):
        expect(self.current_line).to_contain_text(text)

    def shows(self, text):
        expect(self.screen_text).to_contain_text(text)

    def prints(self, text):
        expect(self.part("Console").get_by_role("log")).to_contain_text(text)

    def set_breakpoint(self, line):
        self.page.locator(".cm-lineNumbers").get_by_text(str(line), exact=True).last.click()

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).first.select_option(label=option)

    def go_to(self, cycle):
        self.page.get_by_label("Go to cycle").fill(str(cycle))
        self.keyboard.press("Enter")

    @property
    def clock(self):
        return self.page.locator(".clock b")

    @property
    def cycle(self):
        return int(self.clock.inner_text().replace(",", ""))

    def share(self):
        self.press("Share")
        link = self.dialog.get_by_label("Link").input_value()
        self.keyboard.press("Escape")
        return link

    def downloaded(self, name):
        with self.page.expect_download() as download:
            self.press(name)
        return download.value.suggested_filename, download.value.path().read_bytes()

    def import_file(self, name, data):
        self.press("Files")
        with self.page.expect_file_chooser() as chooser:
            self.press("Import files")
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": data})
