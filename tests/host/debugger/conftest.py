from functools import cache

import pytest

from host.cli.vmdbg import main
from tests.host.conftest import Result
from tests.host.debugger.programs import built_shapes


@pytest.fixture
def vmdbg(tmp_path, monkeypatch, capfd):
    """Runs the commands under --batch, on a program's path or its text."""
    monkeypatch.chdir(tmp_path)

    def run(program, *commands, options=()):
        if "\n" in str(program):
            (tmp_path / "p.s").write_text(program)
            program = "p.s"
        given = [word for command in commands for word in ("-ex", command)]
        return Result(main([str(program), "--batch", *options, *given]), *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def shapes(tmp_path_factory):
    """Gives shapes.c as GCC builds it with some flags."""
    return cache(lambda flags="-O0": built_shapes(tmp_path_factory.mktemp("shapes"), flags))
