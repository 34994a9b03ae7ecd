"""`sempath.db`: the server's calls, with the backups that also need the loader."""

import os
from typing import TYPE_CHECKING

from ..graph.db import *  # noqa: F403
from ..workspace.folder import Workspace

if TYPE_CHECKING:
    from ..loader.backup import Backup


def backup(
    workspace: Workspace, file: str | os.PathLike[str], *, replace: bool = False
) -> "Backup":
    """Write the sources, verdicts, unloaded copies and models to `file`, whole or not at all.

    A load may run meanwhile. The graph and the password are left out.
    `replace` overwrites a file that exists.
    """
    from ..loader.backup import write_backup

    return write_backup(workspace, file, replace)


def restore(
    workspace: Workspace, file: str | os.PathLike[str], *, replace: bool = False
) -> "Backup":
    """Fill an empty workspace from a backup, and build its graph. A failure changes nothing.

    `replace` restores over a workspace in use, whose other sources and models are set aside.
    """
    from ..loader.backup import restore_backup

    return restore_backup(workspace, file, replace)
