"""What the pages of the world share: a preview, the answer once it is confirmed, and paging."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from novaberg_admin.access.grants import Access
from novaberg_admin.journal.actions import Done
from novaberg_admin.journal.entries import labelled
from novaberg_admin.web.inputs import PAGE_SIZE
from novaberg_admin.web.pages import announce, go_to


def is_confirmed(request: HttpRequest) -> bool:
    return "confirmed" in request.POST


def ask(
    request: HttpRequest, template: str, previewed: Done[Any] | None, **context: Any
) -> HttpResponse:
    counts = labelled(previewed.counts) if previewed else None
    return render(request, f"world/{template}.html", {"counts": counts, **context})


def finish(request: HttpRequest, access: Access, done: Done[Any], then: str = "") -> HttpResponse:
    """Show the toast, on this page or on the one at `then`."""
    announce(request, access, done)
    return go_to(request, then) if then else HttpResponse(status=204)


def dismiss(request: HttpRequest, access: Access, done: Done[Any]) -> HttpResponse:
    """Show the toast, and let the page drop what has been decided."""
    announce(request, access, done)
    return HttpResponse()


def page_of(request: HttpRequest, items: Any, size: int = PAGE_SIZE) -> "Page[Any]":
    return Paginator(items, size).get_page(request.GET.get("page"))
