"""Which entries fall into a stretch of time, with the yearly ones on each of their dates."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q, QuerySet

from novaberg_admin.access.grants import Access
from timeline.models import Entry
from timeline.moves import MOVED
from timeline.periods import DAY, MONTH_STEPS, Period
from timeline.types import ANCHOR, APPOINTMENT, YEARLY_TYPES


class Occurrence(NamedTuple):
    entry: Entry
    period: Period


def selected(
    access: Access,
    office_days: set[int],
    *,
    type: str = "",
    flag: str = "",
    anchors: bool = False,
    state: str = "active",
) -> QuerySet[Entry]:
    """The entries that pass the filters. Anchors are left out until they are asked for."""
    rows = Entry.objects.of(access).filter(active=state == "active").exclude(MOVED)
    if type:
        rows = rows.filter(type=type)
    elif not anchors:
        rows = rows.exclude(type=ANCHOR)
    if flag:
        rows = rows.filter(**{flag: True})
    if flag == "conflict_check":
        rows = rows.exclude(type=APPOINTMENT, pk__in=office_days)
    return rows


def near(rows: QuerySet[Entry], since: datetime, until: datetime) -> QuerySet[Entry]:
    """All of the rows that can touch the stretch, and few others."""
    reaches = (
        Q(start__gt=since - 2 * DAY)
        | Q(end__gt=since - 2 * DAY)
        | Q(start__gt=since - 367 * DAY, precision__in=MONTH_STEPS)
        | Q(recurring=True)
        | Q(type__in=YEARLY_TYPES)
    )
    return rows.filter(reaches, start__lt=until)


def dates(period: Period, yearly: bool, since: datetime, until: datetime) -> Iterator[Period]:
    if yearly:
        yield from period.yearly(since, until)
    elif period.start < until and period.until > since:
        yield period


def occurrences(rows: QuerySet[Entry], since: datetime, until: datetime) -> list[Occurrence]:
    """In order of time, and the longer one first."""
    found = [
        Occurrence(entry, period)
        for entry in near(rows, since, until).defer("details", "themes", "entity_ids")
        for period in dates(entry.period, entry.yearly, since, until)
    ]
    return sorted(
        found,
        key=lambda each: (each.period.start, -each.period.last_day.toordinal(), each.entry.pk),
    )
