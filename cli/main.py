"""The `sempath` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from .. import __version__
from ..workspace.errors import SempathError
from ..workspace.progress import say
from . import analysis_commands, query_commands, workspace_commands

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for commands in (workspace_commands, query_commands, analysis_commands):
    app.add_typer(commands.app)
app.add_typer(workspace_commands.db_app, name="db")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"sempath {__version__}")
        raise typer.Exit


@app.callback()
def choose_workspace(
    context: typer.Context,
    workspace: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="The workspace's folder.",
            show_default="SEMPATH_WORKSPACE, or one in your data folder",
        ),
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Find what the biomedical literature says, and implies, about diseases, drugs and genes.

    Start with `sempath demo`.
    """
    context.obj = workspace


def main() -> None:
    try:
        app(prog_name="sempath")
    except SempathError as error:
        sys.exit(_failed(str(error)))
    except OSError as error:
        sys.exit(_failed(f"{error.filename}: {error.strerror}." if error.filename else str(error)))


def _failed(message: str) -> int:
    say(f"Error: {message}")
    return 1
