"""Dates as people type them into a field, in German or English.

The whole text must be a date. One without a year is the next such date from today.
"""

import re
import unicodedata
from calendar import isleap
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta, tzinfo
from enum import Enum, auto

from django.utils.translation import gettext

from novaberg_admin.errors import Invalid
from timeline.dates.vocabulary import (
    DAY_UNITS,
    DIRECTIONS,
    MONTH_UNITS,
    MONTHS,
    NEAR_DAYS,
    WEEKDAYS,
    any_of,
)
from timeline.periods import (
    DAY,
    MONTH_STEPS,
    Period,
    Precision,
    add_months,
    day_label,
    instant,
    latest_year_with,
    local,
)

MAX_LENGTH = 100

_MONTH = rf"(?P<month>{any_of(MONTHS)})\.?"
_DAY = r"(?P<day>\d\d?)(?:\.|st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4})"
_ANY_YEAR = r"(?P<year>\d{4}|\d\d)"
_CALENDAR_FORMS = (
    rf"(?P<day>\d\d?)\. ?(?P<month>\d\d?)(?:\. ?{_ANY_YEAR}?)?",
    rf"{_YEAR}[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?))?",
    rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
    rf"(?P<month>\d\d?)[-/.] ?{_YEAR}",
    rf"{_DAY}(?: of |[ -])?{_MONTH}(?:[ -]?{_ANY_YEAR})?",
    rf"{_MONTH} {_DAY}(?: {_YEAR})?",
    rf"{_MONTH}(?: ?{_YEAR})?",
    rf"(?:q|quartal|quarter) ?(?P<quarter>\d)(?:[ /-]{_ANY_YEAR})?",
    rf"(?P<quarter>\d)(?:\.|st|nd|rd|th)? ?(?:quartal|quarter)(?: {_ANY_YEAR})?",
    rf"{_YEAR}[ /-]?q(?P<quarter>\d)",
    _YEAR,
)
_CLOCK_FORMS = (
    r"(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))? ?(?:uhr|h|o'clock|(?P<half>[ap])\.?m\.?)",
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::[0-5]\d)?",
    r"(?P<hour>\d\d?) ?(?:uhr |h)(?P<minute>\d\d)",
)
# After a space, "14:00-15:30" is a span; only seconds make the minus an offset.
_ISO_TIME = r"\d{4}-?\d\d-?\d\d(?:t| (?=\d\d:\d\d(?::| ?[z+])))[\d:.]+(?: ?z| ?[-+][\d:]+)?"
_FILLERS = r",|(?<!\S)(?:am(?= )|um|im|ab|den|dem|vom|von|zum|on|at|the|from)(?!\S)"
_COARSE = {months: precision for precision, months in MONTH_STEPS.items()}


@dataclass(frozen=True)
class _Point:
    """One date or time as it was typed. What it leaves open comes from its context."""

    precision: Precision
    year: int | None = None
    month: int | None = None
    day: int = 1
    clock: timedelta | None = None
    weekday: int | None = None
    offset: tzinfo | None = None
    pm: bool = False

    @classmethod
    def on(cls, day: date, precision: Precision = Precision.DAY) -> "_Point":
        return cls(precision, day.year, day.month, day.day)


class Direction(Enum):
    """Which occurrence comes first where a text leaves that open, as "17.12." does."""

    AHEAD = auto()
    BACK = auto()
    NEAREST = auto()
    THIS_YEAR = auto()


@dataclass(frozen=True)
class TypedDate:
    periods: tuple[Period, ...]  # what the text may mean, best first
    has_day: bool  # false for "15:00"
    has_time: bool  # false for "11.2."

    @property
    def period(self) -> Period:
        return self.periods[0]


def read_date(
    text: str, reference: datetime, direction: Direction = Direction.AHEAD, field: str = "start"
) -> TypedDate:
    """Reads a field. Words such as "gestern" count from `reference`."""
    ahead = read_period(text, reference, field, direction is Direction.THIS_YEAR)
    first, _ = _span(text, local(reference).date())
    periods = [ahead]
    if first.month and first.year is None and ahead.start > reference:
        periods.append(ahead.in_year(ahead.start.year - 1))
    if direction is Direction.BACK:
        periods.reverse()
    elif direction is Direction.NEAREST:
        periods.sort(key=lambda period: abs(period.start - reference))
    return TypedDate(tuple(periods), first.month is not None, first.clock is not None)


def read_change(
    text: str, before: Period, now: datetime, direction: Direction = Direction.AHEAD
) -> Period:
    """A new start for `before`: a time alone keeps its day, and a day alone keeps its time."""
    typed = read_date(text, now, direction)
    period = typed.period
    if not typed.has_day and not before.coarse:
        return read_date(text, before.start).period
    if before.timed and period.precision is Precision.DAY and not period.end:
        start = datetime.combine(period.first_day, before.start.time())
        return Period.checked(start, before.precision)
    return period


