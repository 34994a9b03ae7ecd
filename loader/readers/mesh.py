"""MeSH."""

from ..format import Format

FORMATS: list[Format] = []
