"""From a calendar file to the entries that it describes."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from typing import NamedTuple

from django.utils.translation import gettext as _
from icalendar.parser import unescape_backslash

from novaberg_admin.errors import Invalid
from novaberg_admin.text import checked_name
from timeline import types
from timeline.calendars.repeats import Window
from timeline.calendars.series import Budget, Series, Slot, grouped, start_of
from timeline.calendars.source import CalendarFile, Component, Length
from timeline.calendars.writing import OFFICE_DAY, PRECISION, TYPE
from timeline.periods import DAY, Period, Precision
from timeline.revision import DETAILS_LENGTH, TITLE_LENGTH, checked_details

Report = Callable[[float], None]
"""Hears how much of a job is done, from 0 to 1."""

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
    title: str
    type: str
    """What it seems to be."""
    office_day: bool
    yearly: bool
    items: list[Item]
    window: Window | None
    """Within it, an entry of an earlier import that is not among the items has been cancelled."""


class Skipped(NamedTuple):
    title: str
    reason: str


@dataclass
class Reading:
    events: list[Event] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)

    @contextmanager
    def skipping(self, component: Component) -> Iterator[None]:
        try:
            yield
        except Invalid as refusal:
            self.skip(component, refusal.message)
        except OverflowError:
            self.skip(component, _("Its dates lie beyond the calendar."))

    def skip(self, component: Component, reason: str) -> None:
        title = unescape_backslash(component.raw("SUMMARY")[:1000].decode(errors="replace"))
        self.skipped.append(Skipped(title[:TITLE_LENGTH], reason))


def read(data: bytes, window: Window, today: date, report: Report = lambda share: None) -> Reading:
    file, budget, reading = CalendarFile(data), Budget(), Reading()
    # Counting comes first, so that a file that gives too much is refused at once.
    counted = []
    for series in grouped(file.events):
        with reading.skipping(series.first):
            series.count(window, today, budget)
            counted.append(series)
    for number, series in enumerate(counted):
        report(number / len(counted))
        with reading.skipping(series.first):
            reading.events.append(_event(series, reading))
    for task in file.tasks:
        reading.skip(task, _("It is a task, and only events are imported."))
    return reading


def _event(series: Series, reading: Reading) -> Event:
    first, slots, items = series.first, series.slots(), []
    own = _Described.of(first) if any(slot.component is first for slot in slots) else None
    described = cache(_Described.of) if series.exceptions else _Described.of
    for slot in slots:
        if own and slot.component is first:
            items.append(own.item(slot))
            continue
        with reading.skipping(slot.component):
            items.append(described(slot.component).item(slot))
    window = series.window if len(items) == len(slots) else None
    if series.yearly and (series.exceptions or first.raw("EXDATE") or first.raw("RDATE")):
        reading.skip(first, _("It arrives as a yearly entry, without its exceptions."))
    title = own.title if own else items[0].title if items else ""
    name = first.text(TYPE)
    if name not in types.EDITABLE_TYPES:
        name = _likely_type(first, series.yearly, bool(items) and items[0].period.timed)
    office_day = first.raw(OFFICE_DAY).upper() == b"TRUE"
    return Event(series.key, title, name, office_day, series.yearly, items, window)


def _likely_type(component: Component, yearly: bool, timed: bool) -> str:
    if not yearly:
        return types.APPOINTMENT if timed else types.REMINDER
    said = component.text("SUMMARY") + " " + component.text("CATEGORIES")
    return types.BIRTHDAY if _BIRTHDAY.search(said) else types.ANNIVERSARY


class _Described(NamedTuple):
    """What all repeats of a component share."""

    title: str
    details: str | None
    start: date
    length: Length
    precision: str

    @classmethod
    def of(cls, component: Component) -> "_Described":
        start = start_of(component)
        summary = component.text("SUMMARY").strip() or _("Untitled")
        title = checked_name(summary, "title", DETAILS_LENGTH)
        parts = [component.text("DESCRIPTION").strip(), component.text("LOCATION").strip()]
        if len(title) > TITLE_LENGTH:
            parts.insert(0, title)
            title = title[: TITLE_LENGTH - 1] + "…"
        details = checked_details("\n\n".join(filter(None, parts)))
        length = component.length(start)
        # Exchange gives some all-day events as times, from midnight to midnight in their zone.
        all_day = component.raw("X-MICROSOFT-CDO-ALLDAYEVENT").upper() == b"TRUE"
        if all_day and isinstance(start, datetime) and start.time() == time.min:
            start, length = start.date(), Length(days=round(length.total / DAY) * DAY)
        return cls(title, details, start, length, component.text(PRECISION))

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
