"""The memories whose vectors are nearest to a given one, in any store that has vectors."""

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from django.db.models import QuerySet

from memory.meaning import node_bits, signatures
from memory.meaning.vectors import Vector, as_text, batches, hash_vectors
from memory.query.selection import Selection
from memory.stores import hashes
from memory.stores.declared import LONG_TERM, SHORT_TERM
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Carrier
from novaberg_admin.database import fetch, literal_sql

SHORTLIST = 200
FIRST_POOL = 48
ROUNDING = 0.002
"""The most by which a cosine in half precision is off."""

_OWN = f"{signatures.TABLE} s WHERE user_id = %(user)s AND character_id = %(character)s"
_SIMILARITY = "-(half <#> %(vector)s::halfvec)"


class Near(NamedTuple):
    store: str
    id: int
    similarity: float

    @property
    def ref(self) -> str:
        return f"{self.store}:{self.id}"


class Closest(NamedTuple):
    matches: list[Near]
    passed_over: list[Near]
    """As near as those, and not in the selection. They may be gone."""


def closest(selection: Selection, vector: Vector, limit: int) -> Closest:
    """The selection's nearest memories, best first. Quick, and it misses about one in a hundred."""
    if not selection.rows("id"):
        return Closest([], [])
    wanted = selection.filters.store
    stores = [each for each in signatures.stores() if not wanted or each.name in wanted]
    if SHORT_TERM in stores and hashes.notice():
        stores.remove(SHORT_TERM)
    ranked = _shortlisted(selection.access, vector, stores)
    matches = among(selection, ranked)
    left_out = set(ranked) - set(matches)
    if len(ranked) >= SHORTLIST and len(matches) < max(limit, SHORTLIST // 3):
        matches = among(selection, _shortlisted(selection.access, vector, stores, selection))
    least = matches[limit - 1].similarity if len(matches) >= limit else -1
    return Closest(matches[:limit], _ranked(n for n in left_out if n.similarity >= least))


def among(selection: Selection, candidates: Sequence[Near]) -> list[Near]:
    """Those that the selection holds, in their order."""
    held = set(narrowed(selection, candidates).refs(len(candidates)))
    return [near for near in candidates if near.ref in held]


def narrowed(selection: Selection, candidates: Sequence[Near]) -> Selection:
    def also(carrier: Carrier) -> str | None:
        ids = ",".join(str(near.id) for near in candidates if near.store == carrier.name)
        own = selection.also(carrier)
        return f"({own}) AND id = ANY('{{{ids}}}'::bigint[])" if ids and own else None

    return Selection(selection.access, selection.filters, also, selection.params)


def exactly(
    access: Access, carrier: Carrier, vector: Vector, limit: int, rows: QuerySet[Any]
) -> list[tuple[Near, bool]]:
    """What a scan of all these rows of the pair would find, up to the `limit`th active one.

    Each comes with whether it is active.
    """
    unsigned, size = signatures.unsigned(carrier), FIRST_POOL
    while True:
        if unsigned is None:
            found = _measured(carrier, rows, vector, size)
            floor = found[-1][0].similarity if len(found) == size else -math.inf
        else:
            pool = _by_halves(access, carrier, vector, size)
            ids = [*unsigned, *(near.id for near in pool)]
            found = _measured(carrier, rows.filter(id__in=ids), vector, len(ids))
            floor = pool[-1].similarity + ROUNDING if len(pool) == size else -math.inf
        # No row beyond the pool is nearer than the floor.
        certain = [(near, active) for near, active in found if near.similarity >= floor]
        counts = list(accumulate(int(active) for _near, active in certain))
        if limit in counts:
            return certain[: counts.index(limit) + 1]
        if floor == -math.inf:
            return certain
        size *= 20


def _shortlisted(
    access: Access, vector: Vector, stores: list[Carrier], within: Selection | None = None
) -> list[Near]:
    found: list[Near] = []
    signed: dict[str, set[int]] = {}
    for carrier in stores:
        is_nodes = carrier is LONG_TERM
        unsigned = signatures.added_nodes(access) if is_nodes else signatures.unsigned(carrier)
        if unsigned is not None:
            signed[carrier.name] = set(unsigned)
        if unsigned != []:
            rows = carrier.model.objects.of(access)
            if unsigned:
                rows = rows.filter(id__in=unsigned)
            elif within:
                rows = rows.filter(id__in=_ids(within, carrier))
            found += [
                near for near, _ in _measured(carrier, rows, vector, signatures.MOST_UNSIGNED)
            ]
    in_process = {LONG_TERM.name} & signed.keys() if not within else set()
    by_bits = _nodes_by_bits(access, vector) if in_process else []
    if others := list(signed.keys() - in_process):
        by_bits += _by_bits(access, vector, others, within)
    found += [near for near in by_bits if near.id not in signed[near.store]]
    return _ranked(found) if within else _ranked(found)[: 2 * SHORTLIST]


def _ids(selection: Selection, carrier: Carrier) -> list[int]:
    sql = f"SELECT id FROM ({selection.rows('store, id')}) m WHERE store = '{carrier.name}'"
    return [pk for (pk,) in fetch(sql, selection.params)]


def _nodes_by_bits(access: Access, vector: Vector) -> list[Near]:
    bits = node_bits.of(access)
    ids = bits.nearest(vector, SHORTLIST)
    sql = f"""SELECT store, number, {_SIMILARITY} FROM {_OWN}
        AND store = '{LONG_TERM.name}' AND number = ANY(%(ids)s::bigint[])"""
    found = [Near(*row) for row in fetch(sql, _params(access, vector) | {"ids": ids})]
    if len(found) == len(ids):
        return found
    bits.forget()
    return _by_bits(access, vector, [LONG_TERM.name], None)


def _by_bits(
    access: Access, vector: Vector, stores: list[str], within: Selection | None
) -> list[Near]:
    held = f"(store, number) IN ({within.rows('store, id')})" if within else "true"
    sql = f"""SELECT store, number, (
        SELECT {_SIMILARITY} FROM {_OWN} AND (store, number) = (best.store, best.number)
    ) FROM (
        SELECT store, number FROM {_OWN} AND store = ANY(%(stores)s) AND {held}
        ORDER BY bits <~> (SELECT binary_quantize(%(vector)s::vector)) LIMIT {SHORTLIST}
    ) best"""
    params = _params(access, vector) | {"stores": stores} | (within.params if within else {})
    return [Near(*row) for row in fetch(sql, params)]


def _by_halves(access: Access, carrier: Carrier, vector: Vector, limit: int) -> list[Near]:
    sql = f"""SELECT store, number, {_SIMILARITY} FROM {_OWN} AND store = '{carrier.name}'
        ORDER BY 3 DESC LIMIT {limit}"""
    return [Near(*row) for row in fetch(sql, _params(access, vector))]


def _measured(
    carrier: Carrier, rows: QuerySet[Any], vector: Vector, limit: int
) -> list[tuple[Near, bool]]:
    """By the vectors that Novaberg has. A row without one is left out."""
    if carrier is SHORT_TERM:
        found = []
        for batch in batches(list(rows.values_list("key", "id", "active"))):
            vectors = hash_vectors([key for key, _id, _active in batch])
            found += [
                (pk, float(own @ vector), active)
                for (_key, pk, active), own in zip(batch, vectors, strict=True)
                if own.any()
            ]
        found.sort(key=lambda row: (-row[1], row[0]))
    else:
        source = literal_sql(rows.values_list("id", "embedding", "active"))
        sql = f"""SELECT * FROM (
            SELECT id, 1 - (embedding <=> %s::vector) similarity, active
            FROM ({source}) source(id, embedding, active) OFFSET 0
        ) measured WHERE similarity <> 'NaN' ORDER BY similarity DESC, id LIMIT {limit}"""
        found = fetch(sql, [as_text(vector)]) if source else []
    return [(Near(carrier.name, pk, cosine), active) for pk, cosine, active in found[:limit]]


def _ranked(found: Iterable[Near]) -> list[Near]:
    return sorted(found, key=lambda near: (-near.similarity, near.store, near.id))


def _params(access: Access, vector: Vector) -> dict[str, Any]:
    return {"user": access.user_id, "character": access.character_id, "vector": as_text(vector)}
