from functools import cache
from pathlib import Path

from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage


class VersionedStorage(StaticFilesStorage):
    """Files are served from their packages. Their URLs change with them, so browsers keep them."""

    def url(self, name: str | None) -> str:
        return super().url(name) + _version(name)


@cache
def _version(name: str) -> str:
    path = finders.find(name)
    return f"?v={int(Path(path).stat().st_mtime):x}" if path and Path(path).is_file() else ""
