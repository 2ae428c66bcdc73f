"""The two steps of a dialog: a preview, and the answer once that is confirmed."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from novaberg_admin.access.grants import Access
from novaberg_admin.journal.entries import labelled
from novaberg_admin.journal.outcome import Done
from novaberg_admin.web.pages import announce, go_to


def is_confirmed(request: HttpRequest) -> bool:
    return "confirmed" in request.POST


def ask(
    request: HttpRequest, template: str, previewed: Done[Any] | None, **context: Any
) -> HttpResponse:
    counts = labelled(previewed.counts) if previewed else None
    return render(request, template, {"counts": counts, **context})


def finish(request: HttpRequest, access: Access, done: Done[Any], then: str = "") -> HttpResponse:
    """Show the toast: on the page at `then` if the form says `follow`, and otherwise on this."""
    announce(request, access, done)
    return go_to(request, then) if then and "follow" in request.POST else HttpResponse(status=204)


def dismiss(request: HttpRequest, access: Access, done: Done[Any]) -> HttpResponse:
    """Show the toast, and let the page drop the row that has been decided."""
    announce(request, access, done)
    return HttpResponse()
