"""Which entries fall into a stretch of time, with the yearly ones on each of their dates."""

from collections.abc import Iterator
from datetime import MAXYEAR, date, datetime
from typing import NamedTuple

from django.db.models import Q, QuerySet

from novaberg_admin.access.grants import Access
from timeline.models import Entry
from timeline.moves import MOVED
from timeline.periods import DAY, MONTH_STEPS, Period, day_start
from timeline.types import ANCHOR, APPOINTMENT, YEARLY_TYPES


class Occurrence(NamedTuple):
    entry: Entry
    period: Period

    @property
    def place(self) -> tuple[float, int, int]:
        """In order of time, and the longer one first."""
        return self.period.start.timestamp(), -self.period.last_day.toordinal(), self.entry.pk


def selected(
    access: Access,
    office_days: set[int],
    *,
    type: str | None = None,
    flag: str | None = None,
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
    found = [
        Occurrence(entry, period)
        for entry in near(rows, since, until).defer("details", "themes", "entity_ids")
        for period in dates(entry.period, entry.yearly, since, until)
    ]
    return sorted(found, key=lambda each: each.place)


def touching(rows: QuerySet[Entry], first: date | None, last: date | None) -> QuerySet[Entry]:
    """The rows that have a date on any of these local days. Either end may be open."""
    since, until = (
        day_start(first or date.min + DAY),
        day_start((last or date(MAXYEAR, 1, 1)) + DAY),
    )
    rows = near(rows, since, until)
    earlier = rows.filter(start__lt=since).only("start", "end", "precision", "type", "recurring")
    reaching = [e.pk for e in earlier if any(dates(e.period, e.yearly, since, until))]
    return rows.filter(Q(start__gte=since) | Q(pk__in=reaching))
