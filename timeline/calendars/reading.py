"""From a calendar file to the entries that it describes."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from django.utils.translation import gettext as _

from novaberg_admin.errors import Invalid
from novaberg_admin.text import checked_name
from timeline import types
from timeline.calendars.limits import Budget
from timeline.calendars.rules import Window, is_anniversary, is_endless, rules_of
from timeline.calendars.series import Series, Slot, clock_of, grouped, slots
from timeline.calendars.source import CalendarFile, Component, Length
from timeline.calendars.writing import OFFICE_DAY, PRECISION, TYPE
from timeline.periods import DAY, Period, Precision
from timeline.revision import DETAILS_LENGTH, TITLE_LENGTH, checked_details

Report = Callable[[int, int], None]
"""Hears how many of how many are done."""

_BIRTHDAY = re.compile(r"geburtstag|birthday|\bb-?day\b|\bgeb\.|🎂", re.IGNORECASE)


class Item(NamedTuple):
    """One entry, as the file has it."""

    slot: str
    title: str
    details: str | None
    period: Period


@dataclass(slots=True)
class Event:
    key: str
    origin: Item | None
    """Its first date, be that outside the window. None if it gives no entry."""
    type: str
    """What it seems to be."""
    office_day: bool
    yearly: bool
    items: list[Item]
    window: Window | None
    """Within it, an entry of an earlier import that is not among the items has been cancelled."""

    def as_yearly(self) -> "Event":
        """A birthday is one entry, however many dates the file lists for it."""
        if not self.origin or all(not item.slot for item in self.items):
            return self
        window = self.window and Window()
        return replace(self, yearly=True, items=[self.origin._replace(slot="")], window=window)


class Skipped(NamedTuple):
    title: str
    reason: str


class Cancelled(NamedTuple):
    title: str
    when: str


@dataclass
class Reading:
    events: list[Event] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    cancelled: list[Cancelled] = field(default_factory=list)
    unknown_zones: list[str] = field(default_factory=list)


def read(
    data: bytes,
    window: Window,
    today: date,
    report: Report = lambda done, total: None,
    assume_zone: bool = False,
) -> Reading:
    """With `assume_zone`, times in an unknown zone are local."""
    file = CalendarFile(data, assume_zone)
    reader, found = _Reader(file, window, today), list(grouped(file.events))
    for number, series in enumerate(found):
        report(number, len(found))
        reader.read(series)
    for task in file.tasks:
        reader.skip(Component(task, file.zones), _("It is a task, and only events are imported."))
    return replace(reader.reading, unknown_zones=file.zones.unknown)


@dataclass
class _Reader:
    file: CalendarFile
    window: Window
    today: date
    reading: Reading = field(default_factory=Reading)
    budget: Budget = field(default_factory=Budget)

    def read(self, series: Series) -> None:
        main = Component(series.main, self.file.zones) if series.main else None
        exceptions = [Component(block, self.file.zones) for block in series.exceptions]
        with self._skipping(main or exceptions[0]):
            event = self._event(series.key, main, exceptions)
            if event.items or event.window:
                self.reading.events.append(event)
        self.budget.check()

    def skip(self, component: Component, reason: str) -> None:
        self.reading.skipped.append(Skipped(component.loose_text("SUMMARY"), reason))

    def _event(self, key: str, main: Component | None, exceptions: list[Component]) -> Event:
        first = main or exceptions[0]
        dates, window, yearly = self._dates(main, exceptions)
        skipped_before = len(self.reading.skipped)
        items = list(self._items(dates))
        is_whole = main and len(self.reading.skipped) == skipped_before
        if yearly and (exceptions or first.raw("EXDATE") or first.raw("RDATE")):
            self.skip(first, _("It arrives as a yearly entry, without its exceptions."))
        origin = items[0] if items else None
        if main and origin and origin.slot:
            origin = _Described.of(main).item(Slot("", main))
        name = first.loose_text(TYPE)
        if name not in types.EDITABLE_TYPES:
            name = _likely_type(first, yearly, bool(origin and origin.period.timed))
        office_day = first.says(OFFICE_DAY, "TRUE")
        return Event(key, origin, name, office_day, yearly, items, window if is_whole else None)

    def _dates(
        self, main: Component | None, exceptions: list[Component]
    ) -> tuple[list[Slot], Window, bool]:
        """Its slots, the window in which those are all that it has, and whether it is yearly."""
        rules, window = [], self.window
        if main:
            repeats = exceptions or main.raw("RRULE") or main.raw("RDATE")
            if not repeats or main.is_cancelled:
                return [Slot("", main)], Window(), False
            rules = rules_of(main, clock_of(main))
            if len(rules) == 1 and is_anniversary(rules[0], main.start):
                return [Slot("", main)], Window(), True
        if any(map(is_endless, rules)):
            window = window.around(self.today)
        return list(slots(main, rules, exceptions, window, self.budget)), window, False

    def _items(self, dates: list[Slot]) -> Iterator[Item]:
        described: dict[Component, _Described | None] = {}
        for slot in dates:
            source = slot.component
            if source.is_cancelled:
                self._note_cancelled(slot)
                continue
            if source not in described:
                described[source] = None
                with self._skipping(source):
                    described[source] = _Described.of(source)
            if description := described[source]:
                self.budget.entries += 1
                self.budget.text_bytes += description.size
                self.budget.check()
                with self._skipping(source):
                    yield description.item(slot)

    def _note_cancelled(self, slot: Slot) -> None:
        when = ""
        with suppress(Invalid, OverflowError):
            day = date.fromisoformat(slot.name[:10]) if slot.name else slot.component.start
            when = Period.checked(day, Precision.DAY).label
        self.reading.cancelled.append(Cancelled(slot.component.loose_text("SUMMARY"), when))
        self.budget.entries += 1

    @contextmanager
    def _skipping(self, component: Component) -> Iterator[None]:
        try:
            yield
        except Invalid as refusal:
            self.skip(component, refusal.message)
        except OverflowError:
            self.skip(component, _("Its dates lie beyond the calendar."))


def _likely_type(component: Component, yearly: bool, timed: bool) -> str:
    if not yearly:
        return types.APPOINTMENT if timed else types.REMINDER
    said = f"{component.loose_text('SUMMARY')} {component.loose_text('CATEGORIES')}"
    return types.BIRTHDAY if _BIRTHDAY.search(said) else types.ANNIVERSARY


class _Described(NamedTuple):
    """What all repeats of a component share."""

    title: str
    details: str | None
    start: date
    length: Length
    precision: str
    size: int

    @classmethod
    def of(cls, component: Component) -> "_Described":
        start, length = component.start, component.length
        summary = component.text("SUMMARY") or _("Untitled")
        title = checked_name(summary, "title", DETAILS_LENGTH)
        parts = [component.text("DESCRIPTION"), component.text("LOCATION")]
        if len(title) > TITLE_LENGTH:
            parts.insert(0, title)
            title = title[: TITLE_LENGTH - 1] + "…"
        details = checked_details("\n\n".join(filter(None, parts)))
        # Exchange gives some all-day events as times, from midnight to midnight in their zone.
        all_day = component.says("X-MICROSOFT-CDO-ALLDAYEVENT", "TRUE")
        if all_day and isinstance(start, datetime) and start.time() == time.min:
            start, length = start.date(), Length(days=round(length.total / DAY) * DAY)
        size = len(f"{title}{details or ''}".encode())
        return cls(title, details, start, length, component.loose_text(PRECISION), size)

    def item(self, slot: Slot) -> Item:
        start, length = slot.start or self.start, slot.length or self.length
        if length.total < timedelta():
            raise Invalid(_("The end is before the start."))
        if isinstance(start, datetime) and isinstance(self.start, datetime):
            end = (start + length.days).astimezone(UTC) + length.exact
            lasts = length.total + timedelta(seconds=start.second) >= timedelta(minutes=1)
            # A repeat in the hour that the clocks skip falls an hour later, as in any calendar.
            start = start.astimezone(UTC) if slot.name else start
            period = Period.checked(start, Precision.MINUTE, end if lasts else None)
        else:
            day = start.date() if isinstance(start, datetime) else start
            period = Period.checked(day, Precision.DAY, day + max(length.total, DAY) - DAY)
        return Item(slot.name, self.title, self.details, self._as_exported(period))

    def _as_exported(self, period: Period) -> Period:
        """Our own files name the precision, which holds as long as the dates still fit it."""
        if self.precision:
            with suppress(Invalid):
                stated = Period.checked(period.start, self.precision, period.end)
                if extent(stated) == extent(period):
                    return stated
        return period


def extent(period: Period) -> tuple[date, date | None]:
    """All that any calendar program can tell of a period."""
    if not period.timed:
        return period.first_day, period.last_day
    start = period.start.replace(second=0, microsecond=0)
    end = period.end and period.end.replace(second=0, microsecond=0)
    return start, end if end != start else None
