"""The lists of entities."""

from dataclasses import replace

from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from memory.entities.cards import cards
from memory.entities.duplicates import duplicates
from memory.stores.models import Entity
from memory.ui.rows import Chips
from novaberg_admin.access.grants import Access
from novaberg_admin.web.pages import pair_page
from novaberg_admin.web.paging import Paging, page_of_list, page_of_rows

PER_PAGE = 120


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
    page = page_of_rows(dated, replace(Paging.read(request.GET), limit=PER_PAGE), "-since", "-pk")
    chips = Chips(access)
    items = ((chips.entity(entity), entity) for entity in page.items)
    return render(request, "entities/retired.html", {"page": page.showing(items)})
