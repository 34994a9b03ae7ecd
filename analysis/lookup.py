"""From what a user types to concepts."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass

from ..graph.connection import Graph
from ..workspace.errors import AmbiguousConcept, InputError, UnknownConcept
from ..workspace.result import Drawn, fetch_limit
from ..workspace.tables import GENE_PREFIX, resolve_aliases

MAX_TEXT_CHARACTERS = 2_000
_SEARCHED_WORDS = 30
_CHOICES_SHOWN = 10
_XREF, _SYNONYM, _INITIALS, _LAST = 2, 3, 4, 8  # values of `matched` in find.cypher


@dataclass(frozen=True)
class Concept:
    id: str
    name: str
    types: list[str]
    group: str
    degree: int

    @property
    def drawn(self) -> Drawn:
        return Drawn([(self.id,)])

    def __str__(self) -> str:
        label = self.name if self.id == self.name else f"{self.id}  {self.name}"
        return f"{label} ({', '.join(self.types) or 'no type'}; degree {self.degree:,})"


Match = tuple[int, Concept]  # with `matched` of find.cypher: the lower, the better


def resolve(
    graph: Graph, text: str, *, expected: Collection[str] = (), hint: bool = True
) -> Concept:
    """Return the one concept that `text` names.

    An id beats a name, a name an xref, and an xref a synonym. The `expected` groups settle a tie.
    With `hint`, the error for an unknown concept lists the nearest ones.
    """
    text = cleaned(text)
    ranked = _whole_matches(graph, text)
    other = _with_prefix(_straight(text))
    if not ranked and other != text and (ranked := _whole_matches(graph, other)):
        text = other
    if not ranked:
        near = "".join(f"\n  {c}" for _, c in (search(graph, text, limit=5) if hint else ()))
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


def cleaned(text: str) -> str:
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


def _whole_matches(graph: Graph, text: str) -> list[Match]:
    return _matches(graph, text, _phrase(text), worst=_SYNONYM, limit=fetch_limit(0))


def search(graph: Graph, text: str, *, limit: int, **options: object) -> list[Match]:
    """Match every word or its start, and initials; else allow for one slip in a word, then two."""
    words = _straight(text).lower().split()[:_SEARCHED_WORDS]

    def matching(ending: str, shortest: int) -> list[Match]:
        query = " AND ".join(
            f"({_phrase(word)} OR {word}{ending})"
            if word.isalnum() and len(word) >= shortest
            else _phrase(word)
            for word in words
        )
        return _matches(graph, text, query, limit=limit, **options)

    found = matching("*", 3)
    if re.fullmatch("[A-Za-z]{2,6}", text) and not (found and found[0][0] <= _SYNONYM):
        # In capitals, initials are likelier than the start of a word.
        spelt = _with_initials(graph, text, limit=limit, **options)
        ranked = [*spelt, *found] if text.isupper() else [*found, *((_LAST, c) for _, c in spelt)]
        firsts = {concept.id: (matched, concept) for matched, concept in reversed(ranked)}
        found = [firsts[id_] for id_ in dict.fromkeys(c.id for _, c in ranked)][:limit]
    return found or matching("~1", 3) or matching("~2", 5)


def _with_initials(graph: Graph, letters: str, **options: object) -> list[Match]:
    query = " AND ".join(f"name:{letter}*" for letter in letters.lower())
    pattern = "(?iU)" + r"\W+".join(rf"{letter}\w*" for letter in letters) + r"\W*"
    return _matches(graph, letters, query, initials=pattern, worst=_INITIALS, **options)


def _matches(graph: Graph, text: str, query: str, **options: object) -> list[Match]:
    rows = graph.run("find", text=text, search=query, **options)
    return [(row.pop("matched"), Concept(**row)) for row in rows]


def _phrase(text: str) -> str:
    """Quote text, so that Lucene takes none of it for syntax."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
