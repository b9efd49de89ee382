"""The prompt on a terminal, with history, editing and completion."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress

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


def typed_lines(
    debugger: Debugger, prompt: Callable[[], str], idle: Callable[[], None] | None
) -> Iterator[str]:
    """What is typed or pasted, until Ctrl-D. Ctrl-C starts the line again, or drops `commands`.

    `idle` is called on the main thread, again and again, while the prompt waits.
    """
    session: PromptSession[str] = PromptSession(
        lambda: [("bold ansiblue" if debugger.output.coloured else "", prompt())],
        completer=_Completer(debugger),
        complete_style=CompleteStyle.READLINE_LIKE,
        enable_suspend=True,
    )

    async def keep_idling() -> None:
        while idle:
            idle()
            await asyncio.sleep(POLL_SECONDS)

    def start_idling() -> None:
        session.app.create_background_task(keep_idling())

    with suppress(EOFError):
        while True:
            try:
                yield from session.prompt(pre_run=start_idling).strip().split("\n")
            except KeyboardInterrupt:
                debugger.draft = None
