"""What an unload, a backup and a restore did, as lines of text."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from .workspace_text import graph_line

if TYPE_CHECKING:
    from ..loader.backup import Backup
    from ..loader.unload import UnloadReport


def unload_lines(report: "UnloadReport") -> Iterator[str]:
    for part in report.removed:
        yield f'Removed {part.file} from the source "{part.source}".'
    yield graph_line(report.build)
    yield from report.notes


def backup_lines(backup: "Backup") -> Iterator[str]:
    yield from _content_lines(backup)
    yield f"Wrote {backup.file} ({backup.file.stat().st_size:,} bytes)."


def restore_lines(backup: "Backup") -> Iterator[str]:
    yield from _content_lines(backup)
    yield from backup.notes
    yield graph_line(backup.build)
    yield f"Restored {backup.file}"


def _content_lines(backup: "Backup") -> Iterator[str]:
    yield f"Sources: {', '.join(sorted({part.source for part in backup.parts})) or 'none'}"
    yield f"Unloaded copies: {', '.join(backup.copies) or 'none'}"
    yield f"Models: {', '.join(backup.models) or 'none'}"
