"""Keeping the projection equal to Redis.

Our writers share a lock from reading Redis until they commit. A sync takes it alone and reads
Redis again under it, so it can't put back what a write has just changed.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from django.db import DatabaseError, transaction

from memory.stores import hashes
from memory.stores.models import ShortTermEntry
from novaberg_admin.database import fetch, insert_rows, lock, patiently
from novaberg_admin.errors import Unavailable
from novaberg_admin.journal import redis_commit

BATCH = 1000
LOCK = "projection"
WORKERS = "workers"
"""A lock that each running worker shares."""


def sync(*, recover: bool = True) -> None:
    """Catch up with Redis. Without it the projection is emptied, as it can't be vouched for.

    Recovery takes back what an interrupted change left in Redis. All else only reads there.
    """
    try:
        if recover:
            redis_commit.recover()
        changed = outdated()
        for start in range(0, len(changed), BATCH):
            patiently(partial(_refresh_alone, changed[start : start + BATCH]))
    except Unavailable:
        if hashes.notice():
            ShortTermEntry.objects.all().delete()
        return
    if len(changed) > BATCH:
        fetch(f"ANALYZE {ShortTermEntry._meta.db_table}")


@contextmanager
def in_step(*, recover: bool = True) -> Iterator[None]:
    """For a command: begin with a current projection, and leave none that nobody would update.

    A copy that lay about would keep entries' texts beyond their expiry.
    """
    sync(recover=recover)
    try:
        yield
    finally:
        with suppress(DatabaseError), transaction.atomic():
            lock(WORKERS)
            ShortTermEntry.objects.all().delete()


def outdated() -> list[str]:
    """The keys in which Redis and the projection differ."""
    current = hashes.digests()
    known = dict(ShortTermEntry.objects.values_list("key", "digest"))
    return list({key for key, _digest in current.items() ^ known.items()})


def refresh(keys: Collection[str]) -> dict[str, hashes.Found]:
    """Copy these entries as they are now. The caller holds LOCK."""
    found = hashes.read(keys)
    known = dict(ShortTermEntry.objects.filter(key__in=keys).values_list("key", "digest"))
    stale = [entry.row for key, entry in found.items() if known.get(key) != entry.row["digest"]]
    insert_rows(ShortTermEntry, stale, replace=True)
    if gone := known.keys() - found.keys():
        ShortTermEntry.objects.filter(key__in=gone).delete()
    return found


@transaction.atomic
def _refresh_alone(keys: list[str]) -> None:
    lock(LOCK)
    refresh(keys)
