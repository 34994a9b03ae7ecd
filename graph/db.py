"""Start and stop a workspace's server, open Browser on the graph, or copy it elsewhere."""

import webbrowser
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlencode

from ..workspace.errors import ServerError
from ..workspace.folder import Workspace
from .connection import connect
from .push import push as push  # imports the driver only when called
from .remote import Remote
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
        url = _connecting(ports.browser_url, ports.bolt_uri.replace("//", f"//{USER}@"))
        return Login(ports.bolt_uri, url, password_file(workspace))


@dataclass(frozen=True)
class RemoteLogin:
    """How to reach the server of SEMPATH_NEO4J_URI. Its password is the user's own affair."""

    bolt_uri: str
    browser_url: str
    user: str


def start(workspace: Workspace) -> Login:
    """Start the workspace's own server unless it runs, and tell how to log in."""
    with workspace.pin() as edition:
        return Login.at(workspace, Server(workspace, edition.build.id).start())


def stop(workspace: Workspace) -> bool:
    """Stop the workspace's own server, and tell whether it ran. A load under way keeps its own."""
    if not workspace.manifest_file.exists():
        return False
    build = workspace.manifest().build
    clear_unused(workspace)
    with workspace.lock("server"):
        return build is not None and Server(workspace, build.id).stop()


def browser(workspace: Workspace, *, query: str = "", launch: bool = True) -> Login | RemoteLogin:
    """Open Neo4j Browser, with `query` in its editor. With `launch` off, only tell where it is."""
    remote = Remote.chosen_for(workspace)
    login = _remote_login(workspace, remote) if remote else start(workspace)
    if query:
        login = replace(login, browser_url=f"{login.browser_url}&{editor_link(query)}")
    if launch:
        webbrowser.open(login.browser_url)
    return login


def editor_link(query: str) -> str:
    """The part of Browser's address that fills its editor."""
    return urlencode({"cmd": "edit", "arg": query}, safe=",:")


def _remote_login(workspace: Workspace, remote: Remote) -> RemoteLogin:
    """The port is the one that the server advertises; its host is seldom set, so that is ours."""
    with connect(workspace) as graph:
        settings = {row["name"]: row["value"] for row in graph.run("browser_ports")}
    for scheme in ("https", "http"):
        if settings.get(f"server.{scheme}.enabled") == "true":
            port = settings[f"server.{scheme}.advertised_address"].rpartition(":")[2]
            url = _connecting(f"{scheme}://{remote.host}:{port}/browser/", remote.uri)
            return RemoteLogin(remote.uri, url, remote.user)
    raise ServerError(
        f"Neo4j at {remote} holds the graph, but tells of no Browser. Connect any Neo4j Browser "
        "to that address, or use the workspace's own, which `sempath db start` shows."
    )


def _connecting(browser_url: str, bolt_uri: str) -> str:
    return f"{browser_url}?{urlencode({'connectURL': bolt_uri}, safe=':/@')}"
