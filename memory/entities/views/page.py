"""An entity's page, and the panels that it loads."""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_safe

from memory.bundles.page import bundle_page
from memory.entities import actions
from memory.entities.duplicates import duplicates
from memory.entities.finding import one_entity, one_named
from memory.entities.graph import graph
from memory.entities.serializers import NameInput
from memory.entities.tables import ENTITIES
from memory.query.filters import Filters
from memory.query.selection import Selection
from memory.stores.models import Alias, Entity
from memory.ui.links import bundle_url
from memory.ui.rows import Chips
from novaberg_admin.access.grants import Access
from novaberg_admin.web.pages import announce, pair_page
from novaberg_admin.web.paging import Paging

MOST_HINTS = 5
PANEL_ROWS = 5
PANELS = {"fact": _("Facts"), "object": _("Objects"), "timeline": _("Timeline")}


@require_safe
@pair_page
def entity_page(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    entity, filters = one_entity(access, id), Filters.read(request.GET)
    filters = replace(filters, entity=(id, *(pk for pk in filters.entity if pk != id)))
    return bundle_page(request, access, filters, "entities/entity.html", entity=entity)


@require_safe
@pair_page
def panels(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    entity, shown = one_entity(access, id), []
    for store, label in PANELS.items():
        filters = Filters(entity=(entity.pk,), store=(store,))
        page = Selection(access, filters).paged(Paging(limit=PANEL_ROWS))
        if page.items:
            shown.append((label, page.items, page.next and bundle_url(access, filters)))
    return render(request, "entities/panels.html", {"panels": shown})


@require_http_methods(["GET", "HEAD", "POST"])
@pair_page
def names(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    """The entity's aliases, its likely duplicates, and where it went if it was merged."""
    if removed := request.POST.get("remove"):
        announce(request, access, actions.remove_alias(access, id, removed))
    elif request.method == "POST":
        announce(request, access, actions.add_alias(access, id, NameInput.read(request.POST).name))
    entity, aliases = one_named(access, id)
    merges = Alias.objects.of(access).filter(merged_from_id=id, active=True)
    alike = [pk for pair in duplicates(access) if id in pair.ids for pk in pair.ids if pk != id]
    entities, chips = Entity.objects.of(access), Chips(access)
    context = {
        "entity": entity,
        "aliases": aliases,
        "heirs": map(chips.entity, entities.filter(pk__in=merges.values("entity_id"))),
        "alike": [(e.pk, chips.entity(e)) for e in entities.filter(pk__in=alike[:MOST_HINTS])],
        "may": ENTITIES.can_edit(access) and entity.active,
    }
    return render(request, "entities/names.html", context)


@require_safe
@pair_page
def connections(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    entity = one_entity(access, id)
    context = {"entity": entity, "graph": graph(access, entity)}
    return render(request, "entities/graph.html", context)
