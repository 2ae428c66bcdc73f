"""What Novaberg has learned since an account's last visit."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.utils.timezone import localdate, now

from memory.conversations import reading
from memory.conversations.origins import origins
from memory.conversations.reading import Conversation
from memory.overview.models import Visit
from memory.query.filters import Filters
from memory.query.memories import Memory
from memory.query.selection import Selection
from memory.ui.rows import Row, rows
from novaberg_admin.access.grants import Access
from novaberg_admin.database import fetch
from timeline.periods import day_start

AWAY = timedelta(minutes=30)
"""A shorter absence is part of the same visit, so the news outlast a reload or a detour."""
GROUPS = 3
ROWS_IN_GROUP = 4


class Group(NamedTuple):
    conversation: Conversation | None
    """None for those whose turn isn't known, such as notes."""
    rows: list[Row]


def week_ago() -> datetime:
    """Where the news of a first visit begin."""
    return day_start(localdate() - timedelta(days=6))


def last_visit(access: Access, account: Any) -> datetime | None:
    """Note this visit, and tell when the one before it ended."""
    moment, pair = now(), {"user_id": access.user_id, "character_id": access.character_id}
    visit, _is_first = Visit.objects.get_or_create({"seen_at": moment}, account=account, **pair)
    signed_in_since = account.last_login and account.last_login > visit.seen_at
    if signed_in_since or moment - visit.seen_at > AWAY:
        visit.previous_at = visit.seen_at
    visit.seen_at = moment
    visit.save(update_fields=["seen_at", "previous_at"])
    return visit.previous_at


def learned(access: Access, since: datetime, filters: Filters) -> Selection:
    condition = "written_at > %(since)s AND written_at <= now()"
    return Selection(access, filters, lambda carrier: condition, {"since": since})


def by_store(access: Access, since: datetime) -> dict[str, int]:
    """The largest first."""
    selection = learned(access, since, Filters())
    sql = selection.rows(lambda carrier: f"'{carrier.name}', count(*)")
    counted = fetch(sql, selection.params) if sql else []
    return {store: n for store, n in sorted(counted, key=lambda row: -row[1]) if n}


def by_conversation(access: Access, newest_first: Sequence[Memory]) -> list[Group]:
    """The newest few memories of each of the last conversations."""
    turns = origins(access, newest_first)
    places = reading.holding(access, turns.values())
    groups: dict[Conversation | None, list[Row]] = defaultdict(list)
    for row in rows(access, newest_first):
        groups[places.get(turns[row.ref].id) if row.ref in turns else None].append(row)
    return [Group(where, own[:ROWS_IN_GROUP]) for where, own in groups.items()][:GROUPS]
