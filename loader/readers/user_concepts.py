"""A user's own table of concepts."""

import re
from collections import defaultdict
from collections.abc import Collection

from ...workspace.input_file import InputFile
from ...workspace.tables import NameRank, Origin
from ...workspace.user_table import Header, find_header, find_pair_header
from ..arguments import take_apart
from ..batches import table_batches
from ..format import Format, Rules
from ..part_writer import PartWriter
from .user_cells import UNFIT, in_semrep_notation, spoilt_by_spreadsheet, start_reading

_HEADINGS = {
    "id": ("id", "cui", "concept id", "identifier"),
    "name": ("name", "preferred name", "concept name", "label"),
    "types": (
        *("types", "type", "semtypes", "semtype", "semantic types", "semantic type"),
        *("kind", "category"),
    ),
    "synonyms": ("synonyms", "synonym", "aliases"),
}
_OPTIONAL = {"generic": ("generic",)}
_RULES = Rules(
    reject={
        "no id or name": "either(id, name) = ''",
        UNFIT: "is_unfit(id) OR is_unfit(name) OR is_unfit(types)",
        **spoilt_by_spreadsheet("id", "name", "synonyms"),
        "generic is not true or false": "truth(generic) IS NULL",
    },
    tables={},
)


def concept_header(file: InputFile) -> Header | None:
    def suffices(found: Collection[str]) -> bool:
        return len(_HEADINGS.keys() & found) >= 2 and ("id" in found or "name" in found)

    # A table of edges may have an id and a type too.
    return None if find_pair_header(file) else find_header(file, _HEADINGS | _OPTIONAL, suffices)


def _read(file: InputFile, out: PartWriter) -> None:
    header = concept_header(file)
    if header is None:
        raise file.error("no header with id, name and types.")
    start_reading(file, header, out)
    query = f"""
        SELECT either(id, name), nfc_normalize(given(name)), {in_semrep_notation("id", header)},
            known(types), truth(generic), nfc_normalize(coalesce(known(synonyms), ''))
        FROM rows"""
    for batch in table_batches(file, header, _HEADINGS | _OPTIONAL):
        out.select(batch, _RULES)
        tables: dict[str, list[tuple]] = defaultdict(list)
        for given, name, piped, types, generic, synonyms in out.db.execute(query).fetchall():
            concepts, genes = take_apart(given, name) if piped else ([(given, name)], [])
            for id_, own_name in concepts:
                # The members of a piped name, such as `TNF gene|TNF`, are synonyms too.
                others = [*own_name.split("|"), *re.split(r"[|;\n]", synonyms)]
                others += [symbol for _, symbol in genes]
                names = {other.strip(): NameRank.SYNONYM for other in others}
                names[own_name] = NameRank.TABLE
                tables["concepts"].append((id_, types, generic, Origin.TABLE))
                tables["names"] += [(id_, text, rank, 1) for text, rank in names.items() if text]
                tables["xrefs"] += [(id_, gene) for gene, _ in genes]
        out.write_rows(tables)


FORMATS = [Format("concepts", lambda file: concept_header(file) is not None, _read)]
