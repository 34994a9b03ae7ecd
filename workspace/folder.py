"""A workspace on disk, and the leases that keep a build alive while a command uses it."""

import os
import shlex
import shutil
import sys
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from .errors import WorkspaceError
from .manifest import Build, Manifest

DEFAULT_WORKSPACE = user_data_path("sempath") / "workspace"
DEMO_WORKSPACE = user_data_path("sempath") / "demo"
COLUMNS_FOLDER = "columns"  # in a build, until its snapshot is made
DEMO_SOURCE = "demo-illustration"


def new_id() -> str:
    return uuid.uuid4().hex[:12]


class Workspace:
    """One folder of sources, builds and models. Opening it reads and starts nothing."""

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        chosen = folder or os.environ.get("SEMPATH_WORKSPACE") or DEFAULT_WORKSPACE
        self.folder = Path(chosen).expanduser().resolve()
        self.manifest_file = self.folder / "manifest.json"
        self.sources = self.folder / "sources"
        self.builds = self.folder / "builds"
        self.models = self.folder / "models"
        self.unloaded = self.folder / "unloaded"
        self.servers = self.folder / "servers"
        self.locks = self.folder / "locks"
        self.resume = self.folder / "resume"
        self._folders = (
            *(self.sources, self.builds, self.models),
            *(self.unloaded, self.servers, self.resume),
        )

    def __repr__(self) -> str:
        return f"Workspace({str(self.folder)!r})"

    @property
    def command(self) -> str:
        """How a command on this workspace begins, in the user's shell."""
        installed = Path(sys.executable).with_name("sempath")
        program = (
            str(installed) if installed.exists() and not shutil.which("sempath") else "sempath"
        )
        is_default = self.folder == Workspace().folder
        return shlex.join([program] if is_default else [program, "--workspace", str(self.folder)])

    def manifest(self) -> Manifest:
        return Manifest.read(self.manifest_file) if self.manifest_file.exists() else Manifest()

    def model_names(self) -> tuple[str, ...]:
        return tuple(sorted(file.stem for file in self.models.glob("[!.]*.parquet")))

    def manages(self, path: Path) -> bool:
        """Whether sempath writes or clears this resolved path."""
        own = (self.manifest_file, self.locks, *self._folders)
        return any(map(path.is_relative_to, own))

    def create(self) -> None:
        """Make the folder a workspace, unless that would put someone's files at risk."""
        if self.folder.is_file():
            raise WorkspaceError(f"{self.folder} is a file. --workspace takes a folder.")
        with self.lock("manifest"):
            if self.manifest_file.exists():
                return
            for folder in self._folders:
                if folder.exists():
                    raise WorkspaceError(
                        f"{self.folder} is not a workspace, yet holds a folder that sempath would "
                        f'take over ("{folder.name}"). Choose another with --workspace.'
                    )
            Manifest().write(self.manifest_file)

    def lock(self, name: str) -> FileLock:
        self.locks.mkdir(parents=True, exist_ok=True)
        return FileLock(self.locks / f"{name}.lock")

    @contextmanager
    def lease(self, build_id: str) -> Iterator[None]:
        """Keep a build, and every source folder, from being cleared away."""
        with ExitStack() as stack:
            with self.lock("manifest"):
                stack.enter_context(self._hold(build_id))
            yield

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A folder for drafts. After a kill, it is cleared away as an unused build is."""
        folder = self.builds / new_id()
        with self.lease(folder.name):
            folder.mkdir(parents=True)
            try:
                yield folder
            finally:
                shutil.rmtree(folder, ignore_errors=True)

    @contextmanager
    def pin(self) -> Iterator["Edition"]:
        """Hold the published graph, so that a command sees one build from start to end."""
        if self.manifest().build is None:
            raise WorkspaceError(
                f"The workspace {self.folder} holds no graph. Load one with `sempath load FILE`, "
                "choose another with --workspace, or try `sempath demo`."
            )
        with ExitStack() as stack:
            with self.lock("manifest"):
                edition = Edition(self, self.manifest())
                stack.enter_context(self._hold(edition.build_folder.name))
            yield edition

    def leased_builds(self) -> set[str]:
        """The builds that running commands hold. Call it under the manifest's lock."""
        leased = set()
        for file in self.locks.glob("*.lease"):
            try:
                with FileLock(file, timeout=0):
                    pass
                file.unlink(missing_ok=True)
            except Timeout:
                leased.add(file.name.split(".")[0])
        return leased

    @contextmanager
    def _hold(self, build_id: str) -> Iterator[None]:
        file = self.locks / f"{build_id}.{new_id()}.lease"
        try:
            with FileLock(file):
                yield
        finally:
            file.unlink(missing_ok=True)


@dataclass(frozen=True)
class Edition:
    """A workspace as one manifest describes it."""

    workspace: Workspace
    manifest: Manifest

    @property
    def build(self) -> Build:
        assert self.manifest.build is not None
        return self.manifest.build

    @property
    def build_folder(self) -> Path:
        return self.workspace.builds / self.build.id


def open(folder: str | os.PathLike[str] | None = None) -> Workspace:
    """Open a workspace: `folder`, else SEMPATH_WORKSPACE, else one in the user's data folder."""
    return Workspace(folder)
