"""An entity between its facts, on the left, and the entities that occur with it, on the right."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.text import Truncator

from memory.query.facets import facets
from memory.query.filters import Filters
from memory.stores.declared import FACTS
from memory.stores.models import Entity, Fact
from memory.ui.links import bundle_url
from novaberg_admin.access.grants import Access

MOST_PER_SIDE = 8
ROW, MARGIN, THICKEST = 26, 10, 5


class Spoke(NamedTuple):
    y: int
    name: str
    url: str
    is_entity: bool
    edge: str
    edge_url: str
    weight: int = 1


@dataclass(frozen=True)
class Graph:
    facts: list[Spoke]
    fact_total: int
    companions: list[Spoke]
    companion_total: int
    height: int

    @property
    def middle(self) -> int:
        return self.height // 2


def graph(access: Access, entity: Entity) -> Graph:
    stated = Fact.objects.of(access).filter(FACTS.holding([entity.pk]), active=True)
    facts = list(stated.order_by("-written_at", "-pk")[:MOST_PER_SIDE])
    together = facets(access, Filters(entity=(entity.pk,))).entities
    parties = {pk for fact in facts for pk in (fact.subject_id, fact.object_id)}
    known = Entity.objects.of(access).filter(pk__in={*together, *parties}).exclude(pk=entity.pk)
    rows = list(known.values_list("pk", "name", "active"))
    names = {entity.pk: entity.name} | {pk: name for pk, name, _active in rows}
    companions = +Counter({pk: together[pk] for pk, _name, active in sorted(rows) if active})
    closest = companions.most_common(MOST_PER_SIDE)
    height = ROW * max(len(facts), len(closest), 2) + 2 * MARGIN

    def fact_spoke(y: int, fact: Fact) -> Spoke:
        is_subject = fact.subject_id == entity.pk
        other = fact.object_id if is_subject else fact.subject_id
        page = access.url("memory", f"{FACTS.name}:{fact.pk}")
        relation = _short(fact.relation)
        edge = f"← {relation}" if is_subject else f"{relation} →"
        if other in names:
            return Spoke(y, _short(names[other]), access.url("entity", other), True, edge, page)
        return Spoke(y, _short(fact.object_value or "?"), page, False, edge, page)

    def companion_spoke(y: int, counted: tuple[int, int]) -> Spoke:
        pk, number = counted
        both = bundle_url(access, Filters(entity=(entity.pk, pk)))
        weight = 1 + (THICKEST - 1) * number // closest[0][1]
        return Spoke(
            y, _short(names[pk]), access.url("entity", pk), True, str(number), both, weight
        )

    return Graph(
        list(map(fact_spoke, _centred(len(facts), height), facts)),
        stated.count(),
        list(map(companion_spoke, _centred(len(closest), height), closest)),
        len(companions),
        height,
    )


def _centred(rows: int, height: int) -> range:
    top = (height - ROW * (rows - 1)) // 2
    return range(top, top + ROW * rows, ROW)


def _short(text: str) -> str:
    return Truncator(text).chars(22)
