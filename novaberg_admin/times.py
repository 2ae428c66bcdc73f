"""Times as they come from PostgreSQL, which holds more of them than Python can reckon with."""

from collections.abc import Callable
from datetime import UTC, date, datetime
from typing import Any

from psycopg import DataError, adapters
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from psycopg.pq import Format

EARLIEST = datetime(2, 1, 2, tzinfo=UTC)
LATEST = datetime(9997, 1, 2, tzinfo=UTC)

_BOUNDS: dict[str, tuple[date, date]] = {
    "timestamptz": (EARLIEST, LATEST),
    "timestamp": (EARLIEST.replace(tzinfo=None), LATEST.replace(tzinfo=None)),
    "date": (EARLIEST.date(), LATEST.date()),
}


def plain(value: Any) -> Any:
    """A value as JSON can hold it: a time as text, in UTC."""
    return value.astimezone(UTC).isoformat() if isinstance(value, datetime) else value


def load_within_bounds(connection: Any, **signal: Any) -> None:
    """Let `infinity`, the year 1 and the like load as the nearest bound, in every query."""
    for name, (first, last) in _BOUNDS.items():
        # psycopg's own, which is compiled. Django has set the session's zone to UTC.
        loader = adapters.get_loader(adapters.types[name].oid, Format.TEXT)
        connection.connection.adapters.register_loader(name, _bounded(loader, first, last))


def _bounded(usual: Any, first: date, last: date) -> type[Loader]:
    class Bounded(Loader):
        timezone = UTC
        """Django replaces a loader that doesn't state the connection's zone."""

        def __init__(self, oid: int, context: Any = None) -> None:
            super().__init__(oid, context)
            self._load: Callable[[Buffer], date] = usual(oid, context).load

        def load(self, data: Buffer) -> date:
            try:
                return min(max(self._load(data), first), last)
            except DataError:
                return first if bytes(data).endswith((b"-infinity", b"BC")) else last

    return Bounded
