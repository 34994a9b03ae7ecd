"""Dictionaries of genes and diseases."""

from ..format import Format

FORMATS: list[Format] = []
