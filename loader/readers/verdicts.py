"""A curator's table of verdicts."""

from ..format import Format

FORMATS: list[Format] = []
