"""A bundle: its list, and the counts beside it."""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from memory.bundles import sidebar
from memory.bundles.export import ExportInput, download
from memory.bundles.page import bundle_page, listed
from memory.query import finding, lookup, search
from memory.query.facets import latest_facets
from memory.query.filters import Filters
from memory.query.selection import Selection
from memory.stores.models import Entity
from memory.ui.links import LACKING, OBSERVERS, ORIGINS, bundle_url
from memory.ui.rows import Chips, rows
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Missing
from novaberg_admin.web.inputs import LARGEST_ID
from novaberg_admin.web.pages import pair_page

HITS = 8
SIDE_ROWS = 5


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
    counted, renewing = latest_facets(access, filters)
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


@require_safe
@pair_page
def entity(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    filters = Filters.read(request.GET)
    found = Entity.objects.by_id(access, [id], "name", "type", "summary", "active").get(id)
    if found is None:
        raise Missing(_("This user has no entity %(id)d.") % {"id": id})
    filters = replace(filters, entity=(id, *(pk for pk in filters.entity if pk != id)))
    return bundle_page(request, access, filters, "bundles/entity.html", entity=found)


@require_safe
@pair_page
def entity_world(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    """An entity's facts, objects and timeline entries."""
    panels = []
    for store, label in ("fact", _("Facts")), ("object", _("Objects")), ("timeline", _("Timeline")):
        filters = Filters(entity=(min(id, LARGEST_ID),), store=(store,))
        page = Selection(access, filters).page(None, SIDE_ROWS)
        if page.memories:
            more = page.cursor and bundle_url(access, filters)
            panels.append(
                (label, list(zip(rows(access, page.memories), page.memories, strict=True)), more)
            )
    return render(request, "bundles/entity.html#world", {"panels": panels})
