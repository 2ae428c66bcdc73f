"""What stands above both the cards and the list."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from memory.butler.queue import Queue
from memory.butler.tabs import LOOSE, optional_tabs
from memory.query.filters import Filters
from memory.ui.links import applied
from novaberg_admin.access.grants import Access
from novaberg_admin.web.pages import pair_page


def frame(queue: Queue, page: str) -> dict[str, Any]:
    waiting, filters = replace(queue, aside=False), queue.filters
    whole = replace(queue, filters=Filters(missing=filters.missing, store=filters.store))
    optional = optional_tabs()
    return {
        "queue": queue,
        "page": page,
        "is_loose": LOOSE.shows(queue),
        "current": next((tab for tab in optional if tab.shows(queue)), None),
        "optional": [(tab, tab.of(queue).url(page)) for tab in optional],
        "urls": {
            "loose": LOOSE.of(queue).url(page),
            "cards": waiting.url("butler"),
            "list": waiting.url("butler-list"),
            "aside": replace(queue, aside=True).url("butler-list"),
            "sure": waiting.url("butler-sure"),
            "counts": queue.url("butler-counts"),
            "whole": whole.url(page),
        },
        "narrowing": applied(queue.access, replace(filters, missing=(), store=())),
    }


@require_safe
@pair_page
def counts(request: HttpRequest, access: Access) -> HttpResponse:
    """Only loose memories are counted: no single axis is ever required."""
    loose = LOOSE.of(Queue.read(access, request.GET))
    context = {"count": loose.latest_count(), "url": loose.url("butler-counts")}
    return render(request, "butler/count.html", context)
