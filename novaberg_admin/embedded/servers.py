"""Start, adopt and stop a home's PostgreSQL and Redis.

A server inherits a lock on its pid file. So the kernel says whether any of its processes still
lives, whoever started it and however it ended, and a reused process id misleads nobody.
"""

import fcntl
import logging
import os
import pwd
import shutil
import signal
import subprocess
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import psycopg
import redis

from novaberg_admin.embedded.files import is_root, locked, opened, try_lock
from novaberg_admin.embedded.home import (
    DATABASE,
    DATABASE_USER,
    POSTGRES_PORT,
    POSTGRES_SOCKET,
    REDIS_SOCKET,
    Home,
)
from novaberg_admin.embedded.programs import program
from novaberg_admin.errors import Unavailable

PATIENCE_SECONDS = 120  # Recovery after a crash can take a while.
WATCH_SECONDS = 2
LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"


@dataclass
class Server(ABC):
    name: ClassVar[str]

    home: Home
    durable: bool
    child: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """Return once the server answers, be it one that ran already."""
        launched = False
        for _ in self._patience("start"):
            with opened(self._pid_file) as pid_file:
                if try_lock(pid_file):
                    if launched:
                        raise self._failure()
                    self._launch(pid_file)
                    launched = True
            if self._is_ready():
                return

    def stop(self, how: signal.Signals = signal.SIGINT) -> None:
        """Return once the server is gone. SIGINT is a quick, clean shutdown for both."""
        if self.is_alive():
            with suppress(ProcessLookupError, ValueError):
                os.kill(int(self._pid_file.read_text()), how)
        for _ in self._patience("stop"):
            if not self.is_alive():
                break
        if self.child:
            self.child.wait()

    def is_alive(self) -> bool:
        with opened(self._pid_file) as pid_file:
            return not try_lock(pid_file)

    @property
    def folder(self) -> Path:
        return self.home.path / self.name

    @property
    def log(self) -> Path:
        return self.folder.with_suffix(".log")

    @property
    def _pid_file(self) -> Path:
        return self.folder.with_suffix(".pid")

    @abstractmethod
    def _launch(self, pid_file: int) -> None: ...

    @abstractmethod
    def _is_ready(self) -> bool: ...

    def _spawn(
        self, name: str, arguments: list[str], pid_file: int, **options: Any
    ) -> subprocess.Popen[bytes]:
        with opened(self.log) as log:
            os.truncate(log, 0)
            os.truncate(pid_file, 0)
            try:
                self.child = subprocess.Popen(
                    [program(name), *arguments],
                    env={"LC_ALL": LOCALE},
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    pass_fds=[pid_file],
                    start_new_session=True,  # Our Ctrl-C must not end it for its other users.
                    **options,
                )
            except OSError as error:
                raise Unavailable(f"Can't run {program(name)}: {error.strerror}.") from error
        self._pid_file.write_text(str(self.child.pid))
        return self.child

    def _patience(self, verb: str) -> Iterator[None]:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            yield
            time.sleep(0.01)
        raise Unavailable(f"The embedded {self.name} server doesn't {verb}. See {self.log}.")

    def _failure(self) -> Unavailable:
        last_line = self.log.read_text(errors="replace").strip().rpartition("\n")[2]
        return Unavailable(f"The embedded {self.name} server failed: {last_line} ({self.log})")


