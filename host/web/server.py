"""The served form: a port on this computer, and the server's life from start to Ctrl-C."""

import asyncio
import errno
import logging
import os
import socket
from collections.abc import Callable, Mapping

from host.course.lab import Lab
from host.web import limits
from host.web.children import Children
from host.web.folder import WorkFolder
from vm.base.errors import OptionError

_PORTS_TRIED = 100
_GRACE = 0.1  # seconds that a request may still take after Ctrl-C


def listen(port: int, *, or_next: bool) -> socket.socket:
    for tried in range(port, port + (_PORTS_TRIED if or_next else 1)):
        try:
            return socket.create_server(("127.0.0.1", tried))
        except OSError as error:
            is_busy = error.errno == errno.EADDRINUSE
            problem = "it is in use" if is_busy else os.strerror(error.errno or errno.EIO)
    raise OptionError(
        f"cannot serve on port {port}: {problem}\n"
        "help: give another with --port, or `--port 0` for any that is free"
    )


async def serve(
    listener: socket.socket,
    token: str,
    labs: Mapping[str, Lab],
    folder: WorkFolder | None,
    catalog: Callable[[], object],
) -> None:
    """Until it is cancelled."""
    children = Children({name: lab.folder for name, lab in labs.items()})
    spare = asyncio.create_task(children.keep_a_spare())
    await asyncio.sleep(0)  # so that its imports run beside those below

    from aiohttp import web
    from aiohttp.http import HttpProcessingError

    from host.web.guards import guard
    from host.web.routes import PageRoutes

    def is_our_fault(record: logging.LogRecord) -> bool:
        error = record.exc_info and record.exc_info[1]
        return not isinstance(error, HttpProcessingError | ConnectionError)

    logging.getLogger("aiohttp.server").addFilter(is_our_fault)
    app = web.Application(client_max_size=limits.MESSAGE_BYTES)
    guard(app, listener.getsockname()[1], token)
    app.add_routes(PageRoutes(catalog, folder, children).table())
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=_GRACE)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        await asyncio.shield(spare)
    finally:
        spare.cancel()
        await asyncio.gather(spare, runner.cleanup(), return_exceptions=True)
