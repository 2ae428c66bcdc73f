"""A bundle: its list, and the counts beside it."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from memory.bundles import sidebar
from memory.query import finding, lookup, search
from memory.query.facets import facets
from memory.query.filters import RETIRED, Filters, read_list
from memory.query.selection import Selection
from memory.stores.models import Entity
from memory.ui.links import (
    LACKING,
    Link,
    applied,
    bundle_url,
)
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
    filters, cursor, limit = read_list(request.GET)
    entity = _entity(access, filters.entity[0]) if filters.entity else None
    return _bundle(request, access, filters, entity, cursor, limit)


@require_safe
@pair_page
def entity(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    filters, cursor, limit = read_list(request.GET)
    if (found := _entity(access, id)) is None:
        raise Missing(_("This user has no entity %(id)d.") % {"id": id})
    others = [pk for pk in filters.entity if pk != id]
    return _bundle(request, access, replace(filters, entity=(id, *others)), found, cursor, limit)


@require_safe
@pair_page
def listing(request: HttpRequest, access: Access) -> HttpResponse:
    """Rows alone: a bundle's further pages, and a bundle within another page."""
    context = _rows(access, *read_list(request.GET))
    return render(
        request,
        "components/rows.html#items" if "cursor" in request.GET else "components/rows.html",
        context,
    )


@require_safe
@pair_page
def row(request: HttpRequest, access: Access, ref: str) -> HttpResponse:
    [prepared] = rows(access, [lookup.memory(access, ref)])
    return render(request, "components/rows.html#body", {"row": prepared})


@require_safe
@pair_page
def counts(request: HttpRequest, access: Access) -> HttpResponse:
    filters = Filters.read(request.GET)
    counted = facets(access, filters)
    context = {
        "total": counted.total,
        "groups": [group for group in sidebar.groups(access, filters, counted) if group[1]],
        "bars": sidebar.activity(access, filters, counted),
    }
    return render(request, "bundles/facets.html", context)


@require_safe
@pair_page
def filter_form(request: HttpRequest, access: Access) -> HttpResponse:
    filters = Filters.read(request.GET)
    kept = [
        *(
            (name, value)
            for name in ("entity", "theme", "store")
            for value in getattr(filters, name)
        ),
        *((name, getattr(filters, name)) for name in ("timeline", "observer", "emotion")),
    ]
    context = {
        "filters": filters,
        "kept": kept,
        "lacking": LACKING,
        "retired": filters.state == RETIRED,
    }
    return render(request, "bundles/filter.html", context)


@require_safe
@pair_page
def hits(request: HttpRequest, access: Access) -> HttpResponse:
    """The entities and themes that a search finds."""
    query, chips = Filters.read(request.GET).q, Chips(access)
    found = search.patterns(query)
    entities = [chips.entity(e, found) for e in finding.entities_named(access, query)[:HITS]]
    themes = [
        chips.theme(t.name, found)
        for t in finding.themes_named(access, query, HITS, inflected=True)
    ]
    return render(request, "bundles/hits.html", {"entities": entities, "themes": themes})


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


def _entity(access: Access, pk: int) -> Entity | None:
    return Entity.objects.by_id(access, [pk], "name", "type", "summary", "active").get(pk)


def _bundle(
    request: HttpRequest,
    access: Access,
    filters: Filters,
    entity: Entity | None,
    cursor: str | None,
    limit: int,
) -> HttpResponse:
    links = applied(access, filters, entity)
    context = _rows(access, filters, cursor, limit) | {
        "applied": links,
        "heading": links[0] if links else Link(_("All memories"), ""),
        "entity": entity,
    }
    return render(request, "bundles/entity.html" if entity else "bundles/bundle.html", context)


def _rows(access: Access, filters: Filters, cursor: str | None, limit: int) -> dict[str, Any]:
    selection = Selection(access, filters)
    page = selection.page(cursor, limit)
    query = urlencode(filters.query(), doseq=True)
    return {
        "filters": filters,
        "query": query,
        "rows": rows(access, page.memories, selection.patterns),
        "more": page.cursor and f"{access.url('rows')}?{query}&cursor={page.cursor}",
        "editable": access.can_write,
    }
