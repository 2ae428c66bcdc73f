"""All events that share a UID. recurring-ical-events works out their dates."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time
from typing import Any, NamedTuple

import recurring_ical_events as recurring
from django.utils.timezone import get_default_timezone
from icalendar import Event, vRecur

from timeline.calendars.limits import Budget
from timeline.calendars.rules import Clock, Window, ever_matches
from timeline.calendars.source import Component, Length, raw
from timeline.periods import YEARS


class Series(NamedTuple):
    key: str
    main: bytes | None
    exceptions: Sequence[bytes] = ()


class Slot(NamedTuple):
    """One entry to be."""

    name: str
    """Empty for a single event. Otherwise the day on which it was first planned."""
    component: Component
    start: date | None = None
    """For a repeat, which starts later than its component."""
    length: Length | None = None
    """For a repeat that lasts longer or shorter than its component."""


def digest(uid: bytes) -> str:
    return hashlib.sha256(uid).hexdigest()[:24]


def grouped(events: list[bytes]) -> Iterator[Series]:
    by_uid: dict[bytes, list[bytes]] = defaultdict(list)
    for event in events:
        by_uid[raw(event, "UID")].append(event)
    for uid, members in by_uid.items():
        members.sort(key=lambda each: _number(raw(each, "SEQUENCE")))
        exceptions = [each for each in members if uid and raw(each, "RECURRENCE-ID")]
        mains = [each for each in members if not (uid and raw(each, "RECURRENCE-ID"))]
        if uid and len(mains) > 1:
            latest = _number(raw(mains[-1], "SEQUENCE"))
            mains = [each for each in mains if _number(raw(each, "SEQUENCE")) == latest]
        # Some programs leave the UID out, or give all events the same.
        named = {raw(each, "DTSTART") + raw(each, "SUMMARY"): each for each in mains}
        if uid and len(named) <= 1:
            yield Series(digest(uid), next(iter(named.values()), None), exceptions)
            continue
        for name, main in named.items():
            yield Series(digest(uid + name), main, exceptions)
            exceptions = []


def clock_of(event: Component) -> Clock:
    if isinstance(event.start, datetime):
        return Clock(event.start.tzinfo or get_default_timezone(), timed=True)
    return Clock(get_default_timezone(), timed=False)


class _Adapter(recurring.EventAdapter):
    """A component's times on the series' clock. It has no end, as a date counts by its start."""

    def __init__(self, source: Component, clock: Clock) -> None:
        self.source, self.event = source, Event()
        planned = source.time("RECURRENCE-ID")
        self.event.add("DTSTART", clock.face(source.time("DTSTART") or planned or source.start))
        self.event.add("SEQUENCE", _number(source.raw("SEQUENCE")))
        if planned:
            reach = source.values("RECURRENCE-ID")[0].params.get("RANGE", "")
            self.event.add("RECURRENCE-ID", clock.face(planned), {"RANGE": reach})
        super().__init__(self.event)

    def is_in_span(self, span_start: Any, span_stop: Any) -> bool:
        return bool(span_start <= self.recurrence_ids[0] <= span_stop)


class _Date(recurring.Occurrence):
    """Lies where it was first planned, so that a move out of the window isn't a cancellation."""

    def __init__(self, adapter: Any, start: Any) -> None:
        super().__init__(adapter, start, start)
        self.source: Component = adapter.source
        self.repeat: datetime | None = start
        self.planned = start - adapter.move_recurrences_by if start else adapter.recurrence_ids[0]

    def is_in_span(self, span_start: Any, span_stop: Any) -> bool:
        return bool(span_start <= self.planned <= span_stop)


class _Series(recurring.Series):
    def is_outdated(self, exception: Any) -> bool:
        is_older = self.recurrence.has_core and exception.sequence < self.recurrence.sequence
        return bool(is_older and not exception.this_and_future)

    def skip_core_modification(self, modification: Any) -> bool:
        """Asked of exceptions that match no date. Some programs keep those of an earlier rule."""
        return self.is_outdated(modification)

    def occurrence(self, adapter: Any, start: Any = None, end: Any = None) -> _Date:
        return _Date(adapter, start)


def slots(
    main: Component | None,
    rules: list[vRecur],
    exceptions: list[Component],
    window: Window,
    budget: Budget,
) -> Iterator[Slot]:
    """The dates within the window, cancelled ones included."""
    clock = clock_of(main or exceptions[0])
    since = datetime.combine(window.first or date(YEARS.start, 1, 1), time.min)
    until = datetime.combine(window.last or date(YEARS.stop, 1, 1), time.max)
    adapters = [_Adapter(each, clock) for each in reversed(exceptions)]
    lengths = {clock.face(at): n for at, n in main.times("RDATE").items()} if main else {}
    try:
        if main:
            adapters.append(_repeating(main, rules, clock, adapters, budget))
        series = _Series(adapters)
        _count(series, since, until, budget)
        dates: list[Any] = sorted(series.between(since, until), key=lambda each: each.planned)
    except (ValueError, IndexError, TypeError):
        raise (main or exceptions[0]).unreadable("RRULE") from None
    is_series = rules or len(dates) > 1 or not all(map(series.is_outdated, series.modifications))
    numbers: Counter[date] = Counter()
    for each in dates:
        day = each.planned.date()
        numbers[day] += 1
        name = f"{day}#{numbers[day]}" if is_series or not each.repeat else ""
        start = each.repeat and each.repeat.replace(tzinfo=clock.zone)
        yield Slot(name, each.source, start, lengths.get(each.repeat))


def _repeating(
    main: Component, rules: list[vRecur], clock: Clock, exceptions: list[_Adapter], budget: Budget
) -> _Adapter:
    adapter = _Adapter(main, clock)
    for rule in rules:
        if ever_matches(rule, clock.face(main.start)):
            adapter.event.add("RRULE", rule)
        else:
            budget.dry_rules += 1
        budget.check()
    # Some programs also exclude the date that they move, and the library would drop it.
    moved = {each.recurrence_ids[0] for each in exceptions if each.sequence >= adapter.sequence}
    for excluded in main.times("EXDATE"):
        if (face := clock.face(excluded)) not in moved:
            adapter.event.add("EXDATE", face if isinstance(excluded, datetime) else excluded)
    for added in main.times("RDATE"):
        adapter.event.add("RDATE", clock.face(added))
    return adapter


def _count(series: _Series, since: datetime, until: datetime, budget: Budget) -> None:
    """The library lists all dates at once, be they one each second. It keeps those seen here."""
    until += max(each.extend_query_span_by[1] for each in series.components)
    excluded = len(series.recurrence.check_exdates_datetime)
    for rule in getattr(series.recurrence, "rrules", []):
        coming = 0
        for moment in rule:
            if moment > until:
                break
            budget.repeats += 1
            if moment >= since:
                coming += 1
            if budget.repeats % 1000 == 0:
                budget.check(coming - excluded)
        budget.check(coming - excluded)


def _number(sequence: bytes) -> int:
    return int(sequence[:9]) if sequence.isdigit() else 0
