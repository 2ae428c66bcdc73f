"""The folder that holds an installation's embedded data and its secret key."""

import hashlib
import os
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Self
from urllib.parse import quote

import platformdirs

from novaberg_admin.embedded.files import is_root, locked, own_folder

DATABASE = DATABASE_USER = "novaberg"
POSTGRES_PORT = 5432  # Only names the socket: nothing listens on the network.
POSTGRES_SOCKET = f".s.PGSQL.{POSTGRES_PORT}"
REDIS_SOCKET = "redis.sock"
DEFAULT_PORT = 8100
MAX_SOCKET_PATH_BYTES = 100


class Home:
    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser().resolve()

    @classmethod
    def default(cls) -> Self:
        if chosen := os.environ.get("NOVABERG_ADMIN_HOME"):
            return cls(chosen)
        if is_root():
            return cls("/var/lib/novaberg-admin")
        return cls(platformdirs.user_data_path("novaberg-admin"))

    @property
    def postgres_url(self) -> str:
        host = quote(str(self._socket_root / "postgres"))
        return f"postgresql://{DATABASE_USER}@/{DATABASE}?host={host}&port={POSTGRES_PORT}"

    @property
    def redis_url(self) -> str:
        return "unix://" + quote(str(self._socket_root / "redis" / REDIS_SOCKET))

    def secret_key(self) -> str:
        file = own_folder(self.path) / "secret-key"
        with locked(file):
            if not file.read_text().strip():
                file.write_text(secrets.token_urlsafe(48))
            return file.read_text().strip()

    def remember_address(self, url: str) -> None:
        (own_folder(self.path) / "address").write_text(url)

    def last_address(self) -> str:
        """Where `serve` last listened, for the links that other commands print."""
        file = self.path / "address"
        return file.read_text() if file.exists() else f"http://127.0.0.1:{DEFAULT_PORT}"

    def create(self) -> None:
        own_folder(self.path)
        if (link := self._socket_root) != self.path:
            own_folder(link.parent)
            with suppress(FileExistsError):
                link.symlink_to(self.path)

    @property
    def _socket_root(self) -> Path:
        """The home itself, or a short link to it where its path can't name a socket."""
        longest = os.fsencode(self.path / "postgres" / POSTGRES_SOCKET)
        # libpq reads a comma as the start of a second host.
        if len(longest) <= MAX_SOCKET_PATH_BYTES and b"," not in longest:
            return self.path
        # Not TMPDIR: it may be long itself, and every process must find the same link.
        return Path(f"/tmp/novaberg-admin-{os.geteuid()}", hashlib.sha256(longest).hexdigest()[:16])
