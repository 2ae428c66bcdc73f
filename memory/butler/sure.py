"""Accept all sure suggestions: a preview that grows as the queue is read, and one change."""

import time
from collections.abc import Iterator
from typing import Any

import orjson
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods
from rest_framework import serializers

from memory.binding.inputs import binding_of
from memory.butler.answers import accept_all
from memory.butler.cards import marked
from memory.butler.inputs import AcceptedRow
from memory.butler.queue import Queue
from memory.butler.suggestions import decisions_on, suggest
from memory.butler.suggestions.knowledge import Knowledge
from memory.butler.views import query_of
from memory.query.memories import Memory
from memory.ui.rows import EXCERPT
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Invalid
from novaberg_admin.web.inputs import OldInput, valid, without_blanks
from novaberg_admin.web.pages import announce, pair_page

STEP = 50
SECONDS_PER_PART = 0.5
MOST_ROWS = 1000


class Progress(OldInput):
    checked = serializers.IntegerField(min_value=0, default=0)
    found = serializers.IntegerField(min_value=0, default=0)


class Accepted(OldInput):
    accepted = serializers.ListField(child=AcceptedRow(), max_length=2 * MOST_ROWS)
    shown = serializers.ListField(
        child=serializers.CharField(max_length=40), max_length=2 * MOST_ROWS
    )


@require_http_methods(["GET", "HEAD", "POST"])
@pair_page
def sure(request: HttpRequest, access: Access) -> HttpResponse:
    if request.method == "POST":
        return _accept(request, access)
    queue, cursor, _limit = Queue.read(access, request.GET)
    progress = valid(Progress, without_blanks(request.GET))
    template = "butler/sure.html#rows" if cursor else "butler/sure.html"
    rows: list[dict[str, Any]] = []
    deadline = time.monotonic() + SECONDS_PER_PART
    while True:
        page = queue.page(cursor, STEP)
        rows += _rows(queue, page.memories)
        progress["checked"] += len(page.memories)
        is_full = progress["found"] + len(rows) >= MOST_ROWS
        if not (cursor := page.cursor) or is_full or time.monotonic() > deadline:
            break
    progress["found"] += len(rows)
    goes_on = cursor and not is_full
    context = {
        "rows": rows,
        "more": goes_on and f"{request.path}?{query_of(queue, cursor=cursor, **progress)}",
        "is_full": cursor and is_full,
        "total": queue.count(),
        **progress,
    }
    return render(request, template, context)


def _rows(queue: Queue, memories: list[Memory]) -> Iterator[dict[str, Any]]:
    knowledge, decided = Knowledge(queue.access, memories), decisions_on(queue.access, memories)
    for memory in memories:
        decision = decided.get(memory.identity)
        barred = memory.carrier.is_shared and not queue.access.can_write_shared
        if barred or (decision and decision.card_only):
            continue
        by_axis = suggest(knowledge, memory, decision, queue.axes, only_sure=True)
        if found := [one for some in by_axis.values() for one in some]:
            order: dict[str, Any] = {"ref": memory.ref}
            for name, value in (one.field for one in found):
                order[name] = value if name == "timeline" else [*order.get(name, []), value]
            yield {
                "ref": memory.ref,
                "order": orjson.dumps(order).decode(),
                "text": marked(memory, found, EXCERPT),
                "suggestions": found,
            }


def _accept(request: HttpRequest, access: Access) -> HttpResponse:
    """Binds just what the preview showed, however the suggestions have changed since."""
    try:
        orders = list(map(orjson.loads, request.POST.getlist("accepted")))
    except orjson.JSONDecodeError:
        raise Invalid(_("This preview is damaged. Open it again."), field="accepted") from None
    if not orders:
        raise Invalid(_("Select at least one memory."))
    data = valid(Accepted, {"accepted": orders, "shown": request.POST.getlist("shown")})
    bindings = {row.pop("ref"): binding_of(row) for row in data["accepted"]}
    done = accept_all(access, bindings, [ref for ref in data["shown"] if ref not in bindings])
    text = ngettext("Bound %(n)d memory", "Bound %(n)d memories", done.value) % {"n": done.value}
    announce(request, access, done, text)
    return HttpResponse(status=204)
