"""When the companion sees an entry. She goes by its stored start, and repeats nothing yearly."""

from datetime import datetime
from typing import NamedTuple

from timeline.periods import DAY, Period

AHEAD = 14 * DAY
BACK = 3 * DAY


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
