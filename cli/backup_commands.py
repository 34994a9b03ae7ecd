"""Commands that put sources and workspaces aside, and bring them back."""

from pathlib import Path
from typing import Annotated

import typer

from ..report.backup_text import backup_lines, restore_lines, unload_lines
from ..report.workspace_text import load_lines
from ..workspace.progress import say
from .options import Format, Output, show, workspace_of

app = typer.Typer()
db_app = typer.Typer()


@app.command()
def unload(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="A source, or one of its files, as `status` shows.")],
) -> None:
    """Take a source out of the graph, and keep a copy that `reload` brings back."""
    from ..loader.unload import unload

    say("\n".join(unload_lines(unload(workspace_of(context), name))))


@app.command()
def reload(
    context: typer.Context,
    copy: Annotated[str, typer.Argument(help="A name that `copies` lists, or its source.")],
    name: Annotated[str | None, typer.Option(help="The source to put it in.")] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Swap what that source holds for the copy.")
    ] = False,
) -> None:
    """Bring back what `unload` or --replace dropped, without the original files."""
    from ..loader.unload import reload

    say("\n".join(load_lines(reload(workspace_of(context), copy, name=name, replace=replace))))


@app.command()
def copies(
    context: typer.Context,
    delete: Annotated[
        str | None, typer.Option(metavar="NAME", help="Delete this copy, for good.")
    ] = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """List the copies kept of what was unloaded or replaced."""
    from ..loader.unload import copies

    show(context, lambda workspace: copies(workspace, delete=delete), format, output)


@db_app.command()
def backup(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="The zip file to write.")],
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the file.")] = False,
) -> None:
    """Write the sources, verdicts, unloaded copies and models to one file."""
    from ..api.db import backup

    say("\n".join(backup_lines(backup(workspace_of(context), file, replace=replace))))


@db_app.command()
def restore(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A file that `db backup` wrote.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Set aside what the workspace holds.")
    ] = False,
) -> None:
    """Fill an empty workspace from a backup, and build its graph.

    sempath --workspace NEW_FOLDER db restore backup.zip
    """
    from ..api.db import restore

    say("\n".join(restore_lines(restore(workspace_of(context), file, replace=replace))))
