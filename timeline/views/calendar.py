"""The agenda, the month and the year. Each shows the time around the day `on`."""

from calendar import Calendar
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import groupby
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.dates import MONTHS, WEEKDAYS_ABBR
from django.utils.timezone import localdate, now
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_safe

from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Invalid
from novaberg_admin.web.inputs import without_blanks
from novaberg_admin.web.pages import pair_page
from novaberg_admin.web.paging import Paging, page_of_list
from timeline import office
from timeline.dates.field import read_period
from timeline.inputs import FILTERS, Filters
from timeline.periods import DAY, YEARS, Period, Precision, add_months, day_label, day_start
from timeline.schedule import Occurrence, occurrences
from timeline.types import FLAG_LABELS, TYPES
from timeline.views.cards import Card, Cards

MOST_IN_A_DAY = 4
MOST_COARSE = 30
VIEWS = {"timeline": _("Agenda"), "timeline-month": _("Month"), "timeline-year": _("Year")}


class View:
    def __init__(self, request: HttpRequest, access: Access, name: str) -> None:
        self.request, self.access, self.name = request, access, name
        query = without_blanks(request.GET)
        self.filters = Filters.read(query)
        self.kept = {name: query[name] for name in FILTERS if name in query}
        self.office_days = office.remembered(access)
        self.today = self.day = localdate()
        self.problem = ""
        if "on" in query:
            try:
                self.day = read_period(str(query["on"]), now(), "on").first_day
            except Invalid as refusal:
                self.problem = refusal.message

    def between(self, first: date, after: date) -> list[Occurrence]:
        rows = self.filters.rows(self.access, self.office_days)
        return occurrences(rows, day_start(first), day_start(after))

    def cards(self, shown: list[Occurrence]) -> Cards:
        return Cards(self.access, self.office_days, shown)

    def url(self, day: date, name: str = "") -> str:
        return self.access.url(name or self.name, query={**self.kept, "on": day.isoformat()})

    def agenda_url(self, day: date) -> str:
        return f"{self._agenda}{day}"

    @cached_property
    def _agenda(self) -> str:
        return self.access.url("timeline", query={**self.kept, "on": ""})

    def page(self, template: str, heading: str, step: int, **context: Any) -> HttpResponse:
        """`step` is how many months lie between this page and the next."""
        previous, following = (add_months(self.day, months) for months in (-step, step))
        context |= {
            "view": self,
            "heading": heading,
            "tabs": [(label, self.url(self.day, n), n == self.name) for n, label in VIEWS.items()],
            "previous": previous.year in YEARS and self.url(previous),
            "next": following.year in YEARS and self.url(following),
            "today": self.access.url(self.name, query=self.kept),
            "types": TYPES.values(),
            "flags": FLAG_LABELS.items(),
            "weekdays": [str(name) for name in WEEKDAYS_ABBR.values()],
        }
        return render(self.request, f"timeline/{template}.html", context)


@dataclass
class Cell:
    day: date
    url: str
    look: str
    label: str = ""
    cards: list[tuple[Card, bool]] = field(default_factory=list)
    """Each with whether it began on an earlier day."""
    more: int = 0

    @property
    def number(self) -> str:
        return str(self.day.day)


@require_safe
@pair_page
def agenda(request: HttpRequest, access: Access) -> HttpResponse:
    view = View(request, access, "timeline")
    after = add_months(view.day, 12)
    paging = Paging.read(without_blanks(request.GET))
    page = page_of_list(view.between(view.day, after), paging, lambda each: each.place)
    cards = view.cards(page.items)

    def month_of(occurrence: Occurrence) -> date:
        return max(occurrence.period.first_day, view.day).replace(day=1)

    def weekday(period: Period) -> str:
        return "" if period.coarse else str(WEEKDAYS_ABBR[period.start.weekday()])

    months = [
        (_label(first, Precision.MONTH), [(cards.of(o), weekday(o.period)) for o in members])
        for first, members in groupby(page.items, month_of)
    ]
    heading = f"{day_label(view.day)} – {day_label(after - DAY)}"
    later = after.year in YEARS and view.url(after)
    return view.page("agenda", heading, 1, months=months, page=page, later=later)


