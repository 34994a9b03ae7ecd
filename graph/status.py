"""What a workspace holds, and whether its server runs. Asking starts nothing."""

from dataclasses import dataclass
from pathlib import Path

from ..workspace.folder import Workspace
from ..workspace.manifest import Build, Part
from .db import Login
from .server import Server


@dataclass(frozen=True)
class Status:
    workspace: Path
    parts: tuple[Part, ...]
    build: Build | None
    models: tuple[str, ...]
    server: Login | None


def status(workspace: Workspace) -> Status:
    """Describe the workspace's sources, graph, models and server."""
    manifest = workspace.manifest()
    running = manifest.build and Server(workspace, manifest.build.id).running()
    login = Login.at(workspace, running.ports) if running else None
    return Status(workspace.folder, manifest.parts, manifest.build, workspace.model_names(), login)
