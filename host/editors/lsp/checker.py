"""vmcheck in a process of its own, which can be ended at any moment.

It takes one pickled `CheckOrder`, and answers with lines: progress, and last an outcome.
"""

import os
import pickle
import threading
from base64 import b64encode
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from host.base.failures import describe_error
from host.base.shell import shell_line
from host.base.streams import set_pipes_aside
from host.editors.desk import Desk
from host.editors.programs import DeskReading, Origin
from vm.base.diagnostics import Diagnostic
from vm.base.errors import OptionError, Tick32Error

if TYPE_CHECKING:
    from host.checks.scenario import Progress


class CheckOrder(NamedTuple):
    origin: Origin
    unsaved: Mapping[Path, bytes]
    roots: Sequence[Path]
    witness_dir: str


class CheckOutcome(NamedTuple):
    findings: list[Diagnostic]
    summary: str


def main() -> None:
    incoming, outgoing = set_pipes_aside()
    order = pickle.load(incoming)

    def end_with_the_server() -> None:
        incoming.read()
        os._exit(0)

    def send(message: object) -> None:
        outgoing.write(b64encode(pickle.dumps(message)) + b"\n")
        outgoing.flush()

    threading.Thread(target=end_with_the_server, daemon=True).start()
    try:
        send(_check(order, lambda doing, share: send((doing, share))))
    except (Tick32Error, OSError) as error:
        send(CheckOutcome([], f"vmcheck could not run: {describe_error(error)}"))


def _check(order: CheckOrder, progress: "Progress") -> CheckOutcome:
    from host.base.granted import GrantedFolder
    from host.checks.check import check_scenario, scenario_of
    from host.scripts.reading import completed
    from vm.events import KeyScript
    from vm.machine import Machine

    main = order.origin.main
    reading = DeskReading(order.origin, Desk(order.unsaved, order.roots))
    if not reading.rom:
        raise OptionError("the program has errors; mend them first")
    script = completed(KeyScript(), reading.project, None, None)
    files = GrantedFolder(main.parent / (reading.project.files or ""))
    scenario = scenario_of(Machine(reading.rom, keys=script, files=files), script, {}, None)
    verdict = check_scenario(scenario, True, order.witness_dir, [], progress)
    findings = []
    for finding in verdict.findings:
        told = reading.as_edited(finding.diagnostic)
        if finding.witness:
            command = shell_line(["vmrun", main.name, "--keys", finding.witness])
            told = told._replace(help=f"{told.help}\nsee it: {command}")
        findings.append(told)
    gaps = [f"not covered: {gap}" for gap in verdict.not_covered]
    return CheckOutcome(findings, "; ".join([verdict.in_words(main.name), *gaps]))
