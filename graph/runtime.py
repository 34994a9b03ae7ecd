"""The Neo4j, GDS and Browser jars: fetched once into the user's cache, checked before each use."""

import hashlib
import os
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from ..workspace.errors import ServerError
from ..workspace.progress import progress, say
from .browser_guide import with_guide

JAR_LIST = Path(__file__).with_name("jars.txt")
CLASS_LIST = Path(__file__).with_name("classes.txt.xz")
GDS_GROUP = "org.neo4j.gds"
BROWSER = "org.neo4j.client:neo4j-browser:"
JAR_TIME = 1_700_000_000
DOWNLOAD_THREADS = 8
DOWNLOAD_ATTEMPTS = 3


@dataclass(frozen=True)
class Jar:
    coordinates: str  # group:name:version[:classifier]
    sha256: str

    @property
    def file(self) -> str:
        """Its place in the runtime folder. Neo4j finds GDS only in a folder of plugins."""
        folder = "plugins" if self.coordinates.startswith(GDS_GROUP + ":") else "lib"
        return f"{folder}/{self.coordinates.replace(':', '-')}.jar"

    def matches(self, path: Path) -> bool:
        return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == self.sha256


def listed_jars() -> list[Jar]:
    return [Jar(*line.split()) for line in JAR_LIST.read_text(encoding="utf-8").splitlines()]


def runtime_folder() -> Path:
    """Where this release keeps its jars. Another list of jars gets another folder."""
    cache = Path(os.environ.get("SEMPATH_CACHE") or user_cache_path("sempath")).resolve()
    sums = "".join(sorted(jar.sha256 for jar in listed_jars()))
    return cache / f"neo4j-{hashlib.sha256(sums.encode()).hexdigest()[:10]}"


def ensure_runtime() -> list[Path]:
    """Return the class path, fetching what is missing."""
    folder, jars = runtime_folder(), listed_jars()
    ensure_jars(folder, jars)
    [browser] = [jar for jar in jars if jar.coordinates.startswith(BROWSER)]
    # Last, since Java ties its class archive to the path up to the last jar that gave it a class.
    files = [folder / jar.file for jar in jars if jar != browser]
    files.append(with_guide(folder / browser.file))
    for file in files:
        # Java drops its class archive if a jar's time changes, as it would in a copied cache.
        if file.stat().st_mtime != JAR_TIME:
            os.utime(file, (JAR_TIME, JAR_TIME))
    return files


def ensure_jars(folder: Path, jars: list[Jar]) -> None:
    """Fetch each jar that is missing from `folder`, or whose SHA-256 is not the listed one."""
    if all(jar.matches(folder / jar.file) for jar in jars):
        return
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "fetch.lock"):
        missing = [jar for jar in jars if not jar.matches(folder / jar.file)]
        if not missing:
            return
        say(f"Fetching Neo4j, GDS and Browser ({len(missing)} files, once) into {folder}")
        with (
            progress("Fetching Neo4j", len(missing)) as advance,
            ThreadPoolExecutor(DOWNLOAD_THREADS) as pool,
        ):
            for _ in pool.map(partial(_fetch, folder), missing):
                advance(1)


def _fetch(folder: Path, jar: Jar) -> None:
    from jgo.maven import MavenContext

    group, name, version, *classifier = jar.coordinates.split(":")
    mirror = os.environ.get("SEMPATH_MAVEN_URL")
    repositories = {"mirror": mirror.rstrip("/")} if mirror else None
    cause = ""
    for _ in range(DOWNLOAD_ATTEMPTS):
        # jgo writes in place, so it works in a scratch folder and only a whole jar is moved in.
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            maven = MavenContext(repo_cache=Path(scratch), remote_repos=repositories, timeout=30)
            artifact = maven.project(group, name).at_version(version).artifact(*classifier)
            try:
                downloaded = artifact.resolve()
            except RuntimeError:
                cause = "the repository does not serve it"
                continue
            except OSError as error:
                cause = error.strerror or f"the repository did not answer: {type(error).__name__}"
                continue
            if jar.matches(downloaded):
                (folder / jar.file).parent.mkdir(exist_ok=True)
                shutil.move(downloaded, folder / jar.file)
                return
            cause = "its checksum is wrong"
    raise ServerError(
        f"Could not fetch Neo4j's {jar.coordinates} ({cause}).\n"
        "Connect to the internet and run this again; what has arrived is kept. "
        "Behind a firewall, set HTTPS_PROXY, or SEMPATH_MAVEN_URL to a Maven mirror. "
        f"With no network, run `sempath demo` on another machine and copy its {folder.name} "
        f"folder into {folder.parent}."
    )
