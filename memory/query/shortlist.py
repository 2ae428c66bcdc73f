"""The rows that may hold a query's words: those in the index, and all that are newer than it."""

from functools import lru_cache

from memory.query.models import Progress, Words
from memory.query.terms import tsquery
from novaberg_admin import versions
from novaberg_admin.carriers import Carrier, carriers
from novaberg_admin.database import fetch

MOST_NEWER = 5000

Shortlist = dict[str, list[int]]
"""Ids by store. A store that it lacks has to be read in full."""


def shortlist(*queries: str, most: int | None = None, verbatim: bool = False) -> Shortlist:
    """For any of the queries. It leaves out a store in which the index has more than `most`."""
    if not all(map(tsquery, queries)):
        return {}
    # Read first: whatever a horizon vouches for is in the index by then.
    moment, known = versions.moment(), horizons()
    if not (stores := [carrier for carrier in carriers() if carrier.name in known]):
        return {}
    limit = "ALL" if most is None else most + 1
    # Planned without the limit, which would tempt PostgreSQL to read the whole table.
    lookup = f"""ARRAY(
        WITH found AS MATERIALIZED (
            SELECT number FROM {Words._meta.db_table} WHERE terms @@ %s::tsquery
        ) SELECT number FROM found LIMIT {limit}
    )"""
    asked = [
        " | ".join(f"({tsquery(query, mark(carrier.name), verbatim)})" for query in queries)
        for carrier in stores
    ]
    [found] = fetch(f"SELECT {', '.join(lookup for _store in stores)}", asked)
    sparse = {
        carrier: ids
        for carrier, ids in zip(stores, found, strict=True)
        if most is None or len(ids) <= most
    }
    since = tuple((carrier, known[carrier.name]) for carrier in sparse)
    newer = (_newer.__wrapped__ if moment.is_writing else _newer)(since, moment.snapshot)
    return {each.name: sparse[each] + newer[each.name] for each in sparse if each.name in newer}


def mark(store: str) -> str:
    """Each store's terms are apart from the others', so that each has a shortlist of its own."""
    return f"{store[:2]}."


def horizons() -> dict[str, int]:
    sql = f"""SELECT store, horizon FROM {Progress._meta.db_table}
        WHERE xmin::text::bigint = mod(written_by, {2**32})"""
    return dict(fetch(sql))


def set_horizon(name: str, horizon: int) -> None:
    fetch(
        f"""INSERT INTO {Progress._meta.db_table} (store, horizon, written_by)
        VALUES (%s, %s, pg_current_xact_id()::text::bigint) ON CONFLICT (store)
        DO UPDATE SET horizon = excluded.horizon, written_by = excluded.written_by""",
        [name, horizon],
    )


@lru_cache(maxsize=4)
def _newer(since: tuple[tuple[Carrier, int], ...], snapshot: str) -> Shortlist:
    """It takes a look at every row, so it is kept until some transaction has ended."""
    selects = [
        f"""SELECT '{carrier.name}', ARRAY(
            SELECT id::bigint FROM {carrier.model._meta.db_table}
            WHERE {versions.written_since(horizon)} LIMIT {MOST_NEWER + 1}
        )"""
        for carrier, horizon in since
    ]
    found = fetch(" UNION ALL ".join(selects)) if selects else []
    return {store: ids for store, ids in found if len(ids) <= MOST_NEWER}
