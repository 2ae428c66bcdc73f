"""Dates as people type them into a field: one phrase of the grammar, and nothing else."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date, datetime
from enum import Enum, auto

from django.utils.translation import gettext

from novaberg_admin.errors import Invalid
from timeline.dates.phrases import whole_phrase
from timeline.dates.phrases.days import Days, Unit, one_day
from timeline.dates.phrases.pieces import Clock, When
from timeline.dates.phrases.reading import Reading
from timeline.dates.phrases.resolve import period_on
from timeline.periods import DAY, Period, Precision, instant, local

MAX_LENGTH = 100
# After a space, "14:00-15:30" is a span; only seconds make the minus an offset.
ISO_TIME = re.compile(
    r"\d{4}-?\d\d-?\d\d(?:T| (?=\d\d:\d\d(?::| ?[Z+])))[\d:.]+(?: ?Z| ?[-+][\d:]+)?"
)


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
    with _refusing(field):
        return _read(text, reference, local(reference).date(), direction)


def read_period(text: str, now: datetime, field: str = "start", yearly: bool = False) -> Period:
    return read_date(text, now, Direction.THIS_YEAR if yearly else Direction.AHEAD, field).period


def read_moment(text: str, now: datetime, field: str) -> datetime:
    """An ISO time exactly, and any other text as the start of its period."""
    try:
        return instant(datetime.fromisoformat(text), field)
    except ValueError:
        return read_period(text, now, field).start


def read_change(
    text: str, before: Period, now: datetime, direction: Direction = Direction.AHEAD
) -> Period:
    """A new start for `before`: a time alone keeps its day, and a day alone keeps its time."""
    today = local(now).date()
    with _refusing("start"):
        period = _read(text, now, today, direction, None if before.coarse else before).period
        if before.timed and period.precision is Precision.DAY and not period.end:
            start = datetime.combine(period.first_day, before.start.time())
            return Period.checked(start, before.precision)
        return period


def read_end(text: str, period: Period, now: datetime, field: str = "end") -> Period:
    """The period, ending as typed. A time alone is the next such time after its start."""
    with _refusing(field):
        typed = _read(text, now, period.first_day, Direction.AHEAD)
        last = typed.period
        if last.timed and last.end:
            raise Invalid(gettext("The end must be one date or time, not a span."))
        if not typed.has_day and last.start < period.start:
            last = _read(text, now, period.first_day + DAY, Direction.AHEAD).period
        finer = min(period.precision, last.precision, key=list(Precision).index)
        return Period.checked(period.start, finer, last.start if last.timed else last.last_day)


@contextmanager
def _refusing(field: str) -> Iterator[None]:
    try:
        yield
    except Invalid as refusal:
        raise Invalid(refusal.message, field=field) from None


def _read(
    text: str, now: datetime, since: date, direction: Direction, on: Period | None = None
) -> TypedDate:
    """Occurrences count from `since`. A time alone is on that day, or on the first of `on`."""
    text = _tidied(text)
    if ISO_TIME.fullmatch(text.upper()):
        with suppress(ValueError):
            moment = datetime.fromisoformat(text[:11].upper() + text[11:].replace(" ", "").upper())
            return TypedDate((Period.checked(moment, Precision.MINUTE),), True, True)
    reading = Reading(text, local(now), typed=True)
    match whole_phrase(reading):
        case Clock() as clock:
            days = [one_day(on.first_day if on else since)]
            return TypedDate(_periods(days, clock), has_day=False, has_time=True)
        case When() as when if days := _occurrences(when, since, direction):
            return TypedDate(_periods(days, when.clock), has_day=True, has_time=bool(when.clock))
        case _ if reading.refusals:
            raise reading.refusals[0]
        case When():
            raise Invalid(gettext("The calendar has no “%s”.") % text)
    message = gettext(
        "“%s” is not a date that can be read. "
        "Try 3.6., 2026-06-03, June 2026, Q3 2026 or tomorrow 14:00."
    )
    raise Invalid(message % text)


def _tidied(text: str) -> str:
    if len(text) > MAX_LENGTH:
        raise Invalid(gettext("A date has at most %d characters.") % MAX_LENGTH)
    if not text.strip():
        raise Invalid(gettext("Enter a date."))
    return " ".join(re.sub("[‐-―−]", "-", unicodedata.normalize("NFKC", text)).split())


def _occurrences(when: When, since: date, direction: Direction) -> list[Days]:
    every = when.around(since)
    if not when.cycle:
        return every
    if direction is Direction.THIS_YEAR and when.cycle is Unit.YEAR:
        return [days for days in every if days.first.year <= since.year][-1:]
    earlier = [days for days in every if days.first <= since][-1:]
    later = [days for days in every if days.last >= since][:1]
    both = list(dict.fromkeys(earlier + later if direction is Direction.BACK else later + earlier))
    if direction is Direction.NEAREST:
        both.sort(key=lambda days: max(days.first - since, since - days.last))
    return both


def _periods(occurrences: list[Days], clock: Clock | None) -> tuple[Period, ...]:
    """A time that the clocks skip is refused as the best reading, and left out as another."""
    starts = clock.starts if clock else (None,)
    best, *others = [(days, start) for days in occurrences for start in starts]
    periods = [period_on(*best, clock, datetime.combine)]
    for days, start in others:
        with suppress(Invalid):
            periods.append(period_on(days, start, clock, datetime.combine))
    return tuple(periods)
