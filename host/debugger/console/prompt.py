"""The prompt on a terminal, with history, editing and completion."""

import asyncio
from collections.abc import Callable, Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.shortcuts import CompleteStyle

from host.debugger.console.completion import complete
from host.debugger.console.debugger import Debugger
from host.run.live import POLL_SECONDS


class _Completer(Completer):
    def __init__(self, debugger: Debugger) -> None:
        self._debugger = debugger

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        partial, names = complete(self._debugger, document.text_before_cursor)
        return (Completion(name, -len(partial)) for name in names)


class Prompt:
    def __init__(self, debugger: Debugger, text: str, idle: Callable[[], None] | None) -> None:
        """`idle` is called on the main thread, again and again, while the prompt waits."""
        self._idle = idle
        self._session: PromptSession[str] = PromptSession(
            [("bold ansiblue" if debugger.output.coloured else "", text)],
            completer=_Completer(debugger),
            complete_style=CompleteStyle.READLINE_LIKE,
            enable_suspend=True,
        )

    def read(self) -> str | None:
        """What was typed or pasted, or None after Ctrl-D. Ctrl-C starts the line again."""
        while True:
            try:
                return self._session.prompt(pre_run=self._start_idling)
            except KeyboardInterrupt:
                continue
            except EOFError:
                return None

    def _start_idling(self) -> None:
        async def keep_calling(idle: Callable[[], None]) -> None:
            while True:
                idle()
                await asyncio.sleep(POLL_SECONDS)

        if self._idle:
            self._session.app.create_background_task(keep_calling(self._idle))
