"""The editor's fields. Only those that the curator has touched say anything about the entry."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from django.utils.timezone import now

from novaberg_admin.errors import Invalid
from timeline import office
from timeline.dates.field import Direction, read_change, read_period
from timeline.models import Entry
from timeline.periods import Period, Precision, day_label
from timeline.revision import Wish
from timeline.typed import period_of
from timeline.types import APPOINTMENT, YEARLY_TYPES, is_yearly

FIELDS = (
    "type",
    "title",
    "start",
    "end",
    "all_day",
    "recurring",
    "office_day",
    "follow_up_at",
    "details",
)


def texts_of(entry: Entry | None, office_days: set[int]) -> dict[str, str]:
    """What the fields hold when the editor opens."""
    if not entry:
        return dict.fromkeys(FIELDS, "")
    period, flags = entry.period, office.flags_of(entry, office_days)
    return {
        "type": entry.type,
        "title": " ".join(entry.title.split()),
        "start": period.without_end.label,
        "end": end_text(period),
        "all_day": "",
        "recurring": "on" if entry.recurring and entry.type not in YEARLY_TYPES else "",
        "office_day": "on" if office.is_office_day(entry.type, flags) else "",
        "follow_up_at": moment_text(entry.follow_up_at),
        "details": entry.details or "",
    }


def end_text(period: Period) -> str:
    if not period.end:
        return ""
    if period.timed and period.end.date() == period.first_day:
        return f"{period.end:%H:%M}"
    return Period(period.end, period.precision).label


def moment_text(moment: datetime | None) -> str:
    return Period(moment, Precision.MINUTE).label if moment else ""


@dataclass(frozen=True)
class Typed:
    touched: dict[str, str]

    @classmethod
    def of(cls, posted: Mapping[str, object]) -> "Typed":
        def text(name: str) -> str:
            return str(posted.get(name, "")).replace("\r\n", "\n").strip()

        return cls({name: text(name) for name in FIELDS if text(name) != text(f"was_{name}")})

    def wish(self, old: Entry | None) -> Wish:
        typed, wish = self.touched, Wish()
        name = wish["type"] = typed.get("type", old.type if old else "")
        if "title" in typed:
            wish["title"] = typed["title"]
        if "details" in typed:
            wish["details"] = typed["details"]
        if "recurring" in typed:
            wish["recurring"] = bool(typed["recurring"])
        if "office_day" in typed and name == APPOINTMENT:
            wish["flags"] = {"conflict_check": not typed["office_day"]}
        if typed.keys() & {"start", "end", "all_day"}:
            yearly = is_yearly(name, wish.get("recurring", bool(old and old.recurring)))
            wish["period"] = self._period(old, yearly)
        if "follow_up_at" in typed:
            text = typed["follow_up_at"]
            wish["follow_up_at"] = read_period(text, now(), "follow_up_at").start if text else None
        return wish

    def _period(self, old: Entry | None, yearly: bool) -> Period:
        start, end = self.touched.get("start"), self.touched.get("end")
        if not old:
            return period_of(start or "", end, now=now(), yearly=yearly)
        period = old.period.without_end if start is None else _new_start(start, old, yearly)
        period = old.period.moved_to(period) if end is None else period_of(period, end, now=now())
        if self.touched.get("all_day"):
            return Period.checked(period.start, Precision.DAY, period.last_day)
        return period


def _new_start(text: str, old: Entry, yearly: bool) -> Period:
    """What the text leaves out stays: the day, the time, or a yearly entry's first year."""
    before = old.period
    if text.rstrip(", ") == day_label(before.first_day):  # The time was deleted from the field.
        return Period.checked(before.first_day, Precision.DAY)
    period = read_change(text, before, now(), Direction.THIS_YEAR if yearly else Direction.AHEAD)
    if yearly and old.yearly:
        with suppress(Invalid):
            then = read_change(text, before, before.start, Direction.THIS_YEAR)
            if (then.start.month, then.start.day) == (period.start.month, period.start.day):
                return then
    return period
