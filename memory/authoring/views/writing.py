"""One dialog adds a memory, and replaces those that are ticked in it."""

from collections.abc import Collection, Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from memory.authoring import actions
from memory.authoring.actions.successions import predecessors_of, successors_of
from memory.authoring.offers import offers
from memory.authoring.serializers import LONGEST_TEXT, DraftInput, ReplacesInput, TextInput
from memory.binding.serializers import MagnetsInput
from memory.meaning.model_check import question_vector
from memory.query import lookup
from memory.query.memories import Memory
from memory.ui.rows import Chips, rows
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Unavailable
from novaberg_admin.text import shortened
from novaberg_admin.web.pages import announce, pair_page

SHORTEST_ASKED = 8
MOST_SHOWN = 50
OFFER_LENGTH = 140


@require_http_methods(["GET", "HEAD", "POST"])
@pair_page
def add(request: HttpRequest, access: Access) -> HttpResponse:
    """The query's `replaces` are the memories that it was opened for."""
    if request.method != "POST":
        given = _given(request, access)
        context = _offered(access, "", given, [memory.ref for memory in given])
        return render(request, "authoring/add.html", context | _outcome(access, given, ""))
    replaces = ReplacesInput.read(request.POST).replaces
    binding = MagnetsInput.read(request.POST).binding
    [wording] = actions.embedded([TextInput.read(request.POST).text])
    done = actions.add(access, wording, binding, replaces, only_new=True)
    said = _("Added: “%(text)s”")
    if replaces:
        said = ngettext(
            "Replaced a memory with “%(text)s”",
            "Replaced %(n)d memories with “%(text)s”",
            len(replaces),
        )
    text = shortened(wording.text, 60)
    announce(request, access, done, said % {"text": text, "n": len(replaces)})
    return HttpResponse(status=204)


@require_POST
@pair_page
def offered(request: HttpRequest, access: Access) -> HttpResponse:
    draft = DraftInput.read(request.POST)
    context = _offered(access, draft.text[:LONGEST_TEXT], _given(request, access), draft.replaces)
    return render(request, "authoring/offers.html", context)


@require_POST
@pair_page
def preview(request: HttpRequest, access: Access) -> HttpResponse:
    draft = DraftInput.read(request.POST)
    ticked = lookup.memories(access, draft.replaces)
    return render(request, "authoring/outcome.html", _outcome(access, ticked, draft.text))


@require_safe
@pair_page
def succession(request: HttpRequest, access: Access, ref: str) -> HttpResponse:
    memory = lookup.memory(access, ref)
    context = {
        "successors": rows(access, successors_of(access, memory)),
        "predecessors": rows(access, predecessors_of(access, memory)),
    }
    return render(request, "authoring/succession.html", context)


def _given(request: HttpRequest, access: Access) -> list[Memory]:
    return lookup.memories(access, ReplacesInput.read(request.GET).replaces[:MOST_SHOWN])


def _offered(
    access: Access, text: str, given: Sequence[Memory], ticked: Collection[str]
) -> dict[str, Any]:
    vector, obstacle = None, ""
    try:
        vector = question_vector(text) if len(text) >= SHORTEST_ASKED else None
    except Unavailable as refusal:
        obstacle = refusal.message
    found = offers(access, text, vector, given[0] if given else None)
    chosen = lookup.memories(access, ticked)
    # What is ticked stays in sight, whatever the text has become.
    groups = {"given": given, **found._asdict(), "others": [*chosen, *found.others]}
    context: dict[str, Any] = {"ticked": [m.ref for m in chosen], "obstacle": obstacle}
    shown: set[str] = set()
    for name, memories in groups.items():
        fresh = {memory.ref: memory for memory in memories if memory.ref not in shown}
        shown.update(fresh)
        context[name] = rows(access, fresh.values(), length=OFFER_LENGTH)
    return context


def _outcome(access: Access, ticked: Sequence[Memory], text: str) -> dict[str, Any]:
    """What it inherits depends on its text."""
    inherited, chips = actions.still_true(access, ticked, text), Chips(access)
    left = [e for e in actions.inheritance(access, ticked).entities if e not in inherited.entities]
    return {
        "retired": len(ticked),
        "inherited": [*map(chips.entity, inherited.entities), *map(chips.theme, inherited.themes)],
        "left": list(map(chips.entity, left)) if text else [],
        "weight": inherited.weight,
        "stays_pinned": any(memory.pinned for memory in ticked),
    }
