from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from memory.conversations import index, origins, reading
from memory.conversations.turns import Turn
from memory.query import lookup, search
from memory.transcripts.inputs import ListInput, SearchInput, TranscriptInput
from memory.ui.rows import Row, rows
from novaberg_admin.access.grants import Access
from novaberg_admin.markup import stripped
from novaberg_admin.web.inputs import without_blanks
from novaberg_admin.web.pages import pair_page
from timeline.periods import local

EXCERPT = 240


class ShownTurn(NamedTuple):
    """Texts are prepared here, as filters in a loop over turns are slow."""

    turn: Turn
    id: str
    clock: str
    made: list[Row]
    recalled: list[Row] | None


class ShownHit(NamedTuple):
    turn: Turn
    prompt: SafeString
    response: SafeString


@require_safe
@pair_page
def conversations(request: HttpRequest, access: Access) -> HttpResponse:
    if "q" in (query := without_blanks(request.GET)):
        return _found(request, access, SearchInput.read(query))
    asked = ListInput.read(query)
    page = reading.conversations(access, asked, asked.until)
    context = {"page": page, "until": asked.until, "indexing": index.notice()}
    return render(request, "transcripts/list.html", context)


@require_safe
@pair_page
def transcript(request: HttpRequest, access: Access, turn_id: int) -> HttpResponse:
    conversation, page = reading.transcript(access, turn_id, TranscriptInput.read(request.GET))
    turns = origins.with_memories(access, page.items)
    memories = {m.ref: m for turn in turns for m in [*turn.made, *(turn.recalled or ())]}
    prepared = {row.ref: row for row in rows(access, memories.values())}
    shown = (
        ShownTurn(
            turn,
            str(turn.id),
            f"{local(turn.at):%H:%M}" if turn.at else "",
            [prepared[memory.ref] for memory in made],
            None if recalled is None else [prepared[memory.ref] for memory in recalled],
        )
        for turn, made, recalled in turns
    )
    earlier, later = reading.neighbours(access, conversation)
    context = {
        "conversation": conversation,
        "page": page.showing(shown),
        "asked_for": turn_id,
        "chart_query": f"around={turn_id}" if turn_id else "source=live",
        "earlier": earlier,
        "later": later,
        "editable": access.can_write,
        "indexing": index.notice(),
    }
    return render(request, "transcripts/transcript.html", context)


@require_safe
@pair_page
def origin(request: HttpRequest, access: Access, ref: str) -> HttpResponse:
    turn = origins.origin(access, lookup.memory(access, ref))
    return render(request, "transcripts/origin.html", {"turn": turn})


def _found(request: HttpRequest, access: Access, asked: SearchInput) -> HttpResponse:
    page, patterns = reading.said(access, asked.q, asked), search.patterns(asked.q)

    def marked(text: str) -> SafeString:
        return search.highlighted(text, patterns, EXCERPT, tidy=stripped)

    hits = (ShownHit(turn, marked(turn.prompt), marked(turn.response)) for turn, _in in page.items)
    context = {"page": page.showing(hits), "q": asked.q, "indexing": index.notice()}
    return render(request, "transcripts/found.html", context)
