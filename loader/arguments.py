"""Number the distinct ways in which a file's claims name concepts, and take each one apart."""

from collections import defaultdict
from itertools import zip_longest

import numpy as np
import pyarrow as pa

from ..workspace.tables import GENE_PREFIX, NameRank, Origin

_SEPARATOR = "\x1f"
Named = tuple[str, str]  # an id and its name

# Readers give a claim's subject and object through this macro. `piped` marks SemRep's notation,
# in which a bare number is a gene. `types` is the concept's own, `type` the one in this claim.
ARGUMENT_MACRO = """
CREATE MACRO argument(id, name := '', type := '', types := '', generic := '', piped := '') AS
    concat_ws(chr(31), id, type, types, generic, piped, name)
"""
YES = "'1'"


class ArgumentIndex:
    def __init__(self) -> None:
        self._keys: dict[str, int] = {}
        self._rows = np.zeros(0, np.int64)

    def encode(self, arguments: pa.ChunkedArray, counts: np.ndarray) -> np.ndarray:
        """Return each argument's key, and add `counts` to the rows that name it."""
        encoded = arguments.combine_chunks().dictionary_encode()
        known = self._keys
        keys = [known.setdefault(text, len(known)) for text in encoded.dictionary.to_pylist()]
        indices = encoded.indices.to_numpy()
        self._rows = np.pad(self._rows, (0, len(known) - len(self._rows)))
        self._rows[keys] += np.bincount(indices, counts, len(keys)).astype(np.int64)
        return np.array(keys, np.int32)[indices]

    def tables(self) -> dict[str, list[tuple]]:
        """The rows that the arguments add to each table."""
        tables: dict[str, list[tuple]] = defaultdict(list)
        for (text, key), rows in zip(self._keys.items(), self._rows.tolist(), strict=True):
            given, stated_type, types, generic, piped, name = text.split(_SEPARATOR, 5)
            concepts, genes = take_apart(given, name) if piped else ([(given, name)], [])
            for id_, own_name in concepts:
                tables["arguments"].append((key, given, id_, stated_type or None, rows))
                if own_name:
                    tables["names"].append((id_, own_name, NameRank.MENTION, rows))
                if types or generic:
                    tables["concepts"].append((id_, types or None, bool(generic), Origin.MENTION))
            for gene, symbol in genes:
                tables["xrefs"].append((concepts[0][0], gene))
                if symbol:
                    tables["names"].append((concepts[0][0], symbol, NameRank.SYNONYM, rows))
        return tables


def take_apart(ids: str, names: str) -> tuple[list[Named], list[Named]]:
    """Split SemRep's notation into the concepts that it stands for, and their genes.

    In `C0079419|7157` the CUI is the concept; in `902|903` each gene is one.
    """
    members = _members(ids, names)
    return (members, []) if members[0][0].startswith(GENE_PREFIX) else (members[:1], members[1:])


def _members(ids: str, names: str) -> list[Named]:
    """Pair piped ids with their names, dropping empty members."""
    if "|" not in ids:
        return [(GENE_PREFIX + ids if ids.isdigit() else ids, names)]
    return [
        (GENE_PREFIX + id_ if id_.isdigit() else id_, "" if name == "None" else name)
        for id_, name in zip_longest(ids.split("|"), names.split("|"), fillvalue="")
        if id_
    ]
