"""Charts about memories: a bundle's emotions, how one fades, and which go next."""

import math

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.timezone import now
from django.views.decorators.http import require_safe

from memory.conversations.utterances import commonest
from memory.emotion import bundle, fading
from memory.emotion.charts.chart import answer
from memory.query import lookup
from memory.query.filters import Filters
from memory.query.ordering import Order
from memory.query.selection import Selection
from memory.stores.declared import LONG_TERM, SHORT_TERM
from memory.stores.emotion_constants import configured
from memory.ui.rows import rows
from novaberg_admin.access.grants import Access
from novaberg_admin.web.pages import pair_page
from novaberg_admin.web.paging import Paging

MOST_ROWS = 500


@require_safe
@pair_page
def of_bundle(request: HttpRequest, access: Access) -> HttpResponse:
    charts, flaws = bundle.charts_of(access, Filters.read(request.GET))
    return answer(request, "emotion/bundle.html", charts, flaws=commonest(flaws))


@require_safe
@pair_page
def curve(request: HttpRequest, access: Access, ref: str) -> HttpResponse:
    """Only a long-term memory has one."""
    memory = lookup.memory(access, ref)
    nodes = fading.dated_nodes(access).filter(pk=memory.id if memory.carrier is LONG_TERM else None)
    if not (node := nodes.first()) or not math.isfinite(node.weight):
        return answer(request, "emotion/curve.html", [])
    end = fading.retirement(node.weight, node.reinforced_at)
    context = {"node": node, "end": end, "is_due": end and end <= now()}
    return answer(request, "emotion/curve.html", [fading.chart(node, end)], **context)


@require_safe
@pair_page
def going_next(request: HttpRequest, access: Access) -> HttpResponse:
    limit = Paging.read(request.GET).limit
    entries = Selection(access, Filters(store=(SHORT_TERM.name,)))
    expiring = entries.paged(Paging(limit=limit), Order("expires_at", descending=False))
    nodes = fading.next_to_go(access, limit)
    has_more = limit < MOST_ROWS and (expiring.next or len(nodes) == limit)
    context = {
        "fading": nodes,
        "expiring": rows(access, expiring.items),
        "constants": configured(),
        "longer": has_more and min(limit * 3, MOST_ROWS),
    }
    return render(request, "emotion/fading.html", context)
