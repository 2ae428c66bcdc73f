"""Keeping our index of turns in step with the log.

The worker does it ahead of time, and every reader does what is left, so no answer is stale.
"""

import time
from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from functools import partial
from typing import NamedTuple

from django.db import transaction
from django.db.models import Max, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from memory.conversations import log, recollections, signs
from memory.conversations.models import IndexedTurn, Progress
from memory.conversations.turns import Placed, arranged
from memory.query.terms import terms
from memory.stores.models import LogRow
from novaberg_admin.access.grants import Access
from novaberg_admin.cache import remember
from novaberg_admin.database import insert_rows, lock, patiently, update_rows
from novaberg_admin.jobs.routines import routine

LOCK = "index of turns"
PLACED_AT_ONCE = 4000
READ_AT_ONCE = 200
LOOKBACK = 100
"""Rows may commit out of the order of their ids, so the last few are compared again."""
READER_SECONDS = 0.5


class _Row(NamedTuple):
    id: int
    user_id: str
    character_id: str
    written_at: datetime


def catch_up(access: Access, near: int | None = None) -> None:
    """For a reader. Of a long backlog, the turns near this one, or the newest, come out of turn."""
    deadline = time.monotonic() + READER_SECONDS
    while not _place_some():
        if time.monotonic() > deadline:
            near = near or log.rows(access).aggregate(last=Max("pk"))["last"] or 0
            earlier = LogRow.objects.filter(log.IS_TURN, pk__lt=near).order_by("-pk")
            start = earlier.values_list("pk", flat=True)[PLACED_AT_ONCE // 2 :].first()
            patiently(partial(_compare, start or 0))
            return


def notice() -> str:
    """Says so while the index lacks more than the turns that are just arriving."""
    reached = Progress.objects.values_list("last_id", flat=True).first() or 0
    beyond = LogRow.objects.filter(log.IS_TURN, pk__gt=reached + LOOKBACK)
    if not (LogRow.installed() and beyond.exists()):
        return ""
    return _("Novaberg's log is still being indexed, so some earlier turns are missing here.")


def read_some() -> bool:
    """Note the words and the recalled ids of a batch, and tell whether that was all."""
    return not IndexedTurn.objects.filter(words=None).exists() or patiently(_read)


@routine(gettext_lazy("Indexing conversations"), every=5)
def keep_up() -> bool:
    return not (_place_some() and read_some())


@routine(gettext_lazy("Comparing the index of conversations with the log"), every=6 * 3600)
def review() -> None:
    """Compare the whole log, which finds the rows that were deleted or came very late."""
    after: int | None = 0
    while after is not None and LogRow.installed():
        after, _gone = patiently(partial(_compare, after))


def drop_from(lost_id: int) -> None:
    """The log has lost this turn, and so perhaps others."""
    _compare(lost_id - 1)
    _start_over()


def _start_over() -> None:
    """Have the whole log compared again. What still agrees with it is kept."""
    Progress.objects.update(last_id=0)


def _place_some() -> bool:
    """Place a batch, and tell whether that was all."""
    if not LogRow.installed():
        return True
    return remember("", LOCK, partial(patiently, _place), reads=[LogRow, Progress])


@transaction.atomic
def _place() -> bool:
    lock(LOCK)
    reached = Progress.objects.get_or_create(pk=1)[0].last_id
    newest = LogRow.objects.aggregate(last=Max("pk"))["last"] or 0
    end, gone = _compare(min(reached, newest) - LOOKBACK)
    if any(row.id <= reached for row in gone):
        _start_over()
        return False
    if (last_id := end or newest) != reached:
        Progress.objects.update(last_id=last_id)
    return end is None


@transaction.atomic(savepoint=False)
def _compare(after: int) -> tuple[int | None, set[_Row]]:
    """Mend a batch. Gives its last id, or None at the log's end, and the rows that are gone."""
    lock(LOCK)
    paired = Q(user_id__isnull=False, character_id__isnull=False)
    logged = _rows(LogRow.objects.filter(log.IS_TURN, paired, pk__gt=after), PLACED_AT_ONCE)
    end = max(logged).id if len(logged) == PLACED_AT_ONCE else None
    beyond = IndexedTurn.objects.filter(pk__gt=after)
    known = _rows(beyond.filter(pk__lte=end) if end else beyond)
    if gone := known - logged:
        IndexedTurn.objects.filter(pk__in=[row.id for row in gone]).delete()
    changed: dict[tuple[str, str], set[_Row]] = defaultdict(set)
    for row in known ^ logged:
        changed[row.user_id, row.character_id].add(row)
    for pair, rows in changed.items():
        _arrange(Access.of_operator(*pair), [row.written_at for row in rows], rows - gone)
    return end, gone


def _rows(found: QuerySet[LogRow] | QuerySet[IndexedTurn], most: int | None = None) -> set[_Row]:
    return {_Row(*row) for row in found.order_by("pk").values_list(*_Row._fields)[:most]}


def _arrange(access: Access, times: Collection[datetime], new: Collection[_Row]) -> None:
    """Place the new turns, and those whose place the changes at these times can have moved."""
    first, last = min(times), max(times)
    own = IndexedTurn.objects.of(access).order_by("written_at", "pk").values_list(*Placed._fields)
    before, after = own.filter(written_at__lt=first).last(), own.filter(written_at__gt=last).first()
    affected = Q(written_at__range=(first, last))
    if after:
        affected |= Q(conversation_id=Placed(*after).conversation_id, written_at__gt=last)
    present = {Placed(*row) for row in own.filter(affected)}
    turns = [*present, *(Placed(row.written_at, row.id) for row in new)]
    moved = set(arranged(Placed(*before) if before else None, turns)) - present
    pair = {"user_id": access.user_id, "character_id": access.character_id}
    insert_rows(IndexedTurn, [turn._asdict() | pair for turn in sorted(moved)], replace=True)


@transaction.atomic
def _read() -> bool:
    lock(LOCK)
    unread = _rows(IndexedTurn.objects.filter(words=None), READ_AT_ONCE)
    values: dict[int | None, dict[str, object]] = {row.id: {"words": ""} for row in unread}
    for pair in {(row.user_id, row.character_id) for row in unread}:
        access = Access.of_operator(*pair)
        turns = log.turns(log.rows(access).filter(pk__in=values))
        recalled = recollections.logged(access, [turn.turn_id for turn in turns])
        for turn in turns:
            words = f"{terms(turn.words)} {signs.terms(turn.words)}"
            values[turn.id] = {"words": words, "recalled": recalled.get(turn.turn_id)}
    update_rows(IndexedTurn, values)
    return len(unread) < READ_AT_ONCE
