"""Counts that are costly to make. Each process keeps its own.

A count is fresh, or it is the last one and marked as being renewed. Nothing is counted again while
the tables that it reads haven't changed.

A `key` must hold all else that the count depends on: `access.key`, and the day or the hour if the
clock matters. `reads` names its tables, by default `versions.everything()`.
"""

import logging
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from threading import Lock
from typing import Any, Generic, NamedTuple, TypeVar

from django.db import connection
from django.db.models import Model

from novaberg_admin import probe, versions

MOST_VALUES = 96
SMALL_STORE = 20_000
"""Up to this many rows, counting anew is quicker than asking twice."""
PATIENCE_SECONDS = 0.03
REST = 9
"""To spare Novaberg's database, a count in a thread rests this many times as long as it took."""

Value = TypeVar("Value")
Tables = Sequence[type[Model]]
State = tuple[probe.Schema, list[versions.Version] | None]
log = logging.getLogger(__name__)


class Counted(NamedTuple, Generic[Value]):
    value: Value
    renewing: bool = False


@dataclass
class _Slot:
    kept: tuple[Any, State] | None = None
    rows: int = 0
    renewal: Future[None] | None = None
    rests_until: float = 0


_slots: OrderedDict[Hashable, _Slot] = OrderedDict()
_guard = Lock()
_aside = ThreadPoolExecutor(max_workers=3, thread_name_prefix="count")


def remember(user_id: str, key: Hashable, make: Callable[[], Value], reads: Tables = ()) -> Value:
    """The result of `make`, fresh."""
    return _fresh(_slot(user_id, key), make, reads, versions.moment())


def latest(
    user_id: str, key: Hashable, make: Callable[[], Value], reads: Tables = ()
) -> Counted[Value]:
    """In a large store, the last result serves while a thread renews it. The first is awaited."""
    slot, moment = _slot(user_id, key), versions.moment()
    if not slot.kept or slot.rows <= SMALL_STORE:
        return Counted(_fresh(slot, make, reads, moment))
    value, state = slot.kept
    # Even telling whether a large table has changed takes a while, so the thread does that too.
    if state == (probe.schema(), moment.known(reads or versions.everything())):
        return Counted(value)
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
    with _guard:
        _slots.clear()


def _slot(user_id: str, key: Hashable) -> _Slot:
    with _guard:
        slot = _slots.setdefault((user_id, key), _Slot())
        _slots.move_to_end((user_id, key))
        if len(_slots) > MOST_VALUES:
            _slots.popitem(last=False)
    return slot


def _fresh(slot: _Slot, make: Callable[[], Value], reads: Tables, moment: versions.Moment) -> Value:
    current = moment.versions(reads or versions.everything())
    state, kept = (probe.schema(), current), slot.kept
    value: Value = kept[0] if kept and kept[1] == state else make()
    if not moment.is_writing:
        slot.kept, slot.rows = (value, state), _rows(current)
    return value


def _rows(current: list[versions.Version]) -> int:
    return sum(version.rows for version in current)


def _renew_aside(slot: _Slot, make: Callable[[], object], reads: Tables) -> Future[None]:
    def renew() -> None:
        started = time.monotonic()
        try:
            _fresh(slot, make, reads, versions.moment())
        except Exception:
            log.exception("Renewing a count failed")
        finally:
            connection.close()
            slot.rests_until = time.monotonic() + REST * (time.monotonic() - started)

    with _guard:
        if not slot.renewal or (slot.renewal.done() and time.monotonic() > slot.rests_until):
            slot.renewal = _aside.submit(renew)
        return slot.renewal
