"""The dates of a repeating event. They are reckoned on the clock face of its own time zone."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from functools import cached_property, lru_cache
from itertools import islice, takewhile
from sys import maxsize
from typing import NamedTuple

from dateutil.rrule import rrulestr
from django.utils.translation import gettext as _

from novaberg_admin.errors import Invalid
from timeline.calendars.limits import MOST_ENTRIES, TooMuch
from timeline.calendars.source import read_time, unreadable
from timeline.periods import DAY, add_months

MONTHS_BACK, MONTHS_AHEAD = 12, 24
LIFETIME = 50
"""A yearly rule that ends only after so many years is as good as endless."""

# dateutil searches to the year 9999 for a rule that never matches, which takes seconds.
# The calendar repeats every 400 years, so we ask about the years just before that.
_SHIFT = 7600
_LAST_DAY = date(9999 - _SHIFT, 12, 30)
_STEPS = {
    "SECONDLY": timedelta(seconds=1),
    "MINUTELY": timedelta(minutes=1),
    "HOURLY": timedelta(hours=1),
    "DAILY": DAY,
    "WEEKLY": 7 * DAY,
}
_WEEKDAYS = {name: number for number, name in enumerate(["MO", "TU", "WE", "TH", "FR", "SA", "SU"])}
_BASIC = {"FREQ", "INTERVAL", "COUNT", "UNTIL", "WKST"}
_WEEKLY = _BASIC | {"BYDAY", "BYMONTH", "BYHOUR", "BYMINUTE"}
_MONTHLY = _WEEKLY | {"BYMONTHDAY", "BYSETPOS"}
_PARTS = dict.fromkeys(_STEPS, _BASIC) | {
    "DAILY": _WEEKLY,
    "WEEKLY": _WEEKLY | {"BYSETPOS"},
    "MONTHLY": _MONTHLY,
    "YEARLY": _MONTHLY | {"BYYEARDAY", "BYWEEKNO"},
}


class Window(NamedTuple):
    """The days, inclusive, on which repeating events become entries."""

    first: date | None = None
    last: date | None = None

    def holds(self, day: date) -> bool:
        return (self.first or day) <= day <= (self.last or day)

    def around(self, today: date) -> "Window":
        """Bounds for an event that never ends, where none were chosen."""
        first = self.first or add_months(min(today, self.last or today), -MONTHS_BACK)
        return Window(first, self.last or add_months(max(today, first), MONTHS_AHEAD))


def face(moment: date, zone: tzinfo | None) -> datetime:
    """What the zone's clocks show. A date stands for its midnight."""
    if not isinstance(moment, datetime):
        return datetime.combine(moment, time.min)
    return (moment.astimezone(zone) if zone and moment.tzinfo else moment).replace(tzinfo=None)


@dataclass(frozen=True)
class Rule:
    parts: dict[str, str]
    interval: int
    count: int | None
    until: datetime | None

    @classmethod
    @lru_cache(256)
    def read(cls, text: str, zone: tzinfo | None) -> "Rule":
        """An all-day event has no zone, and takes UNTIL as it is written."""
        pairs = (part.partition("=") for part in text.upper().replace(" ", "").split(";") if part)
        parts = {name: value for name, _is, value in pairs if not name.startswith("X-")}
        if not parts.keys() <= _PARTS.get(parts.get("FREQ", ""), set()) or not parts:
            raise Invalid(_("Its repeat rule is not supported: “%s”.") % text[:80])
        try:
            interval, count = int(parts.pop("INTERVAL", 1)), int(parts.pop("COUNT", 0))
        except ValueError:
            raise unreadable("RRULE", text) from None
        if not 0 < interval < 10_000 or len(text) > 1000:
            raise unreadable("RRULE", text)
        until = None
        if ending := parts.pop("UNTIL", ""):
            last = read_time("RRULE", ending)
            if last.year > _LAST_DAY.year:
                last = _LAST_DAY
            until = face(last, zone) if isinstance(last, datetime) else _end_of(last)
        return cls(parts, interval, min(count, maxsize) if count > 0 else None, until)

    @property
    def endless(self) -> bool:
        return not (self.count or self.until)

    def is_anniversary_of(self, start: datetime) -> bool:
        """Whether it means just what a yearly entry does."""
        if self.parts["FREQ"] != "YEARLY":
            return False
        leap_day = (start.month, start.day) == (2, 29)
        allowed = {
            "FREQ": ["YEARLY"],
            "BYMONTH": [str(start.month)],
            "BYMONTHDAY": [str(start.day), *["-1"] * leap_day],
            "BYYEARDAY": ["60"] * leap_day,
        }
        parts = {name: value.lstrip("0") for name, value in self.parts.items() if name != "WKST"}
        years = self.count or (self.until.year - start.year if self.until else LIFETIME)
        return (
            self.interval == 1
            and years >= LIFETIME
            and all(value in allowed.get(name, []) for name, value in parts.items())
        )

    def faces(
        self, start: datetime, window: Window, ran_dry: Callable[[], None] = lambda: None
    ) -> Iterator[datetime]:
        """From the start, or from shortly before the window, to shortly after it.

        `ran_dry` hears of a search that went through centuries without a further date.
        """
        if not window.last and (self.count or 0) > MOST_ENTRIES:
            raise TooMuch
        until = _end_of(min(window.last or _LAST_DAY, _LAST_DAY) + DAY)
        until = min(until, self.until or until)
        step = _STEPS.get(self.parts["FREQ"], timedelta()) * self.interval
        if step and window.first and not self.count:
            start += max((face(window.first, None) - DAY - start) // step, 0) * step
        if start > until:
            return iter(())
        moments = (
            self._stepped(start, step, until)
            if step and self._offsets
            else self._searched(start, ran_dry)
        )
        return islice(takewhile(until.__ge__, moments), self.count)

    @cached_property
    def _offsets(self) -> list[timedelta]:
        """Where each step has its dates, for the usual rules. This is quicker than dateutil."""
        if self.parts.keys() <= _BASIC:
            return [timedelta()]
        days, first = set(self.parts.get("BYDAY", "").split(",")), self.parts.get("WKST", "MO")
        is_weekly = self.parts["FREQ"] == "WEEKLY" and self.parts.keys() - _BASIC == {"BYDAY"}
        if not (is_weekly and days | {first} <= _WEEKDAYS.keys()):
            return []
        return sorted((_WEEKDAYS[day] - _WEEKDAYS[first]) % 7 * DAY for day in days)

    def _stepped(self, start: datetime, step: timedelta, until: datetime) -> Iterator[datetime]:
        base = start
        if "BYDAY" in self.parts:
            base -= (start.weekday() - _WEEKDAYS[self.parts.get("WKST", "MO")]) % 7 * DAY
        while base <= until:
            for offset in self._offsets:
                if (moment := base + offset) >= start:
                    yield moment
            base += step

    def _searched(self, start: datetime, ran_dry: Callable[[], None]) -> Iterator[datetime]:
        parts = self.parts | {"INTERVAL": str(self.interval)}
        text = ";".join(f"{name}={value}" for name, value in parts.items())
        try:
            for shifted in rrulestr(text, dtstart=start.replace(year=start.year + _SHIFT)):
                yield shifted.replace(year=shifted.year - _SHIFT)
        except (ValueError, IndexError, TypeError):
            raise unreadable("RRULE", text) from None
        ran_dry()


def _end_of(day: date) -> datetime:
    return datetime.combine(day, time.max)
