"""Counts that are costly to make. Each process keeps its own.

Nothing is counted again while the tables that it reads haven't changed. In a large store a thread
does the counting, and pages meanwhile show the last count, marked as being renewed.

A `key` must hold all else that the count depends on: `access.key`, and the day or the hour if the
clock matters. `reads` names its tables, by default `versions.everything()`.
"""

import logging
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import nullcontext
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, Generic, NamedTuple, TypeVar

from django.db import close_old_connections
from django.db.models import Model

from novaberg_admin import probe, versions

MOST_VALUES = 96
THREADS = 3
SMALL_STORE = 20_000
"""Up to this many rows, counting anew is quicker than asking twice."""
PATIENCE_SECONDS = 0.03
REST = 9
"""To spare Novaberg's database, a count in a thread rests this many times as long as it took."""
SHORTEST_TRUST = 3
"""For this many seconds or its rest, only a curator's change outdates it. Otherwise a page would
keep asking for as long as Novaberg writes."""

Value = TypeVar("Value")
Tables = Sequence[type[Model]]
State = tuple[probe.Schema, list[versions.Version] | None]
log = logging.getLogger(__name__)


class Counted(NamedTuple, Generic[Value]):
    value: Value
    renewing: bool = False


@dataclass
class _Slot:
    user_id: str
    kept: tuple[Any, State] | None = None
    rows: int = 0
    counting: Lock = field(default_factory=Lock)
    renewal: Future[None] | None = None
    rests_until: float = 0
    trusted_until: float = 0
    last_change: int | None = None

    @property
    def is_trusted(self) -> bool:
        is_recent = time.monotonic() < self.trusted_until
        return is_recent and self.last_change == versions.last_change(self.user_id)


_slots: OrderedDict[Hashable, _Slot] = OrderedDict()
_guard = Lock()
_aside = ThreadPoolExecutor(THREADS)


def remember(user_id: str, key: Hashable, make: Callable[[], Value], reads: Tables = ()) -> Value:
    """The result of `make`, fresh."""
    return _fresh(_slot(user_id, key), make, reads, versions.moment())


def latest(
    user_id: str, key: Hashable, make: Callable[[], Value], reads: Tables = (), strict: bool = False
) -> Counted[Value]:
    """In a large store, the last result serves while a thread renews it. The first is awaited.

    With `strict`, only a fresh result is unmarked, so that the caller can make up for any other.
    Nobody then sees the wait for a thread, so it pays in smaller stores too.
    """
    slot, moment = _slot(user_id, key), versions.moment()
    if not slot.kept or slot.rows <= (SMALL_STORE // 4 if strict else SMALL_STORE):
        return Counted(_fresh(slot, make, reads, moment))
    value, state = slot.kept
    # Even telling whether a large table has changed takes a while, so the thread does that too.
    if state == (probe.schema(), moment.known(reads or versions.everything())):
        return Counted(value)
    if slot.is_trusted:
        return Counted(value, renewing=strict)
    _renew_aside(slot, make, reads)
    return Counted(value, renewing=True)


def at_hand(
    user_id: str, key: Hashable, make: Callable[[], Value], reads: Tables = ()
) -> Counted[Value | None]:
    """Like `latest`, but a large store's first count isn't awaited either: it is None meanwhile."""
    slot = _slot(user_id, key)
    if not slot.kept and slot.rows <= SMALL_STORE:
        slot.rows = _rows(versions.moment().versions(reads or versions.everything()))
    if not slot.kept and slot.rows > SMALL_STORE:
        _done, under_way = wait([_renew_aside(slot, make, reads)], PATIENCE_SECONDS)
        # One that has failed is repeated below, so that the page can tell why.
        if under_way:
            return Counted(None, renewing=True)
    return Counted(*latest(user_id, key, make, reads))


def forget_all() -> None:
    """The threads go too, and their connections with them."""
    global _aside
    with _guard:
        _slots.clear()
        _aside = ThreadPoolExecutor(THREADS)


def _slot(user_id: str, key: Hashable) -> _Slot:
    with _guard:
        slot = _slots.setdefault((user_id, key), _Slot(user_id))
        _slots.move_to_end((user_id, key))
        if len(_slots) > MOST_VALUES:
            _slots.popitem(last=False)
    return slot


def _fresh(slot: _Slot, make: Callable[[], Value], reads: Tables, moment: versions.Moment) -> Value:
    current = moment.versions(reads or versions.everything())
    state = probe.schema(), current
    # A change must not wait for a thread, which may be waiting for its locks.
    with nullcontext() if moment.is_writing else slot.counting:
        kept = slot.kept
        value: Value = kept[0] if kept and kept[1] == state else make()
        if not moment.is_writing:
            slot.kept, slot.rows = (value, state), _rows(current)
    return value


def _rows(current: list[versions.Version]) -> int:
    return sum(version.rows for version in current)


def _renew_aside(slot: _Slot, make: Callable[[], object], reads: Tables) -> Future[None]:
    def renew() -> None:
        started, slot.trusted_until = time.monotonic(), 0
        try:
            close_old_connections()
            slot.last_change = versions.last_change(slot.user_id)
            _fresh(slot, make, reads, versions.moment())
        except Exception:
            log.exception("Renewing a count failed")
            return
        finally:
            slot.rests_until = time.monotonic() + REST * (time.monotonic() - started)
        slot.trusted_until = max(slot.rests_until, time.monotonic() + SHORTEST_TRUST)

    with _guard:
        if not slot.renewal or (slot.renewal.done() and time.monotonic() > slot.rests_until):
            slot.renewal = _aside.submit(renew)
        return slot.renewal
