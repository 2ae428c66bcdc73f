"""A bundle: its list, and the counts beside it."""

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from memory.bundles import sidebar
from memory.bundles.export import ExportInput, download
from memory.bundles.page import bundle_page, listed
from memory.query import finding, lookup, search
from memory.query.facets import facets_at_hand
from memory.query.filters import Filters
from memory.ui.links import LACKING, OBSERVERS, ORIGINS
from memory.ui.rows import Chips, rows
from novaberg_admin.access.grants import Access
from novaberg_admin.web.pages import pair_page

HITS = 8


@require_safe
@pair_page
def memories(request: HttpRequest, access: Access) -> HttpResponse:
    return bundle_page(request, access, Filters.read(request.GET))


@require_safe
@pair_page
def listing(request: HttpRequest, access: Access) -> HttpResponse:
    """Rows alone: a bundle's further pages, and a bundle within another page."""
    template = "components/rows.html#items" if "cursor" in request.GET else "components/rows.html"
    return render(request, template, listed(request, access, Filters.read(request.GET)))


@require_safe
@pair_page
def row(request: HttpRequest, access: Access, ref: str) -> HttpResponse:
    [prepared] = rows(access, [lookup.memory(access, ref)])
    return render(request, "components/row.html", {"row": prepared})


@require_safe
@pair_page
def counts(request: HttpRequest, access: Access) -> HttpResponse:
    filters = Filters.read(request.GET)
    counted, renewing = facets_at_hand(access, filters)
    if not counted:
        return render(request, "bundles/facets.html#counting")
    context = {
        "total": counted.total,
        "renewing": renewing,
        "groups": sidebar.groups(access, filters, counted),
        "bars": sidebar.activity(access, filters, counted),
    }
    return render(request, "bundles/facets.html", context)


@require_safe
@pair_page
def filter_form(request: HttpRequest, access: Access) -> HttpResponse:
    filters = Filters.read(request.GET)
    unseen = [
        *(("entity", pk) for pk in filters.entity),
        *(("theme", theme) for theme in filters.theme),
        *(("store", store) for store in filters.store),
        ("timeline", filters.timeline),
        ("emotion", filters.emotion),
        ("order", filters.query().get("order")),
    ]
    context = {
        "filters": filters,
        "unseen": unseen,
        "lacking": LACKING,
        "observers": OBSERVERS,
        "origins": ORIGINS,
    }
    return render(request, "bundles/filter.html", context)


@require_safe
@pair_page
def hits(request: HttpRequest, access: Access) -> HttpResponse:
    """The themes that a search finds. Higher apps add what they find."""
    query, chips = Filters.read(request.GET).q, Chips(access)
    found = finding.themes_named(access, query, HITS, inflected=True)
    themes = [chips.theme(theme.name, search.patterns(query)) for theme in found]
    return render(request, "bundles/hits.html", {"query": query, "themes": themes})


@require_safe
@pair_page
def export(request: HttpRequest, access: Access) -> StreamingHttpResponse:
    return download(access, ExportInput.read(request.GET))
