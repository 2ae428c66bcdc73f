"""A bundle's page, for this app and those above it."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from memory.query.filters import BY_DATE, BY_WEIGHT, Filters
from memory.query.selection import Selection
from memory.ui.links import Link, applied
from memory.ui.rows import rows
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Axis
from novaberg_admin.web.paging import Paging


def bundle_page(
    request: HttpRequest,
    access: Access,
    filters: Filters,
    template: str = "bundles/bundle.html",
    **context: Any,
) -> HttpResponse:
    """Another template extends `bundles/bundle.html`, and fills its blocks from `context`."""
    links = applied(access, filters, context.get("entity"))
    page: dict[str, Any] = {
        "applied": links,
        "heading": links[0] if links else Link(_("All memories"), ""),
        "orders": {BY_DATE: _("Newest first"), BY_WEIGHT: _("Heaviest first")}.items(),
    }
    if links and links[0].axis == Axis.THEME:
        page["section_url"] = access.url("themes")
    return render(request, template, listed(request, access, filters) | page | context)


def listed(request: HttpRequest, access: Access, filters: Filters) -> dict[str, Any]:
    """The context of `components/rows.html`."""
    selection = Selection(access, filters)
    page = selection.paged(Paging.read(request.GET))
    query = urlencode(filters.query(), doseq=True)
    return {
        "filters": filters,
        "query": query,
        "rows": rows(access, page.items, selection.patterns, weighed=filters.order == BY_WEIGHT),
        "more": page.next and f"{access.url('rows')}?{query}&cursor={page.next}",
        "editable": access.can_write,
    }
