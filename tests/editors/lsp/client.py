"""A plain client of the protocol. It shares no code with the server, or with pygls."""

import json
import re
import subprocess
import sys
import threading
from itertools import count
from pathlib import Path
from queue import Queue

PATIENCE = 60  # seconds. Only a hang takes that long
POINTER = "‸"
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class RefusedError(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]


class Client:
    def __init__(self):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "host.cli.vmlsp"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=Path(__file__).parents[3],
        )
        self.heard = []  # every message so far
        self.problems, self.texts, self._versions = {}, {}, {}
        self._arrived, self._numbers = Queue(), count(1)
        threading.Thread(target=self._listen, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.stdin.close()
        try:
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()

    def _listen(self):
        with self.process.stdout as stream:
            while header := stream.readline():
                while stream.readline().strip():
                    pass
                self._arrived.put(json.loads(stream.read(int(header.split(b":")[1]))))
        self._arrived.put(None)

    def initialize(self, root=None, encoding="utf-16"):
        capabilities = {
            "general": {"positionEncodings": [encoding]},
            "window": {"workDoneProgress": True},
            "workspace": {"inlayHint": {"refreshSupport": True}},
            "textDocument": {"hover": {"contentFormat": ["markdown"]}},
        }
        uri = root and root.as_uri()
        found = self.ask("initialize", processId=None, rootUri=uri, capabilities=capabilities)
        self.encoding = found["capabilities"]["positionEncoding"]
        self.tell("initialized")
        return self

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send(self, **message):
        self.write(framed(json.dumps({"jsonrpc": "2.0", **message}).encode()))

    def tell(self, method, **params):
        self.send(method=method, params=params)

    def start(self, method, **params):
        self.send(id=(number := next(self._numbers)), method=method, params=params)
        return number

    def answer(self, number):
        def is_it(message):
            return "method" not in message and message["id"] == number

        earlier = filter(is_it, self.heard if number is not None else ())
        message = next(earlier, None) or self.wait(is_it)
        if "error" in message:
            raise RefusedError(message["error"])
        return message["result"]

    def ask(self, method, **params):
        return self.answer(self.start(method, **params))

    def wait(self, is_wanted):
        while message := self._arrived.get(timeout=PATIENCE):
            self.heard.append(message)
            if message.get("method") == "textDocument/publishDiagnostics":
                self.problems[message["params"]["uri"]] = message["params"]["diagnostics"]
            elif "method" in message and "id" in message:
                self.send(id=message["id"], result=None)
            if is_wanted(message):
                return message
        raise EOFError("the server has ended")

    def put(self, file, text):
        """Open or change a document, and wait for nothing."""
        uri = uri_of(file)
        document = {"uri": uri, "version": next(self._numbers)}
        if uri in self.texts:
            changes = [{"text": text}]
            self.tell("textDocument/didChange", textDocument=document, contentChanges=changes)
        else:
            opened = document | {"languageId": "tick32", "text": text}
            self.tell("textDocument/didOpen", textDocument=opened)
        self.texts[uri], self._versions[uri] = text, document["version"]

    def judged(self, file):
        """The problems of the document's last version."""
        version = self._versions[uri_of(file)]
        self.wait(lambda message: message.get("params", {}).get("version") == version)
        return self.problems[uri_of(file)]

    def type(self, file, text):
        self.put(file, text)
        return self.judged(file)

    def until(self, file, is_wanted):
        """The problems of a file, once they are as wanted."""
        if not is_wanted(self.problems.get(uri_of(file), [])):
            self.wait(lambda _: is_wanted(self.problems.get(uri_of(file), [])))
        return self.problems.get(uri_of(file), [])

    def close(self, file):
        del self.texts[uri_of(file)]
        self.tell("textDocument/didClose", textDocument={"uri": uri_of(file)})

    def about(self, method, file, **params):
        return self.ask(f"textDocument/{method}", textDocument={"uri": uri_of(file)}, **params)

    def at(self, method, file, text, **params):
        """Ask about the place of the pointer in `text`."""
        self.put(file, text.replace(POINTER, ""))
        rows = re.split(r"\r\n|\r|\n", text[: text.index(POINTER)])
        codec, size = _CODECS[self.encoding]
        position = {"line": len(rows) - 1, "character": len(rows[-1].encode(codec)) // size}
        return self.about(method, file, position=position, **params)

    def _offset(self, text, position):
        start = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))][position["line"]]
        codec, size = _CODECS[self.encoding]
        return start + len(text[start:].encode(codec)[: position["character"] * size].decode(codec))

    def text_of(self, file):
        from urllib.request import url2pathname

        if (uri := uri_of(file)) in self.texts:
            return self.texts[uri]
        return Path(url2pathname(uri.removeprefix("file://"))).read_bytes().decode("utf-8-sig")

    def covered(self, file, span):
        text = self.text_of(file)
        return text[self._offset(text, span["start"]) : self._offset(text, span["end"])]

    def edited(self, edit):
        """Each changed file's new text, by its name."""
        texts = {}
        for uri, edits in edit["changes"].items():
            text = self.text_of(uri)
            placed = [
                (*(self._offset(text, it["range"][end]) for end in ("start", "end")), it["newText"])
                for it in edits
            ]
            for start, end, new in sorted(placed, reverse=True):
                text = text[:start] + new + text[end:]
            texts[uri.rpartition("/")[2]] = text
        return texts


def framed(body):
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def uri_of(file):
    return file.as_uri() if isinstance(file, Path) else file


def lines(first, last):
    return {"start": {"line": first, "character": 0}, "end": {"line": last, "character": 0}}
