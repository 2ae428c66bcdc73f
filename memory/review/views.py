"""The two queues as decks of cards."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from memory.query import lookup
from memory.review import actions, queues
from memory.review.cards import cards, outcome
from memory.review.queues import CONTRADICTIONS, REPEATS
from memory.review.serializers import APART, BOTH, CardInput, ContradictionAnswer, RepeatAnswer
from novaberg_admin.access.grants import Access
from novaberg_admin.web.pages import announce, pair_page
from novaberg_admin.web.paging import Paging

BATCH = 3


@require_safe
@pair_page
def deck(request: HttpRequest, access: Access, queue: str = "") -> HttpResponse:
    """The section opens on the repeats, unless only contradictions wait."""
    context = _counts(access)
    if not queue:
        only_contradictions = context["counts"][CONTRADICTIONS] and not context["counts"][REPEATS]
        queue = CONTRADICTIONS if only_contradictions else REPEATS
    # The page fetches the other cards ahead of the curator.
    context |= _cards(access, queue, Paging(limit=1))
    return render(request, "review/deck.html", context | {"is_behind": queues.is_behind(access)})


@require_safe
@pair_page
def heading(request: HttpRequest, access: Access, queue: str) -> HttpResponse:
    return render(request, "review/heading.html", _counts(access) | {"queue": queue})


@require_safe
@pair_page
def more_cards(request: HttpRequest, access: Access, queue: str) -> HttpResponse:
    paging = Paging(limit=BATCH, cursor=Paging.read(request.GET).cursor)
    return render(request, "review/cards.html", _cards(access, queue, paging))


@require_safe
@pair_page
def one_card(request: HttpRequest, access: Access, queue: str) -> HttpResponse:
    """The case as it is now, which the worker may have given other groups."""
    memories = lookup.memories(access, CardInput.read(request.GET).refs)
    cases = [case for case in queues.of_memories(access, memories) if case.queue == queue]
    return render(request, "review/cards.html", {"cards": cards(access, cases[:1])})


@require_POST
@pair_page
def fold_preview(request: HttpRequest, access: Access) -> HttpResponse:
    choice = RepeatAnswer.read(request.POST).choice
    kept, others = lookup.memory(access, choice.keep), lookup.memories(access, choice.retire)
    return render(request, "review/outcome.html", {"outcome": outcome(access, kept, others)})


@require_POST
@pair_page
def answer_repeats(request: HttpRequest, access: Access) -> HttpResponse:
    given = RepeatAnswer.read(request.POST)
    if given.decision == APART or not given.choice.retire:
        announce(request, access, actions.keep_apart(access, given.offered))
    else:
        wordings = actions.wordings_for(access, given.choice)
        announce(request, access, actions.fold(access, given.choice, wordings))
    return HttpResponse(status=204)


@require_POST
@pair_page
def answer_contradiction(request: HttpRequest, access: Access) -> HttpResponse:
    given = ContradictionAnswer.read(request.POST)
    if given.decision == BOTH:
        done = actions.keep_both(access, [*given.first, *given.second])
    else:
        done = actions.keep_one(access, given.choice, actions.wordings_for(access, given.choice))
    announce(request, access, done)
    return HttpResponse(status=204)


def _counts(access: Access) -> dict[str, Any]:
    counts, renewing = queues.counts(access)
    return {"counts": counts, "total": sum(counts.values()), "renewing": renewing}


def _cards(access: Access, queue: str, paging: Paging) -> dict[str, Any]:
    """A page whose cases have all just been answered is passed over."""
    page = queues.page(access, queue, paging)
    while not (made := cards(access, page.items)) and page.next:
        page = queues.page(access, queue, Paging(limit=paging.limit, cursor=page.next))
    more = page.next and f"{access.url(f'{queue}-cards')}?cursor={page.next}"
    return {"cards": made, "more": more, "queue": queue}
