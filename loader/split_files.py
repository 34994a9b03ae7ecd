"""Join MRCONSO.RRF.aa.gz, .ab.gz and so on, which NLM may spread over several archives."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from pathlib import Path
from string import ascii_lowercase

from ..workspace.input_file import InputFile, SplitFile
from ..workspace.stored_file import StoredFile
from .umls_release import FILE_LIST, release_of, stated_sizes

# The letters stop short of the endings of compressed files: br, bz, gz, xz.
_PART = re.compile(r"(?i)(.+\.(?:rrf|csv|tsv|txt|sql))\.(?!b[rz]$)([a-f][a-z])(?:\.gz)?")
_LETTERS = ["".join(pair) for pair in product(ascii_lowercase, repeat=2)]

Parts = dict[str, StoredFile]  # by their letters


def whole_name(path: Path) -> str | None:
    """The name of the file that this is a part of."""
    found = _PART.fullmatch(path.name)
    return found[1] if found else None


def companions(part: Path) -> list[StoredFile]:
    """The other parts in this one's folder."""
    beside = (path for path in sorted(part.parent.iterdir()) if path != part and path.is_file())
    return [StoredFile.on_disk(path) for path in beside if whole_name(path) == whole_name(part)]


class SplitFiles:
    """The split files that the `files` are parts of."""

    def __init__(self, files: Iterable[StoredFile]) -> None:
        by_folder: dict[tuple[Path, str], Parts] = defaultdict(dict)
        self._file_lists: dict[Path | str, StoredFile] = {}
        self._joined: dict[Path, SplitFile] = {}
        for file in files:
            if found := _PART.fullmatch(file.path.name):
                by_folder[file.path.parent.resolve(), found[1]][found[2].lower()] = file
            if _is_file_list(file.path):
                self._file_lists[_place(file)] = file
        # Parts that lie apart are one file, unless they are a second copy of the same parts.
        by_place: dict[tuple[Path | str, str], list[Parts]] = defaultdict(list)
        self._parts: dict[tuple[Path, str], Parts] = {}
        for (folder, name), parts in by_folder.items():
            wholes = by_place[_place(next(iter(parts.values()))), name]
            whole = next((whole for whole in wholes if whole.keys().isdisjoint(parts)), None)
            if whole is None:
                wholes.append(whole := {})
            whole.update(parts)
            self._parts[folder, name] = whole

    def join(self, part: StoredFile) -> SplitFile:
        name = whole_name(part.path) or ""
        parts = self._parts[part.path.parent.resolve(), name]
        first = parts[min(parts)]
        if first.path not in self._joined:
            file = SplitFile(name, [parts[letters] for letters in sorted(parts)])
            if missing := [letters for letters in _LETTERS[: len(parts)] if letters not in parts]:
                raise file.incomplete(f"the part {name}.{missing[0]} is missing")
            if file_list := self._file_list(first):
                file.stated_bytes = stated_sizes(InputFile(file_list)).get(name.upper(), 0)
            self._joined[first.path] = file
        return self._joined[first.path]

    def _file_list(self, part: StoredFile) -> StoredFile | None:
        beside = [] if part.archives else filter(_is_file_list, part.path.parent.iterdir())
        return next(map(StoredFile.on_disk, beside), None) or self._file_lists.get(_place(part))


def _is_file_list(path: Path) -> bool:
    return path.name.upper().removesuffix(".GZ").removesuffix(".AA") == FILE_LIST


def _place(file: StoredFile) -> Path | str:
    """Its release, or else its folder if each archive were unpacked where it lies."""
    folders = [folder for folder in reversed(file.path.parents) if folder not in file.archives]
    unpacked = Path(file.path.anchor, *(folder.name for folder in folders))
    return release_of(file.path) or unpacked.resolve()
