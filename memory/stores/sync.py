"""Keeping the projection equal to Redis.

Our writers share a lock from reading Redis until they commit. A sync takes it alone and reads
Redis again under it, so it can't put back what a write has just changed.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from django.db import DatabaseError, connection, transaction
from django.utils.timezone import now
from psycopg.errors import DataError, IntegrityError, ProgramLimitExceeded
from redis import RedisError

from memory.stores import hashes
from memory.stores.models import ShortTermEntry
from novaberg_admin.database import fetch, insert_rows, lock, patiently
from novaberg_admin.errors import Unavailable
from novaberg_admin.jobs.worker import PRESENCE
from novaberg_admin.journal import redis_commit
from novaberg_admin.journal.values import Values

BATCH = 1000
LOCK = "projection"


def sync(*, recover: bool = True, keys_only: bool = False, patience: float | None = None) -> int:
    """Catch up with Redis. Gives the number of entries that PostgreSQL wouldn't take.

    Recovery takes back what an interrupted change left in Redis. All else only reads there.
    """
    try:
        if recover and not hashes.notice():
            redis_commit.recover()
    finally:
        left_out = _copy(_came_or_went if keys_only else outdated, patience)
    return left_out


def _copy(find_keys: Callable[[], list[str]], patience: float | None) -> int:
    """Without Redis the projection is emptied, as it can't be vouched for."""
    try:
        keys = find_keys()
        batches = [keys[start : start + BATCH] for start in range(0, len(keys), BATCH)]
        left_out = sum(patiently(partial(_refresh_alone, batch), patience) for batch in batches)
    except Unavailable as refusal:
        is_away = hashes.notice()
        if is_away or isinstance(refusal.__cause__, RedisError):
            ShortTermEntry.objects.all().delete()
        if not is_away:
            raise
        return 0
    if len(keys) > BATCH:
        fetch(f"ANALYZE {ShortTermEntry._meta.db_table}")
    return left_out


@contextmanager
def in_step() -> Iterator[None]:
    """For a command that reads short-term memory, whether or not a worker is running."""
    with suppress(Unavailable):
        sync(recover=False)
    try:
        yield
    finally:
        _empty_unless_followed()


def leave() -> None:
    """When a server or a worker ends, perhaps in the middle of a change."""
    with suppress(DatabaseError, Unavailable):
        connection.close()
        redis_commit.recover()
    _empty_unless_followed()


def _empty_unless_followed() -> None:
    """A copy that lay about would keep entries' texts beyond their expiry."""
    with suppress(DatabaseError), transaction.atomic():
        lock(PRESENCE)
        ShortTermEntry.objects.all().delete()


def _came_or_went() -> list[str]:
    current, _broken = hashes.keys()
    known = set(ShortTermEntry.objects.values_list("key", flat=True))
    overdue = ShortTermEntry.objects.filter(expires_at__lt=now()).values_list("key", flat=True)
    return list((current ^ known) | set(overdue))


def outdated() -> list[str]:
    """The keys in which Redis and the projection differ."""
    current = hashes.digests()
    known = dict(ShortTermEntry.objects.values_list("key", "digest"))
    return list({key for key, _digest in current.items() ^ known.items()})


def refresh(keys: Collection[str]) -> dict[str, hashes.Found]:
    """Copy these entries as they are now. The caller holds LOCK."""
    return _store(keys, hashes.read(keys))


@transaction.atomic
def _refresh_alone(keys: list[str]) -> int:
    lock(LOCK)
    found = hashes.read(keys)
    return len(found) - len(_store(keys, found))


def _store(keys: Collection[str], found: dict[str, hashes.Found]) -> dict[str, hashes.Found]:
    known = dict(ShortTermEntry.objects.filter(key__in=keys).values_list("key", "digest"))
    stale = [entry.row for key, entry in found.items() if known.get(key) != entry.row["digest"]]
    refused = _insert_all_that_fit(stale) if stale else set()
    stored = {key: entry for key, entry in found.items() if key not in refused}
    if gone := known.keys() - stored.keys():
        ShortTermEntry.objects.filter(key__in=gone).delete()
    return stored


def _insert_all_that_fit(rows: list[Values]) -> set[str]:
    """Gives the keys of the others, which it finds by halving."""
    try:
        with transaction.atomic():
            insert_rows(ShortTermEntry, rows, replace=True)
    except DatabaseError as error:
        if not isinstance(error.__cause__, DataError | IntegrityError | ProgramLimitExceeded):
            raise
        if len(rows) == 1:
            return {rows[0]["key"]}
        half = len(rows) // 2
        return _insert_all_that_fit(rows[:half]) | _insert_all_that_fit(rows[half:])
    return set()
