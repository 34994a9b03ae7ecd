"""The command that lists, prints and runs Cypher queries."""

import json
from typing import Annotated, Any

import typer

from ..workspace.errors import InputError
from .options import Format, Output, Top, show, workspace_of

app = typer.Typer()


@app.command()
def cypher(
    context: typer.Context,
    query: Annotated[
        str | None, typer.Argument(help="Cypher, or the name of a built-in query.")
    ] = None,
    param: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="A parameter: JSON, or else text. Repeatable."),
    ] = None,
    as_text: Annotated[
        bool, typer.Option("--show", help="Print the built-in query, to paste into Browser.")
    ] = False,
    internal: Annotated[
        bool, typer.Option("--all", help="List sempath's internal queries too.")
    ] = False,
    top: Top = 0,
    format: Format = None,
    output: Output = None,
) -> None:
    """Run a read-only Cypher query, or list the built-in ones.

    sempath cypher treatments --param disease=asthma

    sempath cypher 'MATCH (c:Gene) RETURN c.name, c.degree ORDER BY c.degree DESC LIMIT 5'
    """
    from .. import cypher

    parameters = dict(map(_parameter, param or []))
    options: dict[str, Any] = {"top": top, "all": internal, "show": as_text}
    if as_text and not (format or output):
        print(cypher(workspace_of(context), query, parameters, **options)[0]["query"])
    else:
        show(context, lambda ws: cypher(ws, query, parameters, **options), format, output)


def _parameter(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not name or not equals:
        raise InputError(f'--param takes NAME=VALUE; not "{text}".')
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value
