"""One conversation, live or past, and what came of a turn in it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any

from django.utils.translation import gettext as _

from memory.conversations import live, log
from memory.conversations.turns import LIVE, LOG, Turn
from memory.emotion.replay import Step, replay
from memory.query import lookup
from memory.query.memories import Memory
from memory.stores import codec
from memory.stores.declared import LONG_TERM, PROPERTIES, SHORT_TERM
from memory.stores.emotion_constants import Constants, configured
from memory.stores.models import LogRow, TurnLink
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Missing
from timeline.periods import day_start

REACH = 150
"""Of a long conversation, this many turns are shown on each side of the one asked for."""
MOST_MADE = 50
LOGGING_DELAY = timedelta(minutes=30)


@dataclass(frozen=True)
class Conversation:
    role: str
    source: str
    turns: list[Turn]
    earlier: list[Turn] = field(default_factory=list)
    around: int | None = None
    """Like `previous` and `following`, the id of a log row."""
    previous: int | None = None
    following: int | None = None
    is_cut: bool = False

    def steps(self, constants: Constants) -> list[Step]:
        return replay(self.earlier, self.turns, constants)

    @property
    def query(self) -> dict[str, Any]:
        """Leads back to this conversation."""
        which = {"around": self.around} if self.around else {"source": self.source}
        return {"role": self.role, **which}


def running(access: Access, role: str) -> Conversation:
    latest = log.first_place(log.rows(access).reverse())
    return Conversation(role, LIVE, live.turns(access, role), previous=latest and latest.id)


def past(access: Access, role: str, row_id: int | None, day: date | None) -> Conversation:
    """Around a row, else the first from a day on, else the latest."""
    rows = log.rows(access)
    if row_id is not None:
        if not (place := log.first_place(rows.filter(pk=row_id))):
            raise Missing(_("This pair has no such turn."))
    else:
        first = day and log.first_place(rows.filter(written_at__gte=day_start(day)))
        if not (place := first or log.first_place(rows.reverse())):
            return Conversation(role, LOG, [])
    before, previous = _until_pause(log.walk(access, role, place.next, back=True))
    after, following = _until_pause(log.walk(access, role, place))
    turns = [*reversed(before), *after[1:]]
    starts_midway = bool(previous and not previous.opens)
    return Conversation(
        role,
        LOG,
        turns,
        earlier=log.lead_in(access, role, turns[0], configured().longest_window)
        if starts_midway
        else [],
        around=place.id,
        previous=previous.key if previous else None,
        following=following.key if following else None,
        is_cut=starts_midway or bool(following and not following.opens),
    )


def logged(access: Access, conversation: Conversation, turn: Turn) -> LogRow | None:
    """The turn's row. A live turn has no id, so it is found by its time and its words."""
    rows = log.rows(access)
    if conversation.source == LOG:
        return rows.filter(pk=turn.key).first()
    if not (at := turn.at):
        return None
    near = rows.filter(written_at__range=(at - LOGGING_DELAY, at + LOGGING_DELAY))
    said = log.SAID[conversation.role]
    same = [r for r in near if isinstance(r.content, dict) and r.content.get(said) == turn.text]
    return min(same, key=lambda row: abs(row.written_at - at), default=None)


def memories_made(access: Access, turn_id: str) -> list[Memory]:
    """Those that the turn made or reinforced, as far as they still exist."""
    refs: list[str] = []
    if TurnLink.installed():
        # Links have no pair. The look-up below finds only the pair's own memories.
        links = TurnLink.objects.filter(turn_id=turn_id).values_list("short_term_key", "node_id")
        for key, node_id in links[:MOST_MADE]:
            number = int(key.rpartition(":")[2]) if codec.is_key(key) else 0
            if node_id:
                refs.append(f"{LONG_TERM.name}:{node_id}")
            elif key == codec.key_of(access.user_id, access.character_id, number):
                refs.append(f"{SHORT_TERM.name}:{number}")
    for carrier in SHORT_TERM, PROPERTIES:
        own = carrier.model.objects.of(access).filter(turn_id=turn_id).exclude(turn_id="")
        refs += [f"{carrier.name}:{pk}" for pk in own.values_list("id", flat=True)[:MOST_MADE]]
    return lookup.memories(access, refs)


def _until_pause(walk: Iterable[Turn]) -> tuple[list[Turn], Turn | None]:
    """The turns up to a pause or the reach, and the first one beyond."""
    taken: list[Turn] = []
    for turn in walk:
        if turn.opens or len(taken) == REACH:
            return taken, turn
        taken.append(turn)
    return taken, None
