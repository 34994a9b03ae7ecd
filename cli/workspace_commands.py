"""Commands that fill a workspace and run its server."""

from pathlib import Path
from typing import Annotated

import typer

from ..report.demo_tour import print_tour
from ..report.export import RowFormat
from ..report.workspace_text import load_lines, login_lines, status_lines, status_record
from ..workspace.progress import printable, say
from ..workspace.result import Result
from .options import Format, Output, show, workspace_of

app = typer.Typer()
db_app = typer.Typer()


@app.command()
def demo(context: typer.Context) -> None:
    """Take a tour of a small model-written graph, in a workspace of its own."""
    from .. import demo

    print_tour(demo(workspace_of(context) if context.obj else None))


@app.command()
def load(
    context: typer.Context,
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...", help="Text files, MySQL dumps, workbooks, archives and folders."
        ),
    ],
    kind: Annotated[
        str | None,
        typer.Option(
            help="The format, if it is not recognised: predication, semrep, mrrel, triples..."
        ),
    ] = None,
    name: Annotated[str | None, typer.Option(help="The source to put the files in.")] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Swap what that source holds for these files.")
    ] = False,
    sab: Annotated[
        list[str] | None,
        typer.Option(metavar="MSH,MED-RT", help="Read only these UMLS vocabularies."),
    ] = None,
) -> None:
    """Load SemMedDB, UMLS, PubTator, Hetionet, dictionaries, verdicts or your own tables.

    A table of triples has the columns subject, predicate and object, and may have pmid, year,
    sentence and count. A table of concepts has id, name, types and synonyms.

    sempath load semmedVER43_2024_R_PREDICATION.csv.gz 2025AB/META
    """
    from .. import load

    report = load(
        workspace_of(context), paths, kind=kind, name=name, replace=replace, sab=sab or ()
    )
    for line in load_lines(report):
        say(line)


@app.command()
def status(context: typer.Context, format: Format = None, output: Output = None) -> None:
    """Show the workspace's sources, graph, models and server."""
    from .. import status

    found = status(workspace_of(context))
    if output or format not in (None, RowFormat.TABLE):
        record = status_record(found)
        show(context, lambda _: Result(list(record), [record]), format, output)
    else:
        print(printable("\n".join(status_lines(found))))


@app.command()
def browser(
    context: typer.Context,
    concept: Annotated[
        str | None, typer.Argument(help="Draw this concept's best supported edges.")
    ] = None,
    other: Annotated[str | None, typer.Argument(help="Draw the best paths to this one.")] = None,
    launch: Annotated[bool, typer.Option("--open/--no-open", help="Open a web browser.")] = True,
) -> None:
    """Open Neo4j Browser on the graph, and tell how to log in.

    sempath browser "fish oil" "Raynaud disease"
    """
    from .. import browser

    print("\n".join(login_lines(browser(workspace_of(context), concept, other, launch=launch))))
    if concept is not None:
        say("Log in, then run the query that waits in Browser's editor.")


@db_app.command()
def start(context: typer.Context) -> None:
    """Start the server. Any command that needs it does this too."""
    from .. import db

    print("\n".join(login_lines(db.start(workspace_of(context)))))


@db_app.command()
def stop(context: typer.Context) -> None:
    """Stop the server."""
    from .. import db

    say("Stopped Neo4j." if db.stop(workspace_of(context)) else "Neo4j was not running.")
