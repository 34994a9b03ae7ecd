"""What all dictionaries share: an entry describes a concept, but makes none."""

from collections.abc import Iterable

from ...workspace.input_file import InputFile
from ...workspace.tables import NameRank, Origin
from ..batches import Batch
from ..format import Rules
from ..part_writer import PartWriter

SEPARATOR = "\x1f"  # joins a list into one cell


def entry_tables(
    *, id: str, name: str, type: str, synonyms: str, xrefs: str = ""
) -> dict[str, str]:
    """A dictionary's tables, from SQL over its rows. `synonyms` and `xrefs` are lists."""
    tables = {
        "concepts": f"SELECT {id} AS id, {type} AS types, {Origin.DICTIONARY} AS origin FROM rows",
        "names": f"""
            SELECT {id} AS id, {_tidy(name)} AS name, {NameRank.HEADING} AS rank, 1 AS rows
            FROM rows
            UNION ALL
            SELECT entry, {_tidy("synonym")}, {NameRank.SYNONYM}, 1
            FROM (SELECT {id} AS entry, unnest({synonyms}) AS synonym FROM rows)
            WHERE trim(synonym) NOT IN ('', '-')""",
    }
    if xrefs:
        listed = f"SELECT {id} AS id, unnest({xrefs}) AS xref FROM rows"
        tables["xrefs"] = f"FROM ({listed}) WHERE xref <> ''"
    return tables


def _tidy(name: str) -> str:
    """SQL for a name as people type it: with composed accents and ordinary spaces."""
    return f"trim(replace(nfc_normalize({name}), chr(160), ' '))"


def members(cell: str) -> str:
    """SQL for the list in a cell that was joined with `SEPARATOR`."""
    return f"string_split({cell}, chr({ord(SEPARATOR)}))"


def add_entries(file: InputFile, out: PartWriter, batches: Iterable[Batch], rules: Rules) -> None:
    out.add(batches, rules)
    out.notes.append(f"{file.path.name} names the concepts of other sources, and adds none itself.")
