"""Import and export."""

from dataclasses import replace
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from novaberg_admin.access.grants import Access
from novaberg_admin.access.pairs import nothing_here
from novaberg_admin.jobs.models import Run
from novaberg_admin.journal.models import Change
from novaberg_admin.journal.outcome import Done
from novaberg_admin.web.inputs import without_blanks
from novaberg_admin.web.pages import FEW_ROWS, announce, go_to, pair_page
from novaberg_admin.web.paging import Paging, page_of_list
from timeline.calendars import jobs
from timeline.calendars.limits import MOST_BYTES, uploaded
from timeline.inputs import ImportInput
from timeline.types import EDITABLE_TYPES

EVENTS_PER_PAGE = 100
QUICK_SECONDS = 0.5
CHOICE = "type-"


@require_http_methods(["GET", "HEAD", "POST"])
@pair_page
def import_page(request: HttpRequest, access: Access) -> HttpResponse:
    """The browser keeps the file, and sends it for each preview and for the import."""
    access.require_write()
    if request.method != "POST":
        context = {
            "types": EDITABLE_TYPES.values(),
            "most_bytes": MOST_BYTES,
            "zone": settings.TIME_ZONE,
        }
        return render(request, "timeline/import.html", context)
    file, asked = uploaded(request), ImportInput.read(without_blanks(request.POST))
    asked = replace(asked, types=_chosen(request), dry_run="save" not in request.POST)
    run = jobs.start(access, file, asked)
    if run.ends_within(QUICK_SECONDS):
        return _outcome(request, access, run)
    context = {"run": run, "then": access.url("timeline-imported", run.pk)}
    return render(request, "jobs/progress.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@pair_page
def imported(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    """What the worker found. A further page of a preview is posted with the types chosen."""
    run = Run.find(access, id)
    if run.job != jobs.import_file.name or not run.has_ended:
        raise nothing_here()
    return _outcome(request, access, run)


@require_safe
@pair_page
def export(request: HttpRequest, access: Access) -> StreamingHttpResponse:
    from timeline.calendars.writing import download

    return download(access)


def _outcome(request: HttpRequest, access: Access, run: Run) -> HttpResponse:
    outcome = run.outcome()
    answer = outcome["answer"]
    if outcome["dry_run"]:
        return render(request, "timeline/preview.html", {"run": run} | _preview(request, answer))
    text = _("Imported: %(created)d new, %(updated)d updated, %(retired)d retired.") % answer
    if answer["skipped"]:
        text += " " + _("Skipped: %(n)d.") % {"n": len(answer["skipped"])}
    change = Change.seen_by(access).filter(pk=answer["change"]).first()
    rows = list(change.items.values_list("table", "row")[: FEW_ROWS + 1]) if change else []
    announce(request, access, Done(change, None, rows), text)
    query = {"on": outcome["day"]} if outcome["day"] else {}
    return go_to(request, access.url("timeline", query=query))


def _preview(request: HttpRequest, answer: dict[str, Any]) -> dict[str, Any]:
    """Events that overwrite something come first, and the others as in the file."""
    paging = Paging(limit=EVENTS_PER_PAGE, cursor=request.POST.get("cursor"))
    numbered = list(enumerate(answer["events"]))
    page = page_of_list(numbered, paging, lambda each: (not each[1]["overwrites"], each[0]))
    events = [event for _number, event in page.items]
    chosen = _chosen(request)
    if not request.POST:
        chosen = {e["key"]: e["type"] for e in answer["events"] if e["type"] != e["unchosen_type"]}
    for event in events:
        event["type"] = chosen.pop(event["key"], event["unchosen_type"])
    return {
        "plan": answer,
        "page": page.showing(events),
        "chosen_elsewhere": chosen,
        "types": {name: str(each.label) for name, each in EDITABLE_TYPES.items()},
    }


def _chosen(request: HttpRequest) -> dict[str, str]:
    form = without_blanks(request.POST).dict()
    return {name.removeprefix(CHOICE): str(form[name]) for name in form if name.startswith(CHOICE)}
