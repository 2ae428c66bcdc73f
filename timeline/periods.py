"""Periods: when an entry is, how exactly that is known, and how it recurs."""

from calendar import isleap, monthrange
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import MAXYEAR, MINYEAR, UTC, date, datetime, time, timedelta, timezone
from functools import cache
from typing import NamedTuple

from django.db.models import TextChoices
from django.utils.dates import MONTHS, MONTHS_3, MONTHS_AP
from django.utils.timezone import get_default_timezone
from django.utils.translation import get_language, gettext, gettext_lazy, pgettext

from novaberg_admin import times
from novaberg_admin.errors import Invalid

YEARS = range(1000, 3000)
DAY = timedelta(days=1)
LAST_MINUTE = time(23, 59)


class Precision(TextChoices):
    MINUTE = "minute", gettext_lazy("Minute")
    HOUR = "hour", gettext_lazy("Hour")
    DAY = "day", gettext_lazy("Day")
    MONTH = "month", gettext_lazy("Month")
    QUARTER = "quarter", gettext_lazy("Quarter")
    YEAR = "year", gettext_lazy("Year")


CLOCK_STEPS = {Precision.MINUTE: timedelta(minutes=1), Precision.HOUR: timedelta(hours=1)}
MONTH_STEPS = {Precision.MONTH: 1, Precision.QUARTER: 3, Precision.YEAR: 12}
_PRECISIONS = {precision.value: precision for precision in Precision}
EARLIEST, LATEST = times.EARLIEST.replace(year=4), times.LATEST
"""With room to look a year back."""


def local(moment: datetime) -> datetime:
    """The same instant on the local clock. One at the calendar's edge is moved in from it."""
    if not EARLIEST.year <= moment.year < MAXYEAR:
        moment = min(max(moment, EARLIEST), LATEST)
    moment = moment.astimezone(get_default_timezone())
    offset = moment.utcoffset()
    if offset is not None and offset != moment.replace(fold=1 - moment.fold).utcoffset():
        # Python compares times of one zone by their clock face, which the repeated hour defeats.
        return moment.replace(tzinfo=timezone(offset), fold=0)
    return moment


def on_clock(day: date, clock: time) -> datetime:
    """For computed times, which must not fail: a skipped one falls an hour later."""
    return local(datetime.combine(day, clock, get_default_timezone()).astimezone(UTC))


def day_start(day: date) -> datetime:
    return on_clock(day, time.min)


