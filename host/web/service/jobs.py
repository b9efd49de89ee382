"""Work that takes a while: finding bugs, and checking a lab. It gets a worker of its own."""

import re
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from host.web.service.project import held_files, project_beside, read_program, setup_of
from host.web.service.reports import Json, diagnostic_json
from vm import engine
from vm.base.errors import OptionError
from vm.base.units import CLOCK_HZ

_SHOWN = ("title", "passed", "earned", "points", "choice", "message", "case", "screen")
_COMMANDS = re.compile(r"\n *see it: vmrun .*\n *vmdbg .*")  # the page has a button for that


class Jobs:
    def __init__(self, labs: Mapping[str, Path], progress: Callable[[str, float], None]) -> None:
        self._labs, self._progress = labs, progress

    def bugs(
        self,
        files: dict[str, str],
        binaries: dict[str, str],
        sources: list[str],
        options: Json,
        keys: str | None,
        typed: str,
    ) -> Json:
        """`typed` is the console input, if the key script has none."""
        from host.checks.check import check_scenario, scenario_of

        held = held_files(files, binaries)
        _, project = project_beside(next(iter(sources), ""), held)
        reading = read_program(sources, held, options, project)
        if reading.rom is None:
            raise OptionError("the program has errors; mend them first")
        setup = setup_of(options, keys).for_program(reading)
        scenario = scenario_of(setup.boot(reading.rom), setup.script, setup.settings, None)
        with tempfile.TemporaryDirectory() as folder:
            verdict = check_scenario(
                scenario, keys is None, folder, [], self._progress, typed.encode
            )
            findings = [
                diagnostic_json(found.diagnostic, reading.shown)
                | {"cycle": found.cycle, "witness": _text_of(found.witness) or keys}
                for found in verdict.findings
            ]
        return {
            "findings": findings,
            "seconds": verdict.cycles / CLOCK_HZ,
            "ending": verdict.ending,
            "notCovered": verdict.not_covered,
            "usedTrialKeys": verdict.trial_keys,
        }

    def expect_lab(self) -> None:
        """Get ready while the student reads the handout."""
        import_module("host.course.grading")
        engine.prepare()

    def grade(self, lab: str, files: dict[str, str], binaries: dict[str, str]) -> Json:
        """Only labs that the page was started with: their checks are Python, and get run."""
        from host.course.feedback import harmless, score_line
        from host.course.grading import grade_submission
        from host.course.lab import load_lab

        if lab not in self._labs:
            raise OptionError("this page has no such lab")
        judge = load_lab(self._labs[lab])
        with tempfile.TemporaryDirectory() as folder:
            for name, data in held_files(files, binaries).items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_bytes(data)
            grade = grade_submission(judge, folder)
        results = [
            replace(r, message=harmless(_COMMANDS.sub("", r.message))) for r in grade.results
        ]
        return {
            "summary": score_line(grade),
            "score": grade.score,
            "maximum": grade.maximum,
            "problem": grade.problem and harmless(grade.problem),
            "warnings": [harmless(warning) for warning in grade.warnings[:5]],
            "choices": {name: choice._asdict() for name, choice in judge.choices.items()},
            "checks": [
                {
                    **{key: getattr(result, key) for key in _SHOWN},
                    "noReplay": result.no_replay,
                    "replay": next(iter(result.scripts.values()), None),
                }
                for result in results
            ],
        }


def _text_of(path: str | None) -> str:
    return Path(path).read_text(encoding="utf-8") if path else ""
