"""Commands that put sources and workspaces aside, and bring them back."""

import typer

app = typer.Typer()
db_app = typer.Typer()