class Postgres(Server):
    name = "postgres"

    def _launch(self, pid_file: int) -> None:
        if not self.folder.exists():
            self._create_cluster(pid_file)
        for stale in ("postmaster.pid", f"{POSTGRES_SOCKET}.lock"):
            (self.folder / stale).unlink(missing_ok=True)
        settings = {
            "listen_addresses": "",
            "unix_socket_directories": ".",
            "port": POSTGRES_PORT,
            "fsync": self.durable,
            # Errors, their details and their statements may all quote a memory.
            "log_min_messages": "log",
            "log_min_error_statement": "panic",
            "log_error_verbosity": "terse",
        }
        arguments = [f"--{name}={value}" for name, value in settings.items()]
        self._spawn_in(self.folder, "postgres", arguments, pid_file)

    def _create_cluster(self, pid_file: int) -> None:
        draft = self.folder.with_suffix(".new")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(0o700)
        arguments = [f"--username={DATABASE_USER}", "--auth=trust", f"--locale={LOCALE}"]
        if not self.durable:
            arguments.append("--no-sync")
        if self._spawn_in(draft, "initdb", arguments, pid_file).wait():
            raise self._failure()
        draft.rename(self.folder)

    def _spawn_in(
        self, data: Path, name: str, arguments: list[str], pid_file: int
    ) -> subprocess.Popen[bytes]:
        if not is_root():
            return self._spawn(name, ["-D", str(data), *arguments], pid_file, cwd=data)
        # PostgreSQL refuses root. `nobody` starts inside the data folder and names it as the
        # working directory, so the folders above can stay closed to everyone but root.
        nobody = pwd.getpwnam("nobody")
        os.chown(data, nobody.pw_uid, nobody.pw_gid, follow_symlinks=False)
        return self._spawn(
            name,
            ["-D", "/proc/self/cwd", *arguments],
            pid_file,
            cwd=data,
            user=nobody.pw_uid,
            group=nobody.pw_gid,
            extra_groups=[],
        )

    def _is_ready(self) -> bool:
        try:
            connection = psycopg.connect(self.home.postgres_url, dbname="postgres", autocommit=True)
        except psycopg.OperationalError:
            return False
        with connection:
            known = connection.execute("SELECT FROM pg_database WHERE datname = %s", [DATABASE])
            if not known.rowcount:
                connection.execute(f"CREATE DATABASE {DATABASE}")
        return True


class Redis(Server):
    name = "redis"

    def _launch(self, pid_file: int) -> None:
        self.folder.mkdir(0o700, exist_ok=True)
        settings = {
            "port": "0",
            "unixsocket": REDIS_SOCKET,
            "save": "",
            "appendonly": "yes",
            "appendfsync": "always" if self.durable else "no",
        }
        arguments = [word for name, value in settings.items() for word in (f"--{name}", value)]
        self._spawn("redis-server", arguments, pid_file, cwd=self.folder)

    def _is_ready(self) -> bool:
        with redis.Redis.from_url(self.home.redis_url) as client:
            try:
                return bool(client.ping())
            except redis.ConnectionError:
                return False


class Servers:
    def __init__(self, home: Home, durable: bool) -> None:
        self.postgres = Postgres(home, durable)
        self.redis = Redis(home, durable)
        self.control = home.path / "control.lock"

    def start(self) -> None:
        self.postgres.start()
        self.redis.start()

    def stop(self) -> None:
        self.redis.stop()
        self.postgres.stop()


@contextmanager
def running(home: Home, durable: bool = True) -> Iterator[Servers]:
    """Keep the home's servers up. Any number of processes may; the last to leave stops them.

    With `durable=False` nothing waits for the disk, which suits tests.
    """
    home.create()
    servers = Servers(home, durable)
    with opened(home.path / "users.lock") as users:
        try:
            with locked(servers.control):
                fcntl.flock(users, fcntl.LOCK_SH)
                servers.start()
            yield servers
        finally:
            with locked(servers.control):
                if try_lock(users):
                    servers.stop()
                fcntl.flock(users, fcntl.LOCK_UN)


@contextmanager
def supervised(home: Home) -> Iterator[None]:
    """As `running`, and a server that dies meanwhile is started again."""
    leaving = threading.Event()

    def revive(servers: Servers) -> None:
        while not leaving.wait(WATCH_SECONDS):
            if not (servers.postgres.is_alive() and servers.redis.is_alive()):
                try:
                    with locked(servers.control):
                        servers.start()
                except Unavailable as refusal:
                    logging.getLogger(__name__).error(refusal.message)

    with running(home) as servers:
        watcher = threading.Thread(target=revive, args=[servers])
        watcher.start()
        try:
            yield
        finally:
            leaving.set()
            watcher.join()
