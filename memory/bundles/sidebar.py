"""Facet counts as the links and bars beside a bundle. Each link opens what its count says."""

from collections.abc import Iterator
from datetime import date
from heapq import nlargest
from typing import Any, NamedTuple

from django.utils.timezone import localdate
from django.utils.translation import gettext as _

from memory.query.facets import Facets, top_entities
from memory.query.filters import Filters
from memory.stores.emotions import emotion_label
from memory.ui.links import OBSERVERS, Link, bundle_url, last_of_month, range_label
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Axis
from novaberg_admin.journal.tables import tables
from novaberg_admin.language.folding import match_key
from timeline.periods import add_months

FACET_VALUES = 8
FEWEST_MONTHS, MOST_MONTHS = 12, 24
BAR_WIDTH, BAR_HEIGHT = 10, 39


class Bar(NamedTuple):
    link: Link
    x: int
    top: int


def groups(access: Access, filters: Filters, counted: Facets) -> dict[str, list[Link]]:
    def link(label: object, number: int, axis: str = "", **changes: Any) -> Link:
        return Link(str(label), bundle_url(access, filters, **changes), axis, number)

    chosen_themes = set(map(match_key, filters.theme))
    entities = top_entities(access, counted.entities, FACET_VALUES + len(filters.entity))
    themes = counted.themes.most_common(FACET_VALUES + len(filters.theme))
    return {
        _("Stores"): [
            link(tables[store].label, n, store=(store,))
            for store, n in counted.stores.most_common()
        ],
        _("Entities"): [
            link(entity, n, Axis.ENTITY, entity=(*filters.entity, entity.pk))
            for entity, n in entities
            if entity.pk not in filters.entity
        ],
        _("Themes"): [
            link(theme, n, Axis.THEME, theme=(*filters.theme, theme))
            for theme, n in themes
            if match_key(theme) not in chosen_themes
        ],
        _("Time"): [
            link(range_label(first, last), n, Axis.TIME, first=first, last=last)
            for n, first, last in _busiest_months(filters, counted)
        ],
        _("Emotions"): [
            link(emotion_label(name), n, emotion=name)
            for name, n in counted.emotions.most_common(FACET_VALUES)
        ],
        _("Perspective"): [
            link(OBSERVERS[name], n, observer=name)
            for name, n in counted.observers.items()
            if name in OBSERVERS
        ],
    }


def activity(access: Access, filters: Filters, counted: Facets) -> list[Bar]:
    """Memories written in each of the bundle's last months."""
    months = counted.written_months
    if not (past := [month for month in months if date(1900, 1, 1) < month <= localdate()]):
        return []
    recent = (add_months(max(past), -back) for back in range(MOST_MONTHS))
    shown = sorted(m for back, m in enumerate(recent) if back < FEWEST_MONTHS or m >= min(past))
    peak = max(months.get(month, 0) for month in shown)

    def bar(position: int, month: date) -> Bar:
        number = months.get(month, 0)
        first, last = _within(month, filters.written_from, filters.written_to)
        url = bundle_url(access, filters, written_from=first, written_to=last) if number else ""
        link = Link(range_label(month, last_of_month(month)), url, number=number)
        return Bar(link, position * BAR_WIDTH, BAR_HEIGHT - BAR_HEIGHT * number // peak)

    return [bar(position, month) for position, month in enumerate(shown)]


def _busiest_months(filters: Filters, counted: Facets) -> list[tuple[int, date, date]]:
    """The latest first. A long period also touches months that lie outside the filters' range."""

    def within_range() -> Iterator[tuple[int, date, date]]:
        for month, number in counted.anchor_months.items():
            first, last = _within(month, filters.first, filters.last)
            if first <= last:
                yield number, first, last

    return sorted(nlargest(FACET_VALUES, within_range()), key=lambda each: each[1], reverse=True)


def _within(month: date, first: date | None, last: date | None) -> tuple[date, date]:
    """The month's days that lie in the range, since a link must narrow it and not replace it."""
    return max(month, first or date.min), min(last_of_month(month), last or date.max)
