"""The manifest: which files a workspace holds, and which build serves them."""

import json
import re
from dataclasses import asdict, dataclass, fields
from datetime import datetime
from pathlib import Path

from .atomic import replacing
from .errors import WorkspaceError

# Format 2 added verdicts and the last two fields of Part, whose defaults describe format 1.
FORMAT = 2
FOLDER_ID = "[0-9a-f]{12}"
MALFORMED = (ValueError, KeyError, TypeError)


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
    judged_at: str = ""  # when a table of verdicts was last loaded, in ISO form with its zone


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

    def text(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)}, indent=1) + "\n"

    def write(self, path: Path) -> None:
        with replacing(path) as draft:
            draft.write_text(self.text(), encoding="utf-8")

    @staticmethod
    def parse(text: bytes, holder: Path) -> "Manifest":
        """Read the manifest of `holder`. Raises one of MALFORMED if it is none."""
        stored = json.loads(text)
        refuse_newer(stored["format"], holder)
        build = stored["build"] and Build(**stored["build"])
        return Manifest(tuple(map(_part, stored["parts"])), build)

    @staticmethod
    def read(path: Path) -> "Manifest":
        try:
            return Manifest.parse(path.read_bytes(), path.parent)
        except MALFORMED as error:
            raise WorkspaceError(
                f"{path} is damaged, or is not a sempath manifest ({error!r}). Choose another "
                "folder with --workspace; `sempath db restore` can fill it from a backup."
            ) from error


def refuse_newer(format_: int, holder: Path) -> None:
    if format_ > FORMAT:
        raise WorkspaceError(
            f"{holder} has workspace format {format_}, and this sempath reads up to format "
            f"{FORMAT}. Upgrade sempath."
        )


def _part(stored: dict) -> Part:
    for key in ("rejected", "left_out"):
        stored[key] = tuple(Tally(**tally) for tally in stored[key])
    stored["tables"] = tuple(stored["tables"])
    stored["vocabularies"] = tuple(stored.get("vocabularies", ()))
    part = Part(**stored)
    # A backup may come from anyone, and these values reach paths and SQL.
    for field in fields(Part):
        if field.type in (str, int, bool) and type(getattr(part, field.name)) is not field.type:
            raise TypeError(f"the {field.name} of a file is of the wrong type")
    if not re.fullmatch(FOLDER_ID, part.folder) or not all(map(str.isidentifier, part.tables)):
        raise ValueError(f"the tables of {part.file} are not in a folder of sempath's")
    if "verdicts" in part.tables and datetime.fromisoformat(part.judged_at).tzinfo is None:
        raise ValueError(f"the time of {part.file} has no zone")
    return part
