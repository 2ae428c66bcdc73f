"""Comparing a vector with signatures: by their bits first, and the best in half precision."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from memory.meaning import node_bits, signatures
from memory.meaning.estimates import MARGIN, Estimates, Estimator
from memory.meaning.vectors import Vector, as_text
from memory.query.selection import Selection
from memory.stores.declared import LONG_TERM
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Carrier
from novaberg_admin.database import fetch, id_array

ROUNDING = 0.002
"""The most by which a cosine in half precision is off."""
ALL_COMPARED = 10_000
"""Up to this many signatures, bits rule none out."""

_OWN = f"{signatures.TABLE} WHERE user_id = %(user)s AND character_id = %(character)s"
_ESTIMATE = np.dtype([("id", ">i8"), ("cosine", ">f4")])


class Near(NamedTuple):
    store: str
    id: int
    similarity: float

    @property
    def ref(self) -> str:
        return f"{self.store}:{self.id}"


class Signed:
    """The signed memories of a pair in one store, as seen from a vector."""

    def __init__(
        self,
        access: Access,
        carrier: Carrier,
        vector: Vector,
        within: Selection | None = None,
        needed: int | None = None,
    ) -> None:
        """If only so many of the likeliest are `needed`, it may leave out the others."""
        self.store, self._within, self._needed = carrier.name, within, needed
        self._params = _pair(access) | {"vector": as_text(vector)}
        self._estimator = Estimator(vector)
        self._kept = node_bits.of(access) if carrier is LONG_TERM and not within else None
        at_hand = self._kept and self._kept.estimates(self._estimator)
        self.ids, self.estimates = at_hand or self._read()

    def likeliest(self, count: int) -> list[Near]:
        """As many as that, chosen by their bits. The nearest come first."""
        if not (count := min(count, len(self.ids))):
            return []
        found = self._by_halves(self.ids[np.argpartition(-self.estimates, count - 1)[:count]])
        if len(found) == count or not self._kept:
            return found
        self._kept.forget()  # Some have been deleted.
        self._kept, (self.ids, self.estimates) = None, self._read()
        return self.likeliest(count)

    def as_near_as(self, known: Sequence[Near]) -> list[Near]:
        """All that may be at least as near as the farthest of these."""
        least = min(near.similarity for near in known) - 2 * ROUNDING
        lowest = self.estimates[np.isin(self.ids, [near.id for near in known])].min()
        ids = self.ids[self.estimates >= min(least, lowest) - MARGIN]
        # A scan reads three signatures in the time that it takes to look one up.
        is_worth_it = len(self.ids) > max(ALL_COMPARED, 3 * len(ids))
        return self._by_halves(ids if is_worth_it else None, least)

    def _by_halves(self, ids: Iterable[int] | None, least: float = -math.inf) -> list[Near]:
        sql = f"""SELECT number, -(half <#> %(vector)s::halfvec) FROM {_OWN}
            AND store = '{self.store}' AND half <#> %(vector)s::halfvec <= %(most)s"""
        if ids is not None:
            sql += f" AND number = ANY('{id_array(ids)}'::bigint[])"
        found = fetch(sql, self._params | {"most": -least})
        return ranked(Near(self.store, *row) for row in found)

    def _read(self) -> Estimates:
        held, params = "true", self._params
        if self._within:
            rows = self._within.rows("store, id")
            held = f"number IN (SELECT id FROM ({rows}) m WHERE m.store = '{self.store}')"
            params = params | self._within.params
        best = f"ORDER BY cosine DESC LIMIT {self._needed}" if self._needed else ""
        sql = f"""SELECT string_agg(int8send(number) || float4send(cosine::real), '') FROM (
            SELECT number, {self._estimator.of_column("bits")} AS cosine
            FROM {_OWN} AND store = '{self.store}' AND {held} {best}
        ) chosen"""
        read = np.frombuffer(fetch(sql, params)[0][0] or b"", _ESTIMATE)
        return Estimates(read["id"].astype(np.int64), read["cosine"].astype(np.float32))


def likeliest(stores: Sequence[Signed], count: int) -> list[Near]:
    """About as many of several stores together."""
    every = np.concatenate([[], *(each.estimates for each in stores)])
    least = np.partition(every, -count)[-count] if len(every) > count else -math.inf
    shares = (min(int((each.estimates >= least).sum()), count) for each in stores)
    return [near for each, n in zip(stores, shares, strict=True) for near in each.likeliest(n)]


def nodes_near(access: Access, vectors: Vector, least: float) -> set[int] | None:
    """At least the nodes that have this cosine with any of the vectors. None if it can't tell."""
    if (unsigned := signatures.unsigned(LONG_TERM)) is None:
        return None
    given = {f"vector{number}": as_text(vector) for number, vector in enumerate(vectors)}
    is_near = " OR ".join(f"half <#> %({name})s::halfvec <= {ROUNDING - least}" for name in given)
    sql = f"SELECT number FROM {_OWN} AND store = '{LONG_TERM.name}' AND ({is_near})"
    return {*unsigned, *(pk for (pk,) in fetch(sql, _pair(access) | given))}


def ranked(found: Iterable[Near]) -> list[Near]:
    return sorted(found, key=lambda near: (-near.similarity, near.store, near.id))


def _pair(access: Access) -> dict[str, Any]:
    return {"user": access.user_id, "character": access.character_id}
