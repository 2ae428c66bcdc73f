from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from memory.changes.filters import JournalQuery, actors, items_of, kinds
from memory.changes.rows import rows, sampled
from memory.changes.serializers import ReversalInput
from memory.query import lookup
from novaberg_admin.access.grants import Access
from novaberg_admin.journal import undo as reversals
from novaberg_admin.journal.entries import entries_of, one_entry
from novaberg_admin.journal.models import Item
from novaberg_admin.web.inputs import without_blanks
from novaberg_admin.web.pages import announce, pair_page
from novaberg_admin.web.paging import Paging, page_of_rows

HISTORY = 30


@require_safe
@pair_page
def changes(request: HttpRequest, access: Access) -> HttpResponse:
    query = JournalQuery.read(without_blanks(request.GET))
    page = query.page(access)
    context = {
        "query": query,
        "actors": actors(access),
        "kinds": kinds(access),
        "page": page,
        "entries": sampled(access, page.items),
    }
    return render(request, "changes/list.html", context)


@require_safe
@pair_page
def change(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    entry = one_entry(access, id)
    items = Item.seen_by(access).filter(change=entry.change)
    page = page_of_rows(items, Paging.read(request.GET), "id")
    context = {"entries": rows(access, [entry], page.items), "page": page}
    return render(request, "changes/change.html", context)


@require_safe
@pair_page
def history(request: HttpRequest, access: Access, ref: str) -> HttpResponse:
    memory = lookup.memory(access, ref)
    found = items_of(access, memory.ref).select_related("change")
    items = list(found.order_by("-change_id", "is_copy").distinct("change_id")[:HISTORY])
    entries = rows(access, entries_of([item.change for item in items]), items)
    return render(request, "changes/history.html", {"entries": entries, "memory": memory})


@require_POST
@pair_page
def undo(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    allow_conflict = ReversalInput.read(request.POST).allow_conflict
    announce(request, access, reversals.undo(access, id, allow_conflict))
    return HttpResponse(status=204)


@require_POST
@pair_page
def redo(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    allow_conflict = ReversalInput.read(request.POST).allow_conflict
    announce(request, access, reversals.redo(access, id, allow_conflict))
    return HttpResponse(status=204)
