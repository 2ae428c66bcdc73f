"""All of a role's past turns, tallied by day.

The log only grows, so each process reads it once and then adds the new rows. It starts again if
the rows that it has read are no longer the same in number.
"""

import threading
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Count, Sum
from django.utils.timezone import get_default_timezone

from memory.emotion import log
from memory.emotion.constants import configured
from memory.emotion.direction import TURNING_POINTS, Direction, direction
from memory.emotion.emotions import NEUTRAL, Feeling, Sector
from memory.emotion.turns import PAUSE, Flaw, Turn
from novaberg_admin.access.grants import Access
from novaberg_admin.cache import remember

Kind = Sector | Direction | None
"""What is tallied: turns of a sector, turning points, and as None the neutral turns."""


class Tally(NamedTuple):
    number: int
    arousal: float
    key: int
    """The row of the most aroused turn, and of equals the last."""


Tallies = dict[Kind, Tally]


def add(tallies: Tallies, kind: Kind, tally: Tally) -> None:
    if other := tallies.get(kind):
        strongest = other if other.arousal > tally.arousal else tally
        tally = Tally(other.number + tally.number, strongest.arousal, strongest.key)
    tallies[kind] = tally


@dataclass
class _Reading:
    days: dict[date, Tallies] = field(default_factory=lambda: defaultdict(dict))
    flaws: dict[date, Counter[Flaw]] = field(default_factory=lambda: defaultdict(Counter))
    last: log.Place | None = None
    rows: int = 0
    id_sum: int = 0
    window: list[Feeling] = field(default_factory=list)
    heading: Direction = Direction.PLATEAU

    def absorb(self, turns: Iterable[Turn]) -> None:
        zone, kept = get_default_timezone(), configured().direction_turns
        for turn in turns:
            place, (feeling, _style, flaws) = log.place_of(turn), turn.record
            if self.last and place.at - self.last.at > PAUSE:
                self.window = []
            self.last, self.rows, self.id_sum = place, self.rows + 1, self.id_sum + place.id
            day = place.at.astimezone(zone).date()
            if flaws:
                self.flaws[day].update(flaws)
            tallies = self.days[day]
            if feeling:
                tally, emotion = Tally(1, feeling.arousal, turn.key), feeling.emotion
                add(tallies, None if emotion is NEUTRAL else emotion.sector, tally)
                self.window = [*self.window, feeling][-kept:]
                before, self.heading = self.heading, direction(self.window)
                if self.heading is not before and self.heading in TURNING_POINTS:
                    add(tallies, self.heading, tally)

    def is_intact(self, access: Access) -> bool:
        if not self.last:
            return True
        read = log.rows(access).filter(self.last.next.before)
        return read.aggregate(n=Count("*"), ids=Sum("pk")) == {"n": self.rows, "ids": self.id_sum}


class Course(NamedTuple):
    days: dict[date, Tallies]
    """Oldest first."""
    flaws: dict[date, Counter[Flaw]]


class _Reader:
    def __init__(self) -> None:
        self.reading, self.guard = _Reading(), threading.Lock()

    def course(self, access: Access, role: str) -> Course:
        with self.guard:
            if not self.reading.is_intact(access):
                self.reading = _Reading()
            reading = self.reading
            if reading.days:
                # Only the last day can still change, and other threads may be showing it.
                day = next(reversed(reading.days))
                reading.days[day] = reading.days[day].copy()
                reading.flaws[day] = reading.flaws[day].copy()
            start = reading.last.next if reading.last else None
            reading.absorb(log.walk(access, role, start, texts=False))
            return Course(dict(reading.days), dict(reading.flaws))


@lru_cache(maxsize=16)
def _reader(user_id: str, character_id: str, role: str) -> _Reader:
    return _Reader()


def course(access: Access, role: str) -> Course:
    reader = _reader(access.user_id, access.character_id, role)
    key = ("emotion course", access.character_id, role)
    return remember(access.user_id, key, lambda: reader.course(access, role))
