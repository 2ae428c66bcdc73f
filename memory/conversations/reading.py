"""Conversations as a curator reads them: the list, a transcript, and search of what was said."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import wraps
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

from django.db.models import BooleanField, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.utils.timezone import now
from django.utils.translation import gettext as _

from memory.conversations import index, live, log, recollections, signs
from memory.conversations.models import IndexedTurn
from memory.conversations.turns import PAUSE, Turn
from memory.query import search, terms
from novaberg_admin.access.grants import Access
from novaberg_admin.database import Overtaken, fetch, id_array, patiently
from novaberg_admin.errors import Missing
from novaberg_admin.times import LATEST
from novaberg_admin.web.paging import Cursor, Page, Paging, page_of_rows
from timeline.periods import DAY, day_start, local

RUNNING = 0
"""The id that leads to the running conversation, which the log may not have yet."""
LEAD_IN = 3
NEWEST = ("-written_at", "-id")
_SPANS = f"""SELECT first.id, first.written_at, last.* FROM {IndexedTurn._meta.db_table} first,
    LATERAL (
        SELECT written_at, position, id FROM {IndexedTurn._meta.db_table}
        WHERE conversation_id = first.id ORDER BY position DESC LIMIT 1
    ) last
    WHERE user_id = %s AND character_id = %s AND first.id = ANY(%s::bigint[])"""

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Conversation:
    id: int
    began: datetime
    ended: datetime
    logged: int
    """How many of its turns the log has."""
    opening: Turn
    last_id: int
    unlogged: Sequence[Turn] = ()
    is_live: bool = False

    @property
    def day(self) -> date:
        return local(self.began).date()

    @property
    def length(self) -> int:
        return self.logged + len(self.unlogged)


class Hit(NamedTuple):
    turn: Turn
    conversation_id: int


def _current(
    read: Callable[Concatenate[Access, Arguments], Result],
) -> Callable[Concatenate[Access, Arguments], Result]:
    """Bring the index up to date first, and once more if it names a row that the log has lost."""

    @wraps(read)
    def current(access: Access, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        def attempt() -> Result:
            index.catch_up(access)
            return read(access, *args, **kwargs)

        return patiently(attempt)

    return current


@_current
def conversations(access: Access, paging: Paging, until: date | None = None) -> Page[Conversation]:
    """The newest first, of those that began up to a day."""
    until = until or LATEST.date()
    firsts = IndexedTurn.objects.of(access).filter(
        position=1, written_at__lt=day_start(until + DAY)
    )
    page = page_of_rows(firsts, paging, *NEWEST)
    logged, running = _summaries(access, [first.id for first in page.items]), _running(access)
    found = [running if running and running.id == each.id else each for each in logged]
    if running and running.id == RUNNING and not page.previous and running.day <= until:
        found.insert(0, running)
    return page.showing(found)


@_current
def transcript(access: Access, turn_id: int, paging: Paging) -> tuple[Conversation, Page[Turn]]:
    """The conversation that holds a turn. Without a cursor, the page that holds it too."""
    conversation, position = _place_of(access, turn_id)
    lead_in = min(LEAD_IN, paging.limit - 1)
    skipped = min(position - 1 - lead_in, conversation.logged - paging.limit)
    if skipped > 0 and not paging.cursor:
        paging = replace(paging, cursor=str(Cursor([skipped])))
    own = IndexedTurn.objects.of(access).filter(conversation_id=conversation.id)
    page = page_of_rows(own, paging, "position")
    turns = _turns(access, [each.id for each in page.items])
    if not page.next and conversation.unlogged:
        ended = conversation.ended
        turns = sorted([*turns, *conversation.unlogged], key=lambda turn: turn.at or ended)
    return conversation, page.showing(turns)


@_current
def holding(access: Access, turns: Collection[Turn]) -> dict[int | None, Conversation]:
    """The conversation of each turn, by the turn's id."""
    own = IndexedTurn.objects.of(access).filter(pk__in=[turn.id for turn in turns])
    places = dict(own.values_list("pk", "conversation_id"))
    found = {each.id: each for each in _summaries(access, list(set(places.values())))}
    return {pk: found[conversation_id] for pk, conversation_id in places.items()}


def neighbours(access: Access, conversation: Conversation) -> tuple[int | None, int | None]:
    """The ids of the conversations before and after it."""
    firsts = (
        IndexedTurn.objects.of(access)
        .filter(position=1)
        .order_by("written_at")
        .values_list("pk", flat=True)
    )
    return (
        firsts.filter(written_at__lt=conversation.began).last(),
        firsts.filter(written_at__gt=conversation.ended).first(),
    )


