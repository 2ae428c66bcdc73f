"""A turn, and the rule that groups turns into conversations."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta
from typing import NamedTuple

from novaberg_admin.text import shortened
from timeline.periods import local

PAUSE = timedelta(hours=4)
"""A longer one starts a new conversation."""


def is_pause(one: datetime, other: datetime) -> bool:
    return abs(one - other) > PAUSE


class Turn(NamedTuple):
    id: int | None
    """Of its row in the log. None while only Redis has it."""
    turn_id: str
    at: datetime | None
    prompt: str
    response: str
    is_impulse: bool = False
    """Whether the character spoke unasked."""

    @property
    def day(self) -> date | None:
        return local(self.at).date() if self.at else None

    @property
    def words(self) -> str:
        return f"{self.prompt}\n{self.response}"

    @property
    def first_words(self) -> str:
        return shortened(self.prompt or self.response, 200)


class Placed(NamedTuple):
    """Where a logged turn stands. A conversation goes by the id of its first turn."""

    written_at: datetime
    id: int
    conversation_id: int = 0
    position: int = 0


def arranged(previous: Placed | None, turns: Iterable[Placed]) -> Iterator[Placed]:
    """The turns that follow `previous`, each in its conversation and numbered from 1."""
    for at, pk, *_old_place in sorted(turns):
        if previous and not is_pause(previous.written_at, at):
            previous = Placed(at, pk, previous.conversation_id, previous.position + 1)
        else:
            previous = Placed(at, pk, pk, 1)
        yield previous
