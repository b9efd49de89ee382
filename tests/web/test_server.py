"""The served form, as a real process: its guards, its files and its children."""

import asyncio
import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import aiohttp
import pytest

from host.cli.vmweb import main
from host.web import assets, limits
from host.web.export.packs import write_tree
from host.web.server import listen
from tests.tools import posix_only, require

# A stand-in for the page, so that these tests need no npm.
START = """
import pathlib, sys
from host.cli.vmweb import main
from host.web import assets, limits
assets.BUILT, limits.WORKERS, limits.PROJECT_FILES = pathlib.Path(sys.argv.pop(1)), 2, 30
sys.exit(main())
"""
CHECKS = b"""
import os, pathlib, pytest

@pytest.mark.points(1)
def test_noisily(submission):
    os.write(1, b"noise\\n")
    assert os.read(0, 1) == b""
    (pathlib.Path(__file__).parent / "pid").write_text(str(os.getpid()))
    while "spin" in submission.rom.symbols:
        pass
"""
TREE = {
    **dict.fromkeys(["built/index.html", "built/page.js", "built/worker.js"], b"page"),
    "work/main.s": b"nop\n",
    "work/numpy.py": b"raise SystemExit('imported from the current folder')",
    "noisy/lab.toml": b'version = 1\ntitle = "Noisy"\nsource = "main.s"',
    "noisy/starter/main.s": b"_start: nop",
    "noisy/test_noisy.py": CHECKS,
}
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
}


class Running(NamedTuple):
    process: subprocess.Popen
    port: int
    query: str
    home: Path

    def ask(self, path, method="GET", body=None, *, query=None, **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=30)
        body = json.dumps(body) if isinstance(body, dict) else body
        connection.request(
            method, f"/{path}?{self.query if query is None else query}", body, headers
        )
        response = connection.getresponse()
        response.text = response.read().decode()
        connection.close()
        return response

    def talk(self, conversation):
        async def connect():
            async with aiohttp.ClientSession() as session:
                url = f"ws://127.0.0.1:{self.port}/worker?{self.query}"
                await conversation(lambda: session.ws_connect(url))

        asyncio.run(asyncio.wait_for(connect(), 60))

    async def spin(self, worker):
        """Gives the id of a child that is stuck in a request."""
        note = self.home / "noisy" / "pid"
        note.write_text("")
        await worker.send_json(grading("_start: nop\nspin: nop"))
        while not note.read_text():
            await asyncio.sleep(0.01)
        return int(note.read_text())


def grading(source):
    return {"id": 1, "do": "grade", "lab": "noisy", "files": {"main.s": source}, "binaries": {}}


async def until_ended(pid):
    listing = [require("ps"), "-o", "stat=", "-p", str(pid)]
    while subprocess.run(listing, capture_output=True).stdout.strip()[:1] not in (b"", b"Z"):
        await asyncio.sleep(0.01)


@contextmanager
def serving(home, *arguments):
    write_tree(TREE | {"temporary/.keep": b""}, home)
    command = [sys.executable, "-P", "-c", START, home / "built", *arguments, "--lab", "../noisy"]
    with subprocess.Popen(
        [*command, "--port", "0", "--no-browser"],
        cwd=home / "work",
        env={**os.environ, "TMPDIR": str(home / "temporary")},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            url = urlsplit(process.stdout.readline().removesuffix("\n"))
            assert (url.hostname, url.path) == ("127.0.0.1", "/")
            yield Running(process, url.port, url.query, home)
        finally:
            process.terminate()
        assert process.communicate(timeout=10)[1] == ""


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("served"), ".") as started:
        yield started


def test_every_address_wants_the_token(running):
    for path in ("", "page.js", "catalog.json", "posters/snake.json", "files", "worker", "a/b"):
        for query in ("", "token=", "token=wrong", "token=%C3%A9", running.query[:-1]):
            refusal = running.ask(path, query=query, Cookie=f"vmweb-{running.port}=x", **UPGRADE)
            assert refusal.status == 403 and "address that vmweb printed" in refusal.text
            assert "Set-Cookie" not in refusal.headers
    assert running.ask("files/a.s", "PUT", {"text": "", "was": None}, query="").status == 403


def test_the_token_sets_a_cookie_that_stands_for_it(running):
    page = running.ask("")
    cookie, *marks = page.headers["Set-Cookie"].split("; ")
    assert cookie.startswith(f"vmweb-{running.port}=") and {"HttpOnly", "SameSite=Lax"} < {*marks}
    script = running.ask("page.js", query="", Cookie=cookie)
    assert (script.status, script.headers.get_content_type()) == (200, "text/javascript")
    for response in (page, running.ask("", query="")):
        for value in ("nosniff", "no-referrer", "no-store", "frame-ancestors 'self'"):
            assert value in response.headers.values()


