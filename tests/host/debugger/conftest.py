import pytest

from host.cli.vmdbg import main
from tests.host.conftest import Result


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
