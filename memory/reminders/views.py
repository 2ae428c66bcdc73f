from itertools import groupby
from typing import Annotated, Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.timezone import now
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from rest_framework.serializers import ChoiceField

from memory.reminders.actions import finish, schedule, snooze
from memory.reminders.listing import DUE, Group, Reminder, reminders
from memory.reminders.upcoming import HORIZON, upcoming
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Invalid
from novaberg_admin.web.inputs import without_blanks
from novaberg_admin.web.pages import announce, pair_page
from novaberg_admin.web.paging import Paging, page_of_list
from timeline.dates.field import read_period
from timeline.periods import Period, day_label
from timeline.revision import checked_follow_up

IN_GROUP = 25
ON_PAGE = 200
MOST_UPCOMING = 30


class GroupInput(Paging):
    group: Annotated[str | None, ChoiceField(Group.values)] = None


@require_safe
@pair_page
def reminders_page(request: HttpRequest, access: Access) -> HttpResponse:
    """The start of every group, or one group whole."""
    asked = GroupInput.read(without_blanks(request.GET))
    paging = Paging(limit=ON_PAGE, cursor=asked.cursor) if asked.group else Paging(limit=IN_GROUP)
    everything, sections = reminders(access), []
    for group, grouped in groupby(everything, lambda reminder: reminder.group):
        if asked.group in (None, group):
            members = list(grouped)
            page = page_of_list(members, paging, lambda reminder: reminder.place)
            rows = page.showing(_row(access, reminder) for reminder in page.items)
            sections.append((group, len(members), rows))
    coming = upcoming(access)
    context = {
        "sections": sections,
        "is_one_group": bool(asked.group),
        "due": sum(reminder.group in DUE for reminder in everything),
        "upcoming": coming[:MOST_UPCOMING],
        "unseen": max(len(coming) - MOST_UPCOMING, 0),
        "horizon": HORIZON.days,
    }
    return render(request, "reminders/reminders.html", context)


@require_POST
@pair_page
def change(request: HttpRequest, access: Access) -> HttpResponse:
    refs = " ".join(request.POST.getlist("refs")).split()
    match request.POST.get("do"):
        case "done":
            done = finish(access, refs)
        case "snooze":
            done = snooze(access, refs)
        case _:
            done = schedule(access, refs, _typed(request.POST.get("date", "")).start)
    announce(request, access, done)
    return HttpResponse(status=204)


@require_POST
@pair_page
def date_dialog(request: HttpRequest, access: Access) -> HttpResponse:
    return render(request, "reminders/date.html", {"refs": request.POST.getlist("refs")})


@require_safe
@pair_page
def reading(request: HttpRequest, access: Access) -> HttpResponse:
    """How a date is read, while it is typed."""
    context: dict[str, Any] = {}
    if text := request.GET.get("date", "").strip():
        try:
            context = {"moment": _typed(text).start}
        except Invalid as refusal:
            context = {"problem": refusal.message}
    return render(request, "reminders/date.html#reading", context)


def _typed(text: str) -> Period:
    period = read_period(text, now(), "date")
    if period.end:
        raise Invalid(_("A reminder has one date, not a span."), field="date")
    checked_follow_up(period.start, now(), "date")
    return period


def _row(access: Access, reminder: Reminder) -> dict[str, Any]:
    is_shared = not reminder.table.model.character_path()
    about = [
        reminder.kind,
        reminder.when and reminder.when.label,
        reminder.yearly and _("yearly"),
        is_shared and _("shared"),
    ]
    return {
        "ref": reminder.ref,
        "url": reminder.url(access),
        "text": reminder.wording,
        "about": " · ".join(part for part in about if part),
        "day": day_label(reminder.day),
        "editable": reminder.table.can_edit(access),
    }
