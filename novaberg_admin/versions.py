"""Whether tables have changed, without a trigger on them and whoever wrote.

PostgreSQL stamps each row with the transaction that last wrote it, as `xmin`. A table's version is
a sum over those stamps. It is read again only after some transaction has ended, or a row expired.
"""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import Model

from novaberg_admin.carriers import carriers
from novaberg_admin.database import fetch
from novaberg_admin.journal.models import Change
from novaberg_admin.journal.tables import tables
from novaberg_admin.mirror import mirrors
from novaberg_admin.scope import Scoped

TAIL = 500

logs: set[type[Model]] = set()
"""Tables too large to read, which grow at one end and shrink at the other. Only those are read."""
expiring: set[type[Model]] = set()
"""Tables whose rows end at `expires_at`, with no write."""


class Version(NamedTuple):
    rows: int
    """Of a log, the span of its ids."""
    stamps: int
    holds_until: datetime | None


class Moment(NamedTuple):
    snapshot: str
    """The same for as long as no transaction that wrote anything has ended."""
    now: datetime
    is_writing: bool
    """What is read now may be rolled back, so nothing of it may be kept."""

    @property
    def horizon(self) -> int:
        """All transactions before this one have ended."""
        return int(self.snapshot.partition(":")[0])

    def versions(self, models: Sequence[type[Model]]) -> list[Version]:
        known = self._known()
        if unknown := [model for model in models if model not in known]:
            selects = (f"SELECT {n}, {_version(model)}" for n, model in enumerate(unknown))
            known |= {unknown[n]: Version(*row) for n, *row in fetch(" UNION ALL ".join(selects))}
            if not self.is_writing:
                _seen_at(self.snapshot).update(known)
        return [known[model] for model in models]

    def known(self, models: Sequence[type[Model]]) -> list[Version] | None:
        """Their versions, if that takes no reading."""
        known = self._known()
        return [known[model] for model in models] if known.keys() >= set(models) else None

    def _known(self) -> dict[type[Model], Version]:
        if self.is_writing:
            return {}
        return {
            model: version
            for model, version in _seen_at(self.snapshot).copy().items()
            if version.holds_until is None or self.now < version.holds_until
        }


def moment() -> Moment:
    sql = "SELECT pg_current_snapshot()::text, now(), pg_current_xact_id_if_assigned() IS NOT NULL"
    return Moment(*fetch(sql)[0])


def last_change(user_id: str) -> int | None:
    """The id of the newest entry in the user's journal."""
    sql = f"SELECT max(id) FROM {Change._meta.db_table} WHERE user_id = %s"
    newest: int | None = fetch(sql, [user_id])[0][0]
    return newest


def written_since(horizon: int) -> str:
    """SQL that holds for each row that was added or changed since a `Moment.horizon`."""
    return f"age(xmin) <= (SELECT age('{horizon % 2**32}'::xid))"


def memories() -> list[type[Model]]:
    """The tables that a `Selection` reads."""
    stores: list[Any] = [carrier.model for carrier in carriers()]
    owners = [model._meta.get_field(model.owner).related_model for model in stores if model.owner]
    return list(dict.fromkeys(stores + owners))


def everything() -> list[type[Model]]:
    """Novaberg's tables, and those of ours that the journal covers."""
    models: list[type[Scoped]] = [*mirrors(), *(table.model for table in tables.values())]
    return [model for model in dict.fromkeys(models) if model.installed()]


@lru_cache(maxsize=2)
def _seen_at(snapshot: str) -> dict[type[Model], Version]:
    return {}


def _version(model: type[Model]) -> str:
    rows = table = model._meta.db_table
    size = "count(*)"
    if model in logs:
        newest = f"SELECT id, xmin FROM {table} ORDER BY id DESC LIMIT {TAIL}"
        rows = f"(({newest}) UNION ALL (SELECT id, xmin FROM {table} ORDER BY id LIMIT 1)) ends"
        size = "coalesce(max(id) - min(id) + 1, 0)"
    end = "min(expires_at) FILTER (WHERE expires_at > now())" if model in expiring else "NULL"
    # Only `age` makes a number of a stamp cheaply. Ages grow, but their difference doesn't.
    stamp = "age(xmin) - (SELECT age('3'::xid)::bigint)"
    return f"{size}, sum(hashint8({stamp})), {end}::timestamptz FROM {rows}"
