import pytest

from tests.host.samples import start_vmrun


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
