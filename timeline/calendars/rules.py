"""Repeat rules: which ones mean a yearly entry, and which ones dateutil would never finish."""

from datetime import date, datetime, time, tzinfo
from typing import NamedTuple

from dateutil.rrule import rrulestr
from django.utils.translation import gettext as _
from icalendar import vRecur

from novaberg_admin.errors import Invalid
from timeline.calendars.source import Component
from timeline.periods import DAY, add_months

MONTHS_BACK, MONTHS_AHEAD = 12, 24
LIFETIME = 50
"""A yearly rule that ends only after so many years is as good as endless."""
LONGEST_RULE = 300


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


class Clock(NamedTuple):
    """A series' zone. Its times go to recurring-ical-events as that zone's clocks show them.

    Given aware times, that library takes 10:00 UTC for 10:00 local time too.
    """

    zone: tzinfo
    timed: bool

    def face(self, moment: date) -> datetime:
        """In an all-day series, Exchange names a day by its midnight in some zone."""
        if isinstance(moment, datetime) and moment.tzinfo and (self.timed or moment.hour):
            moment = moment.astimezone(self.zone)
        clock = moment.time() if self.timed and isinstance(moment, datetime) else time.min
        return datetime.combine(moment, clock)

    def last_moment(self, until: date, by_exchange: bool) -> datetime:
        """A date counts whole. East of Greenwich, a local midnight lies in the UTC day before."""
        if not isinstance(until, datetime) or until.year > 9000:
            return datetime.combine(until, time(23, 59, 59))
        if self.timed:
            return self.face(until)
        is_round = until.tzinfo and not (until.minute % 15 or until.second)
        is_midnight = is_round and until.hour >= (11 if by_exchange else 13)
        return datetime.combine(until + DAY if is_midnight else until, time(23, 59, 59))


def rules_of(event: Component, clock: Clock) -> list[vRecur]:
    rules = []
    for written in event.values("RRULE"):
        rule = vRecur({name: part for name, part in written.items() if not name.startswith("X-")})
        until = rule.get("UNTIL", [date.max])[0]
        if not ("FREQ" in rule and rule.get("INTERVAL", [1])[0] > 0 and isinstance(until, date)):
            raise event.unreadable("RRULE")
        if _could_search_for_hours(rule):
            raise Invalid(_("Its repeat rule is not supported: “%s”.") % _text(rule)[:80])
        if "UNTIL" in rule:
            by_exchange = event.says("X-MICROSOFT-CDO-ALLDAYEVENT", "TRUE")
            rule["UNTIL"] = [clock.last_moment(until, by_exchange)]
        if rule.get("COUNT", [1])[0] <= 0:
            del rule["COUNT"]
        rules.append(rule)
    return rules


def is_endless(rule: vRecur) -> bool:
    return "COUNT" not in rule and "UNTIL" not in rule


def is_anniversary(rule: vRecur, start: date) -> bool:
    """Whether it means just what a yearly entry does."""
    same = {"FREQ=YEARLY", "INTERVAL=1", f"BYMONTH={start.month}", f"BYMONTHDAY={start.day}"}
    if (start.month, start.day) == (2, 29):
        same |= {"BYMONTHDAY=-1", "BYYEARDAY=60"}
    years = rule["UNTIL"][0].year - start.year if "UNTIL" in rule else LIFETIME
    is_lasting = rule.get("COUNT", [years])[0] >= LIFETIME
    return is_lasting and set(_text(rule, "COUNT", "UNTIL", "WKST").split(";")) <= same


def ever_matches(rule: vRecur, start: datetime) -> bool:
    """dateutil would search until the year 9999, for seconds.

    The calendar repeats every 400 years, so we ask about the centuries just before that.
    """
    late = start.replace(year=start.year + (9800 - start.year) // 400 * 400)
    return any(rrulestr(_text(rule, "COUNT", "UNTIL"), dtstart=late))


def _could_search_for_hours(rule: vRecur) -> bool:
    filters = {name for name in rule if name.startswith("BY")}
    if rule["FREQ"][0] in ("SECONDLY", "MINUTELY", "HOURLY"):
        return bool(filters)
    is_daily_pick = rule["FREQ"][0] == "DAILY" and "BYSETPOS" in filters
    return is_daily_pick or len(_text(rule)) > LONGEST_RULE


def _text(rule: vRecur, *without: str) -> str:
    kept = vRecur({name: part for name, part in rule.items() if name not in without})
    return str(kept.to_ical().decode())  # type: ignore[no-untyped-call]