def add_months(day: date, months: int) -> date:
    """A day that the month lacks becomes its last."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    year = min(max(year, MINYEAR + 1), MAXYEAR - 1)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def latest_year_with(month: int, day: int, year: int) -> int:
    """The year itself, unless it lacks 29 February."""
    while (month, day) == (2, 29) and not isleap(year):
        year -= 1
    return year


def instant(moment: date, field: str) -> datetime:
    """A given time as an instant. Without an offset it is local, and must exist exactly once."""
    _check_year(moment, field)
    if not isinstance(moment, datetime):
        return day_start(moment)
    zoned = moment if moment.tzinfo else moment.replace(tzinfo=get_default_timezone())
    shift = zoned.replace(fold=1).timestamp() - zoned.replace(fold=0).timestamp()
    if shift < 0:
        message = gettext("%(time)s doesn't exist on %(day)s: the clocks skip that hour.")
    elif shift > 0 and not moment.tzinfo:
        message = gettext(
            "%(time)s exists twice on %(day)s, because the clocks go back. "
            "Choose another time, or give the offset, as in %(example)s."
        )
    else:
        return local(zoned)
    example = zoned.isoformat(timespec="minutes")
    values = {"time": f"{zoned:%H:%M}", "day": day_label(zoned), "example": example}
    raise Invalid(message % values, field=field)


@dataclass(frozen=True, slots=True)
class Period:
    """Mirrors a stored row, on the local clock. `end` is set only for an explicit span."""

    start: datetime
    precision: Precision
    end: datetime | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "start", local(self.start))
        if self.end:
            object.__setattr__(self, "end", local(self.end))

    @classmethod
    def checked(cls, start: date, precision: str, end: date | None = None) -> "Period":
        """A period that may be stored, from dates or from local or aware times."""
        if precision not in _PRECISIONS:
            message = gettext("The precision must be one of: %s.") % ", ".join(_PRECISIONS)
            raise Invalid(message, field="precision")
        precision = _PRECISIONS[precision]
        if precision in CLOCK_STEPS:
            return cls._timed(start, precision, end)
        first = _first_day(_local_day(start, "start"), precision)
        last = _local_day(end, "end") if end else first
        if last < first:
            raise Invalid(gettext("The end is before the start."), field="end")
        if _first_day(last, precision) == first:
            return cls(day_start(first), precision)
        return cls(day_start(first), precision, on_clock(_last_day(last, precision), LAST_MINUTE))

    @classmethod
    def _timed(cls, start: date, precision: Precision, end: date | None) -> "Period":
        begins = instant(start, "start").replace(second=0, microsecond=0)
        if precision is Precision.HOUR:
            begins = begins.replace(minute=0)
        if end is None:
            return cls(begins, precision)
        if not isinstance(end, datetime):
            end = datetime.combine(end, LAST_MINUTE)
        ends = instant(end, "end").replace(second=0, microsecond=0)
        if ends <= begins:
            raise Invalid(gettext("The end must be after the start."), field="end")
        return cls(begins, precision, ends)

    @classmethod
    def stored(cls, start: datetime, precision: str, end: datetime | None = None) -> "Period":
        """Whatever a row holds. An unknown precision is a day, and an impossible end is none."""
        start = min(max(start, EARLIEST), LATEST)
        end = min(end, LATEST) if end and end > start else None
        return cls(start, _PRECISIONS.get(precision, Precision.DAY), end)

    @property
    def without_end(self) -> "Period":
        return Period(self.start, self.precision)

    @property
    def timed(self) -> bool:
        return self.precision in CLOCK_STEPS

    @property
    def coarse(self) -> bool:
        """Known only to the month, quarter or year."""
        return self.precision in MONTH_STEPS

    @property
    def until(self) -> datetime:
        """The first instant after the period."""
        if self.timed:
            return self.end or local(self.start.astimezone(UTC) + CLOCK_STEPS[self.precision])
        return day_start(self.last_day + DAY)

    @property
    def first_day(self) -> date:
        return self.start.date()

    @property
    def last_day(self) -> date:
        if not self.end:
            return _last_day(self.first_day, self.precision)
        return (self.end - timedelta.resolution if self.timed else self.end).date()

    def overlaps(self, other: "Period") -> bool:
        return self.start < other.until and other.start < self.until

    def moved_to(self, target: "Period") -> "Period":
        """The target, lasting as long as this period, unless it has an end or another unit."""
        if target.end or not self.end or self.end.year - self.start.year > len(YEARS):
            return target
        end: date
        if self.timed and target.timed:
            length = self.end.astimezone(UTC) - self.start.astimezone(UTC)
            end = target.start.astimezone(UTC) + length
        elif self.precision is not target.precision:
            return target
        elif self.coarse:
            months = (self.end.year - self.start.year) * 12 + self.end.month - self.start.month
            end = add_months(target.first_day, months)
        else:
            end = target.first_day + (self.last_day - self.first_day)
        return Period.checked(target.start, target.precision, end)

    def in_year(self, year: int) -> "Period":
        """The yearly occurrence that starts in `year`. 29 February falls on the 28th."""
        months = (year - self.start.year) * 12
        if not months:
            return self
        first = add_months(self.first_day, months)
        start = on_clock(first, self.start.time())
        if not self.end:
            return Period(start, self.precision)
        last = add_months(self.end.date(), months)
        if self.coarse:
            last = _last_day(last, self.precision)
        return Period.stored(start, self.precision, on_clock(last, self.end.time()))

    def yearly(self, since: datetime, until: datetime = LATEST) -> Iterator["Period"]:
        """The yearly occurrences that end after `since` and start before `until`."""
        reach = min(self.last_day.year - self.start.year + 1, 2)
        for year in range(max(self.start.year, since.year - reach), LATEST.year + 1):
            occurrence = self.in_year(year)
            if occurrence.start >= until:
                return
            if occurrence.until > since:
                yield occurrence

    def next_occurrence(self, now: datetime) -> "Period":
        """The yearly occurrence that is under way or comes next."""
        return next(self.yearly(now), self)

    @property
    def label(self) -> str:
        start, end = self.start, self.end
        first = _point_label(start, self.precision)
        if not end or first == (last := _point_label(end, self.precision)):
            return first
        if self.timed and start.date() == end.date():
            return f"{first}–{end:%H:%M}"
        if self.precision is Precision.DAY and start.year == end.year:
            if start.month == end.month:
                return f"{_words(get_language()).day % {'day': start.day}}–{last}"
            first = day_label(start, year=False)
        return f"{first} – {last}"


def _check_year(moment: date, field: str) -> None:
    if moment.year not in YEARS:
        message = gettext("The year must be between %(first)d and %(last)d.")
        raise Invalid(message % {"first": YEARS[0], "last": YEARS[-1]}, field=field)


def _local_day(moment: date, field: str) -> date:
    _check_year(moment, field)
    if not isinstance(moment, datetime):
        return moment
    return (local(moment) if moment.tzinfo else moment).date()


def _first_day(day: date, precision: Precision) -> date:
    if step := MONTH_STEPS.get(precision):
        return date(day.year, day.month - (day.month - 1) % step, 1)
    return day


def _last_day(day: date, precision: Precision) -> date:
    if step := MONTH_STEPS.get(precision):
        return add_months(_first_day(day, precision), step) - DAY
    return day


class _Words(NamedTuple):
    day: str
    months: dict[int, str]
    short_months: dict[int, str]


@cache
def _words(language: str | None) -> _Words:
    """Translated once per language, since lists label every row."""
    short_months = MONTHS_AP if language == "de" else MONTHS_3  # German ones have their dots.
    return _Words(
        # Translators: the number in a date such as "3 Jun 2026". German adds a full stop.
        pgettext("day of the month", "%(day)d"),
        {number: str(name) for number, name in MONTHS.items()},
        {number: str(name).title() for number, name in short_months.items()},
    )


def day_label(day: date, *, year: bool = True) -> str:
    words = _words(get_language())
    label = f"{words.day % {'day': day.day}} {words.short_months[day.month]}"
    return f"{label} {day.year}" if year else label


def _point_label(moment: datetime, precision: Precision) -> str:
    match precision:
        case Precision.YEAR:
            return str(moment.year)
        case Precision.QUARTER:
            return f"Q{(moment.month + 2) // 3} {moment.year}"
        case Precision.MONTH:
            return f"{_words(get_language()).months[moment.month]} {moment.year}"
        case Precision.DAY:
            return day_label(moment)
    return f"{day_label(moment)}, {moment:%H:%M}"
