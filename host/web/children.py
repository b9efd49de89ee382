"""The server's processes, each of which runs one service for one WebSocket."""

import asyncio
import json
import os
import subprocess
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from host.web import limits

_START = "import sys; sys.path.append(sys.argv.pop()); from host.web.child import main; main()"
_PACKAGES = Path(__file__).parents[2]
_LONGEST_REPLY = 16 * limits.MESSAGE_BYTES
_SPARE_AFTER = 2  # seconds. Sooner, it would compete with the page that is just starting

Process = asyncio.subprocess.Process


class Children:
    """One is started ahead, since a page would otherwise wait for its imports."""

    def __init__(self, labs: Mapping[str, Path]) -> None:
        self._labs = json.dumps({name: str(folder) for name, folder in labs.items()})
        self._spare: tuple[Process, AsyncExitStack] | None = None
        self._is_wanted = asyncio.Event()
        self.in_use = 0

    async def keep_a_spare(self) -> None:
        """Until it is cancelled."""
        try:
            while True:
                with suppress(OSError):  # `lend` will meet that error too, and can report it
                    self._spare = self._spare or await self._start()
                await self._is_wanted.wait()
                await asyncio.sleep(_SPARE_AFTER)
                self._is_wanted.clear()
        finally:
            if self._spare:
                await self._spare[1].aclose()

    @asynccontextmanager
    async def lend(self) -> AsyncIterator[Process]:
        spare, self._spare = self._spare, None
        self._is_wanted.set()
        self.in_use += 1
        try:
            if spare and spare[0].returncode is not None:
                await spare[1].aclose()
                spare = None
            process, ending = spare or await self._start()
            async with ending:
                yield process
        finally:
            self.in_use -= 1

    async def _start(self) -> tuple[Process, AsyncExitStack]:
        async with AsyncExitStack() as ending:
            # A process that is killed cannot tidy up, so all its files go in a folder of ours.
            scratch = TemporaryDirectory(prefix="vmweb-", ignore_cleanup_errors=True)
            home = ending.enter_context(scratch)
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-c", _START, self._labs, str(_PACKAGES)),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                cwd=home,
                env={**os.environ, "TMPDIR": home, "OPENBLAS_NUM_THREADS": "1"},
                limit=_LONGEST_REPLY,
                start_new_session=True,  # here and below: Ctrl-C is the server's to act on
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
            ending.push_async_callback(_kill, process)
            return process, ending.pop_all()


async def _kill(process: Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
    assert process.stdin
    process.stdin.close()
    await process.communicate()  # `wait` alone would never end with a reply unread
