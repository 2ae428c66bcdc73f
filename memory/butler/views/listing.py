"""The queue as a list, for deciding many memories at once."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from memory.butler.actions.decisions import DECIDE
from memory.butler.cards import state_of
from memory.butler.inputs import DecisionInput
from memory.butler.models import Decision
from memory.butler.queue import Queue
from memory.butler.views.frame import frame
from memory.ui.rows import rows
from novaberg_admin.access.grants import Access
from novaberg_admin.web.pages import announce, is_fragment, pair_page
from novaberg_admin.web.paging import Paging


@require_safe
@pair_page
def listing(request: HttpRequest, access: Access) -> HttpResponse:
    queue, paging = Queue.read(access, request.GET), Paging.read(request.GET)
    page = queue.page(paging)
    listed = rows(access, page.items)
    if queue.aside:
        decided = Decision.on(access, page.items)
        listed = [
            row._replace(about=f"{row.about} · {state_of(decided.get(memory.identity), queue)}")
            for row, memory in zip(listed, page.items, strict=True)
        ]
    context = {
        "rows": listed,
        "more": page.next and queue.url("butler-list", cursor=page.next),
        "editable": access.can_write,
    }
    if paging.cursor and is_fragment(request):
        return render(request, "components/rows.html#items", context)
    return render(request, "butler/list.html", frame(queue, "butler-list") | context)


@require_POST
@pair_page
def decide(request: HttpRequest, access: Access) -> HttpResponse:
    asked = DecisionInput.read(request.POST)
    announce(request, access, DECIDE[asked.decision](access, asked.refs, asked.axes))
    return HttpResponse(status=204)
