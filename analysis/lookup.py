"""From what a user types to concepts."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass

from ..graph.connection import Graph, connect
from ..workspace.errors import AmbiguousConcept, InputError, UnknownConcept
from ..workspace.folder import Workspace
from ..workspace.result import DEFAULT_TOP, Result, fetch_limit
from ..workspace.tables import GENE_PREFIX, resolve_aliases
from .type_filter import TypeFilter

MAX_TEXT_CHARACTERS = 2_000
_SEARCHED_WORDS = 30
_CHOICES_SHOWN = 10
_XREF, _SYNONYM = 2, 3  # values of `matched` in find.cypher


@dataclass(frozen=True)
class Concept:
    id: str
    name: str
    types: list[str]
    group: str
    degree: int

    def __str__(self) -> str:
        label = self.name if self.id == self.name else f"{self.id}  {self.name}"
        return f"{label} ({', '.join(self.types) or 'no type'}; degree {self.degree:,})"


def find(
    workspace: Workspace, text: str, *, type: str | None = None, top: int = DEFAULT_TOP
) -> Result[Concept]:
    """List the concepts whose id, name, xref or synonym holds the words of `text`.

    Whole matches come first, then the concepts with the most edges.
    """
    text, limit = _cleaned(text), fetch_limit(top)
    with connect(workspace) as graph:
        wanted = TypeFilter.parse(graph.edition, type)
        found = _search(graph, text, limit=limit, type=wanted.type, group=wanted.group)
    if not found:
        raise UnknownConcept(f'No concept matches "{text}". Try fewer words, or another name.')
    return Result(Concept, found, top=top)


def resolve(
    graph: Graph, text: str, *, expected: Collection[str] = (), hint: bool = True
) -> Concept:
    """Return the one concept that `text` names.

    An id beats a name, a name an xref, and an xref a synonym. The `expected` groups settle a tie.
    With `hint`, the error for an unknown concept lists the nearest ones.
    """
    text = _cleaned(text)
    ranked = _whole_matches(graph, text)
    other = _with_prefix(_straight(text))
    if not ranked and other != text and (ranked := _whole_matches(graph, other)):
        text = other
    if not ranked:
        near = "".join(f"\n  {c}" for c in (_search(graph, text, limit=5) if hint else ()))
        advice = f"The nearest are:{near}" if near else "Try `sempath find` with part of the name."
        raise UnknownConcept(f'No concept is called "{text}". {advice}')
    best = ranked[0][0]
    tied = [concept for matched, concept in ranked if matched == best]
    if len(tied) > 1 and best == _XREF:
        usual = text.upper().replace(GENE_PREFIX.upper(), GENE_PREFIX)
        merged_into = resolve_aliases(graph.edition, [text, usual]).values()
        tied = [concept for concept in tied if concept.id in merged_into] or tied
    tied = [concept for concept in tied if concept.group in expected] or tied
    if len(tied) == 1:
        return tied[0]
    choices = "".join(f"\n  {concept}" for concept in tied[:_CHOICES_SHOWN])
    more = "\n  ... `sempath find` lists them all." * (len(tied) > _CHOICES_SHOWN)
    raise AmbiguousConcept(
        f'"{text}" matches {len(tied)} concepts. Pass the id of one:{choices}{more}',
        tuple(concept.id for concept in tied),
    )


def _cleaned(text: str) -> str:
    if not 0 < len(text.strip()) <= MAX_TEXT_CHARACTERS:
        raise InputError(f"Name a concept in 1 to {MAX_TEXT_CHARACTERS:,} characters.")
    return unicodedata.normalize("NFC", text.strip())


def _with_prefix(text: str) -> str:
    """Read a bare gene number or MeSH id."""
    if text.isdigit():
        return GENE_PREFIX + text
    return f"MESH:{text}" if re.fullmatch(r"[CD]\d{6}(\d{3})?", text, re.IGNORECASE) else text


def _straight(text: str) -> str:
    """Text pasted from a document has curly apostrophes; vocabularies have straight ones."""
    return text.replace("’", "'")


def _whole_matches(graph: Graph, text: str) -> list[tuple[int, Concept]]:
    rows = graph.run("find", text=text, search=_phrase(text), worst=_SYNONYM, limit=fetch_limit(0))
    return [(row.pop("matched"), Concept(**row)) for row in rows]


def _search(graph: Graph, text: str, **options: object) -> list[Concept]:
    """Match every word, or its start. If that finds nothing, allow for slips of typing."""
    words = _straight(text).lower().split()[:_SEARCHED_WORDS]
    for loosely in ("*", "~"):
        search = " AND ".join(
            f"({_phrase(word)} OR {word}{loosely})"
            if word.isalnum() and len(word) > 2
            else _phrase(word)
            for word in words
        )
        if rows := graph.run("find", text=text, search=search, **options):
            return [Concept(**{k: v for k, v in row.items() if k != "matched"}) for row in rows]
    return []


def _phrase(text: str) -> str:
    """Quote text, so that Lucene takes none of it for syntax."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
