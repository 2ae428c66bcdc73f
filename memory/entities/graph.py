"""An entity's connections: its facts as sentences, and the entities that occur with it."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from memory.query.facets import facet
from memory.query.filters import Filters
from memory.stores.declared import FACTS
from memory.stores.models import Entity, Fact
from memory.stores.relations import as_sentence
from memory.ui.links import Link, bundle_url
from novaberg_admin.access.grants import Access

MOST_PER_SIDE = 8
ROW, MARGIN, THICKEST = 26, 10, 5


class Spoke(NamedTuple):
    y: int
    entity: Entity
    together: int
    bundle_url: str
    weight: int


@dataclass(frozen=True)
class Graph:
    facts: list[Link]
    fact_total: int
    companions: list[Spoke]
    companion_total: int

    @property
    def height(self) -> int:
        return ROW * len(self.companions) + 2 * MARGIN

    @property
    def middle(self) -> int:
        return self.height // 2


def graph(access: Access, entity: Entity) -> Graph:
    stated = Fact.objects.of(access).filter(FACTS.holding([entity.pk]), active=True)
    facts = [
        Link(as_sentence(fact.text), access.url("memory", FACTS.ref(fact.pk)))
        for fact in stated.order_by("-written_at", "-pk")[:MOST_PER_SIDE]
    ]
    together = facet(access, Filters(entity=(entity.pk,)), "entities")
    others = Entity.objects.by_id(access, together.keys() - {entity.pk}, "name", "active")
    companions = Counter({pk: together[pk] for pk in sorted(others) if others[pk].active})
    most = max(companions.values(), default=1)
    spokes = [
        Spoke(
            y=MARGIN + ROW * position + ROW // 2,
            entity=others[pk],
            together=number,
            bundle_url=bundle_url(access, Filters(entity=(entity.pk, pk))),
            weight=1 + (THICKEST - 1) * number // most,
        )
        for position, (pk, number) in enumerate(companions.most_common(MOST_PER_SIDE))
    ]
    return Graph(facts, stated.count(), spokes, len(companions))
