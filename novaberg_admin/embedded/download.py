"""Run as a program: installs the servers into a folder, or prints why that failed."""

import asyncio
import os
import signal
import sys
from pathlib import Path

import rattler

PACKAGES = ["postgresql=16", "pgvector", "redis-server>=7"]


async def fetch(prefix: Path, downloads: Path) -> None:
    records = await rattler.solve(
        ["conda-forge"],
        PACKAGES,
        gateway=rattler.Gateway(cache_dir=downloads),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    status = 0
    try:
        asyncio.run(fetch(*map(Path, sys.argv[1:])))
    except Exception as error:  # py-rattler's errors have no common base.
        print(error, flush=True)
        status = 1
    # Its threads can crash an interpreter that is shutting down, so skip that.
    os._exit(status)
