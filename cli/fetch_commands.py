"""The command that downloads open data."""

from typing import Annotated

import typer

from ..report.workspace_text import load_lines
from ..workspace.progress import say
from .options import workspace_of

app = typer.Typer()


@app.command()
def fetch(
    context: typer.Context,
    names: Annotated[
        list[str],
        typer.Argument(metavar="NAME...", help="hetionet, pubtator, mesh, hgnc, doid or icite."),
    ],
) -> None:
    """Download open data and load it. Run it again to update.

    pubtator gives claims from the literature; mesh, hgnc and doid name their concepts; icite
    (14 GB) dates their papers. hetionet is a small curated graph. SEMPATH_MIRROR may give an
    address or a folder that holds the same files.

    sempath fetch pubtator mesh hgnc doid
    """
    from .. import fetch

    for line in load_lines(fetch(workspace_of(context), names)):
        say(line)
