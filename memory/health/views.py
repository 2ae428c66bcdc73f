from collections import Counter

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from memory.health import actions
from memory.health.checks import CHECKS
from memory.health.findings import Check, Finding
from memory.health.report import check_named, findings_at_hand, open_findings, tallies_at_hand
from memory.health.subjects import Subject, page_of_findings
from memory.ui.rows import Row, rows
from novaberg_admin.access.grants import Access
from novaberg_admin.journal.entries import labelled
from novaberg_admin.web.pages import announce, pair_page
from novaberg_admin.web.paging import Page, Paging

SAMPLE = 5
Shown = tuple[Subject, Row | None]


@require_safe
@pair_page
def health(request: HttpRequest, access: Access) -> HttpResponse:
    counted, renewing = tallies_at_hand(access)
    done = {tally.check.name for tally in counted}
    context = {
        "renewing": renewing,
        "running": [check for name, check in CHECKS.items() if name not in done],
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
    known = findings_at_hand(access, chosen).value
    found = known or []
    page = _shown(access, found, Paging.read(request.GET))
    context = {
        "check": chosen,
        "is_checking": known is None,
        "page": _checked_again(access, chosen, page) if chosen.find_among and found else page,
        "total": len(found),
        "certain": sum(finding.certain for finding in found),
    }
    return render(request, "health/check.html", context)


@require_POST
@pair_page
def preview(request: HttpRequest, access: Access, check: str) -> HttpResponse:
    """For the findings named, or else for all whose answer is certain."""
    chosen = check_named(check)
    done = actions.repair(access, chosen, _picked(request) or None, dry_run=True)
    found, remaining = done.value
    context = {
        "check": chosen,
        "remedies": Counter(str(finding.remedy) for finding in found).most_common(),
        "counts": labelled(
            Counter(each.table.name for each in found) if chosen.renew else done.counts
        ),
        "left_out": [done.remark] if done.left_out else [],
        "sample": _shown(access, found, Paging(limit=SAMPLE)).items,
        "unseen": max(len(found) - SAMPLE, 0),
        "remaining": remaining,
        "picked": " ".join(finding.id for finding in found),
    }
    return render(request, "health/preview.html", context)


@require_POST
@pair_page
def repair(request: HttpRequest, access: Access, check: str) -> HttpResponse:
    """Repairs just the findings that the curator has seen."""
    chosen = check_named(check)
    done = actions.repair(access, chosen, _picked(request))
    announce(request, access, done, _("They will be renewed in a moment.") if chosen.renew else "")
    return HttpResponse(status=204)


@require_POST
@pair_page
def leave(request: HttpRequest, access: Access, check: str) -> HttpResponse:
    announce(request, access, actions.dismiss(access, check_named(check), _picked(request)))
    return HttpResponse(status=204)


def _picked(request: HttpRequest) -> list[str]:
    return " ".join(request.POST.getlist("findings")).split()


def _checked_again(access: Access, check: Check, page: Page[Shown]) -> Page[Shown]:
    """The list may be some seconds old, but not what a page shows of it."""
    numbers = [subject.finding.number for subject, _row in page.items]
    fresh = {finding.id: finding for finding in open_findings(access, check, numbers)}
    return page.showing(
        (subject._replace(finding=fresh[subject.finding.id]), row)
        for subject, row in page.items
        if subject.finding.id in fresh
    )


def _shown(access: Access, found: list[Finding], paging: Paging) -> Page[Shown]:
    page = page_of_findings(access, found, paging)
    memories = [subject.memory for subject in page.items if subject.memory]
    prepared = {row.ref: row for row in rows(access, memories)}
    return page.showing((subject, prepared.get(subject.finding.ref)) for subject in page.items)
