"""Entries that stand in each other's way."""

import re
from collections.abc import Collection, Mapping
from datetime import datetime
from typing import TypeVar

from novaberg_admin.access.grants import Access
from novaberg_admin.language.folding import fold
from timeline import office
from timeline.models import Entry
from timeline.periods import DAY, YEARS, Period, day_start
from timeline.schedule import Occurrence, dates, near, selected
from timeline.types import APPOINTMENT

MOST_NAMED = 20
Key = TypeVar("Key")

_FILLERS = re.compile(r"der|die|das|dem|den|und|mit|bei|beim|von|vom|zum|zur|fuer|the|and|with|for")


def conflicts(access: Access, entry: Entry, office_days: set[int]) -> list[Occurrence]:
    """The first entries that overlap this one, if both have the overlap check."""
    if not entry.conflict_check:
        return []
    period = entry.period
    rivals = selected(access, office_days, flag="conflict_check").exclude(pk=entry.pk)
    found = []
    for rival in near(rivals, period.start, _until(entry)).defer("details").order_by("start", "pk"):
        if met := _meeting(period, entry.yearly, rival.period, rival.yearly):
            found.append(Occurrence(rival, met))
            if len(found) == MOST_NAMED:
                break
    return found


def first_conflicts(access: Access, entries: Collection[Entry]) -> list[Occurrence]:
    """The conflicts of the first of these stored entries that has any, in a few queries."""
    if not entries:
        return []
    office_days = office.remembered(access)
    rows = selected(access, office_days, flag="conflict_check").defer("details")
    since, until = min(entry.period.start for entry in entries), max(map(_until, entries))
    clashing = overlapping({row.pk: (row.period, row.yearly) for row in near(rows, since, until)})
    first = next((entry for entry in entries if entry.pk in clashing), None)
    return conflicts(access, first, office_days) if first else []


def _until(entry: Entry) -> datetime:
    return entry.period.in_year(YEARS.stop).start if entry.yearly else entry.period.until


def _meeting(own: Period, yearly: bool, other: Period, other_yearly: bool) -> Period | None:
    """The other's first occurrence that overlaps one of our own."""
    since, until = own.start, own.until
    if yearly:
        # Two yearly entries meet within one leap cycle, or never.
        since = max(own.start, other.start)
        until = since + 5 * 366 * DAY
    for theirs in dates(other, other_yearly, since, until):
        if any(dates(own, yearly, theirs.start, theirs.until)):
            return theirs
    return None


def overlapping(booked: Mapping[Key, tuple[Period, bool]]) -> set[Key]:
    """Which of many periods, each yearly or not, overlap any other."""
    years = {day.year for period, _ in booked.values() for day in (period.start, period.last_day)}
    spans = [
        (each.start, each.until, key)
        for key, (period, yearly) in booked.items()
        for each in (
            [period.in_year(year) for year in years if year >= period.start.year]
            if yearly
            else [period]
        )
    ]
    spans.sort(key=lambda span: span[0])
    found: set[Key] = set()
    longest = None
    for start, until, key in spans:
        if longest and start < longest[0] and key != longest[1]:
            found |= {key, longest[1]}
        if not longest or until > longest[0]:
            longest = until, key
    return found


def duplicates(access: Access, entry: Entry) -> list[Occurrence]:
    """Appointments of the same day that share a title word, which Novaberg takes for one."""
    period, words = entry.period, _words(entry.title)
    if entry.type != APPOINTMENT or not words:
        return []
    same_day = (
        selected(access, set(), type=APPOINTMENT)
        .filter(start__gte=day_start(period.first_day), start__lt=day_start(period.first_day + DAY))
        .exclude(pk=entry.pk)
    )
    alike = [other for other in same_day.order_by("start", "pk") if words & _words(other.title)]
    return [Occurrence(other, other.period) for other in alike[:MOST_NAMED]]


def _words(title: str) -> set[str]:
    return {word for word in re.findall(r"\w{3,}", fold(title)) if not _FILLERS.fullmatch(word)}
