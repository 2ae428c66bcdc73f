"""The sections of `doctor`. An app registers its own in `hooks.py`."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import NamedTuple


class Level(StrEnum):
    FINE = "ok"
    NOTE = "note"
    WARNING = "warning"
    UNUSABLE = "unusable"
    """Ends the report, and makes the command fail."""


class Finding(NamedTuple):
    level: Level
    text: str


Examination = Callable[[], Iterable[Finding]]
sections: dict[str, Examination] = {}


def register(title: str, examine: Examination) -> None:
    """`examine` may only read. Our tables exist for it, and short-term memory is current."""
    sections[title] = examine
