"""The queue as a deck of cards."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from memory.binding.actions import retire
from memory.butler.actions import answers
from memory.butler.cards import cards, wording_of
from memory.butler.inputs import CONFIRM, RETIRE, AnswerInput, WordsInput
from memory.butler.queue import Queue
from memory.butler.views.frame import frame
from memory.query import lookup
from memory.query.memories import Memory
from memory.ui.rows import time_label
from novaberg_admin.access.grants import Access
from novaberg_admin.text import shortened
from novaberg_admin.web.inputs import without_blanks
from novaberg_admin.web.pages import announce, pair_page
from novaberg_admin.web.paging import Paging

BATCH = 3


@require_safe
@pair_page
def deck(request: HttpRequest, access: Access) -> HttpResponse:
    """The first card. The page fetches those after it ahead of the curator."""
    queue = Queue.read(access, request.GET)
    context = frame(queue, "butler") | _cards(queue, Paging(limit=1))
    return render(request, "butler/deck.html", context | {"asked": wording_of(queue)})


@require_safe
@pair_page
def more_cards(request: HttpRequest, access: Access) -> HttpResponse:
    paging = Paging(limit=BATCH, cursor=Paging.read(request.GET).cursor)
    return render(request, "butler/cards.html", _cards(Queue.read(access, request.GET), paging))


@require_http_methods(["GET", "HEAD", "POST"])
@pair_page
def one_card(request: HttpRequest, access: Access, ref: str) -> HttpResponse:
    """A POST gives it as it would be with what has been typed on it, and saves nothing."""
    queue, memory = Queue.read(access, request.GET), lookup.memory(access, ref)
    memory.text = WordsInput.read(without_blanks(request.POST)).rewording.of(memory)
    return render(request, "butler/cards.html", {"cards": cards(queue, [memory]), "queue": queue})


@require_POST
@pair_page
def answer(request: HttpRequest, access: Access, ref: str) -> HttpResponse:
    given, summary = AnswerInput.read(without_blanks(request.POST)), ""
    if given.decision == CONFIRM:
        done = answers.confirm(
            access, ref, given.binding, given.rejected, given.seen_anchor, given.rewording
        )
        if given.binding.axes:
            summary = "".join(map(_bound, lookup.memories(access, [ref])))
    elif given.decision == RETIRE:
        done = retire(access, [ref])
    else:
        done = answers.set_aside(
            access, ref, given.decision, given.axes, given.rejected, given.rewording
        )
    announce(request, access, done, summary)
    return HttpResponse(status=204)


def _bound(memory: Memory) -> str:
    """The card has gone by the time of the toast, so that says what became of it."""
    names = [entity.name for entity in memory.entities]
    if memory.anchor:
        names.append(time_label(memory.anchor))
    magnets = shortened(", ".join(names + memory.themes), 90)
    return _("Bound to %(magnets)s") % {"magnets": magnets}


def _cards(queue: Queue, paging: Paging) -> dict[str, Any]:
    page = queue.page(paging)
    more = page.next and queue.url("butler-cards", cursor=page.next)
    return {"cards": cards(queue, page.items), "more": more, "queue": queue}
