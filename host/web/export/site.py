"""Putting a site together, and telling what of the user's it holds."""

import json
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from host.course.lab import Lab
from host.web.assets import BUILT, require_page
from host.web.catalog import GAMES, folder_entry, make_catalog
from host.web.export.destination import check_destination, is_export, replace_site
from host.web.export.labs import public_part, tried_copy
from host.web.export.packs import Tree, digest, files_under
from host.web.export.privacy import why_private_in_work
from host.web.export.runtime import runtime_files
from host.web.folder import FolderContents, WorkFolder
from host.web.posters import poster
from vm.base.errors import OptionError


def export_site(
    destination: Path, path: Path | None, labs: Mapping[str, Lab], machine: str = ""
) -> list[str]:
    """Gives the lines of a report. Until all is ready, `destination` is not touched."""
    check_destination(destination)
    report, entry = [], None
    if path:
        folder = _public_work(path)
        entry = folder_entry(folder, labs, machine, static=True)
        report += _listing(str(path), folder.read())
    parts = {name: public_part(lab) for name, lab in labs.items()}
    with TemporaryDirectory() as copies:
        public = dict(labs)
        for name, lab in labs.items():
            if not lab.is_bundled:
                public[name], is_solved = tried_copy(lab, parts[name], Path(copies, name))
                report += _listing(f"the lab {name}", parts[name])
                if is_solved:
                    report.append("warning: its starter earns full marks. Is it your solution?")
        catalog = make_catalog("static", public, entry, machine)

    require_page()
    site = runtime_files(labs, {name: part.binaries for name, part in parts.items()})
    catalog["build"], page = _stamped(files_under(BUILT))
    site |= page | {"catalog.json": json.dumps(catalog).encode(), ".nojekyll": b""}
    site |= {f"posters/{game}.json": poster(game) for game in GAMES}
    replace_site(destination, site)
    megabytes = sum(map(len, site.values())) / 1e6
    return [*report, f"The site is in {destination} ({megabytes:.0f} MB)."]


def _stamped(page: Tree) -> tuple[str, Tree]:
    """A browser may keep a file for days, so each build of the page has addresses of its own."""
    build = digest(b"".join(page[name] for name in sorted(page)))
    index = page["index.html"].decode()
    for name in ("page.js", "page.css"):
        index = index.replace(f'"{name}"', f'"{name}?{build}"')
    return build, page | {"index.html": index.encode()}


def _public_work(path: Path) -> WorkFolder:
    def withhold(inner: Path) -> str | None:
        return "it is an export" if is_export(inner) else why_private_in_work(inner, folder.root)

    folder = WorkFolder(path, withhold)
    contents = folder.read()
    if contents.skipped and not contents.files:
        raise OptionError("\n".join([f"nothing in {path} may be published:", *contents.skipped]))
    return folder


def _listing(origin: str, contents: FolderContents) -> list[str]:
    names = sorted([*contents.files, *contents.binaries])
    lines = [*(names or ["nothing"]), *contents.skipped]
    return [f"Published from {origin}:", *(f"  {line}" for line in lines)]