def test_host_and_origin(running):
    ours = f"localhost:{running.port}"
    assert running.ask("", Host=ours, Origin=f"http://{ours}").status == 200
    for host in ("localhost", f"{ours}0", f"site.invalid:{running.port}"):
        assert running.ask("", Host=host).status == 403
    for origin in ("null", "http://site.invalid", "http://127.0.0.1", f"https://{ours}"):
        assert running.ask("worker", Origin=origin, **UPGRADE).status == 403


def test_only_the_page_is_served(running):
    for path in ("../work/main.s", "..%2Fwork%2Fmain.s", "main.s", "posters/hello.json"):
        assert running.ask(path).status == 404
    assert "PRESS SPACE" in json.loads(running.ask("posters/snake.json").text)["text"]
    catalog = json.loads(running.ask("catalog.json").text)
    assert (catalog["form"], catalog["folder"]["lab"]) == ("served", "noisy")
    assert str(running.home) not in json.dumps(catalog)


def test_reading_and_writing_files(running):
    def put(name, body):
        response = running.ask(f"files/{name}", "PUT", body)
        return response.status, response.text

    first = running.ask("files")
    assert json.loads(first.text) == {"files": {"main.s": "nop\n"}, "binaries": {}, "skipped": []}
    unchanged = {"If-None-Match": first.headers["ETag"]}
    assert running.ask("files", **unchanged).status == 304
    assert put("a%2F%C3%A9%20%2520%7B.s", {"text": "1", "was": None}) == (204, "")
    assert "a/é %20{.s" in json.loads(running.ask("files", **unchanged).text)["files"]
    assert put("main.s", {"text": "2", "was": "1"}) == (409, '{"text": "nop\\n"}')
    for name, status in (("..%2Fa.s", 403), ("numpy.py", 403), ("main.s/a.s", 500)):
        refusal = put(name, {"text": "", "was": None})
        assert refusal[0] == status and "was not saved: " in refusal[1]
    for body in ("", "[]", "[" * 100_000, {"text": ""}, {"text": 1, "was": None}):
        assert put("a.s", body)[0] == 400
    assert put("a.s", " " * (limits.MESSAGE_BYTES + 1))[0] == 413

    write_tree({f"many/{number}.s": b"" for number in range(30)}, running.home / "work")
    assert running.ask("files").status == 413
    for path in running.home.glob("work/many/*"):
        path.unlink()


@posix_only
def test_each_socket_has_a_child_and_they_end_together(running):
    async def conversation(connect):
        one, other = await connect(), await connect()
        assert running.ask("worker", **UPGRADE).status == 503
        await one.send_str(json.dumps(grading("_start: nop"), indent=1))
        assert (await one.receive_json())["result"]["score"] == 1
        first, second = await running.spin(one), await running.spin(other)
        await one.close()
        await until_ended(first)
        os.kill(second, signal.SIGKILL)
        assert (await other.receive()).type is aiohttp.WSMsgType.CLOSE

    running.talk(conversation)


@posix_only
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_no_child_outlives_the_server(tmp_path, ending):
    async def conversation(connect):
        worker = await connect()
        child = await server.spin(worker)
        began = time.monotonic()
        server.process.send_signal(getattr(signal, ending))
        server.process.wait(10)
        await until_ended(child)
        assert time.monotonic() - began < 5

    with serving(tmp_path) as server:
        assert server.ask("files").status == 404  # it has no PATH
        server.talk(conversation)
    if ending != "SIGKILL":
        assert os.listdir(tmp_path / "temporary") == [".keep"]


def test_a_busy_port(tmp_path, monkeypatch, capsys):
    write_tree(TREE, tmp_path)
    monkeypatch.setattr(assets, "BUILT", tmp_path / "built")
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        with listen(port, or_next=True) as other:
            assert other.getsockname()[0] == "127.0.0.1" and other.getsockname()[1] > port
        assert main(["--port", str(port)]) == 2
    assert f"port {port}: it is in use" in capsys.readouterr().err


def test_what_stops_it_from_starting(tmp_path, monkeypatch, capsys):
    write_tree({"a.s": b"", "b.s": b""}, tmp_path)
    monkeypatch.setattr(assets, "BUILT", tmp_path)
    monkeypatch.setattr(limits, "PROJECT_FILES", 1)
    assert main([str(tmp_path)]) == 2
    assert "more than 1 sources" in capsys.readouterr().err
    assert main([]) == 2
    assert "install Node.js" in capsys.readouterr().err
