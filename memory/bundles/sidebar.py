"""Facet counts as the links and bars beside a bundle."""

from datetime import date
from heapq import nlargest
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from memory.query.facets import Facets, top_entities
from memory.query.filters import Filters
from memory.stores.emotions import emotion_label
from memory.ui.links import OBSERVERS, Link, bundle_url, last_of_month, range_label
from novaberg_admin.access.grants import Access
from novaberg_admin.journal.tables import tables
from novaberg_admin.language.folding import match_key
from timeline.periods import add_months

FACET_VALUES = 8
ACTIVITY_MONTHS = 24


class Bar(NamedTuple):
    link: Link
    x: int
    top: int


def groups(access: Access, filters: Filters, counted: Facets) -> list[tuple[str, list[Link]]]:
    def link(label: object, number: int, axis: str = "", **changes: Any) -> Link:
        return Link(str(label), bundle_url(access, filters, **changes), axis, number)

    chosen_themes = set(map(match_key, filters.theme))
    entities = top_entities(access, counted.entities, FACET_VALUES + len(filters.entity))
    themes = counted.themes.most_common(FACET_VALUES + len(filters.theme))
    months = list(counted.anchor_months.items())
    return [
        (
            _("Stores"),
            [link(tables[s].label, n, store=(s,)) for s, n in counted.stores.most_common()],
        ),
        (
            _("Entities"),
            [
                link(entity, n, "entity", entity=(*filters.entity, entity.pk))
                for entity, n in entities
                if entity.pk not in filters.entity
            ],
        ),
        (
            _("Themes"),
            [
                link(theme, n, "theme", theme=(*filters.theme, theme))
                for theme, n in themes
                if match_key(theme) not in chosen_themes
            ],
        ),
        (
            _("Time"),
            [
                link(range_label(month, last), n, "time", first=month, last=last)
                for month, n in sorted(
                    nlargest(FACET_VALUES, months, key=lambda m: m[::-1]), reverse=True
                )
                if (last := last_of_month(month))
            ],
        ),
        (
            _("Emotions"),
            [
                link(emotion_label(name), n, emotion=name)
                for name, n in counted.emotions.most_common(6)
            ],
        ),
        (
            _("Perspective"),
            [
                link(OBSERVERS[o], n, observer=o)
                for o, n in counted.observers.items()
                if o in OBSERVERS
            ],
        ),
    ]


def activity(access: Access, filters: Filters, counted: Facets) -> list[Bar]:
    """Memories written in each of the bundle's last months."""
    if not (months := counted.written_months):
        return []
    shown: list[date] = [add_months(max(months), -back) for back in range(ACTIVITY_MONTHS)][::-1]
    shown = [month for month in shown[:-12] if month >= min(months)] + shown[-12:]
    peak = max(months.get(month, 0) for month in shown)
    bars = []
    for position, month in enumerate(shown):
        number, last = months.get(month, 0), last_of_month(month)
        url = bundle_url(access, filters, written_from=month, written_to=last)
        link = Link(range_label(month, last), url, number=number)
        bars.append(Bar(link, position * 10, 39 - 39 * number // peak))
    return bars
