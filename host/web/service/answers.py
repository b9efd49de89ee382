"""One request in, one reply out. page/src/protocol.ts has the shape of each.

A request is `{"id": 1, "do": NAME, ...arguments}`. Its reply has the same id, and a `result` or
an `error`, which is a sentence for a person.
"""

import gc
import json
from collections.abc import Callable, Mapping
from pathlib import Path

from host.web import limits
from host.web.service.debugging import Debugging
from host.web.service.editing import Editing
from host.web.service.files import written_file
from host.web.service.jobs import Jobs
from host.web.service.reports import Json, describe_failure
from vm import engine
from vm.base.errors import OptionError
from vm.base.units import MIB
from vm.version import VERSION

_EDITING = "read alone reference listing complete define decode"
_DEBUGGING = "load move pause poll speed breakpoints watch key feed write interrupt address record"


class PageService:
    def __init__(self, labs: Mapping[str, Path], tell: Callable[[str], None]) -> None:
        """`labs` has folders by id. `tell` sends a message in the middle of a request."""
        self._tell, self._told = tell, ("", -1)
        self._editing = editing = Editing()
        self._debugging = debugging = Debugging(lambda: editing.reading)
        jobs = Jobs(labs, self._progress)
        self._answers: dict[str, Callable[..., object]] = {
            "hello": self._hello,
            "hover": self._hover,
            "written": self._written,
            "bugs": jobs.bugs,
            "grade": jobs.grade,
            "expectLab": jobs.expect_lab,
            **{name: getattr(editing, name) for name in _EDITING.split()},
            **{name: getattr(debugging, name) for name in _DEBUGGING.split()},
        }

    def answer(self, text: str) -> str:
        number = None
        try:
            if len(text) > limits.MESSAGE_BYTES:
                raise OptionError(f"a request can have at most {limits.MESSAGE_BYTES // MIB} MiB")
            request = json.loads(text)
            number = request.pop("id")
            return json.dumps({"id": number, "result": self._answers[request.pop("do")](**request)})
        except Exception as error:
            return json.dumps({"id": number, "error": describe_failure(error)})

    def _hello(self) -> str:
        engine.prepare(observed=True)  # now, and not as a stall in the first game
        gc.freeze()  # or each collection would search all the modules again
        return VERSION

    def _hover(self, file: str, line: int, column: int) -> Json | None:
        run, rom = self._debugging.current, self._editing.reading.rom
        is_same = run and rom and run.session.rom.identity == rom.identity
        return self._editing.hover(file, line, column, run.machine if run and is_same else None)

    def _written(self, name: str) -> str:
        run = self._debugging.current
        return written_file(run.machine if run else None, name)

    def _progress(self, doing: str, share: float) -> None:
        if (step := (doing, int(50 * share))) != self._told:
            self._told = step
            self._tell(json.dumps({"progress": {"doing": doing, "share": share}}))
