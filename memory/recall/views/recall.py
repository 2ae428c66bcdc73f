"""The page shows at once. Its answer follows, and renews itself as changes reach her."""

from typing import Annotated
from zlib import crc32

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django_htmx.http import trigger_client_event
from rest_framework.serializers import IntegerField

from memory.meaning import embedder, progress, renewals
from memory.query import lookup
from memory.recall import replay, rules
from memory.recall.inputs import LONGEST_QUESTION, Question
from memory.recall.listing import Listing
from memory.stores.emotions import EMOTIONS, NEUTRAL
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Invalid, Unavailable
from novaberg_admin.web.inputs import Input
from novaberg_admin.web.pages import pair_page


class Watch(Input):
    was: Annotated[int | None, IntegerField(min_value=0)] = None
    """How many renewals waited at the last look. None right after a change."""


@require_safe
@pair_page
def page(request: HttpRequest, access: Access) -> HttpResponse:
    asked = Question.read(request.GET)
    context = {
        "asked": asked,
        "like": lookup.memory(access, asked.like) if asked.like and not asked.q else None,
        "about": lookup.memory(access, asked.about) if asked.about else None,
        "hop_choices": range(len(rules.FAN_OUT) + 1),
        "moods": [NEUTRAL, *EMOTIONS],
        "longest": LONGEST_QUESTION,
        "can_embed": embedder.is_configured(),
        "is_imitated": embedder.is_imitated(),
    }
    return render(request, "recall/recall.html", context)


@require_safe
@pair_page
def answer(request: HttpRequest, access: Access) -> HttpResponse:
    asked = Question.read(request.GET)
    try:
        found = replay.answer(access, asked)
    except (Invalid, Unavailable) as refusal:
        return render(request, "recall/answer.html", {"problem": refusal.message})
    # An answer that is still the same stays as it is, and so does an editor that is open in it.
    mark = str(crc32(repr(found).encode()))
    if request.GET.get("seen") == mark:
        return HttpResponse(status=204)
    context = {"answer": found, "listing": Listing(access, found), "mark": mark}
    return render(request, "recall/answer.html", context)


@require_safe
@pair_page
def waiting(request: HttpRequest, access: Access) -> HttpResponse:
    """Polled in the answer's place, as each answer costs a question to Ollama."""
    was, pending = Watch.read(request.GET).was, renewals.pending(access)
    count = pending.count()
    kinds = pending.order_by("kind").values_list("kind", flat=True).distinct()
    obstacles = [progress.obstacle(kind) for kind in kinds]
    is_working = not all(obstacles)
    context = {"count": count, "is_working": is_working, "obstacles": [*filter(None, obstacles)]}
    response = render(request, "recall/waiting.html", context)
    if was is None or (count != was and not is_working):
        trigger_client_event(response, "reached")
    return response
