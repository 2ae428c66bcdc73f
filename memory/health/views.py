from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from memory.health.actions import dismiss, repair_of
from memory.health.findings import Finding
from memory.health.report import check_named, open_findings, tallies
from memory.health.subjects import in_order, subjects
from memory.stores.refs import MOST_REFS
from memory.ui.rows import rows
from novaberg_admin.access.grants import Access
from novaberg_admin.journal.entries import labelled
from novaberg_admin.web.inputs import PAGE_SIZE
from novaberg_admin.web.pages import announce, pair_page

SAMPLE = 5


@require_safe
@pair_page
def health(request: HttpRequest, access: Access) -> HttpResponse:
    counted = tallies(access)
    context = {
        "failing": [tally for tally in counted if tally.found],
        "passing": [tally.check for tally in counted if not tally.found],
        "total": sum(tally.found for tally in counted),
    }
    return render(request, "health/health.html", context)


@require_safe
@pair_page
def findings(request: HttpRequest, access: Access, check: str) -> HttpResponse:
    chosen = check_named(check)
    if chosen.page:
        return redirect(access.url(chosen.page))
    found = in_order(open_findings(access, chosen))
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "check": chosen,
        "page": page,
        "items": _items(access, page),
        "certain": sum(finding.certain for finding in found),
    }
    return render(request, "health/check.html", context)


@require_POST
@pair_page
def preview(request: HttpRequest, access: Access, check: str) -> HttpResponse:
    """For the findings named, or else for all whose answer is certain."""
    chosen = check_named(check)
    done = repair_of(chosen).preview(access, _picked(request) or None)
    context = {
        "check": chosen,
        "remedies": Counter(str(finding.remedy) for finding in done.value).most_common(),
        "counts": labelled(done.counts),
        "items": _items(access, in_order(done.value)[:SAMPLE]),
        "unseen": max(len(done.value) - SAMPLE, 0),
        "is_capped": len(done.value) == MOST_REFS,
        "picked": " ".join(finding.id for finding in done.value),
    }
    return render(request, "health/check.html#preview", context)


@require_POST
@pair_page
def repair(request: HttpRequest, access: Access, check: str) -> HttpResponse:
    """Repairs just the findings that the curator has seen."""
    announce(request, access, repair_of(check_named(check))(access, _picked(request)))
    return HttpResponse(status=204)


@require_POST
@pair_page
def leave(request: HttpRequest, access: Access, check: str) -> HttpResponse:
    announce(request, access, dismiss(access, check_named(check), _picked(request)))
    return HttpResponse(status=204)


def _picked(request: HttpRequest) -> list[str]:
    return " ".join(request.POST.getlist("findings")).split()


def _items(access: Access, found: Sequence[Finding]) -> list[dict[str, Any]]:
    shown = subjects(access, list(found))
    prepared = {row.ref: row for row in rows(access, [s.memory for s in shown if s.memory])}
    return [{**subject._asdict(), "row": prepared.get(subject.finding.ref)} for subject in shown]
