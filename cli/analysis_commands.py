"""Commands that summarise and predict."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..analysis.prediction.options import DEFAULT_LEVEL, DEFAULT_METHOD
from ..analysis.summary.options import DEFAULT_BUDGET, MIN_IDF
from ..workspace.result import DEFAULT_TOP
from .filter_options import Descendants
from .options import Concept, Format, Generic, Negated, Output, Top, Type, show

app = typer.Typer()


@app.command()
def summarize(
    context: typer.Context,
    seed: Concept,
    depth: Annotated[int, typer.Option(help="4 is two hops; 6 is three.")] = 4,
    type: Type = None,
    method: Annotated[str, typer.Option(help="km, or pagerank for support alone.")] = "km",
    directed: Annotated[
        bool, typer.Option("--directed", help="Follow edges forwards only.")
    ] = False,
    generic: Generic = False,
    negated: Negated = False,
    descendants: Descendants = False,
    min_idf: Annotated[
        float, typer.Option(help="Leave out concepts whose IDF is lower; 0 keeps all.")
    ] = MIN_IDF,
    budget: Annotated[
        int, typer.Option(help="The most edges to read beyond the seed's own; 0 for no limit.")
    ] = DEFAULT_BUDGET,
    top: Top = DEFAULT_TOP,
    format: Format = None,
    output: Output = None,
) -> None:
    """Rank what the literature ties to a disease, drug or gene.

    sempath summarize "bladder cancer" --depth 6 --type gene
    """
    from .. import summarize

    call = partial(
        summarize,
        seed=seed,
        depth=depth,
        type=type,
        method=method,
        directed=directed,
        generic=generic,
        negated=negated,
        descendants=descendants,
        min_idf=min_idf,
        budget=budget,
        top=top,
    )
    show(context, call, format, output)


@app.command()
def train(
    context: typer.Context,
    relation: Annotated[str, typer.Option(help="The predicate to learn.")] = "TREATS",
    positives: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own table of subject and object.")
    ] = None,
    from_graph: Annotated[
        bool, typer.Option("--from-graph", help="Learn from the graph's edges, not MRREL's pairs.")
    ] = False,
    method: Annotated[
        str,
        typer.Option(
            help="analogies uses other known pairs as steps; patterns is the paper's form."
        ),
    ] = DEFAULT_METHOD,
    level: Annotated[
        str, typer.Option(help="What a pattern keeps of concepts: predicates, groups or types.")
    ] = DEFAULT_LEVEL,
    length: Annotated[int, typer.Option(help="The most edges in a pattern: 1 to 3.")] = 3,
    min_pairs: Annotated[
        int | None,
        typer.Option(help="Keep the patterns of this many pairs.", show_default="2% of them"),
    ] = None,
    seed: Annotated[int, typer.Option(help="For the negatives and the held-out fifth.")] = 0,
    name: Annotated[
        str | None, typer.Option(help="Save the model as this.", show_default="the relation")
    ] = None,
    check: Annotated[bool, typer.Option(help="First score a held-out fifth.")] = True,
    format: Format = None,
    output: Output = None,
) -> None:
    """Learn a relation from the path patterns of known pairs.

    sempath train --relation TREATS
    """
    from .. import train

    call = partial(
        train,
        relation=relation,
        positives=positives,
        from_graph=from_graph,
        method=method,
        level=level,
        length=length,
        min_pairs=min_pairs,
        seed=seed,
        name=name,
        check=check,
    )
    show(context, call, format, output)


@app.command()
def predict(
    context: typer.Context,
    subject: Annotated[str | None, typer.Option(help="Rank objects for this drug, say.")] = None,
    object: Annotated[str | None, typer.Option(help="Rank subjects for this disease, say.")] = None,
    pairs: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Rank a table of subject and object.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="A trained model.", show_default="the only one, or treats")
    ] = None,
    type: Type = None,
    new: Annotated[bool, typer.Option("--new", help="Leave out the known pairs.")] = False,
    descendants: Descendants = False,
    top: Top = DEFAULT_TOP,
    format: Format = None,
    output: Output = None,
) -> None:
    """Rank likely treatments, or another trained relation.

    sempath predict --object "Raynaud disease" --new
    """
    from .. import predict

    call = partial(
        predict,
        subject=subject,
        object=object,
        pairs=pairs,
        model=model,
        type=type,
        new=new,
        descendants=descendants,
        top=top,
    )
    show(context, call, format, output)
