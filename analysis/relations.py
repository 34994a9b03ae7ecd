"""The edges of one concept, or between two."""

from dataclasses import dataclass

from ..graph.connection import connect
from ..workspace.folder import Workspace
from ..workspace.result import DEFAULT_TOP, Result, fetch_limit
from .lookup import resolve


@dataclass(frozen=True)
class Relation:
    subject: str
    subject_name: str
    predicate: str
    object: str
    object_name: str
    support: int
    against: int
    first_year: int | None
    source: str


def relations(
    workspace: Workspace, concept: str, other: str | None = None, *, top: int = DEFAULT_TOP
) -> Result[Relation]:
    """List edges in either direction, negated ones too, best supported first."""
    limit = fetch_limit(top)
    with connect(workspace) as graph:
        concept_id = resolve(graph, concept).id
        other_id = None if other is None else resolve(graph, other).id
        rows = graph.run("relations", concept=concept_id, other=other_id, limit=limit)
    notes = ["No edge joins them. `sempath paths` finds indirect links."] * (
        not rows and bool(other)
    )
    return Result(Relation, (Relation(**row) for row in rows), top=top, notes=notes)
