"""Memories by year, month and day, as cells that grow darker with their count."""

from calendar import Calendar
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from math import ceil
from typing import NamedTuple

from django.utils.formats import date_format

from memory.query.facets import Periods, by_month
from memory.query.filters import Filters
from memory.ui.links import bundle_url, last_of_month
from novaberg_admin.access.grants import Access

LEVELS = 4
FIRST_REAL_YEAR = 1800
"""A birthday without a year is stored in one long past."""
ANCHOR, WRITTEN = "anchor", "written"


class Cell(NamedTuple):
    label: str
    number: int
    url: str
    heat: int = 0
    is_open: bool = False


@dataclass(frozen=True)
class HeatMap:
    access: Access
    by: str
    periods: Periods

    @cached_property
    def months(self) -> dict[date, int]:
        counted = by_month(self.periods)
        return {month: n for month, n in counted.items() if month.year >= FIRST_REAL_YEAR}

    def years(self, opened: date | None) -> list[tuple[Cell, list[Cell]]]:
        peak = max(self.months.values(), default=0)

        def cell(month: date) -> Cell:
            url = self.access.url("time", query={"by": self.by, "month": f"{month:%Y-%m}"})
            number = self.months.get(month, 0)
            return Cell(date_format(month, "M"), number, url, _heat(number, peak), month == opened)

        return [
            (
                self.span(str(year), date(year, 1, 1), date(year, 12, 31)),
                [cell(date(year, month, 1)) for month in range(1, 13)],
            )
            for year in sorted({month.year for month in self.months}, reverse=True)
        ]

    def days(self, month: date) -> list[Cell | None]:
        """Whole weeks, with None for the days of other months."""
        within = HeatMap(self.access, self.by, self._touching(month, last_of_month(month)))
        weeks = list(Calendar().itermonthdates(month.year, month.month))
        cells = {
            day: within.span(str(day.day), day, day) for day in weeks if day.month == month.month
        }
        peak = max(cell.number for cell in cells.values())
        heated = {day: cell._replace(heat=_heat(cell.number, peak)) for day, cell in cells.items()}
        return list(map(heated.get, weeks))

    def span(self, label: str, first: date, last: date) -> Cell:
        if self.by == ANCHOR:
            filters = Filters(first=first, last=last)
        else:
            filters = Filters(written_from=first, written_to=last)
        return Cell(label, self._touching(first, last).total(), bundle_url(self.access, filters))

    def _touching(self, first: date, last: date) -> Periods:
        periods = self.periods.items()
        return Periods(
            {(start, end): n for (start, end), n in periods if start <= last and end >= first}
        )


def _heat(number: int, peak: int) -> int:
    return ceil(LEVELS * number / peak) if peak else 0
