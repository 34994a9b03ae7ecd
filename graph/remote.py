"""A user's own Neo4j server: where it is, the login, and the first contact."""

import getpass
import os
import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from ..workspace.errors import InputError, ServerError
from ..workspace.folder import Workspace
from .database import Database, Wording
from .holding import Fault
from .server import USER

URI_VARIABLE = "SEMPATH_NEO4J_URI"
USER_VARIABLE = "SEMPATH_NEO4J_USER"
DATABASE_VARIABLE = "SEMPATH_NEO4J_DATABASE"
PASSWORD_VARIABLE = "SEMPATH_NEO4J_PASSWORD"
PASSWORD_FILE_VARIABLE = "SEMPATH_NEO4J_PASSWORD_FILE"

OLDEST_VERSION = (5, 26)
CONNECT_SECONDS = 15
MAX_PASSWORD_BYTES = 4096
_PASSWORD_SOURCES = f"{PASSWORD_VARIABLE}, or in a file named by {PASSWORD_FILE_VARIABLE}"
_URI = re.compile(
    r"(?:bolt|neo4j)(?:\+s|\+ssc)?://(?P<host>[\w.-]+|\[[\da-f:.]+\])(?::(?P<port>\d{1,5}))?/?",
    re.ASCII | re.IGNORECASE,
)
_ADVICE = {
    Fault.EMPTY: "Copy the graph there with `{push}`.",
    Fault.OTHER_DATA: "Choose an empty database, and copy the graph there with `{push}`.",
    Fault.OTHER_BUILD: "Use the workspace that it came from, or swap it with `{push} --replace`.",
    Fault.UNFINISHED: "Wait for the push to end or, if it was cut short, resume it with `{push}`.",
    Fault.ADDED_TO: "Remove the additions, or choose an empty database and run `{push}`.",
    Fault.DAMAGED: "Copy the graph anew with `{push} --replace`.",
}


class LocalWorkspace(Workspace):
    """A workspace that answers from its own server, whatever SEMPATH_NEO4J_URI says."""


