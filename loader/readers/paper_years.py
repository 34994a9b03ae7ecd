"""Any table of PMIDs and years."""

from ..format import Format

FORMATS: list[Format] = []
