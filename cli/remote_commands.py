"""The command that copies the graph to a user's own server."""

import typer

db_app = typer.Typer()
