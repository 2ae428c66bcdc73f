from dataclasses import replace
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.timezone import localdate
from django.views.decorators.http import require_safe

from memory.entities.serializers import Search
from memory.stores.models import Property
from memory.ui.rows import Chips
from memory.world.objects import Described, Value, described, objects_named, one_object
from novaberg_admin.access.grants import Access
from novaberg_admin.web.pages import pair_page
from novaberg_admin.web.paging import page_of_rows
from timeline.periods import day_label

PER_PAGE = 24


class Line(NamedTuple):
    row: Property
    url: str
    day: str
    chip: str


class Card(NamedTuple):
    about: Described
    chip: str
    properties: list[list[Line]]


@require_safe
@pair_page
def object_list(request: HttpRequest, access: Access) -> HttpResponse:
    asked = replace(Search.read(request.GET), limit=PER_PAGE)
    page = page_of_rows(objects_named(access, asked.q), asked, "-last_touched", "-pk")
    cards = page.showing(_cards(access, described(access, page.items)))
    return render(request, "world/objects.html", {"page": cards, "asked": asked})


@require_safe
@pair_page
def object_page(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    [card] = _cards(access, [one_object(access, id)])
    return render(request, "world/object.html", {"card": card})


def _cards(access: Access, objects: list[Described]) -> list[Card]:
    chips, base = Chips(access), access.url("memories")

    def line(value: Value) -> Line:
        day = day_label(localdate(value.row.written_at))
        chip = chips.time(value.anchor) if value.anchor else ""
        return Line(value.row, f"{base}{value.ref}/", day, chip)

    def card(about: Described) -> Card:
        lines = [list(map(line, latest.history)) for latest in about.properties]
        return Card(about, chips.entity(about.entity) if about.entity else "", lines)

    return list(map(card, objects))
