"""An entry's page."""

from datetime import datetime
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.timezone import now
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST, require_safe

from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Axis, carriers
from novaberg_admin.journal.models import Item
from novaberg_admin.web.pages import announce, pair_page
from timeline import actions, office, sight
from timeline.anchors import memory_counts
from timeline.carrier import TIMELINE
from timeline.conflicts import booked, conflicts
from timeline.models import Entry
from timeline.moves import moves, pointers
from timeline.periods import Period, day_label, local
from timeline.types import ANCHOR, flag_meanings
from timeline.views.cards import kind_of

MOST_MOVES = 50


class Move(NamedTuple):
    at: datetime
    when: str
    by: str


@require_safe
@pair_page
def entry_page(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    entry, office_days, moved = actions.find(access, id), office.remembered(access), moves(access)
    flags = office.flags_of(entry, office_days)
    is_old_row = bool(entry.successor_id and not entry.active)
    earlier = Entry.objects.of(access).filter(pk__in=pointers(moved, [id])).exclude(pk=id)
    shown = entry.period.next_occurrence(now()) if entry.yearly else entry.period
    is_booked = flags.conflict_check and not is_old_row
    context = {
        "entry": entry,
        "ref": f"{TIMELINE.name}:{id}",
        "kind": kind_of(entry.type, flags),
        "flags": flag_meanings(flags),
        "shown": shown,
        "is_anchor": entry.type == ANCHOR,
        "is_old_row": is_old_row,
        "successor": id in moved and actions.find(access, moved[id]),
        "memories": memory_counts(access, [id])[id],
        "stores": [carrier.name for carrier in carriers() if carrier.accepts(Axis.TIME)],
        "earlier": earlier.order_by("-pk")[:MOST_MOVES],
        "moves": _own_moves(access, entry),
        "conflicts": conflicts(entry, booked(access, office_days)) if is_booked else [],
        "sight": _sight(entry),
        "unseen": entry.active and sight.unseen_date(entry.period, entry.yearly, now()),
        "first": sight.first_date(entry.period, entry.details),
        "follow_up_at": entry.follow_up_at and local(entry.follow_up_at),
        "written_at": entry.written_at and local(entry.written_at),
    }
    return render(request, "timeline/entry.html", context)


def _sight(entry: Entry) -> str:
    since, until = sight.Sight.of(entry.period)
    if not entry.active:
        return _("She doesn't see it, as it isn't active.")
    if now() < since:
        message = _("She sees it from %(since)s to %(until)s.")
    elif now() <= until:
        message = _("She sees it now, and until %(until)s.")
    else:
        return _("She doesn't see it: its date is more than three days past.")
    return message % {"since": day_label(since), "until": day_label(until)}


def _own_moves(access: Access, entry: Entry) -> list[Move]:
    """Where it was before curators moved it, which the journal knows. Latest first."""
    items = Item.seen_by(access).filter(table=TIMELINE.name, row=str(entry.pk))
    items = items.filter(before__has_any_keys=["start", "end", "precision"])
    start, precision, end = entry.start, entry.precision, entry.end
    found = []
    for item in items.select_related("change").order_by("-pk")[:MOST_MOVES]:
        before = item.before
        start = datetime.fromisoformat(before["start"]) if "start" in before else start
        precision = before.get("precision", precision)
        if "end" in before:
            end = before["end"] and datetime.fromisoformat(before["end"])
        when = Period.stored(start, precision, end).label
        found.append(Move(item.change.at, when, item.change.actor))
    return found


@require_POST
@pair_page
def advance(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    announce(request, access, actions.advance(access, [id]))
    return HttpResponse()


@require_POST
@pair_page
def retire(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    done = actions.retire(access, id)
    text = ngettext(
        "Retired. %(n)d memory hangs on it, and is kept.",
        "Retired. %(n)d memories hang on it, and are kept.",
        done.value,
    ) % {"n": done.value}
    announce(request, access, done, text if done.value else _("Retired. No memory hangs on it."))
    return HttpResponse()


@require_POST
@pair_page
def restore(request: HttpRequest, access: Access, id: int) -> HttpResponse:
    announce(request, access, actions.restore(access, [id], "allow_conflict" in request.POST))
    return HttpResponse()
