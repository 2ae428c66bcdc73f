"""What tells two entities of a name apart."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from django.utils.safestring import SafeString

from memory.entities.finding import stored_entities
from memory.stores.models import Entity
from memory.ui.rows import Chips
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Carrier, union
from novaberg_admin.database import fetch


class Card(NamedTuple):
    entity: Entity
    chip: SafeString
    memories: int

    @property
    def standing(self) -> tuple[bool, int]:
        """The highest is the likeliest to stay in a merge."""
        return self.entity.type == Entity.HUMAN, self.memories


def cards(access: Access, ids: Collection[int]) -> dict[int, Card]:
    entities, counts, chips = (
        stored_entities(access, ids),
        _memory_counts(access, ids),
        Chips(access),
    )
    return {entity.pk: Card(entity, chips.entity(entity), counts[entity.pk]) for entity in entities}


def _memory_counts(access: Access, ids: Collection[int]) -> Counter[int]:
    """Far quicker than counting all entities again after each merge."""

    def bound(carrier: Carrier, view: str) -> str:
        return f"SELECT entity_ids FROM {view} WHERE active AND entity_ids && %(ids)s::int[]"

    if not (rows := union(access, bound)):
        return Counter()
    sql = f"SELECT e, count(*) FROM ({rows}) m, LATERAL (SELECT DISTINCT unnest(entity_ids) e) u"
    return Counter(dict(fetch(f"{sql} GROUP BY e", {"ids": list(ids)})))
