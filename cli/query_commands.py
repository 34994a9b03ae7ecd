"""Commands that look things up in the graph."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..workspace.result import DEFAULT_TOP
from .filter_options import filtered
from .options import Concept, Format, Generic, Negated, Output, Top, Type, show

app = typer.Typer()


@app.command()
@filtered
def find(
    context: typer.Context,
    text: Annotated[str, typer.Argument(help="Words of a name or synonym, or an id.")],
    type: Type = None,
    top: Top = DEFAULT_TOP,
    format: Format = None,
    output: Output = None,
    **filters: Any,
) -> None:
    """Find concepts by name, synonym, id or xref.

    sempath find "bladder cancer"
    """
    from .. import find

    show(context, lambda ws: find(ws, text, type=type, top=top, **filters), format, output)


@app.command()
@filtered
def relations(
    context: typer.Context,
    concept: Concept,
    other: Annotated[str | None, typer.Argument(help="Only the edges to this concept.")] = None,
    top: Top = DEFAULT_TOP,
    format: Format = None,
    output: Output = None,
    **filters: Any,
) -> None:
    """List the edges of a concept, or between two.

    sempath relations cisplatin "bladder cancer"
    """
    from .. import relations

    show(context, lambda ws: relations(ws, concept, other, top=top, **filters), format, output)


@app.command()
@filtered
def evidence(
    context: typer.Context,
    concept: Concept,
    other: Concept,
    counter: Annotated[
        bool, typer.Option("--counter", help="List only the negated and opposing claims.")
    ] = False,
    offset: Annotated[int, typer.Option(metavar="N", help="Skip this many rows.")] = 0,
    mentions: Annotated[
        bool, typer.Option("--mentions", help="Add each concept's words, offsets and score.")
    ] = False,
    top: Top = DEFAULT_TOP,
    format: Format = None,
    output: Output = None,
    **filters: Any,
) -> None:
    """Show the papers and sentences that link two concepts.

    sempath evidence cisplatin "bladder cancer" --predicate TREATS
    """
    from .. import evidence

    options: dict[str, Any] = {"counter": counter, "offset": offset, "top": top, **filters}
    show(
        context,
        lambda ws: evidence(ws, concept, other, mentions=mentions, **options),
        format,
        output,
    )


@app.command()
@filtered
def paths(
    context: typer.Context,
    source: Annotated[str | None, typer.Argument(help="An id, xref, name or synonym.")] = None,
    target: Annotated[str | None, typer.Argument(help="The other end.")] = None,
    pairs: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Run each pair of this table instead.")
    ] = None,
    hops: Annotated[int, typer.Option(help="The most edges in a path: 1 to 3.")] = 3,
    type: Annotated[
        list[str] | None,
        typer.Option(metavar="T", help="Pass only through this type or group. Repeatable."),
    ] = None,
    via: Annotated[
        list[str] | None,
        typer.Option(metavar="CONCEPT", help="Pass through this concept. Up to twice."),
    ] = None,
    pattern: Annotated[
        str | None, typer.Option(help='The hops to take, as "-INHIBITS-> gene -CAUSES|AFFECTS-".')
    ] = None,
    generic: Generic = False,
    negated: Negated = False,
    top: Top = 10,
    format: Format = None,
    output: Output = None,
    **filters: Any,
) -> None:
    """Rank the paths between two concepts.

    sempath paths "fish oil" "Raynaud disease"
    """
    from .. import paths

    options: dict[str, Any] = {"hops": hops, "generic": generic, "negated": negated, "top": top}
    options |= {"pairs": pairs, "type": type, "via": via, "pattern": pattern, **filters}
    show(context, lambda ws: paths(ws, source, target, **options), format, output)


@app.command()
@filtered
def discover(
    context: typer.Context,
    concept: Concept,
    type: Type = None,
    via_type: Annotated[
        str | None, typer.Option(help="Link only through this type or group.")
    ] = None,
    candidates: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Rank only the concepts in this list.")
    ] = None,
    generic: Generic = False,
    negated: Negated = False,
    top: Top = DEFAULT_TOP,
    format: Format = None,
    output: Output = None,
    **filters: Any,
) -> None:
    """Rank what is linked to a concept only indirectly.

    sempath discover "Raynaud disease" --type chemical
    """
    from .. import discover

    options: dict[str, Any] = {"type": type, "via_type": via_type, "candidates": candidates}
    options |= {"generic": generic, "negated": negated, "top": top, **filters}
    show(context, lambda ws: discover(ws, concept, **options), format, output)
