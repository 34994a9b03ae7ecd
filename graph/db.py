"""Start and stop a workspace's server, and open Browser on it."""

import webbrowser
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

from ..workspace.folder import Workspace
from .server import USER, Server, password_file
from .settings import Ports
from .store import clear_unused


@dataclass(frozen=True)
class Login:
    """How to reach a running server, with Browser or any Bolt driver."""

    bolt_uri: str
    browser_url: str
    password_file: Path
    user: str = USER

    @property
    def password(self) -> str:
        return self.password_file.read_text(encoding="ascii").strip()

    @staticmethod
    def at(workspace: Workspace, ports: Ports) -> "Login":
        url = f"{ports.browser_url}?{urlencode({'connectURL': ports.bolt_uri}, safe=':/')}"
        return Login(ports.bolt_uri, url, password_file(workspace))


def start(workspace: Workspace) -> Login:
    """Start the server unless it runs, and tell how to log in."""
    with workspace.pin() as edition:
        return Login.at(workspace, Server(workspace, edition.build.id).start())


def stop(workspace: Workspace) -> bool:
    """Stop the server, and tell whether it ran. A load in progress keeps its own."""
    if not workspace.manifest_file.exists():
        return False
    build = workspace.manifest().build
    clear_unused(workspace)
    with workspace.lock("server"):
        return build is not None and Server(workspace, build.id).stop()


def browser(workspace: Workspace, *, launch: bool = True) -> Login:
    """Open Neo4j Browser on the graph. With `launch` off, only tell where it is."""
    login = start(workspace)
    if launch:
        webbrowser.open(login.browser_url)
    return login
