"""Objects with their properties, the values that those replaced, and their anchors."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Count, F, Q, QuerySet, Window
from django.db.models.functions import RowNumber

from memory.query import search
from memory.stores.declared import OBJECTS, PROPERTIES
from memory.stores.models import Entity, Object, Property
from memory.stores.refs import missing
from novaberg_admin.access.grants import Access
from timeline import anchors
from timeline.models import Entry

VALUES_IN_A_LIST = 20
VALUES_OF_ONE = 2000


@dataclass
class Value:
    row: Property
    anchor: Entry | None
    replaced: list["Value"] = field(default_factory=list)
    """On a property's latest value: the earlier ones, the newest first."""

    @property
    def ref(self) -> str:
        return PROPERTIES.ref(self.row.pk)

    @property
    def history(self) -> list["Value"]:
        return [self, *self.replaced]


@dataclass
class Described:
    object: Object
    entity: Entity | None
    properties: list[Value] = field(default_factory=list)
    left_out: int = 0

    @property
    def ref(self) -> str:
        return OBJECTS.ref(self.object.pk)


def objects_named(access: Access, text: str) -> QuerySet[Object]:
    named = (Q(name__iregex=word) for word in search.patterns(text))
    return Object.objects.of(access).filter(*named)


def one_object(access: Access, object_id: int) -> Described:
    if not (found := list(Object.objects.of(access).filter(pk=object_id))):
        raise missing(OBJECTS, object_id)
    return described(access, found, VALUES_OF_ONE)[0]


def described(
    access: Access, objects: Sequence[Object], most: int = VALUES_IN_A_LIST
) -> list[Described]:
    """Each with up to `most` values, the present ones before any that were replaced."""
    bound = {thing.entity_id for thing in objects if thing.entity_id}
    entities: dict[Any, Entity] = Entity.objects.bound(access, bound, "name", "active")
    found = {thing.pk: Described(thing, entities.get(thing.entity_id)) for thing in objects}
    order = "-active", "-written_at", "-id"
    ranked = (
        Property.objects.of(access)
        .filter(object__in=found)
        .annotate(
            rank=Window(RowNumber(), F("object"), order), total=Window(Count("pk"), F("object"))
        )
    )
    rows: list[Any] = list(ranked.filter(rank__lte=most).order_by(*order))
    entries = anchors.resolve(access, {row.anchor_id for row in rows})
    histories = defaultdict(list)
    for row in rows:
        anchor = entries.get(row.anchor_id) if row.anchor_id else None
        histories[row.object_id, row.name_key].append(Value(row, anchor))
        found[row.object_id].left_out = max(row.total - most, 0)
    for (object_id, _name), (latest, *earlier) in sorted(histories.items()):
        latest.replaced = earlier
        found[object_id].properties.append(latest)
    return list(found.values())
