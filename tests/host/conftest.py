from pathlib import Path
from typing import NamedTuple

import pytest

from host.cli.vmrun import main
from tests.host.samples import start_vmrun
from tests.host.stage import Stage
from vm import engine


@pytest.fixture
def launch(tmp_path):
    """Starts `vmrun` in the test's folder, with `source` saved there as p.s, and ends it after."""
    processes = []

    def start(*arguments, source=None, **options):
        if source is not None:
            (tmp_path / "p.s").write_text(source)
            arguments = ("p.s", *arguments)
        processes.append(start_vmrun(*arguments, cwd=tmp_path, **options))
        return processes[-1]

    yield start
    for process in processes:
        with process:
            process.kill()


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def vmrun(tmp_path, monkeypatch, capfd):
    """Runs the command in this process, on `source` and with `keys` as its key script."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))

    def run(options="", source=None, keys=None):
        arguments = options.split()
        if source is not None:
            Path("p.s").write_text(source)
            arguments.append("p.s")
        if keys is not None:
            Path("p.keys").write_text(keys)
            arguments += ["--keys", "p.keys"]
        try:
            status = main(arguments)
        except SystemExit as leaving:
            status = leaving.code
        return Result(status, *capfd.readouterr())

    return run


@pytest.fixture
def stage(monkeypatch, tmp_path):
    stage = Stage()
    clock = type("Clock", (), {"monotonic": lambda: stage.now, "sleep": stage.sleep})
    for module in ("loop", "live", "controls", "pacer"):
        monkeypatch.setattr(f"host.run.{module}.time", clock)
    clock.perf_counter = clock.monotonic
    monkeypatch.setattr(engine, "prepare", lambda *_: None)
    monkeypatch.chdir(tmp_path)
    return stage
