"""The neo4j.conf of one server: its folders, ports, memory and what it lets users run."""

import socket
import string
from dataclasses import dataclass
from pathlib import Path

from .browser_guide import opening_commands
from .java import MB, machine_memory
from .runtime import runtime_folder

HOST = "127.0.0.1"

# All of GDS but gds.graph.export, which writes to disk even from a read-only database.
# The list takes wildcards but no exceptions.
_ALLOWED_PROCEDURES = [
    *(f"gds.{letter}*" for letter in string.ascii_lowercase if letter != "g"),
    *(f"gds.graph.{letter}*" for letter in string.ascii_lowercase if letter != "e"),
    "gds.graph.exists",
]


@dataclass(frozen=True)
class Memory:
    heap: int
    page_cache: int

    @staticmethod
    def for_store(store_bytes: int, machine_bytes: int | None = None) -> "Memory":
        """Room for the whole store and its projections, each within a quarter of the machine."""
        quarter = (machine_bytes or machine_memory()) // 4
        return Memory(
            heap=max(512 * MB, min(1024 * MB + 2 * store_bytes, quarter)),
            page_cache=min(64 * MB + store_bytes, quarter),
        )


@dataclass(frozen=True)
class Ports:
    bolt: int
    http: int

    @staticmethod
    def free() -> "Ports":
        with socket.create_server((HOST, 0)) as bolt, socket.create_server((HOST, 0)) as http:
            return Ports(bolt.getsockname()[1], http.getsockname()[1])

    @property
    def bolt_uri(self) -> str:
        return f"bolt://{HOST}:{self.bolt}"

    @property
    def browser_url(self) -> str:
        return f"http://{HOST}:{self.http}/browser/"


def server_settings(ports: Ports, memory: Memory, *, indexing: bool) -> dict[str, object]:
    """The one writable start, for `indexing`, needs neither GDS nor Browser."""
    settings: dict[str, object] = {
        "server.bolt.listen_address": f"{HOST}:{ports.bolt}",
        "server.bolt.advertised_address": f"{HOST}:{ports.bolt}",
        "server.memory.pagecache.size": memory.page_cache,
        "server.databases.default_to_read_only": not indexing,
        "server.http.enabled": not indexing,
    }
    if indexing:
        return settings
    # Left to itself, Browser calls outside hosts.
    bolt = f"{HOST}:{ports.bolt}"
    browser_policy = (
        f"default-src 'self'; connect-src 'self' ws://{bolt} http://{bolt}; "
        "style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self' data:; "
        "frame-ancestors 'none'"
    )
    return settings | {
        "server.http.listen_address": f"{HOST}:{ports.http}",
        "server.http.advertised_address": f"{HOST}:{ports.http}",
        "server.directories.plugins": runtime_folder() / "plugins",
        "dbms.security.procedures.allowlist": ",".join(_ALLOWED_PROCEDURES),
        "dbms.security.http_static_content_security_policy_header": browser_policy,
        "browser.remote_content_hostname_whitelist": HOST,
        "browser.post_connect_cmd": opening_commands(ports.browser_url),
    }


def write_settings(home: Path, store: Path, settings: dict[str, object]) -> None:
    lines = [Path(__file__).with_name("neo4j.conf").read_text(encoding="utf-8")]
    for name, value in {"server.directories.data": store, **settings}.items():
        text = str(value).lower() if isinstance(value, bool) else str(value)
        lines.append(f"{name}={_property_text(text)}")
    (home / "neo4j.conf").write_text("\n".join(lines) + "\n", encoding="ascii")


def _property_text(text: str) -> str:
    """Escape a value as Java's properties files need."""
    units = memoryview(text.encode("utf-16")).cast("H")[1:]
    return "".join(chr(u) if 32 <= u < 127 and u != ord("\\") else f"\\u{u:04x}" for u in units)
