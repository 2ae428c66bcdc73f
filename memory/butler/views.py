"""The queue's pages: a deck of cards, and a list."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import urlencode
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from memory.binding.inputs import MagnetsInput, binding_of
from memory.butler import answers
from memory.butler.cards import WORDING, cards, state_of
from memory.butler.decisions import DECIDE
from memory.butler.inputs import CONFIRM, AnswerInput, DecisionInput, axes_of
from memory.butler.queue import Queue
from memory.butler.suggestions import decisions_on
from memory.butler.tabs import tabs
from memory.query import lookup
from memory.query.filters import Filters
from memory.query.memories import Memory
from memory.ui.links import applied
from memory.ui.rows import rows, time_label
from novaberg_admin.access.grants import Access
from novaberg_admin.web.inputs import valid, without_blanks
from novaberg_admin.web.pages import announce, is_fragment, pair_page

BATCH = 3


@require_safe
@pair_page
def deck(request: HttpRequest, access: Access) -> HttpResponse:
    """The first card. The page fetches those after it ahead of the curator."""
    queue, _cursor, _limit = Queue.read(access, request.GET)
    context = _frame(queue, "butler") | _cards(queue, None, 1) | {"total": queue.count()}
    asked = queue.axes[0] if len(queue.axes) == 1 else None
    return render(request, "butler/deck.html", context | {"asked": asked and WORDING[asked]})


@require_safe
@pair_page
def more_cards(request: HttpRequest, access: Access) -> HttpResponse:
    queue, cursor, _limit = Queue.read(access, request.GET)
    return render(request, "butler/cards.html", _cards(queue, cursor, BATCH))


@require_safe
@pair_page
def one_card(request: HttpRequest, access: Access, ref: str) -> HttpResponse:
    queue, _cursor, _limit = Queue.read(access, request.GET)
    context = {"cards": cards(queue, [lookup.memory(access, ref)]), "queue": queue}
    return render(request, "butler/cards.html", context | {"query": query_of(queue)})


@require_POST
@pair_page
def answer(request: HttpRequest, access: Access, ref: str) -> HttpResponse:
    data = valid(AnswerInput, without_blanks(request.POST))
    rejected = data.get("rejected", [])
    if data["decision"] == CONFIRM:
        binding = binding_of(valid(MagnetsInput, request.POST))
        done = answers.confirm(access, ref, binding, rejected, data.get("seen_anchor"))
        summary = "".join(map(_bound, lookup.memories(access, [ref]))) if binding.axes else ""
    else:
        done = answers.set_aside(access, ref, data["decision"], axes_of(data), rejected)
        summary = ""
    announce(request, access, done, summary)
    return HttpResponse(status=204)


def _bound(memory: Memory) -> str:
    """The card has gone by the time of the toast, so that says what became of it."""
    names = [entity.name for entity in memory.entities]
    names += [time_label(memory.anchor)] if memory.anchor else []
    magnets = Truncator(", ".join(names + memory.themes)).chars(90)
    return _("Bound to %(magnets)s") % {"magnets": magnets}


@require_safe
@pair_page
def listing(request: HttpRequest, access: Access) -> HttpResponse:
    queue, cursor, limit = Queue.read(access, request.GET)
    page = queue.page(cursor, limit)
    listed = rows(access, page.memories)
    if queue.aside:
        decided = decisions_on(access, page.memories)
        states = [state_of(decided.get(memory.identity), queue) for memory in page.memories]
        listed = [
            row._replace(about=f"{row.about} · {state}")
            for row, state in zip(listed, states, strict=True)
        ]
    context = {
        "rows": listed,
        "more": page.cursor and f"{request.path}?{query_of(queue, cursor=page.cursor)}",
        "editable": access.can_write,
    }
    if cursor and is_fragment(request):
        return render(request, "components/rows.html#items", context)
    return render(request, "butler/list.html", _frame(queue, "butler-list") | context)


@require_POST
@pair_page
def decide(request: HttpRequest, access: Access) -> HttpResponse:
    data = valid(DecisionInput, request.POST)
    announce(request, access, DECIDE[data["decision"]](access, data["refs"], axes_of(data)))
    return HttpResponse(status=204)


@require_safe
@pair_page
def counts(request: HttpRequest, access: Access) -> HttpResponse:
    queue, _cursor, _limit = Queue.read(access, request.GET)
    numbers = [(f"tab-{tab.name}", tab.of(queue).count()) for tab in tabs()]
    return render(request, "frame/counts.html", {"numbers": numbers})


def query_of(queue: Queue, **extra: Any) -> str:
    aside = {"aside": "true"} if queue.aside else {}
    return urlencode(queue.filters.query() | aside | extra, doseq=True)


def _cards(queue: Queue, cursor: str | None, limit: int) -> dict[str, Any]:
    page = queue.page(cursor, limit)
    more = (
        page.cursor and f"{queue.access.url('butler-cards')}?{query_of(queue, cursor=page.cursor)}"
    )
    return {
        "cards": cards(queue, page.memories),
        "more": more,
        "queue": queue,
        "query": query_of(queue),
    }


def _frame(queue: Queue, page: str) -> dict[str, Any]:
    def url(name: str, of: Queue) -> str:
        return f"{queue.access.url(name)}?{query_of(of)}".rstrip("?")

    waiting, filters = replace(queue, aside=False), queue.filters
    narrowing = applied(queue.access, replace(filters, missing=(), store=()))
    return {
        "queue": queue,
        "page": page,
        "tabs": [(tab, url(page, tab.of(queue)), tab.shows(queue)) for tab in tabs()],
        "urls": {
            "cards": url("butler", waiting),
            "list": url("butler-list", waiting),
            "aside": url("butler-list", replace(queue, aside=True)),
            "sure": url("butler-sure", waiting),
            "counts": url("butler-counts", queue),
            "whole": url(
                page, replace(queue, filters=Filters(missing=filters.missing, store=filters.store))
            ),
        },
        "narrowing": narrowing,
    }
