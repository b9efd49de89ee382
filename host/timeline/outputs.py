"""What `--timeline`, `--profile` and `--trace` listen with, and what they leave behind."""

from contextlib import suppress
from typing import BinaryIO

from host.cli.outputs import write_output
from host.quantities import format_time
from host.run.console import Console
from host.timeline.chrome import to_chrome_trace
from host.timeline.history import History
from host.timeline.probe import Listener
from host.timeline.profile import Profile
from host.timeline.svg import to_svg
from host.timeline.trace import Trace
from vm.errors import OptionError

_STDOUT = 1


class TimeOutputs:
    def __init__(
        self, timeline: str | None, profile: bool, trace: str | None, console: Console
    ) -> None:
        if timeline not in (None, "-") and not str(timeline).lower().endswith((".svg", ".json")):
            raise OptionError(
                f"--timeline {timeline}: end the name with .svg for a picture, "
                "or with .json for Perfetto"
            )
        self._timeline, self._trace_path, self._console = timeline, trace, console
        self._history = History() if timeline or profile else None
        self._profile = Profile() if profile else None
        self._trace = Trace(self._write_trace) if trace else None
        self._trace_file: BinaryIO | None = None

    @property
    def listeners(self) -> tuple[Listener, ...]:
        return tuple(filter(None, (self._history, self._profile, self._trace)))

    def finish(self) -> None:
        history = self._history
        if history:
            history.finish()
            if self._profile:
                self._console.tell(self._profile.report(history))
        if self._trace:
            self._trace.finish()
            if self._trace_file:
                self._trace_file.close()
        if history and self._timeline:
            as_json = self._timeline.lower().endswith(".json")
            write_output(self._timeline, to_chrome_trace(history) if as_json else to_svg(history))
            if as_json and history.detail_end < history.end:
                self._console.tell(
                    f"note: {self._timeline} holds only the first "
                    f"{format_time(history.detail_end)}, since the run has too many events"
                )

    def _write_trace(self, lines: bytes) -> None:
        assert self._trace_path
        if self._trace_path == "-":
            self._console.write(_STDOUT, b"\n" * self._console.output_mid_line + lines)
            return
        try:
            # Opened this late, so that a run that cannot start leaves an older trace alone.
            self._trace_file = self._trace_file or open(self._trace_path, "wb")  # noqa: SIM115
            self._trace_file.write(lines)
            self._trace_file.flush()
        except OSError as error:
            if self._trace_file:
                with suppress(OSError):
                    self._trace_file.close()
            raise OSError(error.errno, error.strerror, self._trace_path) from None
