"""The built page, which the package's build makes with npm."""

from pathlib import Path

from vm.base.errors import Tick32Error

BUILT = Path(__file__).with_name("built")
SOURCES = Path(__file__).with_name("page")  # only in a checkout


def require_page() -> None:
    if all((BUILT / name).is_file() for name in ("index.html", "page.js", "worker.js")):
        return
    cure = "install Tick32 again, with `pip install --force-reinstall --no-cache-dir`"
    if SOURCES.is_dir():
        cure = f"run `npm ci` and `npm run build` in {SOURCES}"
    raise Tick32Error(
        "the page was not built when Tick32 was installed: that needs npm and a network\n"
        f"help: install Node.js, which has npm, then {cure}"
    )
