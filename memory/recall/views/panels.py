"""Recall within the pages of a memory and of a conversation."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from memory.conversations import log, reading
from memory.query import lookup
from memory.recall import replay
from memory.recall.inputs import LONGEST_QUESTION, Question
from memory.stores.declared import LONG_TERM
from memory.ui.rows import rows
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Invalid, Missing, Unavailable
from novaberg_admin.web.pages import pair_page
from novaberg_admin.web.paging import Paging

LATEST_TURNS = 3


@require_safe
@pair_page
def recalled(request: HttpRequest, access: Access, ref: str) -> HttpResponse:
    memory, context = lookup.memory(access, ref), {}
    if memory.carrier is LONG_TERM:
        count, page = reading.recalling(access, memory.id, Paging(limit=LATEST_TURNS))
        context = {"count": count, "hits": page.items}
    return render(request, "recall/memory.html#recalled", context)


@require_safe
@pair_page
def turn(request: HttpRequest, access: Access, turn_id: int) -> HttpResponse:
    if not (found := log.turns(log.rows(access).filter(pk=turn_id))):
        raise Missing(_("The log has no such turn."))
    asked = Question(q=found[0].prompt[:LONGEST_QUESTION])
    try:
        given = replay.answer(access, asked)
    except (Invalid, Unavailable) as refusal:
        return render(request, "recall/turn.html#replay", {"problem": refusal.message})
    memories = lookup.memories(access, [each.ref for each in given.long_term + given.short_term])
    context = {"asked": asked, "recalled": rows(access, memories)}
    return render(request, "recall/turn.html#replay", context)
