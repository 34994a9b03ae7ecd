"""The Neo4j server of one build: find it, start it, stop it."""

import json
import secrets
import shutil
import threading
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import psutil

from ..workspace.atomic import replacing
from ..workspace.errors import ServerError
from ..workspace.folder import Workspace
from ..workspace.progress import progress, say
from . import java
from .settings import Memory, Ports, server_settings, write_settings

if TYPE_CHECKING:
    from neo4j import Driver

USER = "neo4j"
DATABASE = "neo4j"
START_SECONDS = 180
STOP_SECONDS = 60
START_ATTEMPTS = 3
_MAIN_CLASS = "org.neo4j.server.CommunityEntryPoint"


@dataclass(frozen=True)
class Running:
    process: psutil.Process
    ports: Ports
    answered: bool


def password_file(workspace: Workspace) -> Path:
    return workspace.servers / "password"


def password(workspace: Workspace) -> str:
    """The workspace's password, drawn at first use. Only the user can read it."""
    file = password_file(workspace)
    if not file.exists():
        with workspace.lock("password"):
            file.parent.mkdir(mode=0o700, exist_ok=True)
            if not file.exists():
                with replacing(file) as draft:
                    draft.touch(mode=0o600)
                    draft.write_text(secrets.token_hex(16) + "\n", encoding="ascii")
    return file.read_text(encoding="ascii").strip()


class Server:
    def __init__(self, workspace: Workspace, build_id: str) -> None:
        self.workspace = workspace
        self.home = workspace.servers / build_id
        self.store = workspace.builds / build_id / "store"
        self._state_file = self.home / "state.json"
        self._home_argument = f"--home-dir={self.home}"

    def running(self) -> Running | None:
        """The recorded process, if it is still this server: process ids get reused."""
        with suppress(FileNotFoundError, ValueError, KeyError, TypeError, psutil.Error):
            state = json.loads(self._state_file.read_bytes())
            process = psutil.Process(state["pid"])
            if self._owns(process):
                return Running(process, Ports(**state["ports"]), state["answered"])
        return None

    def start(self, *, indexing: bool = False) -> Ports:
        """Return once the server answers queries, starting it unless it runs."""
        if (running := self.running()) and running.answered:
            return running.ports
        with self.workspace.lock("server"):
            running = self.running()
            if running and running.answered:
                return running.ports
            self.prepare()
            for _ in range(START_ATTEMPTS):
                running = self.running() or self._launch(indexing)
                if self._wait(running):
                    self._record(running.process.pid, running.ports, answered=True)
                    break
            else:
                raise java.failure(self.home, "Neo4j did not start.")
        if not indexing:
            stop = f"{self.workspace.command} db stop"
            say(f"Neo4j is running, and stays up for your next command. To stop it: {stop}")
        return running.ports

    def stop(self) -> bool:
        """Stop the server, and tell whether it ran."""
        # Found by their command line, since the state file may be lost or stale.
        # The importer of a killed load goes too.
        processes = [
            process
            for process in psutil.process_iter(["cmdline"])
            if self._owns(process) or java.runs_in(self.home, process.info["cmdline"] or [])
        ]
        for process in processes:
            _end(process)
        self._state_file.unlink(missing_ok=True)
        return bool(processes)

    def driver(self, ports: Ports) -> "Driver":
        from neo4j import GraphDatabase

        return GraphDatabase.driver(
            ports.bolt_uri,
            auth=(USER, password(self.workspace)),
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )

    def prepare(self) -> None:
        password(self.workspace)
        self.home.mkdir(exist_ok=True)

    def set_password(self) -> None:
        """Give the store the workspace's password, dropping any that it had."""
        for folder in ("databases/system", "transactions/system", "dbms"):
            if (self.store / folder).exists():
                shutil.rmtree(self.store / folder)
        home = self.home / "admin"
        home.mkdir(exist_ok=True)
        write_settings(home, self.store, {})
        # Named as a file of arguments, the password stays out of the process list.
        arguments = ["dbms", "set-initial-password", f"@{password_file(self.workspace)}"]
        java.run_admin(home, "set its password", arguments, heap=256 * java.MB, small=True)

    def _launch(self, indexing: bool) -> Running:
        if not self.store.is_dir():
            raise ServerError(
                f"{self.store} is missing. Load any of the workspace's files again to rebuild it."
            )
        self.stop()
        size = java.folder_size(self.store / "databases" / DATABASE)
        ports, memory = Ports.free(), Memory.for_store(size)
        write_settings(self.home, self.store, server_settings(ports, memory, indexing=indexing))
        child = java.launch(
            self.home,
            _MAIN_CLASS,
            [self._home_argument, f"--config-dir={self.home}"],
            heap=memory.heap,
            small=size < java.SMALL_DATA,
        )
        process = psutil.Process(child.pid)
        self._record(child.pid, ports, answered=False)
        threading.Thread(target=child.wait, daemon=True).start()  # leaves no zombie
        return Running(process, ports, answered=False)

    def _wait(self, running: Running) -> bool:
        """Wait for an answer. False means that another start may work."""
        from neo4j.exceptions import AuthError, DriverError, Neo4jError

        deadline = time.monotonic() + START_SECONDS
        with progress("Starting Neo4j"), self.driver(running.ports) as driver:
            while _alive(running.process):
                try:
                    # Bolt opens even if the database is offline, so only a query tells.
                    with driver.session(database=DATABASE) as session:
                        session.run("RETURN 1").consume()
                    return True
                except AuthError:
                    self.stop()
                    self.set_password()
                    return False
                except (DriverError, Neo4jError, OSError):
                    if time.monotonic() > deadline:
                        self.stop()
                        summary = f"Neo4j did not answer in {START_SECONDS} s."
                        raise java.failure(self.home, summary) from None
                    time.sleep(0.05)
        return False  # such as when another program took its port

    def _record(self, pid: int, ports: Ports, *, answered: bool) -> None:
        with replacing(self._state_file) as draft:
            draft.write_text(json.dumps({"pid": pid, "ports": asdict(ports), "answered": answered}))

    def _owns(self, process: psutil.Process) -> bool:
        try:
            return {_MAIN_CLASS, self._home_argument} <= set(process.cmdline())
        except psutil.Error:
            return False


def _alive(process: psutil.Process) -> bool:
    try:
        # While its threads end, Java's main thread shows as a zombie.
        return process.is_running() and (
            process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
        )
    except psutil.NoSuchProcess:
        return False


def _end(process: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        process.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        while _alive(process):
            if time.monotonic() > deadline:
                process.kill()
            time.sleep(0.02)
