"""The server programs: fetched from conda-forge once, and shared by all of a user's homes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs

from novaberg_admin.embedded.files import is_root, locked, own_folder
from novaberg_admin.errors import Unavailable


def program(name: str) -> Path:
    """The path of `postgres`, `pg_dump`, `redis-server` and so on; installs them at first use."""
    prefix = cache_folder() / "servers-16"
    complete = prefix / ".complete"
    # As root, PostgreSQL runs as `nobody`, who must be able to read all this.
    umask = os.umask(0o022)
    try:
        with locked(own_folder(prefix.parent, 0o755) / "install.lock"):
            if not complete.exists():
                _install(prefix)
                complete.touch()
    finally:
        os.umask(umask)
    return prefix / "bin" / name


def cache_folder() -> Path:
    if chosen := os.environ.get("NOVABERG_ADMIN_CACHE"):
        return Path(chosen).expanduser().resolve()
    if is_root():
        return Path("/var/cache/novaberg-admin")
    return platformdirs.user_cache_path("novaberg-admin")


def _install(prefix: Path) -> None:
    print("Downloading PostgreSQL and Redis (about 50 MB, only once) …", file=sys.stderr)
    downloads = prefix.with_name("downloads")
    shutil.rmtree(prefix, ignore_errors=True)
    script = Path(__file__).with_name("download.py")
    result = subprocess.run(
        [sys.executable, "-P", script, prefix, downloads], stdout=subprocess.PIPE, text=True
    )
    if result.returncode:
        cause = result.stdout.partition("\n")[0] or f"exit status {result.returncode}"
        raise Unavailable(f"Downloading PostgreSQL and Redis failed: {cause}")
    shutil.rmtree(downloads)
