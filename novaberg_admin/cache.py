"""Counts that are costly to make. Each process keeps its own, and asks PostgreSQL if they hold.

A value follows our own changes at once. It follows Novaberg's at once if it was cheap to make,
within two seconds if it took under half of one, and otherwise in under a minute.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from django.db import connection

from novaberg_admin.database import fetch
from novaberg_admin.journal.models import Change

CHEAP_SECONDS = 0.03
COSTLY_SECONDS = 0.5
SHORT_PAUSE = 2.0
OVERDUE = 3.0
PAUSE_PER_COST = 50
LONGEST_PAUSE = 45.0
MOST_VALUES = 96
Value = TypeVar("Value")

_STATE = f"""
    SELECT pg_current_snapshot()::text, (SELECT max(id) FROM {Change._meta.db_table}
    WHERE user_id = %s)
"""


@dataclass
class _Kept:
    value: Any
    snapshot: str
    last_change: int | None
    made_at: float
    cost: float
    renewing: bool = False

    def holds(self, snapshot: str) -> bool:
        pause = 0 if self.cost < CHEAP_SECONDS else self.cost * PAUSE_PER_COST
        pause = pause if self.cost >= COSTLY_SECONDS else min(pause, SHORT_PAUSE)
        age = time.monotonic() - self.made_at
        return age < LONGEST_PAUSE and (snapshot == self.snapshot or age < pause)

    def serves_meanwhile(self, snapshot: str) -> bool:
        """Nothing renews a value while nobody asks, so after a quiet spell it may be hours old."""
        is_recent = snapshot == self.snapshot or time.monotonic() - self.made_at < OVERDUE
        return self.cost >= (CHEAP_SECONDS if is_recent else COSTLY_SECONDS)


_values: OrderedDict[Hashable, _Kept] = OrderedDict()
_guard = threading.Lock()


def remember(
    user_id: str,
    key: Hashable,
    make: Callable[[], Value],
    lazy: bool = False,
    follow: Callable[[Value], Value | None] | None = None,
) -> Value:
    """The result of `make`. `key` must hold all that it depends on, `access.key` included.

    With `lazy`, a costly value that is out of date is still returned, while a thread renews it.
    `follow` may bring a costly value up to our last change, where that is quicker than `make`.
    """
    slot = (user_id, key)
    snapshot, last_change = fetch(_STATE, [user_id])[0]

    def renew() -> _Kept:
        started = time.monotonic()
        return keep(_Kept(make(), snapshot, last_change, started, time.monotonic() - started))

    def keep(fresh: _Kept) -> _Kept:
        with _guard:
            _values[slot] = fresh
            while len(_values) > MOST_VALUES:
                _values.popitem(last=False)
        return fresh

    with _guard:
        if kept := _values.get(slot):
            _values.move_to_end(slot)
    if kept and lazy and kept.serves_meanwhile(snapshot):
        if not kept.holds(snapshot):
            _renew_aside(kept, renew)
    elif not kept or not kept.holds(snapshot):
        kept = renew()
    elif kept.last_change != last_change:
        followed = follow and follow(kept.value)
        kept = keep(replace(kept, value=followed, last_change=last_change)) if followed else renew()
    value: Value = kept.value
    return value


def forget_all() -> None:
    with _guard:
        _values.clear()


def _renew_aside(kept: _Kept, renew: Callable[[], _Kept]) -> None:
    def work() -> None:
        try:
            renew()
        finally:
            kept.renewing = False
            connection.close()

    if not kept.renewing:
        kept.renewing = True
        threading.Thread(target=work, daemon=True).start()
