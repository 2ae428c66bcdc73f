"""Our own tables, as the journal knows them."""

from collections.abc import Collection
from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _

from memory.stores.declared import FACTS
from memory.stores.models import Entity
from memory.world.models import DistinctEntities, DistinctThemes, KeptFact
from novaberg_admin.access.grants import Access
from novaberg_admin.journal.tables import Caption, Key, Table, register


@dataclass(frozen=True, eq=False, kw_only=True)
class _DistinctEntitiesTable(Table):
    def captions(self, access: Access, keys: Collection[Key]) -> dict[Key, Caption]:
        marks = DistinctEntities.objects.of(access).filter(pk__in=keys)
        pairs = {mark.pk: (mark.lower_id, mark.higher_id) for mark in marks}
        names = Entity.objects.of(access).in_bulk({pk for ids in pairs.values() for pk in ids})
        return {
            key: Caption(" ≠ ".join(str(names.get(pk, "?")) for pk in ids))
            for key, ids in pairs.items()
        }


@dataclass(frozen=True, eq=False, kw_only=True)
class _KeptFactTable(Table):
    def captions(self, access: Access, keys: Collection[Key]) -> dict[Key, Caption]:
        kept = dict(KeptFact.objects.of(access).filter(pk__in=keys).values_list("pk", "fact_id"))
        facts = FACTS.captions(access, kept.values())
        return {key: facts[fact_id] for key, fact_id in kept.items() if fact_id in facts}


DISTINCT_ENTITIES = register(
    _DistinctEntitiesTable(
        name="distinct-entities", label=_("Distinct entities"), model=DistinctEntities
    )
)
DISTINCT_THEMES = register(
    Table(name="distinct-themes", label=_("Distinct themes"), model=DistinctThemes)
)
KEPT_FACTS = register(_KeptFactTable(name="kept-fact", label=_("Kept fact"), model=KeptFact))
