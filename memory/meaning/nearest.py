"""The memories whose vectors are nearest to a given one, in any store that has vectors."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from django.db.models import QuerySet

from memory.meaning import signatures
from memory.meaning.signed import Near, Signed, likeliest, ranked
from memory.meaning.vectors import Vector, as_text, batches, hash_vectors
from memory.query.selection import Selection
from memory.stores import hashes
from memory.stores.declared import LONG_TERM, SHORT_TERM
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Carrier
from novaberg_admin.database import fetch, id_array, literal_sql

SHORTLIST = 200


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
    listed = _shortlisted(selection.access, vector, stores)
    matches = among(selection, listed)
    left_out = set(listed) - set(matches)
    if len(listed) >= SHORTLIST and len(matches) < max(limit, SHORTLIST // 3):
        matches = among(selection, _shortlisted(selection.access, vector, stores, selection))
    least = matches[limit - 1].similarity if len(matches) >= limit else -1
    return Closest(matches[:limit], ranked(n for n in left_out if n.similarity >= least))


def among(selection: Selection, candidates: Sequence[Near]) -> list[Near]:
    """Those that the selection holds, in their order."""
    held = set(narrowed(selection, candidates).refs(len(candidates)))
    return [near for near in candidates if near.ref in held]


def narrowed(selection: Selection, candidates: Sequence[Near]) -> Selection:
    def also(carrier: Carrier) -> str | None:
        ids = [near.id for near in candidates if near.store == carrier.name]
        own = selection.also(carrier)
        return f"({own}) AND id = ANY('{id_array(ids)}'::bigint[])" if ids and own else None

    return Selection(selection.access, selection.filters, also, selection.params)


def exactly(
    access: Access, carrier: Carrier, vector: Vector, limit: int, rows: QuerySet[Any]
) -> list[tuple[Near, bool]]:
    """What a scan of all these rows of the pair would find, up to the `limit`th active one.

    Each comes with whether it is active. Beyond `signed.ALL_COMPARED`, this is all but certain.
    """
    if (unsigned := signatures.unsigned(carrier)) is not None:
        settled = rows.filter(active=True).exclude(id__in=unsigned)
        pool = _pool(Signed(access, carrier, vector), settled, limit)
        rows = rows.filter(id__in=[*unsigned, *(near.id for near in pool)])
    found = _measured(carrier, rows, vector)
    counts = list(accumulate(int(active) for _near, active in found))
    return found[: counts.index(limit) + 1] if limit in counts else found


def _pool(signed: Signed, counting: QuerySet[Any], limit: int) -> list[Near]:
    """It holds the `limit` nearest of the rows that count, and all that are nearer."""
    size = SHORTLIST
    while True:
        likely = signed.likeliest(size)
        ids = set(counting.filter(id__in=[near.id for near in likely]).values_list("id", flat=True))
        if len(ids) >= limit:
            return signed.as_near_as([near for near in likely if near.id in ids][:limit])
        if size >= len(signed.ids):
            return likely
        size *= 8


def _shortlisted(
    access: Access, vector: Vector, stores: list[Carrier], within: Selection | None = None
) -> list[Near]:
    found: list[Near] = []
    newer: dict[str, set[int]] = {}
    nodes: list[Signed] = []
    others: list[Signed] = []
    for carrier in stores:
        is_nodes = carrier is LONG_TERM
        unsigned = signatures.added_nodes(access) if is_nodes else signatures.unsigned(carrier)
        if unsigned is not None:
            newer[carrier.name] = set(unsigned)
            group = nodes if is_nodes else others
            group.append(Signed(access, carrier, vector, within, needed=SHORTLIST))
        if unsigned != []:
            rows = carrier.model.objects.of(access)
            if unsigned:
                rows = rows.filter(id__in=unsigned)
            elif within:
                rows = rows.filter(id__in=_ids(within, carrier))
            found += [
                near for near, _ in _measured(carrier, rows, vector, signatures.MOST_UNSIGNED)
            ]
    by_bits = likeliest(nodes, SHORTLIST) + likeliest(others, SHORTLIST)
    found += [near for near in by_bits if near.id not in newer[near.store]]
    return ranked(found) if within else ranked(found)[: 2 * SHORTLIST]


def _ids(selection: Selection, carrier: Carrier) -> list[int]:
    sql = f"SELECT id FROM ({selection.rows('store, id')}) m WHERE store = '{carrier.name}'"
    return [pk for (pk,) in fetch(sql, selection.params)]


def _measured(
    carrier: Carrier, rows: QuerySet[Any], vector: Vector, limit: int | None = None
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
        ) measured WHERE similarity <> 'NaN' ORDER BY similarity DESC, id LIMIT %s"""
        found = fetch(sql, [as_text(vector), limit]) if source else []
    return [(Near(carrier.name, pk, cosine), active) for pk, cosine, active in found[:limit]]