def read_period(text: str, now: datetime, field: str = "start", yearly: bool = False) -> Period:
    """A date, time or span, with the precision that the text has.

    A `yearly` date without a year is this year's, or for 29 February the last leap year's.
    """
    today = local(now).date()
    try:
        first, last = _span(text, today)
        if yearly and first.month and first.year is None:
            first = replace(first, year=latest_year_with(first.month, first.day, today.year))
        start = _resolve(first, today)
        if last is None:
            return Period.checked(start, first.precision)
        return _between(start, first.precision, last)
    except Invalid as refusal:
        raise Invalid(refusal.message, field=field) from None


def read_moment(text: str, now: datetime, field: str) -> datetime:
    """An ISO time exactly, and any other text as the start of its period."""
    try:
        return instant(datetime.fromisoformat(text), field)
    except ValueError:
        return read_period(text, now, field).start


def read_end(text: str, period: Period, now: datetime, field: str = "end") -> Period:
    """The period, ending as typed. A time alone is on its first day."""
    try:
        last, surplus = _span(text, local(now).date())
        if surplus:
            raise Invalid(gettext("The end must be one date or time, not a span."))
        return _between(period.start, period.precision, last)
    except Invalid as refusal:
        raise Invalid(refusal.message, field=field) from None


def _between(start: date, precision: Precision, last: _Point) -> Period:
    first = Period.checked(start, precision)
    end = _resolve(last, first.first_day)
    if last.month is None and isinstance(end, datetime):
        if end < first.start.replace(tzinfo=None):
            end += DAY
    if last.precision in MONTH_STEPS:
        end = Period.checked(end, last.precision).last_day
    finer = min(precision, last.precision, key=list(Precision).index)
    return Period.checked(first.start, finer, end)


def _span(typed: str, today: date) -> tuple[_Point, _Point | None]:
    if len(typed) > MAX_LENGTH:
        raise Invalid(gettext("A date has at most %d characters.") % MAX_LENGTH)
    text = re.sub("[‐-―−]", "-", unicodedata.normalize("NFKC", typed).lower())
    text = re.sub(r"(?<=\d) am(?= (?:-|to|until))", "am", text)
    text = " ".join(re.sub(_FILLERS, " ", text.strip()).split())
    if not text:
        raise Invalid(gettext("Enter a date."))
    if point := _point(text, today):
        return point, None
    text = re.sub(rf"^{_MONTH} (\d\d?) ?- ?(\d\d?)(?= \d{{4}}$|$)", r"\2-\3 \1", text)
    for dash in re.finditer(r" ?- ?| (?:bis|to|until|till) ", text):
        last = _point(text[dash.end() :], today)
        if last and (first := _first_of_span(text[: dash.start()], last, today)):
            return first, last
    message = gettext(
        "“%s” is not a date that can be read. "
        "Try 3.6., 2026-06-03, June 2026, Q3 2026 or tomorrow 14:00."
    )
    raise Invalid(message % typed.strip())


def _first_of_span(text: str, last: _Point, today: date) -> _Point | None:
    """A span's start may leave out what its end says: 4.-9.8.2026, 14-16 Uhr, 2-4pm."""
    first = _point(text, today)
    if last.month is None and last.clock is not None:
        if not first or first.clock is None:
            first = _point(f"{text} uhr", today)
        if first and first.clock and last.pm and first.clock + DAY / 2 < last.clock:
            return (
                first if text.endswith(("m", "m.")) else replace(first, clock=first.clock + DAY / 2)
            )
        return first
    if last.month and last.precision is Precision.DAY and (day := re.fullmatch(_DAY, text)):
        return replace(last, day=int(day["day"]), weekday=None)
    if first and first.month and last.month and last.year and first.year is None:
        return replace(first, year=last.year - (first.month > last.month))
    return first


def _point(text: str, today: date) -> _Point | None:
    if re.fullmatch(_ISO_TIME, text):
        with suppress(ValueError):
            moment = datetime.fromisoformat(text[:11].upper() + text[11:].replace(" ", "").upper())
            clock = timedelta(hours=moment.hour, minutes=moment.minute)
            return replace(_Point.on(moment, Precision.MINUTE), clock=clock, offset=moment.tzinfo)
        text = text.replace("t", " ")
    if point := _date(text, today) or _clock(text):
        return point
    for space in re.finditer(" ", text):
        before, after = text[: space.start()], text[space.end() :]
        for day_text, clock_text in ((before, after), (after, before)):
            if re.fullmatch(r"\d\d?\.\d\d", after) and clock_text is after:
                clock_text += " uhr"
            day = _date(day_text, today)
            if day and day.precision is Precision.DAY and (time := _clock(clock_text)):
                return replace(day, precision=time.precision, clock=time.clock)
    return None


def _match(forms: tuple[str, ...], text: str) -> dict[str, str]:
    found = next(filter(None, (re.fullmatch(form, text, re.ASCII) for form in forms)), None)
    return {name: part for name, part in found.groupdict().items() if part} if found else {}


