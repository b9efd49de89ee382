"""How soon `vmlsp`'s errors follow a keystroke in a game's source, as a client sees it.

"At once" has each key come just after the last one's errors. "In a burst" is the last of five keys,
80 ms apart. With each key the client also asks what VS Code does.
"""

import statistics
import time

import roms
from tests.benchmarks.timing import row
from tests.editors.lsp.client import Client, lines

KEYS = 15
FILES = (
    *("snake/snake.s", "snake/move.s", "centipede/centipede.s", "centipede/segments.s"),
    *("fish/fish.s", "fish/sea.s"),
)


def press(client, path, text):
    client.put(path, text)
    start, document = time.perf_counter(), {"uri": path.as_uri()}
    end = {"line": text.count("\n"), "character": len(text.rpartition("\n")[2])}
    client.start("textDocument/completion", textDocument=document, position=end)
    client.start("textDocument/inlayHint", textDocument=document, range=lines(0, 60))
    client.start("textDocument/documentSymbol", textDocument=document)
    return start


def delay(client, path, text, keys):
    for key in range(keys):
        time.sleep(0.08 * bool(key))
        start = press(client, path, text + "x" * key)
    assert client.judged(path)
    return (time.perf_counter() - start) * 1000


def main():
    row("ms from a key to its errors", "at once", "slowest", "in a burst", "slowest")
    for name in FILES:
        path = roms.FOLDER / name
        text = path.read_text(encoding="utf-8")
        with Client() as client:
            client.initialize(roms.FOLDER.parent)
            assert client.type(path, text) == []
            client.about("documentSymbol", path)
            cells = []
            for keys in (1, 5):
                times = [delay(client, path, f"{text}addi a0, x{n}_", keys) for n in range(KEYS)]
                cells += [round(statistics.median(times)), round(max(times))]
        row(name, *cells)
