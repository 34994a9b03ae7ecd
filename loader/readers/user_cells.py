"""What the cells of a user's table may hold."""

from ...workspace.input_file import InputFile
from ...workspace.user_table import Header
from ..part_writer import PartWriter

MAX_NAME_CHARACTERS = 2_000
UNFIT = f"an id or name has a control character or over {MAX_NAME_CHARACTERS:,} letters"
_DATE = "a spreadsheet turned an id or name into a date, as Excel does to the gene SEPT2"
_FORMULA_ERROR = "an id or name is a spreadsheet's error, such as #REF!"
# As a workbook stores it, and as Excel writes it to text. Oct-4 and DEC-205 are real names.
_MONTH = "(Jan|Feb|M[aä]r|Mrz|Apr|Ma[iy]|Jun|Jul|Aug|Sept?|O[ck]t|Nov|De[cz])"
_DATE_PATTERN = (
    rf"(?i)(19|20)\d\d-\d\d-\d\d( 00:00:00)?|\d\d?/\d\d?/(19|20)\d\d|\d\d\.\d\d\.(19|20)\d\d"
    rf"|\d\d?(-|\. ){_MONTH}(-\d\d|-\d{{4}})?|{_MONTH}-0\d"
)
_ERROR_PATTERN = r"#(NAME\?|(REF|VALUE|NUM|NULL|DIV/0|SPILL|CALC)!)"

# `known` is null for the words that programs write in an empty cell, but an id may be NA (a gene).
# `whole` takes 12.0 as 12. `truth` is null for what is neither true nor false.
_MACROS = rf"""
CREATE MACRO known(cell) AS
    if(lower(cell) IN ('', 'na', 'n/a', '#n/a', 'nan', 'null', 'none', '\n', '-'), NULL, cell);
CREATE MACRO whole(cell) AS regexp_replace(known(cell), '(?i)^pmid:? *|\.0+$', '', 'g');
CREATE MACRO truth(cell) AS try_cast(coalesce(whole(cell), '0') AS BOOLEAN);
CREATE MACRO given(cell) AS if(cell IN ('\N', 'NULL', 'null', '#N/A'), '', cell);
CREATE MACRO either(id, name) AS nfc_normalize(if(given(id) = '', given(name), id));
CREATE MACRO listed_papers(cell) AS CASE
    -- 12,345,678 may be one number, so it stays whole, and is rejected.
    WHEN regexp_full_match(cell, '\d{{1,3}}([, ]\d{{3}})+') THEN [cell]
    ELSE [whole(paper) FOR paper IN regexp_split_to_array(
        trim(regexp_replace(cell, '(?i)pmid:? *|[\[\]''"]', '', 'g')), '[\s,;|]+')] END;
CREATE MACRO is_unfit(text) AS
    length(text) > {MAX_NAME_CHARACTERS} OR regexp_matches(text, '[\x00-\x08\x0a-\x1f]');
"""


def define_macros(out: PartWriter) -> None:
    out.db.execute(_MACROS)


def start_reading(file: InputFile, header: Header, out: PartWriter) -> None:
    """Define the macros, and tell the user of each column that will not be read."""
    define_macros(out)
    read = set(header.positions.values())
    if unused := [cell for at, cell in enumerate(header.cells) if cell and at not in read]:
        out.notes.append(f"Columns of {file.path.name} that are not used: {', '.join(unused)}.")


def spoilt_by_spreadsheet(*columns: str) -> dict[str, str]:
    """Rules that reject a row if a spreadsheet replaced what one of these cells said."""
    return {
        cause: " OR ".join(f"regexp_full_match({column}, '{pattern}')" for column in columns)
        for cause, pattern in ((_DATE, _DATE_PATTERN), (_FORMULA_ERROR, _ERROR_PATTERN))
    }


def in_semrep_notation(column: str, header: Header) -> str:
    """SQL: under a heading of CUIs a bare number is a gene; elsewhere only `CUI|gene` is split."""
    pattern = "" if (header.heading(column) or "").endswith("cui") else r"^C\d{7}\|"
    return f"(is_piped_id({column}) AND regexp_matches({column}, '{pattern}'))"
