"""The lists of entities."""

from collections import Counter
from typing import Annotated

from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from memory.bundles.indexes import IndexInput, index_page
from memory.entities.cards import cards
from memory.entities.duplicates import duplicates
from memory.entities.finding import entities_named
from memory.entities.tables import ENTITIES
from memory.query.facets import facet_at_hand
from memory.query.filters import Filters
from memory.stores.models import Entity, EntityType
from memory.ui.rows import Chips
from novaberg_admin.access.grants import Access
from novaberg_admin.web.inputs import Choice, without_blanks
from novaberg_admin.web.pages import pair_page
from novaberg_admin.web.paging import Paging, page_of_list, page_of_rows


class EntityIndexInput(IndexInput):
    type: Annotated[str | None, Choice(EntityType.values)] = None


@require_safe
@pair_page
def index(request: HttpRequest, access: Access) -> HttpResponse:
    asked = EntityIndexInput.read(without_blanks(request.GET))
    counted, renewing = facet_at_hand(access, Filters(), "entities")
    counts, chips = counted or Counter(), Chips(access)
    found = entities_named(access, asked.q).order_by()
    if counted is None:
        found = found.none()
    if asked.type:
        found = found.filter(type=asked.type)
    names = found.values_list("pk", "name")
    page = index_page(asked, {pk: (name, counts[pk]) for pk, name in names})
    shown = Entity.objects.bound(access, page.items, "name", "type", "active")

    def item(entity: Entity) -> tuple[str, str, int, int, str]:
        note = "" if entity.type == EntityType.OTHER else entity.type_label
        return chips.entity(entity), note, counts[entity.pk], entity.pk, entity.name

    context = {
        "items": [item(shown[pk]) for pk in page.items if pk in shown],
        "page": page,
        "asked": asked,
        "renewing": renewing,
        "types": EntityType.choices,
        "selects": "entities" if ENTITIES.can_edit(access) else "",
    }
    return render(request, "entities/index.html", context)


@require_safe
@pair_page
def duplicate_list(request: HttpRequest, access: Access) -> HttpResponse:
    found = duplicates(access)
    page = page_of_list(found, Paging.read(request.GET), lambda pair: pair.place)
    shown = cards(access, [pk for pair in page.items for pk in pair.ids])
    pairs = (([shown[pk] for pk in pair.ids], pair.reason.label) for pair in page.items)
    context = {"page": page.showing(pairs), "total": len(found)}
    return render(request, "entities/duplicates.html", context)


@require_safe
@pair_page
def retired_list(request: HttpRequest, access: Access) -> HttpResponse:
    retired = Entity.objects.of(access).filter(active=False)
    dated = retired.annotate(since=Coalesce("invalid_at", "written_at"))
    page = page_of_rows(dated, IndexInput.read(request.GET), "-since", "-pk")
    chips = Chips(access)
    items = ((chips.entity(entity), entity) for entity in page.items)
    return render(request, "entities/retired.html", {"page": page.showing(items)})
