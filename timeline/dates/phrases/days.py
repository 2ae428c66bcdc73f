"""Runs of whole days, and the calendar arithmetic that the rules share."""

from datetime import date, timedelta
from enum import Enum
from typing import NamedTuple

from django.utils.dates import MONTHS
from django.utils.translation import gettext

from novaberg_admin.errors import Invalid
from timeline.periods import Period, Precision, add_months


class Unit(Enum):
    """A length of calendar time, as (days, months). The names are the lexicon's symbols."""

    DAY = (1, 0)
    WEEKEND = (2, 0)
    WEEK = (7, 0)
    FORTNIGHT = (14, 0)
    MONTH = (0, 1)
    QUARTER = (0, 3)
    HALFYEAR = (0, 6)
    YEAR = (0, 12)
    DECADE = (0, 120)


class Days(NamedTuple):
    first: date
    last: date
    precision: str = "day"


def calendar_day(year: int | None, month: int, day: int) -> date:
    """The date, or a refusal that says why there is none. Without a year, any leap year's."""
    if not 1 <= month <= 12:
        raise Invalid(gettext("There is no month %d.") % month)
    first = date(2000 if year is None else max(year, 1), month, 1)
    whole = Period.checked(first, Precision.MONTH)
    if not 1 <= day <= whole.last_day.day:
        name = whole.label if year else MONTHS[month]
        raise Invalid(gettext("%(month)s has no day %(day)d.") % {"month": name, "day": day})
    return first.replace(day=day)


def one_day(day: date) -> Days:
    return Days(day, day)


def shifted(day: date, count: int, unit: Unit) -> date:
    days, months = unit.value
    return add_months(day, count * months) + timedelta(days=count * days)


def months(year: int, month: int, count: int = 1, precision: str = "month") -> Days:
    first = date(year, month, 1)
    return Days(first, shifted(first, count, Unit.MONTH) - timedelta(days=1), precision)


def weekday_of_week(day: date, weekday: int) -> date:
    return day + timedelta(days=weekday - day.weekday())


def containing(day: date, unit: Unit) -> Days:
    """The week, month, quarter and so on that the day lies in."""
    match unit:
        case Unit.DAY:
            return one_day(day)
        case Unit.WEEKEND:
            return Days(weekday_of_week(day, 5), weekday_of_week(day, 6))
        case Unit.WEEK | Unit.FORTNIGHT:
            monday = weekday_of_week(day, 0)
            return Days(monday, shifted(monday, 1, unit) - timedelta(days=1))
        case Unit.DECADE:
            return months(day.year // 10 * 10, 1, 120, "year")
    length = unit.value[1]
    precision = {Unit.QUARTER: "quarter", Unit.YEAR: "year"}.get(unit, "month")
    return months(day.year, (day.month - 1) // length * length + 1, length, precision)


def nth(whole: Days, number: int, part: Unit | int) -> Days:
    """The second Monday, or the last (-1) week, of a month or year. A weekday is 0 to 6."""
    if isinstance(part, Unit) and part not in (Unit.WEEK, Unit.WEEKEND):
        day = whole.last if number < 0 else shifted(whole.first, number - 1, part)
        return _inside(whole, day, part)
    # A week belongs to the month that has its Thursday, and a weekend to that of its Saturday.
    weekday = part if isinstance(part, int) else {Unit.WEEK: 3, Unit.WEEKEND: 5}[part]
    if number < 0:
        day = whole.last - timedelta(days=(whole.last.weekday() - weekday) % 7)
    else:
        day = whole.first + timedelta(days=(weekday - whole.first.weekday()) % 7, weeks=number - 1)
    return _inside(whole, day, Unit.DAY if isinstance(part, int) else part)


def _inside(whole: Days, day: date, unit: Unit) -> Days:
    if day > whole.last:
        raise ValueError("The period has too few of these.")
    return containing(day, unit)
