"""The views around every page: the way in, the sidebar's parts, and error pages."""

from urllib.parse import quote

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from novaberg_admin.access.grants import Access
from novaberg_admin.access.pairs import granted_pairs, nothing_here
from novaberg_admin.cache import Counted
from novaberg_admin.database import fetch
from novaberg_admin.errors import Refusal
from novaberg_admin.web.failures import unverified
from novaberg_admin.web.pages import is_fragment, pair_page, plain
from novaberg_admin.web.sections import sections

DEFAULT_CHARACTER = "nova"


@require_safe
@login_required
def home(request: HttpRequest) -> HttpResponse:
    if not (pairs := granted_pairs(request.user)):
        return render(request, "frame/no_pairs.html")
    first = min(pairs, key=lambda access: access.character_id != DEFAULT_CHARACTER)
    return redirect(first.url("overview"))


@require_safe
@pair_page
def switcher(request: HttpRequest, access: Access) -> HttpResponse:
    section = request.GET.get("section", "")
    links = [
        (pair, pair.url(section if section in sections else "overview"))
        for pair in granted_pairs(request.user)
    ]
    return render(request, "frame/switcher.html", {"links": links})


@require_safe
@pair_page
def counts(request: HttpRequest, access: Access) -> HttpResponse:
    found = {name: each.counter(access) for name, each in sections.items() if each.counter}
    counted = {name: n if isinstance(n, Counted) else Counted(n) for name, n in found.items()}
    context = {
        "numbers": [(name, count.value) for name, count in counted.items()],
        "renewing": [name for name, count in counted.items() if count.renewing],
    }
    return render(request, "frame/counts.html", context)


@require_safe
@login_required
def api_browser(request: HttpRequest) -> HttpResponse:
    return render(request, "frame/api_browser.html")


@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    fetch("SELECT 1")
    return plain("ok", 200)


def refused(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    """The error page is rendered without the request, as the database may be what failed."""
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": refusal.message}, status=refusal.status)
    if is_fragment(request):
        return _sentence(refusal)
    if hasattr(request, "access") and refusal.field and refusal.field in request.GET:
        return _mending(request, refusal, refusal.field)
    page = render_to_string("frame/refused.html", {"refusal": refusal})
    return HttpResponse(page, status=refusal.status)


def _sentence(refusal: Refusal) -> HttpResponse:
    """`feedback.js` reads the headers."""
    response = plain(refusal.message, refusal.status)
    if refusal.field:
        response["Refused-Field"] = quote(refusal.field)
    if "conflicts" in refusal.extra:
        response["Refusal-Override"] = "allow_conflict"
    return response


def _mending(request: HttpRequest, refusal: Refusal, field: str) -> HttpResponse:
    others = [(name, value) for name, values in request.GET.lists() for value in values]
    context = {
        "refusal": refusal,
        "value": request.GET[field],
        "others": [(name, value) for name, value in others if name != field],
    }
    return render(request, "mend.html", context, status=refusal.status)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refused(request, nothing_here())


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refused(request, unverified())


def server_error(request: HttpRequest) -> HttpResponse:
    fault = Refusal(_("This failed. The server's log says where."))
    fault.status = 500
    return refused(request, fault)
