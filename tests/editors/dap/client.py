"""A small client of the Debug Adapter Protocol."""

import json
import queue
import threading
from itertools import count

PATIENCE = 60  # seconds; only a hang takes so long


class Failed(Exception):
    pass


def framed(body):
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    return b"Content-Length: %d\r\n\r\n%b" % (len(data), data)


class Editor:
    def __init__(self, to_adapter, from_adapter):
        self.pipe, self._numbers, self._arrivals = to_adapter, count(1), queue.SimpleQueue()
        self.log, self.unread = [], []  # all messages, and the events not yet waited for
        threading.Thread(target=self._listen, args=(from_adapter,), daemon=True).start()

    def _listen(self, stream):
        with stream:
            while header := stream.readline():
                stream.readline()
                self._arrivals.put(json.loads(stream.read(int(header.split(b":")[1]))))
        self._arrivals.put(None)

    def write(self, data):
        self.pipe.write(data)
        self.pipe.flush()

    def _next(self):
        message = self._arrivals.get(timeout=PATIENCE)
        assert message, "the adapter has ended"
        self.log.append(message)
        self.unread += [message] * (message["type"] == "event")
        return message

    def ask(self, command, /, **arguments):
        return self.request(command, arguments)

    def request(self, command, arguments):
        seq = next(self._numbers)
        self.write(
            framed({"seq": seq, "type": "request", "command": command, "arguments": arguments})
        )
        while (reply := self._next()).get("request_seq") != seq:
            pass
        if not reply["success"]:
            raise Failed(reply["message"])
        return reply["body"]

    def wait(self, name, test=lambda body: True):
        while True:
            for event in self.unread:
                if event["event"] == name and test(event["body"]):
                    self.unread.remove(event)
                    return event["body"]
            self._next()

    def events(self, name):
        return [message["body"] for message in self.log if message.get("event") == name]

    def printed(self, category="stdout"):
        return "".join(it["output"] for it in self.events("output") if it["category"] == category)

    def start(self, program, lines=(), **options):
        """Gives the breakpoints, as the adapter has set them."""
        self.program = str(program)
        self.ask("initialize", adapterID="tick32", supportsInvalidatedEvent=True)
        self.ask("launch", program=self.program, **options)
        self.wait("initialized")
        found = self.break_at(*lines) if lines else []
        self.ask("configurationDone")
        return found

    def enter(self, program, **options):
        self.start(program, stopOnEntry=True, **options)
        assert self.wait("stopped")["reason"] == "entry"

    def break_at(self, *lines, path=None):
        wanted = [line if isinstance(line, dict) else {"line": line} for line in lines]
        source = {"path": str(path or self.program)}
        return self.ask("setBreakpoints", source=source, breakpoints=wanted)["breakpoints"]

    def go(self, command, **arguments):
        """Gives the reason of the next stop, and its line."""
        self.ask(command, threadId=1, **arguments)
        return self.stop()

    def stop(self):
        self.stopped = self.wait("stopped")
        return self.stopped["reason"], self.frames()[0]["line"]

    def frames(self, **arguments):
        return self.ask("stackTrace", threadId=1, **arguments)["stackFrames"]

    def scopes(self, frame=1):
        found = self.ask("scopes", frameId=frame)["scopes"]
        return {scope["name"]: scope["variablesReference"] for scope in found}

    def rows(self, reference, **arguments):
        found = self.ask("variables", variablesReference=reference, **arguments)["variables"]
        return {row["name"]: row for row in found}

    def values(self, reference, **arguments):
        return {name: row["value"] for name, row in self.rows(reference, **arguments).items()}

    def value(self, expression, context="watch", **arguments):
        return self.ask("evaluate", expression=expression, context=context, **arguments)["result"]

    def type(self, line, **arguments):
        return self.value(line, "repl", **arguments)

    def exit_code(self):
        self.wait("terminated")
        return self.wait("exited")["exitCode"]
