"""Since October 2026 she also recalls by the entities under discussion.

A model decides which those are. A replay takes the ones that the question names.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import QuerySet

from memory.entities.naming import names_with
from memory.stores.declared import FACTS, LONG_TERM
from memory.stores.models import Entity
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Carrier
from novaberg_admin.language.tokens import words

MOST_ENTITIES, MOST_FACTS, HEAVIEST = 3, 10, 3
LONGEST_NAME = 5
"""In words."""


class Discussed(NamedTuple):
    entity: Entity
    facts: list[str]
    nodes: list[str]
    """References, the heaviest first."""


def discussed(access: Access, text: str) -> list[Discussed]:
    ids = list(dict.fromkeys(_named_in(access, text)))
    visible = Entity.objects.by_id(access, ids, "name", "type", "active")
    return [
        Discussed(
            visible[pk],
            facts=_refs(FACTS, _bound(access, FACTS, pk).order_by("-pk")[:MOST_FACTS]),
            nodes=_refs(
                LONG_TERM,
                _bound(access, LONG_TERM, pk).order_by("-decayed_weight", "pk")[:HEAVIEST],
            ),
        )
        for pk in [pk for pk in ids if pk in visible][:MOST_ENTITIES]
    ]


def _bound(access: Access, carrier: Carrier, entity_id: int) -> QuerySet[Any]:
    return carrier.rows(access).filter(carrier.active, carrier.holding([entity_id]))


def _refs(carrier: Carrier, rows: QuerySet[Any]) -> list[str]:
    return [f"{carrier.name}:{pk}" for pk in rows.values_list("pk", flat=True)]


def _named_in(access: Access, text: str) -> Iterator[int]:
    said, known = words(text), defaultdict(list)
    for name, pk in names_with(access.user_id, [*said, *(word.removesuffix("s") for word in said)]):
        known[" ".join(words(name))].append(pk)
    for start in range(len(said)):
        for end in range(min(start + LONGEST_NAME, len(said)), start, -1):
            name = " ".join(said[start:end])
            yield from known.get(name if name in known else name.removesuffix("s"), [])
