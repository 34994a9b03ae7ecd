"""The command that copies the graph to a user's own server."""

from pathlib import Path
from typing import Annotated

import typer

from ..report.workspace_text import push_lines
from ..workspace.errors import InputError
from ..workspace.progress import say
from .options import workspace_of

db_app = typer.Typer()


# Typer would repeat a stray argument in its error, and that may be a password.
@db_app.command(context_settings={"allow_extra_args": True})
def push(
    context: typer.Context,
    uri: Annotated[
        str | None,
        typer.Option(help="The server's Bolt address.", show_default="SEMPATH_NEO4J_URI"),
    ] = None,
    user: Annotated[
        str | None, typer.Option(help="Who logs in.", show_default="SEMPATH_NEO4J_USER, or neo4j")
    ] = None,
    database: Annotated[
        str | None,
        typer.Option(
            help="The database to fill.", show_default="SEMPATH_NEO4J_DATABASE, or the user's home"
        ),
    ] = None,
    password_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A file that holds the password.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Delete another sempath build that is there.")
    ] = False,
) -> None:
    """Copy the graph into your own Neo4j, 5.26 or later.

    The database must be empty. A push that was cut short resumes. The password comes from
    SEMPATH_NEO4J_PASSWORD, from a file, or from a hidden prompt.

    sempath db push --uri bolt://localhost:7687
    """
    from .. import db

    if context.args:
        raise InputError("`db push` takes options only. Give the server's address with --uri.")
    pushed = db.push(
        workspace_of(context),
        uri,
        user=user,
        database=database,
        password_file=password_file,
        replace=replace,
    )
    for line in push_lines(pushed):
        say(line)
