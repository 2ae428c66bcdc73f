"""The journal's pages. They live up here because they name entities and memories."""

from collections.abc import Sequence
from typing import Any

from django.contrib.postgres.expressions import ArraySubquery
from django.core.paginator import Paginator
from django.db.models import OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from memory.changes.wording import lines
from memory.query import lookup
from memory.stores.declared import SHORT_TERM
from novaberg_admin.access.grants import Access
from novaberg_admin.journal import undo as reversals
from novaberg_admin.journal.entries import (
    Entry,
    entries_of,
    entries_page,
    labelled,
    one_entry,
    title,
)
from novaberg_admin.journal.models import Change, Item
from novaberg_admin.web.inputs import OldIdPaging, valid
from novaberg_admin.web.pages import announce, pair_page

LINES_IN_LIST = 3
LINES_ON_PAGE = 100
HISTORY = 30


@require_safe
@pair_page
def changes(request: HttpRequest, access: Access) -> HttpResponse:
    paging = valid(OldIdPaging, request.GET)
    entries, cursor = entries_page(access, paging.get("cursor"), paging["limit"])
    return render(
        request, "changes/list.html", {"entries": sampled(access, entries), "cursor": cursor}
    )


@require_safe
@pair_page
def change(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    entry = one_entry(access, id)
    items = Item.seen_by(access).filter(change=entry.change).order_by("pk")
    page = Paginator(items, LINES_ON_PAGE).get_page(request.GET.get("page"))
    context = {"entries": _shown(access, [entry], list(page)), "page": page}
    return render(request, "changes/change.html", context)


@require_safe
@pair_page
def history(request: HttpRequest, access: Access, ref: str) -> HttpResponse:
    """A memory's changes, those from its time as a short-term entry included."""
    memory = lookup.memory(access, ref)
    own = Q(table=memory.store, row=memory.key) | Q(table=SHORT_TERM.name, row=memory.identity)
    found = Item.seen_by(access).filter(own).select_related("change").order_by("-pk")[:HISTORY]
    items = list({item.change_id: item for item in found}.values())
    entries = _shown(access, entries_of([item.change for item in items]), items)
    return render(request, "changes/list.html#history", {"entries": entries})


@require_POST
@pair_page
def undo(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    announce(request, access, reversals.undo(access, id))
    return HttpResponse(status=204)


@require_POST
@pair_page
def redo(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    announce(request, access, reversals.redo(access, id))
    return HttpResponse(status=204)


def sampled(access: Access, entries: Sequence[Entry]) -> list[dict[str, Any]]:
    """For `changes/list.html#entries`, with the first few lines of each."""
    first = Item.seen_by(access).filter(change=OuterRef("pk")).values("pk")[:LINES_IN_LIST]
    listed = Change.objects.filter(pk__in=[entry.change.pk for entry in entries])
    ids = listed.annotate(ids=ArraySubquery(first)).values_list("ids", flat=True)
    items = Item.objects.filter(pk__in=[pk for some in ids for pk in some]).order_by("pk")
    return _shown(access, entries, list(items))


def _shown(access: Access, entries: Sequence[Entry], items: Sequence[Item]) -> list[dict[str, Any]]:
    worded = lines(access, items)
    return [
        {
            "change": entry.change,
            "undone": entry.undone,
            "title": title(entry.change),
            "counts": labelled(counts := entry.change.counts(access)),
            "lines": (own := [line for line in worded if line.change_id == entry.change.pk]),
            "unseen": max(counts.total() - len(own), 0),
        }
        for entry in entries
    ]
