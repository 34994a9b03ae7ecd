"""Download open data into a workspace, and load it."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from ..workspace.errors import InputError
from ..workspace.folder import Workspace
from ..workspace.progress import say
from .download import NotThere, discard, download
from .load import LoadReport, load
from .open_sources import LICENCE_PAGE, LICENSED_SOURCES, OPEN_SOURCES, OpenSource

MIRROR_VARIABLE = "SEMPATH_MIRROR"
DOWNLOADS = "downloads"


def fetch(workspace: Workspace, *names: str | Iterable[str]) -> LoadReport:
    """Download open sources, and build the graph once. Newer files replace those fetched before.

    The names are hetionet, pubtator, mesh, hgnc, doid and icite. SEMPATH_MIRROR may give a web
    address or a folder that holds the same files.
    """
    chosen = _chosen(name for item in names for name in ([item] if isinstance(item, str) else item))
    mirror = os.environ.get(MIRROR_VARIABLE, "").strip()
    if mirror and not re.match(r"(?i)https?://", mirror):
        folder = Path(mirror.removeprefix("file://")).expanduser()
        return load(workspace, *(_in_folder(OPEN_SOURCES[n], folder) for n in chosen), replace=True)
    workspace.create()
    with workspace.lock(DOWNLOADS):
        folder = workspace.folder / DOWNLOADS
        folder.mkdir(exist_ok=True)
        files = []
        for name in chosen:
            say(f"Fetching {name} into {folder}")
            files += _downloaded(OPEN_SOURCES[name], mirror.rstrip("/"), folder)
        try:
            return load(workspace, files, replace=True)
        except InputError as error:
            # The server would call a faulty copy current, so it would never be replaced.
            for file in files:
                if str(error).startswith(str(file)):
                    discard(file)
            raise


def _chosen(names: Iterable[str]) -> list[str]:
    chosen = list(dict.fromkeys(name.lower() for name in names))
    choices = f"Choose from {', '.join(OPEN_SOURCES)}."
    for name in chosen:
        if name in LICENSED_SOURCES:
            raise InputError(
                f"{name} needs a UMLS licence, so sempath cannot fetch it. NLM grants one free at "
                f"{LICENCE_PAGE} . Then download {LICENSED_SOURCES[name]} and run "
                "`sempath load` on what you get. With no licence, use "
                "`sempath fetch pubtator mesh hgnc doid icite`."
            )
        if name not in OPEN_SOURCES:
            raise InputError(f'"{name}" is not a source that sempath can fetch. {choices}')
    if not chosen:
        raise InputError(f"Name at least one source to fetch. {choices}")
    return chosen


def _in_folder(source: OpenSource, folder: Path) -> list[Path]:
    for edition in source.editions():
        if (folder / edition[0]).exists():
            return [folder / name for name in edition]
    wanted = " or ".join(edition[0] for edition in source.editions())
    raise InputError(f"{MIRROR_VARIABLE} names the folder {folder}, which has no {wanted}.")


def _downloaded(source: OpenSource, mirror: str, folder: Path) -> list[Path]:
    """Download the newest edition that the server has, and delete those before it."""
    editions, absences = source.editions(), []
    for edition in editions:
        try:
            for name in edition:
                download(f"{mirror}/{name}" if mirror else source.address(name), folder / name)
        except NotThere as error:
            absences.append(str(error))
            continue
        for older in editions[editions.index(edition) + 1 :]:
            for name in older:
                discard(folder / name)
        return [folder / name for name in edition]
    raise NotThere("\n".join(dict.fromkeys(absences)))
