"""What the server answers at each address."""

import asyncio
import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from aiohttp import WSMsgType, web

from host.web import limits
from host.web.assets import BUILT
from host.web.catalog import GAMES, contents_json
from host.web.children import Children, Process
from host.web.folder import FolderContents, FolderTooLarge, Unusable, WorkFolder
from host.web.saving import ChangedOnDisk, save
from vm.base.text import printable

_JSON = "application/json"
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}


class PageRoutes:
    def __init__(
        self, catalog: Callable[[], object], folder: WorkFolder | None, children: Children
    ) -> None:
        self._make_catalog, self._folder, self._children = catalog, folder, children
        self._disk = asyncio.Lock()  # comparing and writing must be one step
        self._drawing = asyncio.Lock()
        self._listing: tuple[FolderContents, bytes, str] | None = None

    def table(self) -> list[web.RouteDef]:
        return [
            web.get("/catalog.json", self._catalog),
            web.get("/posters/{game}.json", self._poster),
            web.get("/worker", self._worker),
            web.get("/files", self._files),
            web.put("/files/{name:(?s:.+)}", self._save),
            web.get("/{name:[^/]*}", self._asset),
        ]

    async def _asset(self, request: web.Request) -> web.Response:
        name = request.match_info["name"] or "index.html"
        for path in BUILT.iterdir():
            if path.name == name and (kind := _TYPES.get(path.suffix)):
                return web.Response(body=path.read_bytes(), content_type=kind, charset="utf-8")
        raise web.HTTPNotFound(text="vmweb has nothing at this address.")

    async def _catalog(self, request: web.Request) -> web.Response:
        return web.json_response(await asyncio.to_thread(self._make_catalog))

    async def _poster(self, request: web.Request) -> web.Response:
        def draw() -> bytes:
            from host.web.posters import poster

            return poster(game)

        if (game := request.match_info["game"]) not in GAMES:
            raise web.HTTPNotFound(text="Only the games have posters.")
        async with self._drawing:
            return web.Response(body=await asyncio.to_thread(draw), content_type=_JSON)

    async def _files(self, request: web.Request) -> web.Response:
        try:
            async with self._disk:
                contents = await asyncio.to_thread(self._the_folder().read)
        except FolderTooLarge as error:
            return _too_large(error)
        if not self._listing or self._listing[0] is not contents:
            body = json.dumps(contents_json(contents) | {"skipped": contents.skipped}).encode()
            self._listing = contents, body, f'"{hashlib.sha256(body).hexdigest()[:32]}"'
        _, body, tag = self._listing
        if request.headers.get("If-None-Match") == tag:
            return web.Response(status=304, headers={"ETag": tag})
        return web.Response(body=body, content_type=_JSON, headers={"ETag": tag})

    async def _save(self, request: web.Request) -> web.Response:
        folder, name = self._the_folder(), request.match_info["name"]
        text, was = _change_in(await request.read())
        failure = printable(f"{name} was not {'deleted' if text is None else 'saved'}")
        try:
            async with self._disk:
                await asyncio.to_thread(save, folder, name, text, was)
        except ChangedOnDisk as conflict:
            return web.json_response({"text": conflict.text}, status=409)
        except FolderTooLarge as error:
            return _too_large(error)
        except Unusable as error:
            return web.Response(status=403, text=f"{failure}: {error}.")
        except OSError as error:
            return web.Response(status=500, text=f"{failure}: {error.strerror}.")
        return web.Response(status=204)

    def _the_folder(self) -> WorkFolder:
        if not self._folder:
            raise web.HTTPNotFound(text="vmweb was started without a folder.")
        return self._folder

    async def _worker(self, request: web.Request) -> web.StreamResponse:
        socket = web.WebSocketResponse(max_msg_size=limits.MESSAGE_BYTES, compress=False)
        if not socket.can_prepare(request):
            raise web.HTTPBadRequest(text="This address is for the page's WebSocket.")
        if self._children.in_use >= limits.WORKERS:
            raise web.HTTPServiceUnavailable(text="Too many tabs are open. Close some.")
        with suppress(OSError):  # no process could start, or the browser has gone
            async with self._children.lend() as child:
                await socket.prepare(request)
                await _relay(socket, child)
            await socket.close()
            return socket
        raise web.HTTPServiceUnavailable(text="vmweb could not start another Python.")


async def _relay(socket: web.WebSocketResponse, child: Process) -> None:
    """Until either end stops."""

    async def requests() -> None:
        assert child.stdin
        async for message in socket:
            if message.type is not WSMsgType.TEXT:
                return
            child.stdin.write(message.data.replace("\n", " ").encode() + b"\n")
            await child.stdin.drain()

    async def replies() -> None:
        assert child.stdout
        while (line := await child.stdout.readline()).endswith(b"\n"):
            await socket.send_str(line[:-1].decode())

    both = [asyncio.create_task(requests()), asyncio.create_task(replies())]
    try:
        await asyncio.wait(both, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in both:
            task.cancel()
        await asyncio.gather(*both, return_exceptions=True)


def _change_in(body: bytes) -> tuple[str | None, str | None]:
    with suppress(ValueError, RecursionError, KeyError, TypeError):
        change: Any = json.loads(body)
        if all(isinstance(change[key], str | None) for key in ("text", "was")):
            return change["text"], change["was"]
    raise web.HTTPBadRequest(text="A change is JSON with `text` and `was`, each a string or null.")


def _too_large(error: FolderTooLarge) -> web.Response:
    problem = str(error).partition("\n")[0]
    return web.Response(status=413, text=f"{problem[0].upper()}{problem[1:]}.")
