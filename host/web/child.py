"""The process behind one WebSocket: a line in, a line out, until its input ends."""

import json
import os
import sys
import threading
from pathlib import Path
from queue import SimpleQueue
from typing import BinaryIO

from host.base.streams import set_pipes_aside


def main() -> None:
    incoming, outgoing = set_pipes_aside()  # a lab's check may print or read
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, requests), daemon=True).start()

    def send(line: str) -> None:
        try:
            outgoing.write(line.encode(errors="backslashreplace") + b"\n")
            outgoing.flush()
        except OSError:
            os._exit(0)

    from host.web.service.answers import PageService

    labs = {name: Path(folder) for name, folder in json.loads(sys.argv[1]).items()}
    service = PageService(labs, send)
    while True:
        send(service.answer(requests.get().decode().removesuffix("\n")))


def _listen(incoming: BinaryIO, requests: SimpleQueue[bytes]) -> None:
    """In a thread, so that the server's death is noticed in the midst of a long request."""
    try:
        for line in incoming:
            requests.put(line)
    finally:
        os._exit(0)
