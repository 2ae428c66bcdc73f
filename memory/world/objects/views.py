from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.timezone import localdate
from django.views.decorators.http import require_safe

from memory.entities.dialogs import page_of
from memory.stores.declared import OBJECTS, PROPERTIES
from memory.ui.rows import Chips
from memory.world.inputs import Search
from memory.world.objects.reading import Described, Value, described, objects_named, one_object
from novaberg_admin.access.grants import Access
from novaberg_admin.web.inputs import valid
from novaberg_admin.web.pages import pair_page
from timeline.periods import day_label

PER_PAGE = 24


@require_safe
@pair_page
def object_list(request: HttpRequest, access: Access) -> HttpResponse:
    typed = valid(Search, request.GET)["q"]
    page = page_of(request, objects_named(access, typed).order_by("-last_touched", "-pk"), PER_PAGE)
    cards = _cards(access, described(access, list(page)))
    return render(request, "world/objects.html", {"cards": cards, "page": page, "typed": typed})


@require_safe
@pair_page
def object_page(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    [card] = _cards(access, [one_object(access, id)])
    return render(request, "world/object.html", {"card": card, "ref": f"{OBJECTS.name}:{id}"})


def _cards(access: Access, objects: list[Described]) -> list[dict[str, Any]]:
    chips, base = Chips(access), access.url("memories")

    def line(value: Value) -> dict[str, Any]:
        return {
            "row": value.row,
            "url": f"{base}{PROPERTIES.name}:{value.row.pk}/",
            "day": day_label(localdate(value.row.written_at)),
            "chip": chips.time(value.anchor) if value.anchor else "",
        }

    return [
        {
            "object": found.object,
            "chip": chips.entity(found.entity) if found.entity else "",
            "properties": [list(map(line, values)) for values in found.properties],
            "left_out": found.left_out,
        }
        for found in objects
    ]


urlpatterns = [
    path("", object_list, name="objects"),
    path("<int:id>/", object_page, name="object"),
]
