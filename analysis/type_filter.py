"""The --type option: a semantic type or a group."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..workspace.errors import InputError
from ..workspace.folder import Edition
from ..workspace.semantic_types import GROUPS, NO_GROUP, group_named, group_of_type, parse_types
from ..workspace.tables import open_tables


@dataclass(frozen=True)
class TypeFilter:
    type: str | None = None  # in lower case
    group: str | None = None

    def admits(self, group: str, types: Iterable[str]) -> bool:
        if self.type is not None:
            return self.type in map(str.lower, types)
        return self.group in (None, group)

    @staticmethod
    def parse(edition: Edition, text: str | None) -> "TypeFilter":
        """Read a group, else a type of this graph, else a word for a group, such as `drug`."""
        if text is None:
            return TypeFilter()
        if group := group_named(text):
            return TypeFilter(group=group)
        with open_tables(edition, "concept_totals") as db:
            rows = db.execute("SELECT DISTINCT lower(unnest(types)) FROM concept_totals").fetchall()
        held = sorted(type_ for (type_,) in rows)
        wanted = ",".join(parse_types(text)).lower()
        if wanted in held:
            return TypeFilter(type=wanted)
        if wanted in ("drug", "compound", "disease", "protein", "process"):
            return TypeFilter(group=group_of_type(wanted))
        groups = ", ".join(group.lower() for group in GROUPS if group != NO_GROUP)
        raise InputError(
            f'No concept has the type "{text}". Give a group ({groups}) '
            f"or one of this graph's types ({', '.join(held) or 'it has none'})."
        )
