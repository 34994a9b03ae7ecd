"""Commands that look things up in the graph."""

from typing import Annotated, Any

import typer

from ..workspace.result import DEFAULT_TOP
from .options import Concept, Format, Generic, Negated, Output, Top, Type, show

app = typer.Typer()


@app.command()
def find(
    context: typer.Context,
    text: Annotated[str, typer.Argument(help="Words of a name or synonym, or an id.")],
    type: Type = None,
    top: Top = DEFAULT_TOP,
    format: Format = None,
    output: Output = None,
) -> None:
    """Find concepts by name, synonym, id or xref.

    sempath find "bladder cancer"
    """
    from .. import find

    show(context, lambda ws: find(ws, text, type=type, top=top), format, output)


@app.command()
def relations(
    context: typer.Context,
    concept: Concept,
    other: Annotated[str | None, typer.Argument(help="Only the edges to this concept.")] = None,
    top: Top = DEFAULT_TOP,
    format: Format = None,
    output: Output = None,
) -> None:
    """List the edges of a concept, or between two.

    sempath relations cisplatin "bladder cancer"
    """
    from .. import relations

    show(context, lambda ws: relations(ws, concept, other, top=top), format, output)


@app.command()
def evidence(
    context: typer.Context,
    concept: Concept,
    other: Concept,
    predicate: Annotated[str | None, typer.Option(help="Only claims with this predicate.")] = None,
    offset: Annotated[int, typer.Option(metavar="N", help="Skip this many rows.")] = 0,
    mentions: Annotated[
        bool, typer.Option("--mentions", help="Add each concept's words, offsets and score.")
    ] = False,
    top: Top = DEFAULT_TOP,
    format: Format = None,
    output: Output = None,
) -> None:
    """Show the papers and sentences that link two concepts.

    sempath evidence cisplatin "bladder cancer" --predicate TREATS
    """
    from .. import evidence

    options: dict[str, Any] = {"predicate": predicate, "offset": offset, "top": top}
    show(
        context,
        lambda ws: evidence(ws, concept, other, mentions=mentions, **options),
        format,
        output,
    )


@app.command()
def paths(
    context: typer.Context,
    source: Concept,
    target: Concept,
    hops: Annotated[int, typer.Option(help="The most edges in a path: 1 to 3.")] = 3,
    generic: Generic = False,
    negated: Negated = False,
    top: Top = 10,
    format: Format = None,
    output: Output = None,
) -> None:
    """Rank the paths between two concepts.

    sempath paths "fish oil" "Raynaud disease"
    """
    from .. import paths

    options: dict[str, Any] = {"hops": hops, "generic": generic, "negated": negated, "top": top}
    show(context, lambda ws: paths(ws, source, target, **options), format, output)
