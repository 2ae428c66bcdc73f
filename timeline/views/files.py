"""Import and export. The browser keeps the file and sends it anew, so we never store it."""

import json
from uuid import uuid4

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.timezone import now
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Invalid
from novaberg_admin.web.inputs import valid, without_blanks
from novaberg_admin.web.pages import announce, go_to, pair_page, plain
from timeline.calendars.limits import MOST_BYTES, TooMuch, uploaded
from timeline.inputs import ImportInput
from timeline.models import ImportProgress
from timeline.periods import local
from timeline.types import EDITABLE_TYPES

EVENTS_PER_PAGE = 100
MOST_SKIPPED = 200
CHOICE = "type-"


@require_http_methods(["GET", "HEAD", "POST"])
@pair_page
def import_page(request: HttpRequest, access: Access) -> HttpResponse:
    access.require_write()
    if request.method != "POST":
        context = {"types": EDITABLE_TYPES.values(), "token": uuid4(), "most_bytes": MOST_BYTES}
        return render(request, "timeline/import.html", context)
    try:
        return _upload(request, access)
    except (Invalid, TooMuch) as refusal:
        return render(request, "timeline/import.html#refused", {"problem": refusal.message})


def _upload(request: HttpRequest, access: Access) -> HttpResponse:
    from timeline.calendars.upload import run

    data, form = uploaded(request), without_blanks(request.POST)
    chosen = {name.removeprefix(CHOICE): form[name] for name in form if name.startswith(CHOICE)}
    form["types"], form["dry_run"] = json.dumps(chosen), str("save" not in form)
    done = run(access, data, valid(ImportInput, form))
    plan, moment = done.value, now()
    if "save" in form:
        text = _("Imported: %(created)d new, %(updated)d updated, %(retired)d retired.")
        announce(request, access, done, text % plan.tally)
        # Stay with the present, unless all that came lies behind it or a year ahead.
        starts = [
            item.period.start
            for each in plan.outcomes
            if each.tally["created"] and not each.event.yearly
            for item in each.event.items
        ]
        nearest = min(
            starts, key=lambda start: (start < moment, abs(start - moment)), default=moment
        )
        query = {} if 0 <= (nearest - moment).days < 365 else {"on": local(nearest).date()}
        return go_to(request, access.url("timeline", query=query))
    page = Paginator(plan.outcomes, EVENTS_PER_PAGE).get_page(request.POST.get("page"))
    shown = {each.event.key for each in page}
    context = {
        "tally": dict(plan.tally),
        "has_changes": bool(plan.new or plan.changed),
        "page": page,
        "chosen_elsewhere": {key: name for key, name in chosen.items() if key not in shown},
        "skipped": plan.skipped[:MOST_SKIPPED],
        "skipped_count": len(plan.skipped),
        "types": {name: str(each.label) for name, each in EDITABLE_TYPES.items()},
    }
    return render(request, "timeline/import.html#preview", context)


@require_safe
@pair_page
def progress(request: HttpRequest, access: Access) -> HttpResponse:
    """The percentage, or nothing before the first report."""
    token = valid(ImportInput, request.GET).get("progress")
    row = ImportProgress.objects.of(access).filter(token=token).first()
    return plain(str(row.percent) if row else "", 200)


@require_safe
@pair_page
def export(request: HttpRequest, access: Access) -> StreamingHttpResponse:
    from timeline.calendars.writing import download

    return download(access)
