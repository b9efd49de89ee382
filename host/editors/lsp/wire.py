"""Messages from the editor, on their way to pygls.

Its own loop loses its place after a bad header, and leaves a malformed request unanswered.
"""

import asyncio
import json
import threading
from contextlib import suppress
from typing import Any, BinaryIO

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol

from host.editors.framing import FramingError, bodies

_Codes = types.ErrorCodes


class CarefulProtocol(LanguageServerProtocol):
    async def listen(self, stream: BinaryIO) -> None:
        """Until the stream ends."""
        loop = asyncio.get_running_loop()
        arrived: asyncio.Queue[bytes | FramingError | None] = asyncio.Queue()

        def read() -> None:
            with suppress(RuntimeError):  # the loop has closed
                with suppress(OSError):
                    for body in bodies(stream):
                        loop.call_soon_threadsafe(arrived.put_nowait, body)
                loop.call_soon_threadsafe(arrived.put_nowait, None)

        threading.Thread(target=read, daemon=True).start()
        while (body := await arrived.get()) is not None:
            if isinstance(body, FramingError):
                self._refuse(None, _Codes.ParseError, str(body))
            else:
                self._take(body)
            await asyncio.sleep(0)  # so that a request sees the documents as they are now

    def _take(self, body: bytes) -> None:
        try:
            data = json.loads(body.decode(errors="replace"))
        except (ValueError, RecursionError) as error:
            return self._refuse(None, _Codes.ParseError, f"the message is not JSON: {error}")
        data = data if isinstance(data, dict) else {}
        number, method = data.get("id"), data.get("method")
        number = number if type(number) in (int, str) else None
        if method is None and data.keys() & {"result", "error"}:
            with suppress(JsonRpcException):  # an answer gets no answer
                self.handle_message(self.structure_message(data | {"jsonrpc": "2.0"}))
        elif refusal := self._refusal(data):
            if "id" in data or not isinstance(method, str):
                self._refuse(number, *refusal)
        else:
            self._hand_over(number, data)
        return None

    def _refusal(self, data: dict[str, Any]) -> tuple[int, str] | None:
        method, number = data.get("method"), data.get("id", 0)
        is_sound = data.get("jsonrpc") == "2.0" and type(number) in (int, str)
        if not (is_sound and isinstance(method, str)):
            return _Codes.InvalidRequest, 'a request has "jsonrpc": "2.0", an id and a method'
        if method == types.EXIT:
            return None
        if self._shutdown:
            return _Codes.InvalidRequest, "the server has been shut down"
        if self._workspace is None and method != types.INITIALIZE:
            return _Codes.ServerNotInitialized, "`initialize` must come first"
        if method not in (*self.fm.features, *self.fm.builtin_features, types.CANCEL_REQUEST):
            return _Codes.MethodNotFound, f"there is no method {method[:100]!r}"
        kind = self.get_message_type(method)
        if kind and ("id" in data) != ("id" in kind.__annotations__):
            return _Codes.InvalidRequest, f"`{method}` is not a request"
        return None

    def _hand_over(self, number: int | str | None, data: dict[str, Any]) -> None:
        wanted = {
            k: value for k, value in data.items() if k in ("jsonrpc", "id", "method", "params")
        }
        if data["method"] in (types.SHUTDOWN, types.EXIT):
            wanted.pop("params", None)
        try:
            self.handle_message(self.structure_message(wanted))
        except (JsonRpcException, RecursionError):
            words = f"these are not the parameters of `{data['method']}`"
            if number is not None:
                self._refuse(number, _Codes.InvalidParams, words)
            else:
                self.notify(
                    types.WINDOW_LOG_MESSAGE, types.LogMessageParams(types.MessageType.Error, words)
                )

    def _refuse(self, number: int | str | None, code: int, words: str) -> None:
        self._send_data({"jsonrpc": "2.0", "id": number, "error": {"code": code, "message": words}})
