"""The manifest: which files a workspace holds, and which build serves them."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from .atomic import replacing
from .errors import WorkspaceError

FORMAT = 2


@dataclass(frozen=True)
class Tally:
    """The rows that one cause kept out of the tables."""

    cause: str
    rows: int
    first_line: int


@dataclass(frozen=True)
class Part:
    """One loaded file. The parts that share a `source` name are one source."""

    source: str
    kind: str
    file: str
    content_hash: str  # SHA-256 of the unpacked bytes
    release: str  # such as VER43_2024, where the file's name gives one
    curated: bool
    folder: str
    tables: tuple[str, ...]
    kept: int
    rejected: tuple[Tally, ...]  # faulty rows
    left_out: tuple[Tally, ...]  # sound rows that say nothing the graph holds
    bad_byte_rows: int
    vocabularies: tuple[str, ...] = ()  # the UMLS vocabularies read, if not all


@dataclass(frozen=True)
class Build:
    """One immutable graph."""

    id: str
    fingerprint: str  # equal for equal concepts, edges and aliases
    concepts: int
    edges: int
    papers: int


@dataclass(frozen=True)
class Manifest:
    parts: tuple[Part, ...] = ()
    build: Build | None = None

    def write(self, path: Path) -> None:
        with replacing(path) as draft:
            text = json.dumps({"format": FORMAT, **asdict(self)}, indent=1)
            draft.write_text(text + "\n", encoding="utf-8")

    @staticmethod
    def read(path: Path) -> "Manifest":
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] > FORMAT:
                raise WorkspaceError(
                    f"{path.parent} has workspace format {stored['format']}, and this sempath "
                    f"reads up to format {FORMAT}. Upgrade sempath."
                )
            build = stored["build"] and Build(**stored["build"])
            return Manifest(tuple(map(_part, stored["parts"])), build)
        except (ValueError, KeyError, TypeError) as error:
            raise WorkspaceError(
                f"{path} is damaged, or is not a sempath manifest ({error!r}). "
                "Restore it from a copy, or choose another folder with --workspace."
            ) from error


def _part(stored: dict) -> Part:
    for key in ("rejected", "left_out"):
        stored[key] = tuple(Tally(**tally) for tally in stored[key])
    stored["tables"] = tuple(stored["tables"])
    stored["vocabularies"] = tuple(stored.get("vocabularies", ()))
    return Part(**stored)
