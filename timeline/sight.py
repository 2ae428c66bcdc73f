"""When the companion sees an entry. She goes by its stored start, and repeats nothing yearly."""

import re
from contextlib import suppress
from datetime import date, datetime
from typing import NamedTuple

from timeline.periods import DAY, Period, on_clock

AHEAD = 14 * DAY
BACK = 3 * DAY
# In German, like all that she reads.
_FIRST_DATE = re.compile(r"^Erstmals am (\d\d)\.(\d\d)\.(\d{4})$", re.MULTILINE)


class Sight(NamedTuple):
    """The time in which an active entry is in her prompt."""

    since: datetime
    until: datetime

    @classmethod
    def of(cls, period: Period) -> "Sight":
        return cls(period.start - AHEAD, period.start + BACK)


def unseen_date(period: Period, yearly: bool, now: datetime) -> Period | None:
    """The next date of a yearly entry that she will never see again. Otherwise None."""
    if not yearly or Sight.of(period).until >= now:
        return None
    return next((each for each in period.yearly(now) if Sight.of(each).until >= now), None)


def with_first_date(details: str | None, first: Period) -> str:
    """The details of an entry that moves on to its next date. They keep a year of birth."""
    line = f"Erstmals am {first.start:%d.%m.}{first.start.year:04}"
    if details and line in details.splitlines():
        return details
    return f"{details}\n{line}" if details else line


def first_date(period: Period, details: str | None) -> Period:
    """Where a yearly entry began, as far as its details tell and its date still agrees."""
    for day, month, year in _FIRST_DATE.findall(details or ""):
        with suppress(ValueError, OverflowError):
            start = on_clock(date(int(year), int(month), int(day)), period.start.time())
            first = Period.stored(start, period.precision, period.in_year(int(year)).end)
            if first.in_year(period.start.year).start == period.start:
                return first
    return period
