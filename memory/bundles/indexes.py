"""The index pages: every theme and time, each leading to its bundle."""

from calendar import Calendar
from collections import Counter
from datetime import date
from typing import Annotated, Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.formats import date_format
from django.utils.timezone import localdate
from django.views.decorators.http import require_safe
from rest_framework.serializers import CharField, DateField, IntegerField

from memory.query.facets import facets
from memory.query.filters import Filters
from memory.query.search import LONGEST_QUERY
from memory.ui.links import bundle_url, last_of_month
from memory.ui.rows import Chips
from novaberg_admin.access.grants import Access
from novaberg_admin.language.folding import fold
from novaberg_admin.web.inputs import Choice, Input, without_blanks
from novaberg_admin.web.pages import pair_page
from novaberg_admin.web.paging import Page, Paging, page_of_list

PER_PAGE = 120
HEAT_LEVELS = 4
FIRST_REAL_YEAR = 1800
"""A birthday without a year is stored in one long past."""


class IndexInput(Paging):
    limit: Annotated[int, IntegerField(min_value=1, max_value=500)] = PER_PAGE
    q: Annotated[str, CharField(max_length=LONGEST_QUERY)] = ""
    sort: Annotated[str, Choice(["count", "name"])] = "count"


class TimeInput(Input):
    by: Annotated[str, Choice(["anchor", "written"])] = "anchor"
    month: Annotated[date | None, DateField(input_formats=["%Y-%m"])] = None


class Cell(NamedTuple):
    label: str
    number: int
    url: str
    heat: int
    day: date


@require_safe
@pair_page
def themes(request: HttpRequest, access: Access) -> HttpResponse:
    asked = IndexInput.read(without_blanks(request.GET))
    counts, chips, typed = facets(access, Filters()).themes, Chips(access), fold(asked.q)
    found = {name: (name, n) for name, n in counts.items() if not typed or typed in fold(name)}
    page = index_page(asked, found)
    items = [(chips.theme(name), "", counts[name], name, name) for name in page.items]
    context = {"items": items, "page": page, "asked": asked}
    context["selects"] = access.can_write and "themes"
    return render(request, "bundles/themes.html", context)


@require_safe
@pair_page
def time(request: HttpRequest, access: Access) -> HttpResponse:
    asked = TimeInput.read(without_blanks(request.GET))
    counted, by_anchor = facets(access, Filters()), asked.by == "anchor"
    periods = counted.anchor_periods if by_anchor else counted.written_periods
    by_month = counted.anchor_months if by_anchor else counted.written_months
    months = {m: n for m, n in by_month.items() if m.year >= FIRST_REAL_YEAR}
    peak = max(months.values(), default=0)

    def span(label: str, first: date, last: date, peak: int = 0) -> Cell:
        number = _touching(periods, first, last)
        names = ("first", "last") if by_anchor else ("written_from", "written_to")
        url = bundle_url(access, Filters(), **dict(zip(names, (first, last), strict=True)))
        return Cell(label, number, url, _heat(number, peak), first)

    def month_cell(month: date) -> Cell:
        url = access.url("time", query={"by": asked.by, "month": month.isoformat()[:7]})
        number = months.get(month, 0)
        return Cell(date_format(month, "M"), number, url, _heat(number, peak), month)

    years = [
        (
            span(str(year), date(year, 1, 1), date(year, 12, 31)),
            [month_cell(date(year, month, 1)) for month in range(1, 13)],
        )
        for year in sorted({month.year for month in months}, reverse=True)
    ]
    context: dict[str, Any] = {"years": years, "by": asked.by}
    month = asked.month or max((m for m in months if m <= localdate()), default=None)
    if month in months:
        days = list(Calendar().itermonthdates(month.year, month.month))
        # From here on, `span` need only look at the periods that touch this month.
        periods = Counter(
            {p: n for p, n in periods.items() if p[0] <= days[-1] and p[1] >= days[0]}
        )
        busiest = max(_touching(periods, day, day) for day in days if day.month == month.month)
        context |= {
            "month": span(date_format(month, "F Y"), month, last_of_month(month)),
            "weekdays": [date_format(day, "D") for day in days[:7]],
            "days": [
                span(str(d.day), d, d, busiest) if d.month == month.month else None for d in days
            ],
        }
    return render(request, "bundles/time.html", context)


def index_page(asked: IndexInput, found: dict[Any, tuple[str, int]]) -> Page[Any]:
    def place(key: Any) -> tuple[int, str, str]:
        name, count = found[key]
        return -count if asked.sort == "count" else 0, fold(name)[:100], str(key)[:500]

    return page_of_list(found, asked, place)


def _touching(periods: Counter[tuple[date, date]], first: date, last: date) -> int:
    return sum(number for (start, end), number in periods.items() if start <= last and end >= first)


def _heat(number: int, peak: int) -> int:
    return -(-HEAT_LEVELS * number // peak) if peak else 0
