"""The editor's fields. Only those that the curator has touched say anything about the entry."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from django.utils.timezone import now

from timeline import office
from timeline.dates.field import read_end, read_period
from timeline.models import Entry
from timeline.periods import Period, Precision
from timeline.revision import Wish
from timeline.types import APPOINTMENT, is_yearly

FIELDS = ("type", "title", "start", "end", "recurring", "office_day", "follow_up_at", "details")


def texts_of(entry: Entry | None, office_days: set[int]) -> dict[str, str]:
    """What the fields hold when the editor opens."""
    if not entry:
        return dict.fromkeys(FIELDS, "")
    period, flags = entry.period, office.flags_of(entry, office_days)
    return {
        "type": entry.type,
        "title": " ".join(entry.title.split()),
        "start": Period(period.start, period.precision).label,
        "end": end_text(period),
        "recurring": "on" * (entry.recurring and not is_yearly(entry.type, False)),
        "office_day": "on" * office.is_office_day(entry.type, flags),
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
        if typed.keys() & {"start", "end"}:
            yearly = is_yearly(name, wish.get("recurring", bool(old and old.recurring)))
            wish["period"] = self._period(old.period if old else None, yearly)
        if "follow_up_at" in typed:
            text = typed["follow_up_at"]
            wish["follow_up_at"] = read_period(text, now(), "follow_up_at").start if text else None
        return wish

    def _period(self, before: Period | None, yearly: bool) -> Period:
        if before and "start" not in self.touched:
            period = Period(before.start, before.precision)
        else:
            period = read_period(self.touched.get("start", ""), now(), yearly=yearly)
        if text := self.touched.get("end"):
            return read_end(text, period, now())
        return before.moved_to(period) if before and "end" not in self.touched else period
