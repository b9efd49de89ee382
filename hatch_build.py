"""Builds vmweb's page with npm, for a wheel or an editable install.

Everything else works without the page, so no failure here fails the install.
"""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PATIENCE = 90  # seconds for each command
# Left to itself, npm retries a dead network for minutes.
INSTALL = "ci --omit=dev --ignore-scripts --no-audit --no-fund --no-update-notifier"
INSTALL += " --fetch-retries=0 --fetch-timeout=15000"


class PageHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        try:
            build_page(Path(self.root, "host", "web"))
        except OSError as error:
            self.app.display_warning(f"vmweb's page was not built: {error}")


def build_page(web: Path) -> None:
    """In a copy, which leaves a developer's node_modules as it is."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        page, built = Path(scratch, "page"), Path(scratch, "built")
        shutil.copytree(web / "page", page, ignore=shutil.ignore_patterns("node_modules"))
        run_npm(INSTALL, page)
        run_npm("run build --no-update-notifier", page)
        (built / "licences.txt").write_bytes(licences_in(page / "node_modules"))
        shutil.rmtree(web / "built", ignore_errors=True)
        shutil.copytree(built, web / "built", dirs_exist_ok=True)


def licences_in(modules: Path) -> bytes:
    return b"".join(
        b"%s\n\n%s\n\n" % (path.parent.relative_to(modules).as_posix().encode(), path.read_bytes())
        for path in sorted(modules.rglob("LICENSE*"))
        if path.is_file()
    )


def run_npm(arguments: str, folder: Path) -> None:
    if not (npm := shutil.which("npm")):
        raise OSError("npm is not installed")
    with TemporaryFile() as log:  # a pipe could be held open by a child of npm
        process = subprocess.Popen(
            [npm, *arguments.split()],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            status = process.wait(PATIENCE)
        except subprocess.TimeoutExpired:
            raise OSError(f"npm did not finish in {PATIENCE} seconds") from None
        finally:
            if process.poll() is None:
                end_with_children(process)
        if status:
            log.seek(0)
            raise OSError(f"npm failed:\n{log.read()[-2000:].decode('ascii', 'ignore')}")


def end_with_children(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