def _clock(text: str) -> _Point | None:
    if not (parts := _match(_CLOCK_FORMS, text)):
        return None
    hour, minute = int(parts["hour"]), int(parts.get("minute", 0))
    if minute > 59 or (hour, minute) > (24, 0) or ("half" in parts and not 1 <= hour <= 12):
        raise Invalid(gettext("“%s” is not a time of day.") % text)
    pm = parts.get("half") == "p"
    if "half" in parts:
        hour = hour % 12 + 12 * pm
    precision = Precision.MINUTE if "minute" in parts else Precision.HOUR
    return _Point(precision, clock=timedelta(hours=hour, minutes=minute), pm=pm)


def _date(text: str, today: date) -> _Point | None:
    word, _, rest = text.partition(" ")
    weekday = WEEKDAYS.get(word.removesuffix("."))
    if weekday is None:
        return _relative(text, today) or _calendar(text, today)
    if not rest:
        return _Point.on(today + (weekday - today.weekday()) % 7 * DAY)
    point = _calendar(rest, today)
    return replace(point, weekday=weekday) if point and point.precision is Precision.DAY else None


def _relative(text: str, today: date) -> _Point | None:
    if text in NEAR_DAYS:
        return _Point.on(today + NEAR_DAYS[text] * DAY)
    match text.split():
        case [word, name] if word in DIRECTIONS and name in WEEKDAYS:
            ahead = (WEEKDAYS[name] - today.weekday()) % 7
            return _Point.on(today + (ahead, ahead or 7, ahead - 7)[DIRECTIONS[word]] * DAY)
        case [word, unit] if word in DIRECTIONS and unit in MONTH_UNITS:
            months = MONTH_UNITS[unit]
            return _Point.on(add_months(today, DIRECTIONS[word] * months), _COARSE[months])
        case ["in", count, unit] | ["vor", count, unit] | [count, unit, "ago"]:
            if not re.fullmatch(r"[0-9]{1,3}|eine[mr]|a|one", count):
                return None
            steps = (int(count) if count.isdigit() else 1) * (1 if text.startswith("in") else -1)
            if unit in DAY_UNITS:
                return _Point.on(today + steps * DAY_UNITS[unit] * DAY)
            if unit in MONTH_UNITS:
                return _Point.on(add_months(today, steps * MONTH_UNITS[unit]))
    return None


def _calendar(text: str, today: date) -> _Point | None:
    if not (parts := _match(_CALENDAR_FORMS, text) or _slashed(text)):
        return None
    year = int(parts["year"]) if "year" in parts else None
    if year is not None and len(parts["year"]) == 2:
        latest = today.year + 10
        year = latest - (latest - year) % 100
    if "quarter" in parts:
        if parts["quarter"] not in "1234":
            raise Invalid(gettext("A year has the quarters 1 to 4."))
        return _Point(Precision.QUARTER, year, int(parts["quarter"]) * 3 - 2)
    if "month" not in parts:
        return _Point(Precision.YEAR, year, 1)
    month = MONTHS.get(parts["month"]) or int(parts["month"])
    if "day" not in parts:
        return _Point(Precision.MONTH, year, month)
    return _Point(Precision.DAY, year, month, int(parts["day"]))


def _slashed(text: str) -> dict[str, str]:
    """03/06/2026 is in June for some people and in March for others."""
    forms = (rf"(?P<a>\d\d?)/(?P<b>\d\d?)(?:/{_ANY_YEAR})?", rf"(?P<a>\d\d?)-(?P<b>\d\d?)-{_YEAR}")
    if not (parts := _match(forms, text)):
        return {}
    month, day = sorted((int(parts["a"]), int(parts["b"])))
    if month != day and day <= 12:
        message = gettext("“%s” could be day/month or month/day. Write it as 3.6. or 3 June.")
        raise Invalid(message % text)
    return parts | {"month": str(month), "day": str(day)}


def _resolve(point: _Point, since: date) -> date:
    """The day or time that the point names, on or after `since` if it has no year."""
    day = since if point.month is None else _day(point, point.month, since)
    if point.weekday not in (None, day.weekday()):
        raise Invalid(gettext("%s falls on another weekday.") % day_label(day))
    if point.clock is None:
        return day
    return datetime(day.year, day.month, day.day, tzinfo=point.offset) + point.clock


def _day(point: _Point, month: int, since: date) -> date:
    if not 1 <= month <= 12:
        raise Invalid(gettext("There is no month %d.") % month)
    year = point.year
    if year is None:
        months = MONTH_STEPS.get(point.precision)
        last = (month + months - 1, 31) if months else (month, point.day)
        year = since.year + (last < (since.month, since.day))
        while (month, point.day) == (2, 29) and not isleap(year):
            year += 1
    first = Period.checked(date(max(year, 1), month, 1), Precision.MONTH)
    if not 1 <= point.day <= first.last_day.day:
        message = gettext("%(month)s has no day %(day)d.")
        raise Invalid(message % {"month": first.label, "day": point.day})
    return date(year, month, point.day)
