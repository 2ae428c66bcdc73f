"""Folders that only we can write to, and locks that a killed process gives back."""

import fcntl
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from novaberg_admin.errors import Unavailable


def is_root() -> bool:
    return os.geteuid() == 0


def own_folder(path: Path, mode: int = 0o700) -> Path:
    """Create the folder, or make sure that no other user can have planted anything in it."""
    try:
        if not path.exists():
            path.mkdir(mode, parents=True, exist_ok=True)
            path.chmod(mode)  # Whatever the umask.
    except OSError as error:
        raise Unavailable(f"Can't create the folder {path}: {error.strerror}.") from error
    if {path.lstat().st_uid, path.stat().st_uid} != {os.geteuid()}:
        raise Unavailable(f"The folder {path} belongs to another user.")
    if path.stat().st_mode & stat.S_IWOTH:
        raise Unavailable(f"Every user can write to the folder {path}. Run chmod o-w on it.")
    return path


@contextmanager
def opened(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    with opened(path) as descriptor:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        try:
            yield
        finally:
            # Closing is not enough: a process forked meanwhile would keep the lock.
            fcntl.flock(descriptor, fcntl.LOCK_UN)


def try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
