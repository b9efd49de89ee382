"""The server's state: open documents in, problems out, and questions passed to the worker."""

import asyncio
import gc
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property, partial
from pathlib import Path
from typing import BinaryIO, TypeVar

from lsprotocol import types
from pygls.exceptions import FeatureRequestError, JsonRpcException
from pygls.io_ import StdoutWriter
from pygls.lsp.server import LanguageServer

from host.editors.lsp.bugs import run_checker
from host.editors.lsp.checker import CheckOrder, CheckOutcome
from host.editors.lsp.documents import Document, Documents, real_path
from host.editors.lsp.problems import Problems
from host.editors.lsp.shelf import Opened, Shelf
from host.editors.lsp.wire import CarefulProtocol
from host.editors.lsp.worker import GivenUp, WorkerThread
from host.editors.programs import DeskReading
from vm.base.errors import Tick32Error
from vm.base.text import printable
from vm.version import VERSION

T = TypeVar("T")

_LOOK_EVERY = 1  # second, at the disk. Not every editor can watch files for us
# A search for garbage can take longer than assembling, so it waits for a pause in the typing.
_OBJECTS_WHEN_IDLE, _OBJECTS_WHEN_BUSY = 100_000, 1_500_000


class Tick32Server(LanguageServer):
    protocol: CarefulProtocol

    def __init__(self) -> None:
        whole_texts = types.TextDocumentSyncKind.Full
        super().__init__("vmlsp", VERSION, whole_texts, protocol_cls=CarefulProtocol)
        self.opened: dict[str, Document] = {}
        self._worker = WorkerThread()
        self.shelf = Shelf(self._worker)
        self.problems = Problems(self.shelf, self._publish)
        self._ending = ExitStack()
        self._next_look: asyncio.TimerHandle | None = None
        self._check: tuple[asyncio.Task[CheckOutcome], DeskReading] | None = None

    async def serve(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        gc.set_threshold(_OBJECTS_WHEN_BUSY)
        self._loop = asyncio.get_running_loop()
        self.protocol.set_writer(StdoutWriter(outgoing))
        with self._ending:
            self._ending.callback(self._worker.give_up)
            await self.protocol.listen(incoming)

    def tidy_up(self) -> None:
        """At `shutdown`, since Helix kills its servers just after that."""
        self._ending.close()

    @property
    def roots(self) -> list[Path]:
        uris = [it.uri for it in self.workspace.folders.values()] or [self.workspace.root_uri or ""]
        return list(filter(None, map(real_path, uris)))

    @property
    def encoding(self) -> str:
        return types.PositionEncodingKind(self.workspace.position_encoding).value

    def put(self, uri: str, document: Document | None) -> None:
        self.opened = {other: it for other, it in self.opened.items() if other != uri}
        if document:
            self.opened[uri] = document
        self._worker.give_up()
        self._refresh()

    async def work(self, job: Callable[[Documents], T], about: Document | None = None) -> T:
        """If it is stopped midway it starts again, unless the document has been edited."""
        urgent_for = about.uri if about else ""
        while not about or self.opened.get(about.uri) is about:
            try:
                started = partial(job, self._documents())
                return await self._worker.start(started, urgent_for)
            except GivenUp:
                urgent_for = ""  # or two slow jobs would stop each other for ever
            except Tick32Error as error:
                words = printable(str(error))
                raise JsonRpcException(words, types.LSPErrorCodes.RequestFailed) from None
        raise JsonRpcException("the text has changed", types.LSPErrorCodes.ContentModified)

    async def ask(self, uri: str, answer: Callable[[Opened], T]) -> T | None:
        if not (document := self.opened.get(uri)):
            return None
        return await self.work(lambda now: answer(self.shelf.opened(now, document)), document)

    async def find_bugs(self, uri: str) -> str:
        """One check runs at a time. The summary is shown, and also returned."""
        opened = await self.ask(uri, lambda opened: opened)
        if not opened or not opened.reading.rom:
            reason = "the program has errors; mend them first" if opened else "the file is not open"
            return self._tell(f"vmcheck cannot run: {reason}", is_bad=True)
        if self._check:
            self._check[0].cancel()
        documents, _, reading, _ = opened
        order = CheckOrder(reading.origin, documents.unsaved, documents.roots, self._witness_dir)
        check = self._check = (asyncio.create_task(run_checker(self, order)), reading)
        await self._show_findings(reading, CheckOutcome([], ""))
        await asyncio.wait([check[0]])
        if self._check is not check:
            return "vmcheck was started again"
        self._check = None
        if check[0].cancelled():
            return self._tell("vmcheck was stopped: it was cancelled, or the program changed")
        await self._show_findings(reading, outcome := check[0].result())
        return self._tell(outcome.summary, is_bad=bool(outcome.findings))

    def report_server_error(self, error: Exception, source: object) -> None:
        """In the editor's log. A request's error is in its answer."""
        if source is not FeatureRequestError:
            self.window_log_message(types.LogMessageParams(types.MessageType.Error, repr(error)))

    @cached_property
    def _witness_dir(self) -> str:
        folder = tempfile.TemporaryDirectory(prefix="vmlsp-", ignore_cleanup_errors=True)
        return self._ending.enter_context(folder)

    async def _show_findings(self, reading: DeskReading, outcome: CheckOutcome) -> None:
        def show(documents: Documents) -> None:
            self.problems.add_findings(reading, outcome.findings)
            self.problems.refresh(documents)

        await self.work(show)

    def _tell(self, words: str, is_bad: bool = False) -> str:
        kind = types.MessageType.Warning if is_bad else types.MessageType.Info
        self.window_show_message(types.ShowMessageParams(kind, printable(words)))
        return words

    def _documents(self) -> Documents:
        return Documents(self.opened, self.roots, self.encoding)

    def _publish(self, params: types.PublishDiagnosticsParams) -> None:
        self._loop.call_soon_threadsafe(self.text_document_publish_diagnostics, params)

    def _refresh(self) -> None:
        self._put_off_look()
        documents, check = self._documents(), self._check

        def judge() -> None:
            if self.problems.refresh(documents):
                self._loop.call_soon_threadsafe(self._ask_for_new_hints)
            if check and not check[1].is_same_as(self.shelf.reading(documents, check[1].origin)):
                self._loop.call_soon_threadsafe(check[0].cancel)

        self._worker.start(judge).add_done_callback(self._after_refresh)

    def _after_refresh(self, done: asyncio.Future[None]) -> None:
        if not self._has_failed(done):
            self._worker.start(self.shelf.find_symbols).add_done_callback(self._has_failed)
        self._put_off_look()
        if self.opened:
            self._next_look = self._loop.call_later(_LOOK_EVERY, self._while_idle)

    def _while_idle(self) -> None:
        if gc.get_count()[0] > _OBJECTS_WHEN_IDLE:
            gc.collect()
        self._refresh()

    def _put_off_look(self) -> None:
        if self._next_look:
            self._next_look.cancel()

    def _has_failed(self, done: asyncio.Future[None]) -> bool:
        if isinstance(error := done.exception(), Exception):
            self.report_server_error(error, None)
        return error is not None

    def _ask_for_new_hints(self) -> None:
        can = self.client_capabilities.workspace
        if can and can.inlay_hint and can.inlay_hint.refresh_support:
            self.workspace_inlay_hint_refresh(None)
