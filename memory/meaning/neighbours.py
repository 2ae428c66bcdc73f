"""The pair's long-term memories that are closest in meaning, and those that Novaberg associated."""

from typing import NamedTuple

from django.db.models import Q

from memory.meaning.nearest import closest
from memory.meaning.vectors import Vector, hash_vector, stored_vectors
from memory.query.filters import Filters
from memory.query.memories import Memory
from memory.query.selection import Selection
from memory.stores.declared import LONG_TERM, SHORT_TERM
from memory.stores.models import Edge
from novaberg_admin.access.grants import Access


class Neighbour(NamedTuple):
    node_id: int
    similarity: float


class Association(NamedTuple):
    node_id: int
    weight: float
    shared_entity_ids: list[int]
    shared_themes: list[str]
    days_apart: int | None


def embedding(access: Access, memory: Memory) -> Vector | None:
    model = memory.carrier.model
    if memory.carrier is SHORT_TERM:
        vector = hash_vector(memory.key)
    elif model.has("embedding"):
        [vector] = stored_vectors(model.objects.of(access), [memory.id])
    else:
        return None
    return vector if vector.any() else None


def nearest(access: Access, memory: Memory, limit: int) -> list[Neighbour]:
    if (vector := embedding(access, memory)) is None:
        return []
    # The memory itself may be among them. A short-term entry that is listed has no node yet.
    itself = memory.id if memory.carrier is LONG_TERM else None
    found = closest(Selection(access, Filters(store=(LONG_TERM.name,))), vector, limit + 1).matches
    return [Neighbour(near.id, near.similarity) for near in found if near.id != itself][:limit]


def associations(access: Access, memory: Memory, limit: int) -> list[Association]:
    """The strongest, with the weight and the reasons that are stored."""
    if memory.carrier is not LONG_TERM:
        return []
    edges = Edge.objects.of(access).filter(
        Q(a_id=memory.id, b__active=True) | Q(b_id=memory.id, a__active=True),
        Q(a_id=memory.id) | Q(b_id=memory.id),
        b__user_id=access.user_id,
        b__character_id=access.character_id,
    )
    strongest: dict[int, Association] = {}
    # An association may be stored in both directions.
    rows = edges.order_by("-weight").values_list("a", "b", *Association._fields[1:])
    for a, b, *rest in rows[: 2 * limit]:
        other = b if a == memory.id else a
        strongest.setdefault(other, Association(other, *rest))
    return list(strongest.values())[:limit]