@_current
def before_running(access: Access) -> int | None:
    """The last turn of the conversation before the live one."""
    earlier = IndexedTurn.objects.of(access).order_by(*NEWEST).values_list("pk", flat=True)
    if running := _running(access):
        earlier = earlier.filter(written_at__lt=running.began)
    return earlier.first()


@_current
def said(access: Access, query: str, paging: Paging) -> Page[Hit]:
    """The turns that hold all of the words, the newest first."""
    if not (patterns := search.patterns(query)):
        return Page([])
    found = IndexedTurn.objects.of(access).filter(log.says(patterns))
    if shortlist := terms.tsquery(query) or signs.tsquery(query):
        is_listed = "words @@ %s::tsquery OR words IS NULL"
        found = found.filter(RawSQL(is_listed, [shortlist], BooleanField()))
    page = _hits(access, found, paging)
    if page.previous or not (running := _running(access)):
        return page
    matches = search.finder(query)
    unlogged = [turn for turn in running.unlogged if matches(turn.words)]
    return page.showing([*(Hit(turn, running.id) for turn in reversed(unlogged)), *page.items])


@_current
def recalling(access: Access, node_id: int, paging: Paging) -> tuple[int, Page[Hit]]:
    """In how many turns a long-term memory was recalled, and those turns, the newest first."""
    recalls = Q(recalled__contains=[node_id])
    if not index.read_some():
        in_log = log.rows(access).filter(turn_id__in=recollections.turns_of(access, node_id))
        recalls = Q(pk__in=in_log.values("pk"))
    found = IndexedTurn.objects.of(access).filter(recalls)
    return found.count(), _hits(access, found, paging)


def _place_of(access: Access, turn_id: int) -> tuple[Conversation, int]:
    """A turn's conversation, and its position there."""
    if turn_id == RUNNING:
        if not (running := _running(access)):
            raise Missing(_("No conversation is running."))
        return running, running.logged
    asked = IndexedTurn.objects.of(access).filter(pk=turn_id)
    if not (turn := asked.first()):
        index.catch_up(access, near=turn_id)
        if not (turn := asked.first()):
            raise Missing(_("This pair has no such turn."))
    [logged] = _summaries(access, [turn.conversation_id])
    running = _running(access, begun_by=logged.ended + PAUSE)
    return running if running and running.id == logged.id else logged, turn.position


def _turns(access: Access, ids: Sequence[int]) -> list[Turn]:
    """The words always come from the log itself."""
    found = {turn.id: turn for turn in log.turns(log.rows(access).filter(pk__in=ids))}
    if lost := set(ids) - found.keys():
        index.drop_from(min(lost))
        raise Overtaken
    return [found[pk] for pk in ids]


def _hits(access: Access, found: QuerySet[IndexedTurn], paging: Paging) -> Page[Hit]:
    page = page_of_rows(found, paging, *NEWEST)
    turns = _turns(access, [row.id for row in page.items])
    return page.showing(map(Hit, turns, [row.conversation_id for row in page.items]))


def _summaries(access: Access, ids: Sequence[int]) -> list[Conversation]:
    rows = fetch(_SPANS, [access.user_id, access.character_id, id_array(ids)])
    found = {pk: rest for pk, *rest in rows}
    summaries = []
    for pk, opening in zip(ids, _turns(access, ids), strict=True):
        began, ended, logged, last_id = found[pk]
        summaries.append(Conversation(pk, began, ended, logged, opening, last_id))
    return summaries


def _running(access: Access, begun_by: datetime | None = None) -> Conversation | None:
    """Redis has its last few turns, and the log all but the very last."""
    if not (turns := live.turns(access)):
        return None
    times = [turn.at for turn in turns if turn.at] or [now()]
    began, ended = min(times), max(times)
    if begun_by and began > begun_by:
        return None
    near = IndexedTurn.objects.of(access).filter(written_at__range=(began - PAUSE, ended + PAUSE))
    if not (latest := list(near.order_by(*NEWEST)[: 2 * len(turns)])):
        return Conversation(RUNNING, began, ended, 0, turns[0], RUNNING, turns, is_live=True)
    [logged] = _summaries(access, [latest[0].conversation_id])
    unlogged = live.unlogged(turns, _turns(access, [row.id for row in latest]))
    return replace(logged, ended=max(logged.ended, ended), unlogged=unlogged, is_live=True)