@require_safe
@pair_page
def month(request: HttpRequest, access: Access) -> HttpResponse:
    view = View(request, access, "timeline-month")
    first = view.day.replace(day=1)
    days = list(Calendar().itermonthdates(first.year, first.month))
    found = view.between(days[0], days[-1] + DAY)
    whole = Period.checked(first, Precision.MONTH)
    coarse = [each for each in found if each.period.coarse and each.period.overlaps(whole)]
    by_day = _by_day(found, days[0], days[-1])
    visible = [each for members in by_day.values() for each in members[:MOST_IN_A_DAY]]
    cards = view.cards(visible + coarse[:MOST_COARSE])
    cells = []
    for day in days:
        look = "" if day.month == first.month else "outside"
        if day == view.today:
            look = "today"
        members = by_day[day]
        shown = [(cards.of(o), o.period.first_day < day) for o in members[:MOST_IN_A_DAY]]
        label = f"{WEEKDAYS_ABBR[day.weekday()]} {day_label(day, year=False)}"
        cells.append(Cell(day, view.agenda_url(day), look, label, shown, len(members) - len(shown)))
    return view.page(
        "month", whole.label, 1, cells=cells, coarse=_strip(view, cards, coarse, first)
    )


@require_safe
@pair_page
def year(request: HttpRequest, access: Access) -> HttpResponse:
    view = View(request, access, "timeline-year")
    first, last = date(view.day.year, 1, 1), date(view.day.year, 12, 31)
    found = view.between(first, last + DAY)
    by_day = _by_day(found, first, last)
    coarse = [each for each in found if each.period.coarse]
    cards = view.cards(coarse)

    def strip(day: date, precision: Precision) -> dict[str, Any]:
        whole = Period.checked(day, precision)
        own = [o for o in coarse if o.period.precision is precision and o.period.overlaps(whole)]
        return _strip(view, cards, own, day)

    def cell(day: date) -> Cell:
        today = "today" if day == view.today else ""
        if not (number := len(by_day[day])):
            return Cell(day, "", today)
        entries = ngettext("%(n)d entry", "%(n)d entries", number) % {"n": number}
        look = f"heat-{min(number + 1, 4)} {today}"
        return Cell(day, view.agenda_url(day), look, f"{day_label(day)}: {entries}")

    def small_month(number: int) -> dict[str, Any]:
        begin = first.replace(month=number)
        length = (add_months(begin, 1) - begin).days
        return {
            "name": MONTHS[number],
            "url": view.url(begin, "timeline-month"),
            "blanks": range(begin.weekday()),
            "cells": [cell(begin + offset * DAY) for offset in range(length)],
            "coarse": strip(begin, Precision.MONTH),
        }

    quarters = [
        (strip(first.replace(month=n), Precision.QUARTER), [small_month(n + i) for i in range(3)])
        for n in (1, 4, 7, 10)
    ]
    coarse_year = strip(first, Precision.YEAR)
    return view.page("year", str(first.year), 12, quarters=quarters, coarse=coarse_year)


def _label(day: date, precision: Precision) -> str:
    return Period(day_start(day), precision).label


def _by_day(found: list[Occurrence], first: date, last: date) -> dict[date, list[Occurrence]]:
    """A span covers its days. A month, quarter or year is on none of them."""
    days: dict[date, list[Occurrence]] = defaultdict(list)
    for each in found:
        if not each.period.coarse:
            begin, end = max(each.period.first_day, first), min(each.period.last_day, last)
            for offset in range((end - begin).days + 1):
                days[begin + offset * DAY].append(each)
    return days


def _strip(view: View, cards: Cards, coarse: list[Occurrence], day: date) -> dict[str, Any]:
    shown = [cards.of(each) for each in coarse[:MOST_COARSE]]
    return {"cards": shown, "more": len(coarse) - len(shown), "url": view.agenda_url(day)}
