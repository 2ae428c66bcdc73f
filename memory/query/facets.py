"""How a bundle's memories are spread over stores, magnets and days."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, partial
from typing import Any

from django.conf import settings

from memory.query.filters import BY_DATE, Filters
from memory.query.selection import Selection, emotion_key
from memory.stores.models import Entity
from novaberg_admin import versions
from novaberg_admin.access.grants import Access
from novaberg_admin.cache import Counted, Tables, at_hand, remember
from novaberg_admin.database import fetch
from novaberg_admin.language.folding import match_key
from timeline import anchors

LONGEST_SPAN_MONTHS = 1200
Periods = Counter[tuple[date, date]]
"""By first and last local day."""


def _each_of(array: str) -> str:
    """A row counts once for a magnet, though it may hold that twice."""
    return f"""magnet::text, count(*) FROM (
        SELECT {array} held, unnest({array}) magnet, generate_subscripts({array}, 1) i FROM m
    ) u WHERE (i = 1 OR array_position(held, magnet) = i) AND magnet IS NOT NULL GROUP BY magnet"""


# By field of `Facets`.
_COUNTS = {
    "stores": "store, count(*) FROM m GROUP BY store",
    "observers": "observer, count(*) FROM m WHERE observer <> '' GROUP BY observer",
    "emotions": f"""min(lower(emotion)), sum(n)::int FROM (
        SELECT emotion, count(*) n FROM m GROUP BY 1
    ) u WHERE btrim(emotion) <> '' GROUP BY {emotion_key("emotion")}""",
    "entities": _each_of("entity_ids"),
    "themes": _each_of("themes"),
    "written_periods": """day::text, count(*) FROM m
        WHERE day BETWEEN '0002-01-01' AND '9998-12-31' GROUP BY day""",
    "anchor_periods": """anchor_id::text, count(*) FROM m
        WHERE anchor_id IS NOT NULL GROUP BY anchor_id""",
}


@dataclass(frozen=True)
class Facets:
    stores: Counter[str]
    observers: Counter[str]
    emotions: Counter[str]
    entities: Counter[int]
    themes: Counter[str]
    written_periods: Periods
    """Each is one day."""
    anchor_periods: Periods

    @property
    def total(self) -> int:
        return self.stores.total()

    @cached_property
    def written_months(self) -> dict[date, int]:
        return by_month(self.written_periods)

    @cached_property
    def anchor_months(self) -> dict[date, int]:
        return by_month(self.anchor_periods)


def facets(access: Access, filters: Filters) -> Facets:
    return remember(access.user_id, *_counting(access, filters))


def facet(access: Access, filters: Filters, name: str) -> Counter[Any]:
    """One field of `Facets`, in a fraction of the time."""
    counted = remember(access.user_id, *_counting(access, filters, (name,)))
    counts: Counter[Any] = getattr(counted, name)
    return counts


def facet_at_hand(access: Access, filters: Filters, name: str) -> Counted[Counter[Any] | None]:
    counted, renewing = at_hand(access.user_id, *_counting(access, filters, (name,)))
    return Counted(getattr(counted, name) if counted else None, renewing)


def facets_at_hand(access: Access, filters: Filters) -> Counted[Facets | None]:
    """For a page that can say that they are being counted."""
    return at_hand(access.user_id, *_counting(access, filters))


def _counting(
    access: Access, filters: Filters, names: tuple[str, ...] = tuple(_COUNTS)
) -> tuple[Hashable, Callable[[], Facets], Tables]:
    key = ("facets", access.key, replace(filters, order=BY_DATE), names)
    reads = versions.everything() if filters.origin else versions.memories()
    return key, partial(_count, access, filters, names), reads


def by_month(periods: Periods) -> dict[date, int]:
    """A period counts in each month that it touches, as the filters find it there."""
    months: Counter[int] = Counter()
    for (first, last), number in periods.items():
        start, end = (day.year * 12 + day.month - 1 for day in (first, last))
        for month in range(start, min(end, start + LONGEST_SPAN_MONTHS) + 1):
            months[month] += number
    return {date(month // 12, month % 12 + 1, 1): months[month] for month in sorted(months)}


def top_entities(access: Access, counts: Counter[int], limit: int) -> list[tuple[Entity, int]]:
    """Without the ids that lead nowhere."""
    ranked = counts.most_common(2 * limit + 50)
    known = Entity.objects.bound(access, [pk for pk, _number in ranked], "name", "type", "active")
    found = [(known[pk], number) for pk, number in ranked if pk in known and known[pk].active]
    return found[:limit]


def _by_commonest_spelling(selection: Selection, spelled: Counter[str]) -> Counter[str]:
    """A row counts once for a theme, though it may hold that in two spellings."""
    keys: dict[str, str] = {}
    names = {
        spelling: keys.setdefault(key, spelling)
        for spelling, _number in spelled.most_common()
        if (key := match_key(spelling))
    }
    themes: Counter[str] = Counter()
    for spelling, name in names.items():
        themes[name] += spelled[spelling]
    if rarer := [spelling for spelling, name in names.items() if spelling != name]:
        sql = f"""SELECT themes FROM ({selection.rows("themes")}) m
            WHERE themes && %(rarer)s::text[] AND cardinality(themes) > 1"""
        for (held,) in fetch(sql, selection.params | {"rarer": rarer}):
            meant = [names[spelling] for spelling in names.keys() & held]
            themes.subtract(meant)
            themes.update(set(meant))
    return themes


def _count(access: Access, filters: Filters, names: tuple[str, ...]) -> Facets:
    selection = Selection(access, filters)
    rows = selection.rows(
        "store, observer, emotion, entity_ids, themes, anchor_id,"
        " (written_at AT TIME ZONE %(zone)s)::date AS day"
    )
    found: dict[str, Counter[str]] = defaultdict(Counter)
    if rows:
        counts = " UNION ALL ".join(f"SELECT '{name}', {_COUNTS[name]}" for name in names)
        sql = f"WITH m AS ({rows}) {counts}"
        for name, value, number in sorted(
            fetch(sql, selection.params | {"zone": settings.TIME_ZONE})
        ):
            found[name][value] = number
    pointed = {int(pk): number for pk, number in found["anchor_periods"].items()}
    periods: Periods = Counter()
    for anchor_id, entry in anchors.resolve(access, pointed).items():
        period = entry.period
        periods[period.first_day, period.last_day] += pointed[anchor_id]
    days = {date.fromisoformat(day): number for day, number in found["written_periods"].items()}
    return Facets(
        stores=found["stores"],
        observers=found["observers"],
        emotions=found["emotions"],
        entities=Counter({int(pk): number for pk, number in found["entities"].items()}),
        themes=_by_commonest_spelling(selection, found["themes"]),
        written_periods=Counter({(day, day): number for day, number in days.items()}),
        anchor_periods=periods,
    )
