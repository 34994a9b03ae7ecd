"""What a UMLS release holds besides the tables that are read."""

import re
from pathlib import Path

from ..workspace.input_file import InputFile

FILE_LIST = "MRFILES.RRF"
_RELEASE = r"\d{4}A[A-D]"
_OTHER_TABLE = re.compile(
    r"(?i)(MR(AUI|COC|COLS|CUI|CXT|DEF|DOC|FILES|HIER|HIST|S?MAP|RANK|SAB|SAT|X[A-Z]+_[A-Z]+)"
    r"|(AMBIG|DELETED|MERGED)[CLS]UI)\.RRF"
)
# The lexicon, the lists of changes, and MetamorphoSys with its Java and its own copies of tables.
_EXTRAS = re.compile(
    rf"(?i)(^|/)(mmsys\.zip|META/(CHANGE|indexes)"
    rf"|{_RELEASE}(-full)?/(LEX|MMSYS|DOC|config|plugins|jre))(?=/|$)"
)


def is_other_table(name: str) -> bool:
    """Whether NLM gives this name to a table other than MRCONSO, MRREL and MRSTY."""
    return bool(_OTHER_TABLE.fullmatch(name))


def extras_holding(path: Path) -> Path | None:
    """The folder or archive of a release that holds `path` and nothing to load."""
    found = _EXTRAS.search(path.as_posix())
    return Path(found.string[: found.end()]) if found else None


def release_of(path: Path) -> str:
    """The release that a table's folder names, or else the zip that holds it."""
    folder = path.resolve().parent.as_posix()
    found = re.search(rf"({_RELEASE})/META$", folder) or re.search(
        rf"umls-({_RELEASE})[^/]*\.zip(/|$)", folder
    )
    return found[1] if found else ""


def stated_sizes(file_list: InputFile) -> dict[str, int]:
    """Each table's size in bytes, by MRFILES.RRF."""
    text = file_list.head_bytes.decode(errors="replace")
    rows = re.findall(r"(?m)^([^|\n]+)\|(?:[^|\n]*\|){4}(\d{1,18})\|", text)
    return {name.upper(): int(size) for name, size in rows}
