"""PubTator 3's relations."""

from ..format import Format

FORMATS: list[Format] = []
