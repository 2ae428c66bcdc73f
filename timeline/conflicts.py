"""Entries that stand in each other's way."""

from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from typing import TypeVar

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Conflict
from novaberg_admin.language.tokens import word_set
from timeline import office
from timeline.models import Entry
from timeline.periods import DAY, YEARS, Period, day_start
from timeline.schedule import Occurrence, dates, near, occurrences, selected
from timeline.types import APPOINTMENT

MOST_NAMED = 20
Key = TypeVar("Key")
Bookings = Mapping[Key, tuple[Period, bool]]
"""Each period, and whether it is yearly."""

_FILLERS = word_set("der die das dem den und mit bei beim von vom zum zur für the and with for")


class Overlap(Conflict):
    def __init__(self, entry: Entry, found: list[Occurrence]) -> None:
        described = [
            {"id": other.pk, "title": other.title, "start": period.start, "end": period.end}
            for other, period in found
        ]
        message = _("“%(own)s” would overlap “%(title)s” (%(when)s).")
        first = {"own": entry.title, "title": found[0].entry.title, "when": found[0].period.label}
        super().__init__(message % first, conflicts=described)


def booked(access: Access, office_days: set[int]) -> QuerySet[Entry]:
    """The active entries that have the overlap check."""
    return selected(access, office_days, flag="conflict_check").defer("details")


def conflicts(entry: Entry, rivals: QuerySet[Entry]) -> list[Occurrence]:
    """The first of the rivals that overlap this entry, if it has the overlap check."""
    if not entry.conflict_check:
        return []
    period, found = entry.period, []
    others = near(rivals.exclude(pk=entry.pk), period.start, _until(entry))
    for rival in others.order_by("start", "pk"):
        if met := _meeting(period, entry.yearly, rival.period, rival.yearly):
            found.append(Occurrence(rival, met))
            if len(found) == MOST_NAMED:
                break
    return found


def rivals_of(entries: Collection[Entry], rivals: QuerySet[Entry]) -> dict[int, Entry]:
    """For each of many entries that overlaps any of the rivals, one of those. In one query."""
    if not entries:
        return {}
    since, until = min(entry.period.start for entry in entries), max(map(_until, entries))
    others = {rival.pk: rival for rival in near(rivals, since, until)}
    found = overlapping(bookings(entries), bookings(others.values()))
    return {pk: others[rival] for pk, rival in found.items()}


def require_free(entries: Collection[Entry], rivals: QuerySet[Entry]) -> None:
    clashing = rivals_of(entries, rivals)
    for entry in entries:
        if entry.pk in clashing and (found := conflicts(entry, rivals)):
            raise Overlap(entry, found)


def clashes(
    access: Access, office_days: set[int], shown: Collection[Occurrence]
) -> dict[Occurrence, Occurrence]:
    """For each booked date on a page, one that overlaps it, though a filter may hide that."""
    own = {
        each: (each.period, False)
        for each in shown
        if each.entry.active and office.flags_of(each.entry, office_days).conflict_check
    }
    if not own:
        return {}
    since, until = min(each.period.start for each in own), max(each.period.until for each in own)
    rivals = occurrences(booked(access, office_days), since, until)
    return overlapping(own, {each: (each.period, False) for each in rivals})


def bookings(entries: Iterable[Entry]) -> Bookings[int]:
    return {entry.pk: (entry.period, entry.yearly) for entry in entries}


def overlapping(own: Bookings[Key], rivals: Bookings[Key]) -> dict[Key, Key]:
    """For each own booking that overlaps a rival other than itself, one such rival."""
    found: dict[Key, Key] = {}
    unmet: list[tuple[datetime, Key]] = []
    longest: tuple[datetime, Key] | None = None
    for period, key in _in_order({**rivals, **own}):
        start, until = period.start, period.until
        if key in rivals:
            found |= {other: key for end, other in unmet if end > start and other != key}
            unmet = []
        if key in own:
            if longest and longest[0] > start and longest[1] != key:
                found[key] = longest[1]
            else:
                unmet.append((until, key))
        if key in rivals and (not longest or until > longest[0]):
            longest = until, key
    return found


def duplicates(access: Access, entry: Entry) -> list[Occurrence]:
    """Appointments of the same day that share a title word, which Novaberg takes for one."""
    day, words = entry.period.first_day, _words(entry.title)
    if entry.type != APPOINTMENT or not words:
        return []
    on_the_day = Q(start__gte=day_start(day), start__lt=day_start(day + DAY))
    others = selected(access, set(), type=APPOINTMENT).filter(on_the_day).exclude(pk=entry.pk)
    alike = [other for other in others.order_by("start", "pk") if words & _words(other.title)]
    return [Occurrence(other, other.period) for other in alike[:MOST_NAMED]]


def _in_order(every: Bookings[Key]) -> list[tuple[Period, Key]]:
    """A yearly booking counts in each year in which any other begins or ends."""
    periods = [period for period, _yearly in every.values()]
    years = {day.year for period in periods for day in (period.start, period.last_day)}
    spans = [(period, key) for key, (period, yearly) in every.items() if not yearly]
    for key, (period, yearly) in every.items():
        if yearly:
            spans += [(period.in_year(year), key) for year in years if year >= period.start.year]
    return sorted(spans, key=lambda span: span[0].start)


def _until(entry: Entry) -> datetime:
    return entry.period.in_year(YEARS.stop).start if entry.yearly else entry.period.until


def _meeting(own: Period, yearly: bool, other: Period, other_yearly: bool) -> Period | None:
    """The other's first occurrence that overlaps one of our own."""
    since, until = own.start, own.until
    if yearly:
        # Two yearly entries meet within one leap cycle, or never.
        since = max(own.start, other.start)
        until = own.in_year(since.year + 5).until
    for theirs in dates(other, other_yearly, since, until):
        if any(dates(own, yearly, theirs.start, theirs.until)):
            return theirs
    return None


def _words(title: str) -> set[str]:
    return {word for word in word_set(title) if len(word) > 2 and word not in _FILLERS}
