"""Small copies of the embeddings, since an index on Novaberg's would change what she finds.

They only shortlist. `nearest` is right however far they lag behind, as it reads the newer rows.
"""

from functools import lru_cache, partial
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet, TextField, Value

from memory.meaning.models import Signature
from memory.meaning.sources import SOURCES
from memory.meaning.vectors import as_text, batches, hash_vectors
from memory.query.shortlist import horizons, set_horizon
from memory.stores.declared import FACTS, FILES, KNOWLEDGE, LONG_TERM, SHORT_TERM
from memory.stores.models import Node, ShortTermEntry
from novaberg_admin import versions
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Carrier
from novaberg_admin.database import fetch, literal_sql, lock, patiently

TABLE = Signature._meta.db_table
BATCH = 500
MOST_UNSIGNED = 5000

_signed_at: dict[str, versions.Version] = {}

_SIGN = f"""
    INSERT INTO {TABLE} (store, number, user_id, character_id, entry_key, bits, half)
    SELECT %(store)s, number, user_id, character_id, entry_key,
        binary_quantize(embedding), l2_normalize(embedding)::halfvec
    FROM ({{source}}) source(number, user_id, character_id, entry_key, embedding)
    WHERE vector_norm(embedding) > 0 AND NOT coalesce(l2_normalize(embedding)::halfvec = (
        SELECT half FROM {TABLE} s WHERE (s.user_id, s.character_id, s.store, s.number)
            = (source.user_id, source.character_id, %(store)s, source.number)
    ), false)
    ON CONFLICT (user_id, character_id, store, number)
    DO UPDATE SET id = excluded.id, bits = excluded.bits, half = excluded.half
"""
_HASHES = f"""
    SELECT id, user_id, character_id, key, embedding::vector
    FROM unnest(%(keys)s::text[], %(vectors)s::text[]) given(key, embedding)
    JOIN {ShortTermEntry._meta.db_table} entry USING (key) FOR KEY SHARE OF entry
"""


def stores() -> list[Carrier]:
    """Those that have vectors."""
    every = LONG_TERM, SHORT_TERM, FACTS, KNOWLEDGE, FILES
    return [carrier for carrier in every if SOURCES[carrier.name].exists()]


def unsigned(carrier: Carrier) -> list[int] | None:
    """The ids of the rows written since the last signing. None if no signature can be trusted."""
    moment = versions.moment()
    return (_unsigned.__wrapped__ if moment.is_writing else _unsigned)(carrier, moment.snapshot)


def added_nodes(access: Access) -> list[int] | None:
    """Like `unsigned`, without a look at every node. It misses a vector that others replace."""
    if _name(LONG_TERM) not in horizons():
        return None
    newer = Node.objects.of(access).filter(pk__gt=_last_node(access.user_id, access.character_id))
    ids = list(newer.values_list("pk", flat=True)[: MOST_UNSIGNED + 1])
    return ids if len(ids) <= MOST_UNSIGNED else None


def catch_up() -> None:
    if not stores() or not _make_room():
        return
    current = versions.moment().versions([carrier.model for carrier in stores()])
    known = horizons()
    for carrier, version in zip(stores(), current, strict=True):
        if _name(carrier) not in known or _signed_at.get(carrier.name) != version:
            _catch_up(carrier, known.get(_name(carrier)))
            _signed_at[carrier.name] = version


def sign_again(table: str, row: str) -> None:
    """After we have replaced a vector."""
    if table == SHORT_TERM.name:
        # Redis has changed, and the copy hasn't. Written anew, it counts as unsigned.
        ShortTermEntry.objects.filter(pk=row).update(digest=F("digest"))
    elif table == LONG_TERM.name:
        pair = Node.objects.values_list("user_id", "character_id").get(pk=row)
        if int(row) <= _last_node(*pair):
            _sign(LONG_TERM, [int(row)])


def _catch_up(carrier: Carrier, horizon: int | None) -> None:
    started = versions.moment().horizon
    ids = sorted(_written_since(carrier, horizon))
    for batch in batches(ids, BATCH):
        patiently(partial(_sign, carrier, batch))
    if carrier is not SHORT_TERM:
        _drop_orphans(carrier)
    if len(ids) > BATCH:
        fetch(f"VACUUM ANALYZE {TABLE}")  # Only then are the bits read from the index alone.
    set_horizon(_name(carrier), started)


def _drop_orphans(carrier: Carrier) -> None:
    """There is hardly ever one, and two sums tell that in a tenth of the time."""
    kept = literal_sql(carrier.model.objects.filter(embedding__isnull=False).values("id"))
    own = f"{TABLE} WHERE store = '{carrier.name}'"
    sums = f"(SELECT sum(number) FROM {own}), (SELECT sum(id) FROM ({kept}) kept)"
    [(signed, present)] = fetch(f"SELECT {sums}", [])
    if signed and signed != present:
        gone = f"NOT EXISTS (SELECT FROM ({kept}) kept WHERE kept.id = number)"
        fetch(f"DELETE FROM {own} AND {gone}", [])


@transaction.atomic
def _sign(carrier: Carrier, ids: list[int]) -> None:
    model, params = carrier.model, dict[str, Any](store=carrier.name)
    rows: QuerySet[Any] = model.objects.filter(id__in=ids)
    if carrier is SHORT_TERM:
        keys = list(rows.values_list("key", flat=True))
        params |= {"keys": keys, "vectors": list(map(as_text, hash_vectors(keys)))}
        source: str | None = _HASHES
    else:
        lock("signatures")  # `node_bits` relies on the order of the ids.
        pair = model.scope_path("user_id"), model.scope_path("character_id")
        source = literal_sql(rows.values_list("id", *pair, Value(None, TextField()), "embedding"))
    fetch(_SIGN.format(source=source), params)


@lru_cache(maxsize=10)
def _unsigned(carrier: Carrier, _snapshot: str) -> list[int] | None:
    if (horizon := horizons().get(_name(carrier))) is None:
        return None
    ids = _written_since(carrier, horizon, MOST_UNSIGNED + 1)
    return ids if len(ids) <= MOST_UNSIGNED else None


def _written_since(carrier: Carrier, horizon: int | None, limit: int | None = None) -> list[int]:
    newer = "true" if horizon is None else versions.written_since(horizon)
    sql = f"SELECT id FROM {carrier.model._meta.db_table} WHERE {newer} LIMIT %s"
    return [pk for (pk,) in fetch(sql, [limit])]


def _last_node(user_id: str, character_id: str) -> int:
    sql = f"""SELECT coalesce(max(number), 0) FROM {TABLE}
        WHERE user_id = %s AND character_id = %s AND store = %s"""
    return int(fetch(sql, [user_id, character_id, LONG_TERM.name])[0][0])


def _name(carrier: Carrier) -> str:
    return f"{carrier.name} signatures"


def _make_room() -> bool:
    """No migration can add the column: its type came with pgvector 0.7, which may come later."""
    [(has_type, has_column)] = fetch(
        """SELECT to_regtype('halfvec') IS NOT NULL, EXISTS (
            SELECT FROM pg_attribute WHERE attrelid = %s::regclass AND attname = 'half'
        )""",
        [TABLE],
    )
    if has_type and not has_column:
        fetch(f"ALTER TABLE {TABLE} ADD COLUMN IF NOT EXISTS half halfvec")
    return bool(has_type)
