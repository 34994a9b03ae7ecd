"""Number the distinct ways in which a file's claims name concepts, and take each one apart."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, zip_longest

import numpy as np
import pyarrow as pa

from ..workspace.tables import GENE_PREFIX, NameRank, Origin
from .terms import with_room

CUI = re.compile(r"C[A-Z]?\d+", re.ASCII)
PIPED_ID = re.compile(rf"({CUI.pattern}|\|*\d+)(\|\d*)*", re.ASCII)
_SEPARATOR = "\x1f"
_KEYS_AT_A_TIME = 100_000
Named = tuple[str, str]  # an id and its name

# Readers give a claim's subject and object through this macro, or `ArgumentIndex.key`.
# `piped` marks SemRep's notation, in which a bare number is a gene.
# `types` is the concept's own, `type` the one in this claim.
ARGUMENT_MACRO = """
CREATE MACRO argument(id, name := '', type := '', types := '', generic := '', piped := '') AS
    concat_ws(chr(31), id, type, types, generic, piped, name)
"""
YES = "'1'"


class ArgumentIndex:
    def __init__(self) -> None:
        self._keys: dict[str, int] = {}
        self._rows = np.zeros(0, np.int64)

    def __len__(self) -> int:
        return len(self._keys)

    def key(
        self, id_: str, name: str = "", type_: str = "", generic: bool = False, piped: bool = False
    ) -> int:
        text = _SEPARATOR.join((id_, type_, "", "1" * generic, "1" * piped, name))
        return self._keys.setdefault(text, len(self._keys))

    def keys(self, arguments: pa.ChunkedArray) -> np.ndarray:
        """The key of each result of the macro."""
        encoded = arguments.combine_chunks().dictionary_encode()
        known = self._keys
        keys = [known.setdefault(text, len(known)) for text in encoded.dictionary.to_pylist()]
        return np.array(keys, np.int32)[encoded.indices.to_numpy()]

    def count(self, keys: np.ndarray, counts: np.ndarray) -> None:
        """Add to the rows that name each argument."""
        self._rows = with_room(self._rows, len(self._keys))
        np.add.at(self._rows, keys, counts)

    def ranks(self) -> np.ndarray:
        """Each key's place in the order of the ids."""
        order = pa.table({"text": list(self._keys), "key": np.arange(len(self._keys))})
        return np.argsort(order.sort_by("text")["key"].to_numpy()).astype(np.int32)

    def tables(self) -> Iterator[dict[str, list[tuple]]]:
        """The rows that the arguments add to each table, less those that no kept row names."""
        counted = zip(self._keys.items(), self._rows.tolist(), strict=False)
        while some := list(islice(counted, _KEYS_AT_A_TIME)):
            tables: dict[str, list[tuple]] = defaultdict(list)
            for (text, key), rows in some:
                if rows:
                    _describe(tables, key, text, rows)
            yield tables


def _describe(tables: dict[str, list[tuple]], key: int, text: str, rows: int) -> None:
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
