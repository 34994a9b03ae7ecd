"""What a workspace holds, and whether its server runs. Asking starts nothing."""

from dataclasses import dataclass
from pathlib import Path

from ..workspace.errors import SempathError
from ..workspace.folder import Workspace
from ..workspace.manifest import Build, Part
from .db import Login
from .holding import holding_of
from .remote import Remote
from .server import Server


@dataclass(frozen=True)
class RemoteStatus:
    """The server of SEMPATH_NEO4J_URI, and what keeps it from answering, if anything does."""

    remote: Remote
    problem: str | None = None
    has_gds: bool | None = None


@dataclass(frozen=True)
class Status:
    workspace: Path
    parts: tuple[Part, ...]
    build: Build | None
    models: tuple[str, ...]
    server: Login | None
    remote: RemoteStatus | None = None


def status(workspace: Workspace) -> Status:
    """Describe the workspace's sources, graph, models and server."""
    manifest = workspace.manifest()
    running = manifest.build and Server(workspace, manifest.build.id).running()
    login = Login.at(workspace, running.ports) if running else None
    models, remote = workspace.model_names(), _remote_status(workspace, manifest.build)
    return Status(workspace.folder, manifest.parts, manifest.build, models, login, remote)


def _remote_status(workspace: Workspace, build: Build | None) -> RemoteStatus | None:
    remote = Remote.chosen_for(workspace)
    if remote is None:
        return None
    try:
        with remote.reach() as database:
            fault = holding_of(database).fault(build) if build else None
            problem = remote.advice(fault, workspace) if fault else None
            return RemoteStatus(remote, problem, database.has_gds())
    except SempathError as error:
        return RemoteStatus(remote, problem=str(error))
