"""The mood of the latest turns."""

from collections import Counter
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from memory.conversations import live, log
from memory.conversations.excerpts import Excerpt
from memory.conversations.utterances import LIVE, LOG
from memory.emotion.direction import Direction
from memory.emotion.replay import replay
from memory.stores.emotion_constants import configured
from memory.stores.emotions import Feeling, Sector
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Unavailable

TURNS = 40
LEADING = 3


class Mood(NamedTuple):
    role: str
    feelings: list[Feeling]
    """Oldest first."""
    leading: list[tuple[Sector, int]]
    """The commonest sectors, with their percentage of the turns."""
    direction: Direction
    at: datetime | None


def recent(access: Access, role: str) -> Mood | None:
    if not (steps := replay(_latest(access, role), configured())[-TURNS:]):
        return None
    feelings = [step.spoken.feeling for step in steps]
    sectors = Counter(feeling.emotion.sector for feeling in feelings if feeling.emotion.sector)
    leading = [(s, round(100 * n / len(feelings))) for s, n in sectors.most_common(LEADING)]
    return Mood(role, feelings, leading, steps[-1].direction, steps[-1].spoken.turn.at)


def _latest(access: Access, role: str) -> Excerpt:
    if not (logged := log.latest(access, role, 2 * TURNS)):
        with suppress(Unavailable):
            return Excerpt(role, LIVE, live.utterances(access, role))
    return Excerpt(role, LOG, logged)
