"""What an entry's columns become when someone asks for a change. Every route writes these."""

import hashlib
from datetime import datetime, timedelta
from typing import TypedDict

from django.utils.translation import gettext as _

from novaberg_admin.errors import Invalid
from novaberg_admin.journal.values import Values
from novaberg_admin.text import checked_name, checked_text
from novaberg_admin.times import plain
from timeline import types
from timeline.models import Entry
from timeline.periods import Period, latest_year_with, local, on_clock

TITLE_LENGTH = 255
DETAILS_LENGTH = 100_000
LONGEST_DISTANCE = timedelta(days=100 * 365)
"""Between an entry and its follow-up. Any greater is a fault in the data."""
UNKNOWN_YEAR = 1604
"""What Apple writes for a birthday without a year."""
_VERSIONED = ("type", "title", "details", "start", "end", "precision", "recurring", "follow_up_at")


class Wish(TypedDict, total=False):
    """What is left out stays as it is, or follows from the rest."""

    type: str
    title: str
    details: str | None
    period: Period
    recurring: bool
    flags: dict[str, bool]
    follow_up_at: datetime | None


def version(entry: Entry) -> str:
    """Differs once anyone has changed what the editor shows."""
    state = [plain(getattr(entry, name)) for name in (*_VERSIONED, *types.Flags._fields)]
    return hashlib.sha256(repr(state).encode()).hexdigest()[:16]


def revised(old: Entry | None, was_office_day: bool, wish: Wish, now: datetime) -> Values:
    """The columns to write. A new entry needs a type, a title and a period."""
    name = wish.get("type", old.type if old else "")
    asked = wish.get("flags", {})
    if was_office_day and name == types.APPOINTMENT:
        asked = {"conflict_check": False} | asked
    values: Values = {"type": name, **types.checked_flags(name, **asked)._asdict()}

    was_by_choice = bool(old and old.recurring and old.type not in types.YEARLY_TYPES)
    yearly = types.is_yearly(name, wish.get("recurring", was_by_choice))
    if not old or (name, yearly) != (old.type, old.yearly):
        values["recurring"] = yearly

    before = old.period if old else None
    period = wish.get("period", before)
    if period is None:
        raise Invalid(_("Enter a date."), field="start")
    if yearly:
        period = with_known_year(period, before, now)
    if period != before:
        values |= {"start": period.start, "end": period.end, "precision": period.precision.value}

    if "title" in wish or not old:
        values["title"] = checked_name(wish.get("title", ""), "title", TITLE_LENGTH)
    if "details" in wish:
        values["details"] = checked_details(wish["details"])
    values["follow_up_at"] = _follow_up(old, wish, name, period, yearly, now)
    if not old:
        values |= {"themes": types.first_themes(name), "entity_ids": []}
    elif old.themes and old.type in old.themes and name != old.type:
        values["themes"] = list({name if t == old.type else t: None for t in old.themes})
    return values


def checked_details(text: str | None) -> str | None:
    return checked_text(text, "details", DETAILS_LENGTH) if text and text.strip() else None


def checked_follow_up(moment: datetime, now: datetime, field: str = "follow_up_at") -> datetime:
    if moment <= now:
        raise Invalid(_("That time has passed. Choose one that lies ahead."), field=field)
    return moment


def with_known_year(period: Period, before: Period | None, now: datetime) -> Period:
    """A yearly date whose year nobody knows starts in a recent one, or where it did before."""
    if period.start.year != UNKNOWN_YEAR:
        return period
    year = before.start.year if before else local(now).year
    return period.in_year(latest_year_with(period.start.month, period.start.day, year))


def _follow_up(
    old: Entry | None, wish: Wish, name: str, period: Period, yearly: bool, now: datetime
) -> datetime | None:
    pending = old.follow_up_at if old else None
    reminds = types.TYPES[name].flags.remind
    if "follow_up_at" in wish:
        chosen = wish["follow_up_at"]
        if chosen and not reminds:
            raise Invalid(_("An entry of this type has no follow-up."), field="follow_up_at")
        return chosen and checked_follow_up(chosen, now)
    if not reminds:
        return None
    if not old or (old.type != name and not (old.remind or pending)):
        return types.follow_up(name, period, yearly, now)
    if (period.start, yearly) == (old.period.start, old.yearly):
        return pending
    was_over = not old.yearly and old.period.start <= now
    if was_over and (yearly or period.start > now):
        return types.follow_up(name, period, yearly, now)
    if not pending:
        return None
    if yearly or old.yearly:
        return types.follow_up(name, period, yearly, now)
    distance = _face(pending) - _face(old.start)
    if abs(distance) > LONGEST_DISTANCE:
        return types.follow_up(name, period, yearly, now)
    moved = _face(period.start) + distance
    due = on_clock(moved.date(), moved.time())
    return due if due > now else None


def _face(moment: datetime) -> datetime:
    return local(moment).replace(tzinfo=None)
