"""What the cells of a user's table may hold."""

from ...workspace.input_file import InputFile
from ...workspace.user_table import Header
from ..part_writer import PartWriter

MAX_NAME_CHARACTERS = 2_000
UNFIT = f"an id or name has a control character or over {MAX_NAME_CHARACTERS:,} letters"

# `known` is null for the words that programs write in an empty cell, but an id may be NA (a gene).
# `whole` takes 12.0 as 12. `truth` is null for what is neither true nor false.
_MACROS = rf"""
CREATE MACRO known(cell) AS
    if(lower(cell) IN ('', 'na', 'n/a', 'nan', 'null', 'none', '\n', '-'), NULL, cell);
CREATE MACRO whole(cell) AS regexp_replace(known(cell), '(?i)^pmid:? *|\.0+$', '', 'g');
CREATE MACRO truth(cell) AS try_cast(coalesce(whole(cell), '0') AS BOOLEAN);
CREATE MACRO given(cell) AS if(cell IN ('\N', 'NULL', 'null', '#N/A'), '', cell);
CREATE MACRO either(id, name) AS nfc_normalize(if(given(id) = '', given(name), id));
CREATE MACRO is_unfit(text) AS
    length(text) > {MAX_NAME_CHARACTERS} OR regexp_matches(text, '[\x00-\x08\x0a-\x1f]');
"""


def start_reading(file: InputFile, header: Header, out: PartWriter) -> None:
    """Define the macros, and tell the user of each column that will not be read."""
    out.db.execute(_MACROS)
    read = set(header.positions.values())
    if unused := [cell for at, cell in enumerate(header.cells) if cell and at not in read]:
        out.notes.append(f"Columns of {file.path.name} that are not used: {', '.join(unused)}.")


def in_semrep_notation(column: str, header: Header) -> str:
    """SQL: under a heading of CUIs a bare number is a gene; elsewhere only `CUI|gene` is split."""
    pattern = "" if (header.heading(column) or "").endswith("cui") else r"^C\d{7}\|"
    return f"(is_piped_id({column}) AND regexp_matches({column}, '{pattern}'))"
