"""Keeping a change whole across PostgreSQL and Redis.

The edits are first committed as pending, on a second connection. Then Redis takes them in one
step, and the change's own commit deletes the pending row. A pending row that is found while
holding its user's turn was therefore abandoned, and is retracted.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from django.conf import settings
from django.db import DatabaseError, transaction

from novaberg_admin.database import Overtaken, lock, patiently
from novaberg_admin.errors import Unavailable
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.models import PendingWrite
from novaberg_admin.journal.tables import OutsideTable, tables
from novaberg_admin.journal.values import Key, Values


def take_turn(user_id: str) -> None:
    """One user's changes run one after another, so each sees all that came before it."""
    lock(f"user:{user_id}")


def publish(draft: Draft) -> None:
    for table in tables.values():
        if not isinstance(table, OutsideTable) or not (edits := draft.edits_of(table)):
            continue
        raw: dict[Key, Values] = defaultdict(dict)
        for item in draft.items:
            if item["raw"] and item["table"] == table.name:
                raw[item["row"]] |= item["raw"]
        pending = PendingWrite.objects.using("aside").create(
            user_id=draft.access.user_id, table=table.name, edits=edits, raw=raw
        )
        try:
            table.publish(draft, edits)
        except Overtaken:
            pending.delete()
            raise
        PendingWrite.objects.filter(pk=pending.pk).delete()


@contextmanager
def guarded(draft: Draft) -> Iterator[None]:
    """Retract at once after a failure. If a store is down, the worker does so later."""
    try:
        yield
    except Exception:
        if draft.seen_outside:
            with suppress(DatabaseError, Unavailable):
                recover()
        raise


def retract_abandoned(user_id: str) -> None:
    """The caller holds the user's turn."""
    for pending in PendingWrite.objects.filter(user_id=user_id).order_by("-pk"):
        table = tables[pending.table]
        assert isinstance(table, OutsideTable)
        table.retract(pending.edits, pending.raw)
        PendingWrite.objects.using("aside").filter(pk=pending.pk).delete()


def recover() -> None:
    if settings.READ_ONLY:
        return

    @transaction.atomic
    def attempt(user_id: str) -> None:
        take_turn(user_id)
        retract_abandoned(user_id)

    for user_id in set(PendingWrite.objects.values_list("user_id", flat=True)):
        patiently(partial(attempt, user_id))
