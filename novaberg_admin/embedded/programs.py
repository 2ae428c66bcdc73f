"""The server programs: fetched from conda-forge once, and shared by all of a user's homes."""

import asyncio
import os
import shutil
import sys
from pathlib import Path

import platformdirs

from novaberg_admin.embedded.files import is_root, locked, own_folder
from novaberg_admin.errors import Unavailable

PACKAGES = ["postgresql=16", "pgvector", "redis-server>=7"]


def program(name: str) -> Path:
    """The path of `postgres`, `pg_dump`, `redis-server` and so on; installs them at first use."""
    prefix = _cache() / "servers-16"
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


def _cache() -> Path:
    if chosen := os.environ.get("NOVABERG_ADMIN_CACHE"):
        return Path(chosen).expanduser().resolve()
    if is_root():
        return Path("/var/cache/novaberg-admin")
    return platformdirs.user_cache_path("novaberg-admin")


def _install(prefix: Path) -> None:
    print("Downloading PostgreSQL and Redis (about 50 MB, only once) …", file=sys.stderr)
    downloads = prefix.with_name("downloads")
    shutil.rmtree(prefix, ignore_errors=True)
    try:
        asyncio.run(_fetch(prefix, downloads))
    except Exception as error:  # py-rattler's errors have no common base.
        cause = str(error).partition("\n")[0]
        raise Unavailable(f"Downloading PostgreSQL and Redis failed: {cause}") from error
    shutil.rmtree(downloads)


async def _fetch(prefix: Path, downloads: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        PACKAGES,
        gateway=rattler.Gateway(cache_dir=downloads),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads, show_progress=sys.stderr.isatty())
