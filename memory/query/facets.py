"""How a bundle's memories are spread over stores, magnets and days."""

from collections import Counter, defaultdict
from dataclasses import dataclass, fields
from datetime import date
from functools import cached_property
from typing import NamedTuple

import orjson
from django.conf import settings

from memory.query.filters import Filters
from memory.query.recount import Mark, Overlay, touched_since
from memory.query.selection import Selection
from memory.stores.models import Entity
from memory.stores.vocabulary import vocabulary
from novaberg_admin.access.grants import Access
from novaberg_admin.cache import remember
from novaberg_admin.database import fetch
from novaberg_admin.journal.actions import at_one_moment
from timeline import anchors

LONGEST_SPAN_MONTHS = 1200
Periods = Counter[tuple[date, date]]
"""By first and last local day."""

# A row counts once for a magnet, though it may hold that twice or in two spellings.
_COUNTS = """
    WITH m AS MATERIALIZED ({rows})
    SELECT 'stores', store, count(*) FROM m GROUP BY 2
    UNION ALL SELECT 'observers', observer, count(*) FROM m WHERE observer <> '' GROUP BY 2
    UNION ALL SELECT 'emotions', lower(emotion), count(*) FROM m WHERE emotion <> '' GROUP BY 2
    UNION ALL SELECT 'days', day::text, count(*) FROM m GROUP BY day
    UNION ALL SELECT 'anchors', anchor_id::text, count(*)
        FROM m WHERE anchor_id IS NOT NULL GROUP BY anchor_id
    UNION ALL SELECT 'entities', e::text, count(*) FROM (
        SELECT entity_ids, unnest(entity_ids) e, generate_subscripts(entity_ids, 1) i FROM m
    ) u WHERE array_position(entity_ids, e) = i AND e IS NOT NULL GROUP BY e
    UNION ALL SELECT 'themes', coalesce(name, t), count(*) FROM (
        SELECT themes, unnest(themes) t, generate_subscripts(themes, 1) i FROM m
    ) u LEFT JOIN json_to_recordset(%(respelled)s::json) r(t text, name text, commoner text[])
    USING (t) WHERE array_position(themes, t) = i AND (themes && commoner) IS NOT TRUE
    AND t IS NOT NULL GROUP BY 2
"""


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
        return _by_month(self.written_periods)

    @cached_property
    def anchor_months(self) -> dict[date, int]:
        return _by_month(self.anchor_periods)

    def exchanging(self, old: "Facets", new: "Facets") -> "Facets":
        """With the counts of some memories taken out, and those of their new state put in."""
        counters = [[getattr(of, f.name) for of in (self, old, new)] for f in fields(self)]
        return Facets(*(own if out == into else own + into - out for own, out, into in counters))


class _Counted(NamedTuple):
    facets: Facets
    mark: Mark
    spellings: set[tuple[str, ...]]


def facets(access: Access, filters: Filters) -> Facets:
    def count() -> _Counted:
        return _Counted(_count(access, filters), Mark.now(access), _rival_spellings(access))

    def follow(kept: _Counted) -> _Counted | None:
        touched = touched_since(access, kept.mark)
        # Themes are counted under their commonest spelling, which may have become another.
        if not touched or _rival_spellings(access) != kept.spellings:
            return None
        then, now = (_count(access, filters, overlay) for overlay in touched)
        return _Counted(kept.facets.exchanging(then, now), Mark.now(access), kept.spellings)

    key = ("facets", access.key, filters)
    return remember(access.user_id, key, at_one_moment(count), follow=at_one_moment(follow)).facets


def _by_month(periods: Periods) -> dict[date, int]:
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
    active = Entity.objects.of(access).filter(active=True).only("name", "type", "active")
    entities = active.in_bulk([pk for pk, _number in ranked])
    return [(entities[pk], number) for pk, number in ranked if pk in entities][:limit]


def _rival_spellings(access: Access) -> set[tuple[str, ...]]:
    return {theme.spellings for theme in vocabulary(access).values() if len(theme.spellings) > 1}


def _count(access: Access, filters: Filters, overlay: Overlay | None = None) -> Facets:
    selection = Selection(access, filters, overlay=overlay)
    rows = selection.rows(
        lambda carrier: (
            "store, observer, emotion, entity_ids, themes, anchor_id,"
            " (written_at AT TIME ZONE %(zone)s)::date AS day"
        )
    )
    respelled = [
        {"t": spellings[rank], "name": spellings[0], "commoner": spellings[:rank]}
        for spellings in _rival_spellings(access)
        for rank in range(1, len(spellings))
    ]
    params = {"zone": settings.TIME_ZONE, "respelled": orjson.dumps(respelled).decode()}
    found: dict[str, Counter[str]] = defaultdict(Counter)
    if rows:
        for facet, value, number in sorted(
            fetch(_COUNTS.format(rows=rows), selection.params | params)
        ):
            found[facet][value] = number
    pointed = {int(anchor_id): number for anchor_id, number in found["anchors"].items()}
    periods: Periods = Counter()
    for anchor_id, entry in anchors.resolve(access, pointed).items():
        period = entry.period
        periods[period.first_day, period.last_day] += pointed[anchor_id]
    days = {date.fromisoformat(day): number for day, number in found["days"].items()}
    return Facets(
        stores=found["stores"],
        observers=found["observers"],
        emotions=found["emotions"],
        entities=Counter({int(pk): number for pk, number in found["entities"].items()}),
        themes=Counter({name: number for name, number in found["themes"].items() if name.strip()}),
        written_periods=Counter({(day, day): number for day, number in days.items()}),
        anchor_periods=periods,
    )
