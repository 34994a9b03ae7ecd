"""A pattern of a path, written as paths are: `drug -INHIBITS-> gene -CAUSES|AFFECTS- disease`."""

import re
from dataclasses import dataclass

from ..workspace.errors import InputError
from ..workspace.predicates import SYMMETRIC, canonical

MAX_CHARACTERS = 2_000
_ARROW = re.compile(r"(<?)-\[?:?([\w|*]*)\]?-(>?)")
_EXAMPLE = 'such as "-INHIBITS-> gene -CAUSES|AFFECTS-"'


@dataclass(frozen=True)
class Arrow:
    predicates: frozenset[str]  # empty for any
    forward: bool | None  # None for either way

    def runs(self, predicate: str, forward: bool) -> bool:
        return self.forward in (None, forward) or predicate in SYMMETRIC


@dataclass(frozen=True)
class PathPattern:
    arrows: tuple[Arrow, ...]
    middles: tuple[tuple[str, ...], ...]  # the types that each may have; none for any

    @staticmethod
    def parse(text: str) -> "PathPattern":
        """Words before the first arrow and after the last stand for the ends, and are not read."""
        pieces = _ARROW.split(text) if len(text) <= MAX_CHARACTERS else [text]
        words, backs, names, aheads = (pieces[start::4] for start in range(4))
        is_stray = any(re.search(r"[<>]|(^|\s)-|-(\s|$)", word) for word in words)
        if not names or is_stray or any(map(all, zip(backs, aheads, strict=True))):
            raise InputError(f"--pattern takes arrows, with types between them, {_EXAMPLE}.")
        arrows = [
            Arrow(frozenset(map(canonical, _choices(name))), bool(ahead) if back or ahead else None)
            for back, name, ahead in zip(backs, names, aheads, strict=True)
        ]
        return PathPattern(tuple(arrows), tuple(map(_choices, words[1:-1])))


def _choices(text: str) -> tuple[str, ...]:
    choices = tuple(filter(None, (choice.strip(" ()\t") for choice in text.split("|"))))
    return () if "*" in choices else choices
