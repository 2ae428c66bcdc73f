"""Counts that are costly to make. Each process keeps its own.

A count is fresh, or it is the last one and marked as being renewed. Nothing is counted again while
the tables that it reads haven't changed.

A `key` must hold all else that the count depends on: `access.key`, and the day or the hour if the
clock matters. `reads` names its tables, by default `versions.everything()`.
"""

import logging
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from threading import Lock
from typing import Any, Generic, NamedTuple, TypeVar

from django.db import connection
from django.db.models import Model

from novaberg_admin import probe, versions

MOST_VALUES = 96
SMALL_STORE = 20_000
"""Up to this many rows, counting anew is quicker than asking twice."""

Value = TypeVar("Value")
Tables = Sequence[type[Model]]
log = logging.getLogger(__name__)


class Counted(NamedTuple, Generic[Value]):
    value: Value
    renewing: bool = False


@dataclass
class _Kept:
    value: Any
    state: tuple[probe.Schema, list[versions.Version]]
    renewing: bool = False


_kept: OrderedDict[Hashable, _Kept] = OrderedDict()
_guard = Lock()
_aside = ThreadPoolExecutor(max_workers=2, thread_name_prefix="count")


def remember(user_id: str, key: Hashable, make: Callable[[], Value], reads: Tables = ()) -> Value:
    """The result of `make`, fresh."""
    return latest(user_id, key, make, reads, wait_up_to=float("inf")).value


def latest(
    user_id: str,
    key: Hashable,
    make: Callable[[], Value],
    reads: Tables = (),
    wait_up_to: float | None = None,
) -> Counted[Value]:
    """Beyond `wait_up_to` rows in its tables, the last result serves while a thread renews it."""
    slot, moment = (user_id, key), versions.moment()
    current = moment.versions(reads or versions.everything())
    state = probe.schema(), current
    is_large = sum(version.rows for version in current) > (
        SMALL_STORE if wait_up_to is None else wait_up_to
    )
    with _guard:
        if kept := _kept.get(slot):
            _kept.move_to_end(slot)
            if kept.state == state:
                return Counted(kept.value)
            if is_large:
                if not kept.renewing:
                    kept.renewing = True
                    _aside.submit(_renew, kept, lambda: remember(user_id, key, make, reads))
                return Counted(kept.value, renewing=True)
    value = make()
    if not moment.is_writing:
        with _guard:
            _kept[slot] = _Kept(value, state)
            if len(_kept) > MOST_VALUES:
                _kept.popitem(last=False)
    return Counted(value)


def forget_all() -> None:
    with _guard:
        _kept.clear()


def _renew(kept: _Kept, count: Callable[[], object]) -> None:
    try:
        count()
    except Exception:
        log.exception("Renewing a count failed")
    finally:
        kept.renewing = False
        connection.close()
