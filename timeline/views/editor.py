"""The editor: a dialog that shows, while the curator types, what saving would do."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.dates import WEEKDAYS
from django.utils.timezone import now
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Invalid
from novaberg_admin.journal.outcome import Done
from novaberg_admin.web.pages import announce, pair_page
from timeline import actions, office
from timeline.conflicts import Overlap, duplicates
from timeline.models import Entry
from timeline.revision import version
from timeline.types import APPOINTMENT, EDITABLE_TYPES, Flags, checked_flags, flag_meanings
from timeline.views.form import Typed, end_text, moment_text, texts_of


@require_http_methods(["GET", "HEAD", "POST"])
@pair_page
def editor(request: HttpRequest, access: Access, id: int | None = None) -> HttpResponse:
    access.require_write()
    if request.method != "POST":
        opening = {"type": APPOINTMENT, "start": request.GET.get("start", "")} if id is None else {}
        return _form(request, access, id, Typed({n: text for n, text in opening.items() if text}))
    typed = Typed.of(request.POST)
    if "check" in request.GET:
        context = _outlook(access, _editable(access, id), typed)
        return render(request, "timeline/editor.html#outlook", context)
    try:
        done = _save(request, access, id, typed)
    except actions.Stale:
        return _form(request, access, id, typed, stale=True)
    except Overlap:
        return _form(request, access, id, typed, held_back=True)
    saved = {"title": done.value.title, "when": done.value.period.label}
    announce(request, access, done, _("Saved “%(title)s”: %(when)s") % saved)
    return HttpResponse(status=204)


def _editable(access: Access, entry_id: int | None) -> Entry | None:
    if entry_id is None:
        return None
    entry = actions.find(access, entry_id)
    actions.require_editable(entry)
    return entry


def _save(request: HttpRequest, access: Access, entry_id: int | None, typed: Typed) -> Done[Entry]:
    allowed = "allow_conflict" in request.POST
    if entry_id is None:
        return actions.create(access, typed.wish(None), allowed)
    return actions.change(access, entry_id, typed.wish, request.POST.get("version", ""), allowed)


def _form(
    request: HttpRequest, access: Access, entry_id: int | None, typed: Typed, **outcome: Any
) -> HttpResponse:
    """The fields that weren't touched show the row as it is now."""
    old = _editable(access, entry_id)
    was = texts_of(old, office.remembered(access))
    context = _outlook(access, old, typed)
    was |= context["following"] | {n: request.POST.get(f"was_{n}", "") for n in typed.touched}
    context |= outcome | {
        "old": old,
        "was": was,
        "texts": was | typed.touched,
        "version": version(old) if old else "",
        "types": EDITABLE_TYPES,
    }
    return render(request, "timeline/editor.html", context)


def _outlook(access: Access, old: Entry | None, typed: Typed) -> dict[str, Any]:
    """What saving would do, as far as the fields tell yet."""
    context: dict[str, Any] = {"following": {}}
    try:
        name = typed.touched.get("type", old.type if old else "")
        is_office_day = name == APPOINTMENT and bool(typed.touched.get("office_day"))
        asked = {"conflict_check": False} if is_office_day else {}
        context["flags"] = flag_meanings(checked_flags(name, **asked))
        if not (old or "start" in typed.touched):
            return context
        wish = typed.wish(old)
        # The title may be filled in last, and saving asks for it.
        wish["title"] = wish.get("title", old.title if old else "").strip() or "–"
        entry, _values, conflicts = actions.propose(access, old, wish)
    except Invalid as refusal:
        return context | {"refusal": refusal}
    period = entry.period
    following = {"end": end_text(period), "follow_up_at": moment_text(entry.follow_up_at)}
    if "end" not in typed.touched and not (old and old.end):
        del following["end"]
    return {
        "entry": entry,
        "weekday": "" if period.coarse else WEEKDAYS[period.start.weekday()],
        "next": entry.yearly and period.next_occurrence(now()),
        "is_past": not entry.yearly and period.until <= now(),
        "flags": flag_meanings(Flags(entry.binding, entry.remind, entry.conflict_check)),
        "conflicts": conflicts,
        "duplicates": duplicates(access, entry),
        "following": {n: text for n, text in following.items() if n not in typed.touched},
    }
