"""One role's utterances for a replay, with the earlier ones that still weigh on them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import islice
from typing import Any

from django.utils.translation import gettext as _

from memory.conversations import live, log, reading
from memory.conversations.turns import Turn
from memory.conversations.utterances import LIVE, LOG, USER, Utterance
from memory.stores.emotion_constants import configured
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Missing
from novaberg_admin.web.paging import foreign_cursor
from timeline.periods import day_start

REACH = 150
"""Of a long conversation, this many turns are shown on each side of the one asked for."""


@dataclass(frozen=True)
class Excerpt:
    role: str
    source: str
    turns: Sequence[Utterance]
    earlier: Sequence[Utterance] = ()
    around: int | None = None
    """Like `previous` and `following`, the key of an utterance."""
    previous: int | None = None
    following: int | None = None
    is_cut: bool = False

    @property
    def query(self) -> dict[str, Any]:
        """Leads back to this conversation."""
        which = {"around": self.around} if self.around else {"source": self.source}
        return {"role": self.role, **which}


def running(access: Access, role: str) -> Excerpt:
    previous = reading.before_running(access)
    return Excerpt(role, LIVE, live.utterances(access, role), previous=previous)


def past(access: Access, role: str, row_id: int | None, day: date | None) -> Excerpt:
    """The conversation around a row, else the first from a day on, else the latest."""
    rows = log.rows(access)
    if row_id is not None:
        if not (place := log.first_place(rows.filter(pk=row_id))):
            raise Missing(_("This pair has no such turn."))
    else:
        first = day and log.first_place(rows.filter(written_at__gte=day_start(day)))
        if not (place := first or log.first_place(rows.reverse())):
            return Excerpt(role, LOG, [])
    before, previous = _until_pause(log.walk(access, role, place.next, back=True))
    after, following = _until_pause(log.walk(access, role, place))
    turns = [*reversed(before), *after[1:]]
    starts_midway = bool(previous and not previous.opens)
    return Excerpt(
        role,
        LOG,
        turns,
        earlier=_lead_in(access, role, turns) if starts_midway else [],
        around=place.id,
        previous=previous.key if previous else None,
        following=following.key if following else None,
        is_cut=starts_midway or bool(following and not following.opens),
    )


def live_between(
    access: Access, role: str, since: datetime, until: datetime, start: int | None, limit: int
) -> Excerpt:
    """An utterance with no time is in any range."""
    turns = live.utterances(access, role)
    wanted = [t for t in turns if t.key >= (start or 0) and (not t.at or since <= t.at <= until)]
    first_felt = next((turn.key for turn in wanted if turn.record.feeling), 0)
    earlier = [turn for turn in turns if turn.key < first_felt]
    return Excerpt(role, LIVE, wanted[:limit], earlier, following=_key_at(wanted, limit))


def logged_between(
    access: Access, role: str, since: datetime, until: datetime, start: int | None, limit: int
) -> Excerpt:
    place = log.first_place(log.rows(access).filter(pk=start)) if start else log.Place(since, 0)
    if not place:
        raise foreign_cursor()
    turns = list(islice(log.walk(access, role, place, until=until, texts=False), limit + 1))
    earlier = _lead_in(access, role, turns)
    return Excerpt(role, LOG, turns[:limit], earlier, following=_key_at(turns, limit))


def whole_turn(access: Access, excerpt: Excerpt, part: Utterance) -> Turn:
    """With what the other side said, as far as the log has it."""
    rows = log.rows(access)
    sides = (part.text, "") if excerpt.role == USER else ("", part.text)
    alone = Turn(None, "", part.at, *sides)
    if excerpt.source == LOG:
        return next(iter(log.turns(rows.filter(pk=part.key))), alone)
    if not part.at:
        return alone
    near = rows.filter(
        written_at__range=(part.at - live.LOGGING_DELAY, part.at + live.LOGGING_DELAY)
    )
    return live.twin_of(alone, log.turns(near)) or alone


def _lead_in(access: Access, role: str, turns: Sequence[Utterance]) -> list[Utterance]:
    return log.lead_in(access, role, turns[0], configured().longest_window) if turns else []


def _key_at(turns: Sequence[Utterance], place: int) -> int | None:
    return turns[place].key if place < len(turns) else None


def _until_pause(walk: Iterable[Utterance]) -> tuple[list[Utterance], Utterance | None]:
    """The turns up to a pause or the reach, and the first one beyond."""
    taken: list[Utterance] = []
    for turn in walk:
        if turn.opens or len(taken) == REACH:
            return taken, turn
        taken.append(turn)
    return taken, None
