"""Suggestions for a memory that is still being typed."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.timezone import now
from django.views.decorators.http import require_POST

from memory.authoring.serializers import DraftInput
from memory.butler.suggestions import suggest
from memory.butler.suggestions.evidence import Evidence
from memory.butler.suggestions.knowledge import Knowledge
from memory.query.memories import Memory
from memory.stores.declared import LONG_TERM
from novaberg_admin.access.grants import Access
from novaberg_admin.web.pages import pair_page


@require_POST
@pair_page
def suggestions(request: HttpRequest, access: Access) -> HttpResponse:
    memory = _unsaved(DraftInput.read(request.POST).text)
    found = suggest(Evidence(Knowledge(access, [memory]), memory))
    return render(request, "butler/draft.html", {"suggestions": found.items()})


def _unsaved(text: str) -> Memory:
    """No row has the id 0, so it has neither a turn nor neighbours."""
    return Memory(
        store=LONG_TERM.name,
        id=0,
        key="0",
        identity="",
        written_at=now(),
        title=None,
        text=text,
        entity_ids=[],
        anchor_id=None,
        themes=[],
        active=True,
        observer=None,
        emotion=None,
        arousal=None,
        expires_at=None,
        weight=None,
    )
