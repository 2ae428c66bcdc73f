from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.timezone import now
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from rest_framework import serializers

from memory.entities.tables import ENTITIES
from memory.reminders.actions import FIELD, finish, schedule, snooze
from memory.reminders.listing import Group, Reminder, grouped
from memory.reminders.upcoming import HORIZON, upcoming
from memory.stores.declared import NOTES
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Invalid
from novaberg_admin.web.inputs import OldInput, valid, without_blanks
from novaberg_admin.web.pages import announce, pair_page
from timeline.dates.field import read_period
from timeline.periods import Period, day_label
from timeline.revision import checked_follow_up

IN_GROUP = 25
ON_PAGE = 200
MOST_UPCOMING = 30


class GroupInput(OldInput):
    group = serializers.ChoiceField(Group.values, required=False)


@require_safe
@pair_page
def reminders(request: HttpRequest, access: Access) -> HttpResponse:
    """The start of every group, or one group whole."""
    chosen = valid(GroupInput, without_blanks(request.GET)).get("group")
    everything = grouped(access)
    page = chosen and Paginator(everything[chosen], ON_PAGE).get_page(request.GET.get("page"))
    curates_shared = access.can_write_shared
    sections = [
        {
            "group": group,
            "count": len(members),
            "rows": [_row(access, each, curates_shared) for each in page or members[:IN_GROUP]],
        }
        for group, members in everything.items()
        if members and chosen in (None, group)
    ]
    coming = upcoming(access)
    context = {
        "sections": sections,
        "page": page,
        "total": sum(map(len, everything.values())),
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
    period = read_period(text, now(), FIELD)
    if period.end:
        raise Invalid(_("A reminder has one date, not a span."), field=FIELD)
    checked_follow_up(period.start, now())
    return period


def _row(access: Access, reminder: Reminder, curates_shared: bool) -> dict[str, Any]:
    is_shared = reminder.table is ENTITIES or (reminder.table is NOTES and NOTES.is_shared)
    about = [
        reminder.kind,
        reminder.when and reminder.when.label,
        reminder.yearly and _("yearly"),
        is_shared and _("shared"),
    ]
    return {
        "ref": reminder.ref,
        "url": reminder.url(access),
        "text": reminder.text,
        "about": " · ".join(part for part in about if part),
        "day": day_label(reminder.day),
        "editable": curates_shared if is_shared else access.can_write,
    }
