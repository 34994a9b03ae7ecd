"""What a load did, what a workspace holds and how to log in, as lines of text."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..graph.remote import URI_VARIABLE, is_remote_set
from ..workspace.manifest import Build, Part

if TYPE_CHECKING:
    from ..graph.db import Login, RemoteLogin
    from ..graph.push import Pushed
    from ..graph.status import Status
    from ..loader.load import LoadReport

_NO_GDS = "It lacks the Graph Data Science plugin (GDS), which `summarize` needs."


def load_lines(report: "LoadReport") -> Iterator[str]:
    yield from _skipped_lines(report.skipped)
    for file, part in report.unchanged:
        yield f'{file}: already loaded, in the source "{part.source}".'
    for part in report.replaced:
        yield f'Removed {part.file} from the source "{part.source}".'
    for part in report.added:
        yield _part_line(part)
        for tally in part.rejected:
            yield f"  {tally.rows:,} rejected, first at line {tally.first_line}: {tally.cause}"
        for tally in part.left_out:
            yield f"  {tally.rows:,} left out: {tally.cause}"
        if part.bad_byte_rows:
            yield f"  {part.bad_byte_rows:,} rows held bytes that are not UTF-8, now read as \ufffd"
    for path in report.rejected_files:
        yield f"Rejected rows are listed in {path}"
    yield from report.notes
    if report.rebuilt and is_remote_set():
        yield f"The server of {URI_VARIABLE} gets this graph with `sempath db push --replace`."
    yield graph_line(report.build) + " (unchanged)" * (bool(report.build) and not report.rebuilt)
    yield f"{report.kept:,} rows kept, {report.rejected:,} rejected."


def status_lines(status: "Status") -> Iterator[str]:
    yield f"Workspace: {status.workspace}"
    yield graph_line(status.build)
    yield "Sources:" + " none. Add one with `sempath load FILE`, or try `sempath demo`." * (
        not status.parts
    )
    yield from (f"  {_part_line(part)}" for part in status.parts)
    yield f"Models: {', '.join(status.models) or 'none'}"
    own = f"running at {status.server.bolt_uri}" if status.server else "stopped"
    if status.remote:
        yield f"Server: {status.remote.remote}, from {URI_VARIABLE}"
        ready = "It holds this graph." if status.build else "It answers."
        yield f"  {status.remote.problem or ready}"
        if status.remote.has_gds is False:
            yield f"  {_NO_GDS}"
    yield f"{'Local server' if status.remote else 'Server'}: {own}"


def status_record(status: "Status") -> dict[str, Any]:
    server, remote = status.server, status.remote
    return {
        "workspace": str(status.workspace),
        "concepts": status.build.concepts if status.build else 0,
        "edges": status.build.edges if status.build else 0,
        "papers": status.build.papers if status.build else 0,
        "build": status.build and status.build.id,
        "sources": sorted({part.source for part in status.parts}),
        "files": [asdict(part) for part in status.parts],
        "models": list(status.models),
        "running": server is not None,
        "bolt_uri": server and server.bolt_uri,
        "browser_url": server and server.browser_url,
        "remote_uri": remote and remote.remote.uri,
        "remote_problem": remote and remote.problem,
        "remote_gds": remote and remote.has_gds,
    }


def login_lines(login: "Login | RemoteLogin") -> Iterator[str]:
    yield f"Browser:   {login.browser_url}"
    yield f"Bolt:      {login.bolt_uri}"
    yield f"Username:  {login.user}"
    file = getattr(login, "password_file", None)
    yield "Password:  " + (
        f"shown by `cat {shlex.quote(str(file))}`" if file else "that server's own"
    )


def push_lines(pushed: "Pushed") -> Iterator[str]:
    build, remote = pushed.build, pushed.remote
    sent = f"{pushed.concepts:,} concepts and {pushed.edges:,} edges in {pushed.seconds:,.0f} s"
    if (pushed.concepts, pushed.edges) == (build.concepts, build.edges):
        yield f"Copied {sent}."
    elif pushed.concepts or pushed.edges:
        yield f"Resumed an unfinished copy, and sent the remaining {sent}."
    else:
        yield "Nothing was left to copy."
    yield f"Neo4j at {remote} holds the graph: {build.concepts:,} concepts, {build.edges:,} edges."
    if not pushed.has_gds:
        yield _NO_GDS
    if not is_remote_set():
        yield f"To run analyses there, set {URI_VARIABLE}={remote.uri}"


def _skipped_lines(skipped: Sequence[Path]) -> Iterator[str]:
    """A line for each folder, since UMLS has dozens of other tables."""
    names: dict[Path, list[str]] = {}
    for path in skipped:
        names.setdefault(path.parent, []).append(path.name)
    for folder, own in names.items():
        if own[1:]:
            yield f"Skipped in {folder}, as no format that sempath reads: {', '.join(own)}"
        else:
            yield f"Skipped {folder / own[0]}: not a format that sempath reads."


def _part_line(part: Part) -> str:
    rejected = sum(tally.rows for tally in part.rejected)
    counts = f"{part.kept:,} rows kept, {rejected:,} rejected"
    return f'{part.file} ({part.kind}, source "{part.source}"): {counts}'


def graph_line(build: Build | None) -> str:
    if build is None:
        return "Graph: none yet"
    return f"Graph: {build.concepts:,} concepts, {build.edges:,} edges, {build.papers:,} papers"