@dataclass(frozen=True)
class Remote:
    """It holds no password, so none can reach a message or a report through it."""

    uri: str
    host: str
    user: str
    database: str | None
    password_file: Path | None

    @staticmethod
    def at(
        uri: str | None = None,
        user: str | None = None,
        database: str | None = None,
        password_file: str | os.PathLike[str] | None = None,
    ) -> "Remote":
        """What is not given comes from the environment. A faulty address is never repeated."""
        origin = "The server's address" if uri else URI_VARIABLE
        uri = (uri or os.environ.get(URI_VARIABLE, "")).strip()
        if not uri:
            raise InputError(f"Name the server with --uri, or in {URI_VARIABLE}.")
        if "@" in uri:
            raise InputError(
                f"{origin} must not hold a user or password. Put the user in {USER_VARIABLE}, "
                f"and the password in {_PASSWORD_SOURCES}."
            )
        parts = _URI.fullmatch(uri)
        if not parts or not 0 < int(parts["port"] or 1) < 65536:
            raise InputError(
                f"{origin} must have the form bolt://HOST:PORT, with nothing after the port. "
                "neo4j:// works too, and bolt+s:// or neo4j+s:// encrypts."
            )
        if not password_file and not os.environ.get(PASSWORD_VARIABLE):
            password_file = os.environ.get(PASSWORD_FILE_VARIABLE)
        return Remote(
            uri,
            parts["host"],
            user or os.environ.get(USER_VARIABLE) or USER,
            database or os.environ.get(DATABASE_VARIABLE) or None,
            Path(password_file).expanduser() if password_file else None,
        )

    @staticmethod
    def chosen_for(workspace: Workspace) -> "Remote | None":
        """The server that is to answer for a workspace, unless that is its own."""
        return (
            Remote.at() if is_remote_set() and not isinstance(workspace, LocalWorkspace) else None
        )

    def __str__(self) -> str:
        return self.uri + f' (database "{self.database}")' * bool(self.database)

    def advice(self, fault: Fault, workspace: Workspace) -> str:
        push = f"{workspace.command} db push"
        if self.uri != os.environ.get(URI_VARIABLE):
            push += f" --uri {shlex.quote(self.uri)}"
        if self.database and self.database != os.environ.get(DATABASE_VARIABLE):
            push += f" --database {shlex.quote(self.database)}"
        return f"Neo4j at {self} {fault.value}. {_ADVICE[fault].format(push=push)}"

    @contextmanager
    def reach(self, *, writable: bool = False) -> Iterator[Database]:
        """Log in, and refuse a server that is too old."""
        from neo4j import GraphDatabase
        from neo4j.exceptions import AuthError, DriverError

        password = self._password()
        if re.search("[\ud800-\udfff]", password):  # how Python keeps such bytes
            raise InputError("The password holds bytes that are not UTF-8.")
        with GraphDatabase.driver(
            self.uri,
            auth=(self.user, password) if password else None,
            connection_timeout=CONNECT_SECONDS,
            connection_acquisition_timeout=CONNECT_SECONDS,
            telemetry_disabled=True,
        ) as driver:
            database = Database(driver, self.database, self._wording(bool(password), writable))
            with database.explaining():
                try:
                    agent = driver.get_server_info().agent
                except AuthError:
                    _ask_password.cache_clear()
                    raise
                except (DriverError, OSError, ValueError) as error:
                    raise ServerError(
                        f"Cannot reach Neo4j at {self.uri}: {_root_cause(error)}. Check that it "
                        "runs, that this is its Bolt port, and whether it needs bolt+s://."
                    ) from error
            check_version(self.uri, agent)
            yield replace(database, writable=writable)

    def _password(self) -> str:
        """Empty if there is none to be had: a server may ask for no login."""
        if self.password_file:
            return _read_password(self.password_file)
        if password := os.environ.get(PASSWORD_VARIABLE):
            return password
        return _ask_password(self.user, self.uri) if sys.stdin and sys.stdin.isatty() else ""

    def _wording(self, has_password: bool, writable: bool) -> Wording:
        server = f"Neo4j at {self.uri}"
        refusal = f'refused the user "{self.user}" or the password' if has_password else None
        wording = Wording(
            login_refused=(
                f"{server} {refusal or 'needs a password'}. The user goes in {USER_VARIABLE}, "
                f"and the password in {_PASSWORD_SOURCES}."
            ),
            connection_lost=f"The connection to {server} was lost."
            + " Run the push again: it resumes where it stopped." * writable,
            no_such_database=f'{server} has no database "{self.database or "neo4j"}".',
            no_gds=(
                f"{server} lacks the Graph Data Science plugin (GDS), which this needs. Install "
                f"it there, or unset {URI_VARIABLE} to use the workspace's own server."
            ),
        )
        unwritable = f"Neo4j at {self} is read-only, so nothing can be copied into it."
        return replace(wording, read_only=unwritable) if writable else wording


def is_remote_set() -> bool:
    return bool(os.environ.get(URI_VARIABLE, "").strip())


def check_version(uri: str, agent: str) -> None:
    """`agent` is how a server greets: Neo4j/5.26.0, Neo4j/5.27-aura or Neo4j/2025.01.0."""
    version = re.match(r"Neo4j/(\d+)\.(\d+)", agent)
    if not version or (int(version[1]), int(version[2])) < OLDEST_VERSION:
        raise ServerError(
            f"The server at {uri} is {agent.replace('/', ' ', 1)}. "
            f"sempath needs Neo4j {OLDEST_VERSION[0]}.{OLDEST_VERSION[1]} or later."
        )


def _read_password(file: Path) -> str:
    """The file goes unnamed in errors, in case the password itself was given for its name."""
    try:
        with file.open("rb") as handle:
            content = handle.read(MAX_PASSWORD_BYTES + 1)
    except OSError as error:
        raise InputError(f"The password file cannot be read: {error.strerror}.") from None
    lines = content.decode("utf-8-sig", "replace").strip("\r\n").split("\n")
    if (
        len(content) > MAX_PASSWORD_BYTES
        or len(lines) > 1
        or not re.fullmatch("[^\0\ufffd]+", lines[0])
    ):
        raise InputError("The password file must hold the password alone, as one line of UTF-8.")
    return lines[0]


@cache
def _ask_password(user: str, uri: str) -> str:
    try:
        return getpass.getpass(f"Password of {user} at {uri}: ")
    except EOFError:
        return ""


def _root_cause(error: BaseException) -> str:
    while error.__cause__:
        error = error.__cause__
    if isinstance(error, BaseExceptionGroup):
        return _root_cause(error.exceptions[-1])
    text = getattr(error, "strerror", None) or str(error) or "it did not answer"
    return text.splitlines()[0].rstrip(".")
