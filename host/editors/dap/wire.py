"""The protocol's messages on two streams: a header with the length, an empty line, and JSON."""

import json
import threading
from dataclasses import dataclass
from itertools import count
from queue import Empty, SimpleQueue
from typing import Any, BinaryIO, TypeVar

from host.editors.framing import FramingError, bodies
from vm.base.errors import OptionError

Json = dict[str, Any]
T = TypeVar("T")

_KINDS = {
    str: "text",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


class Details:
    """A request's arguments, or an object among them."""

    def __init__(self, given: object, name: str = "arguments") -> None:
        if not isinstance(given, dict):
            raise OptionError(f"`{name}` must be an object")
        self.given: Json = given

    def get(self, name: str, default: T) -> T:
        """It must have the type of `default`."""
        return default if self.given.get(name) is None else self.need(name, type(default))

    def need(self, name: str, kind: type[T]) -> T:
        value = self.given.get(name)
        if type(value) is not kind:
            raise OptionError(f"`{name}` must be {_KINDS[kind]}")
        return value

    def amount(self, name: str) -> int:
        if (value := self.get(name, 0)) < 0:
            raise OptionError(f"`{name}` cannot be negative")
        return value

    def part(self, name: str) -> "Details":
        return Details(self.get(name, {}))

    def parts(self, name: str) -> list["Details"]:
        items: list[object] = self.get(name, [])
        return [Details(item, f"{name}[{n}]") for n, item in enumerate(items)]


@dataclass
class EditorRequest:
    seq: int
    command: str
    arguments: object
    is_answered: bool = False


class Wire:
    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        self._outgoing, self._numbers = outgoing, count(1)
        self._arrivals: SimpleQueue[bytes | FramingError | None] = SimpleQueue()
        self.is_closed = False
        self.first_line = self.first_column = 1  # how the editor counts
        self.takes_invalidated = False
        self.latest: EditorRequest | None = None  # the one that is being answered
        self._later: list[tuple[str, Json]] = []
        # Only a thread can wait on a pipe on every platform.
        threading.Thread(target=self._listen, args=(incoming,), daemon=True).start()

    def meet(self, editor: Details) -> None:
        """With the arguments of `initialize`."""
        self.first_line = int(editor.get("linesStartAt1", True))
        self.first_column = int(editor.get("columnsStartAt1", True))
        self.takes_invalidated = editor.get("supportsInvalidatedEvent", False)

    def receive(self, seconds: float | None) -> EditorRequest | None:
        """The next request, if one comes in that time."""
        try:
            arrival = self._arrivals.get(timeout=seconds)
        except Empty:
            return None
        if arrival is None:
            self.is_closed = True
            return None
        found = _request_in(arrival) if isinstance(arrival, bytes) else str(arrival)
        if isinstance(found, str):
            self.event("output", category="console", output=f"A message was ignored: {found}.\n")
            return None
        return found

    def event(self, name: str, /, **body: object) -> None:
        self._send({"type": "event", "event": name, "body": body})

    def event_after(self, name: str, /, **body: object) -> None:
        """One that must not overtake the answer to the request at hand."""
        self._later.append((name, body))

    def send_later_events(self) -> None:
        later, self._later = self._later, []
        for name, body in later:
            self.event(name, **body)

    def respond_early(self, body: Json) -> None:
        """To the request at hand, if its work is going to take long."""
        if self.latest:
            self.respond(self.latest, body)

    def respond(self, request: EditorRequest, body: Json, **failure: object) -> None:
        if request.is_answered:
            return
        request.is_answered = True
        head = {"type": "response", "request_seq": request.seq, "command": request.command}
        self._send(head | {"success": not failure, "body": body, **failure})

    def refuse(self, request: EditorRequest, problem: str) -> None:
        # An editor shows most failures in place, and would repeat them in a pop-up.
        is_loud = request.command in ("launch", "restart")
        error = {"id": 1, "format": problem, "showUser": is_loud}
        self.respond(request, {"error": error}, message=problem)

    def _send(self, message: Json) -> None:
        data = json.dumps({"seq": next(self._numbers), **message}).encode()
        try:
            self._outgoing.write(b"Content-Length: %d\r\n\r\n%b" % (len(data), data))
            self._outgoing.flush()
        except OSError:  # the editor has gone
            self.is_closed = True

    def _listen(self, incoming: BinaryIO) -> None:
        try:
            for arrival in bodies(incoming):
                self._arrivals.put(arrival)
        finally:
            self._arrivals.put(None)


def _request_in(body: bytes) -> EditorRequest | str:
    try:
        message = json.loads(body)
    except (ValueError, RecursionError):
        return "it is not JSON"
    match message:
        case {"type": "request", "seq": int(seq), "command": str(command)}:
            arguments = message.get("arguments")
            return EditorRequest(seq, command, {} if arguments is None else arguments)
    return "it is not a request with a `seq` and a `command`"
