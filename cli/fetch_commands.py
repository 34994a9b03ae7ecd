"""The command that downloads open data."""

import typer

app = typer.Typer()
