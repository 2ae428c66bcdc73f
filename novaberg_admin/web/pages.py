"""What all pages below a pair share: the grant, and telling the curator what has changed."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from novaberg_admin.access import pairs
from novaberg_admin.access.grants import Access
from novaberg_admin.journal.gestures import Repeated, for_writing
from novaberg_admin.journal.models import Item
from novaberg_admin.journal.outcome import Done

FEW_ROWS = 8
PairView = Callable[Concatenate[HttpRequest, Access, ...], HttpResponseBase]


def pair_page(view: PairView) -> Callable[..., HttpResponseBase]:
    """Call `view(request, access, ...)`. Anything but reading needs a curator."""

    @wraps(view)
    def granted(
        request: HttpRequest, user_id: str, character_id: str, **kwargs: Any
    ) -> HttpResponseBase:
        if not request.user.is_authenticated:
            if is_fragment(request):
                return plain(_("You have been signed out. Sign in again in another tab."), 401)
            return redirect_to_login(request.get_full_path())
        access = request.access = pairs.granted(request.user, user_id, character_id)  # type: ignore[attr-defined]
        if request.method in ("GET", "HEAD"):
            return view(request, access, **kwargs)
        try:
            return view(request, for_writing(access, request.headers), **kwargs)
        except Repeated as repeat:
            items = Item.seen_by(access).filter(change=repeat.change)
            rows = list(items.values_list("table", "row").distinct())
            announce(request, access, Done(repeat.change, None, rows))
            return HttpResponse(status=204, headers={"Already-Saved": "true"})

    return granted


def pair_context(request: HttpRequest) -> dict[str, Any]:
    return {"access": getattr(request, "access", None)}


def is_fragment(request: HttpRequest) -> bool:
    """Whether htmx asks for a part of the page."""
    return request.headers.get("HX-Request") == "true"


def plain(message: str, status: int) -> HttpResponse:
    return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")


def go_to(request: HttpRequest, url: str) -> HttpResponse:
    """Leave the page, whether htmx or the browser asked."""
    if is_fragment(request):
        return HttpResponseClientRedirect(url)
    return HttpResponse(status=303, headers={"Location": url})


def announce(request: HttpRequest, access: Access, done: Done[Any], text: str = "") -> None:
    """Show a toast with Undo: at once after htmx's request, and otherwise on the next page."""
    toast: dict[str, Any] = {"text": done.headline(access), "remark": done.remark}
    if change := done.change:
        few = done.rows if len(done.rows) <= FEW_ROWS else []
        toast |= {
            "text": text or toast["text"],
            "url": access.url("undo", change.pk),
            "button": _("Redo") if change.is_undo else _("Undo"),
            "kind": change.kind,
            "refs": [f"{table}:{row.rpartition(':')[2]}" for table, row in few],
        }
    messages.success(request, json.dumps(toast), extra_tags="change")
