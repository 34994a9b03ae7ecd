"""Make a build's Neo4j store from Parquet files, and clear away builds that nobody uses."""

import os
import re
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..cypher import named_query
from ..workspace.folder import Workspace
from ..workspace.progress import progress
from ..workspace.receipts import discard
from . import java
from .server import DATABASE, Server
from .settings import write_settings

SMALL_IMPORT = 2 * java.MB
_STAGE_SHARES = (0.05, 0.6, 0.28, 0.07)  # of the time: nodes, edges, links, counts


def create_store(server: Server, nodes: Path, edges: list[Path]) -> None:
    """Bulk-import the files, then add the indexes in the store's one writable start."""
    java.prepare_runtime()
    server.prepare()
    server.store.mkdir()
    with ThreadPoolExecutor(1) as pool:
        password_set = pool.submit(server.set_password)
        _import(server, nodes, edges)
        password_set.result()
    try:
        ports = server.start(indexing=True)
        with (
            progress("Indexing names"),
            server.driver(ports) as driver,
            driver.session(database=DATABASE) as session,
        ):
            for statement in named_query("create_indexes").text.split(";"):
                session.run(statement).consume()  # pyright: ignore[reportArgumentType]
    finally:
        server.stop()


def _import(server: Server, nodes: Path, edges: list[Path]) -> None:
    # The heap and the page cache get this each. The old build's server may be running too.
    heap = min(max(java.machine_memory() // 8, 256 * java.MB), 1024 * java.MB)
    write_settings(server.home, server.store, {"server.memory.pagecache.size": heap})
    size = sum(file.stat().st_size for file in [nodes, *edges])

    # The importer reads a path as a regular expression and splits it at commas.
    def relative(file: Path) -> str:
        return Path(os.path.relpath(file, server.home)).as_posix()

    arguments = [
        *("database", "import", "full", "--input-type=parquet", "--id-type=actual"),
        # A ceiling, from which the importer subtracts its heap. Short of room, it links edges in
        # many passes.
        f"--max-off-heap-memory={heap + java.machine_memory() // 4}",
        "--report-file=import.report",
        f"--nodes={relative(nodes)}",
        *(f"--relationships={relative(file)}" for file in edges),
    ]
    small = size < SMALL_IMPORT
    with progress("Importing into Neo4j", 1) as advance:
        watch = _ImportWatch(advance)
        java.run_admin(
            server.home, "import the graph", arguments, heap=heap, small=small, watch=watch
        )
    # The importer pads its log of one empty transaction to 256 MB.
    for log in (server.store / "transactions" / DATABASE).glob("neostore.transaction.db.*"):
        os.truncate(log, min(java.MB, log.stat().st_size))


class _ImportWatch:
    """Advance a bar by what the importer prints: each of its four stages, in percent."""

    def __init__(self, advance: Callable[[float], None]) -> None:
        self._advance = advance
        self._done = 0.0

    def __call__(self, printed: str) -> None:
        *earlier, stage = re.split(r"\(\d/4\)", printed)
        if 0 < len(earlier) <= len(_STAGE_SHARES):
            percent = int(["0", *re.findall(r"(\d+)%", stage)][-1])
            *past, current = _STAGE_SHARES[: len(earlier)]
            done = sum(past) + current * percent / 100
            self._advance(done - self._done)
            self._done = done


def clear_unused(workspace: Workspace) -> None:
    """Stop and delete what neither the manifest nor a running command holds."""
    with workspace.lock("manifest"):
        if not workspace.manifest_file.exists():
            return
        manifest, leased = workspace.manifest(), workspace.leased_builds()
        held = leased | ({manifest.build.id} if manifest.build else set())
        for home in _folders(workspace.servers, besides=held):
            Server(workspace, home.name).stop()
            shutil.rmtree(home)
        for folder in _folders(workspace.builds, besides=held):
            shutil.rmtree(folder)
        if not leased:
            for folder in _folders(workspace.sources, besides={p.folder for p in manifest.parts}):
                discard(workspace, folder)


def _folders(parent: Path, *, besides: set[str]) -> list[Path]:
    """The folders that sempath named; a user's own are never touched."""
    return [folder for folder in parent.glob("[0-9a-f]" * 12) if folder.name not in besides]
