"""The hits by words show at once. Those by meaning follow below, so that no row moves."""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from memory.meaning import embedder
from memory.query.filters import RETIRED, Filters
from memory.query.search import patterns
from memory.recall.listing import Explained
from memory.recall.search.hits import MOST_RETIRED, Hit, Match, Search
from memory.ui.links import applied, bundle_url
from memory.ui.rows import rows
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Unavailable
from novaberg_admin.web.pages import go_to, pair_page

BY_WORDS, BY_MEANING = 20, 20


@require_safe
@pair_page
def page(request: HttpRequest, access: Access) -> HttpResponse:
    filters = Filters.read(request.GET)
    if not filters.q:
        return go_to(request, bundle_url(access, filters))
    search = Search(access, filters, BY_WORDS)
    bundles, searches = access.url("memories"), access.url("search")
    context = {
        "filters": filters,
        "search": search,
        "section_url": bundles,
        "applied": [
            link._replace(url=link.url.replace(bundles, searches, 1))
            for link in applied(access, filters)
        ],
        "items": _explained(search, search.ranked()),
        "bundle_url": bundle_url(access, search.filters),
    }
    return render(request, "recall/search.html", context)


@require_safe
@pair_page
def by_meaning(request: HttpRequest, access: Access) -> HttpResponse:
    filters = Filters.read(request.GET)
    if not filters.q:
        return HttpResponse(status=204)
    search, problem = Search(access, filters, BY_WORDS), ""
    shown = {hit.memory.ref for hit in search.ranked()}
    try:
        search.add_meaning()
    except Unavailable as refusal:
        problem = refusal.message
    further = [hit for hit in search.ranked() if hit.memory.ref not in shown]
    context = {
        "items": _explained(search, further[:BY_MEANING]),
        "problem": problem,
        "is_imitated": embedder.is_imitated(),
        "retired": search.retired(),
        "most_retired": MOST_RETIRED,
        "retired_url": access.url("search", query=replace(filters, state=RETIRED).query()),
    }
    return render(request, "recall/meaning.html", context)


def _explained(search: Search, hits: list[Hit]) -> list[Explained]:
    held = " ".join(dict.fromkeys(word for hit in hits for word in hit.words))
    prepared = rows(search.access, [hit.memory for hit in hits], patterns(held))
    return [Explained(row, _reason(hit)) for row, hit in zip(prepared, hits, strict=True)]


def _reason(hit: Hit) -> str:
    """Of a hit by its words alone, the heading and the marks say it."""
    return "" if hit.match is Match.WORDS and hit.similarity is None else hit.why
