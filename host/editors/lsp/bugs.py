"""Running the checker for an editor, with progress."""

import asyncio
import pickle
import subprocess
import sys
import time
import uuid
from base64 import b64decode
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from host.editors.lsp.checker import CheckOrder, CheckOutcome
from vm.base.units import MIB

if TYPE_CHECKING:
    from host.checks.scenario import Progress

_START = "from host.editors.lsp.checker import main; main()"
_PACKAGES = Path(__file__).parents[3]  # as its folder, since a user's own may have a `host`
_REPORT_EVERY = 0.2  # seconds
_LONGEST_WAIT = 2  # for the editor to make a progress bar


async def run_checker(server: LanguageServer, order: CheckOrder) -> CheckOutcome:
    """Cancelling it ends the process."""
    async with _progress_bar(server, order.origin.main.name) as show:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-c", _START),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=_PACKAGES,
            limit=64 * MIB,
        )
        assert process.stdin and process.stdout
        try:
            process.stdin.write(pickle.dumps(order))
            async for line in process.stdout:
                if isinstance(message := pickle.loads(b64decode(line)), CheckOutcome):
                    return message
                show(*message)
            return CheckOutcome([], "vmcheck ended without an answer")
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            process.stdin.close()
            await process.communicate()


@asynccontextmanager
async def _progress_bar(server: LanguageServer, name: str) -> AsyncIterator["Progress"]:
    bars, token, task = server.work_done_progress, str(uuid.uuid4()), asyncio.current_task()
    window, next_at = server.client_capabilities.window, 0.0
    if window and window.work_done_progress:
        with suppress(TimeoutError, JsonRpcException):
            await asyncio.wait_for(bars.create_async(token), _LONGEST_WAIT)
    if not task or token not in bars.tokens:
        yield lambda doing, share: None
        return

    def show(doing: str, share: float) -> None:
        nonlocal next_at
        if time.monotonic() >= next_at:
            next_at = time.monotonic() + _REPORT_EVERY
            bars.report(token, types.WorkDoneProgressReport(message=f"{doing}: {share:.0%}"))

    bars.tokens[token].add_done_callback(lambda _: task.cancel())
    bars.begin(token, types.WorkDoneProgressBegin(title=f"vmcheck {name}", cancellable=True))
    try:
        yield show
    finally:
        bars.end(token, types.WorkDoneProgressEnd())
