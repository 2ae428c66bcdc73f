"""How a bundle's memories are spread over stores, magnets and days."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

import orjson
from django.conf import settings

from memory.bundles.filters import Filters
from memory.bundles.selection import Selection
from memory.stores.models import Entity
from memory.stores.vocabulary import vocabulary
from novaberg_admin.access.grants import Access
from novaberg_admin.cache import remember
from novaberg_admin.database import fetch
from timeline import anchors

LONGEST_SPAN_MONTHS = 1200

# A row counts once for a magnet, though it may hold that twice or in two spellings.
_COUNTS = """
    WITH m AS MATERIALIZED ({rows})
    SELECT 'stores', store, count(*) FROM m GROUP BY 2
    UNION ALL SELECT 'observers', observer, count(*) FROM m WHERE observer <> '' GROUP BY 2
    UNION ALL SELECT 'emotions', lower(emotion), count(*) FROM m WHERE emotion <> '' GROUP BY 2
    UNION ALL SELECT 'days', day::text, count(*) FROM m GROUP BY day
    UNION ALL SELECT CASE WHEN follows THEN 'following' ELSE 'exact' END, anchor_id::text, count(*)
        FROM m WHERE anchor_id IS NOT NULL GROUP BY follows, anchor_id
    UNION ALL SELECT 'entities', e::text, count(*)
        FROM m, LATERAL (SELECT DISTINCT unnest(entity_ids) e) u
        WHERE cardinality(entity_ids) > 0 AND e IS NOT NULL GROUP BY e
    UNION ALL SELECT 'themes', t, count(*)
        FROM m, LATERAL (
            SELECT DISTINCT coalesce(%(respelled)s::jsonb ->> s, s) t FROM unnest(themes) s
        ) u WHERE btrim(t) <> '' GROUP BY t
"""


@dataclass(frozen=True)
class Facets:
    stores: Counter[str]
    observers: Counter[str]
    emotions: Counter[str]
    entities: Counter[int]
    themes: Counter[str]
    written_days: Counter[date]
    anchor_periods: Counter[tuple[date, date]]
    """By first and last local day."""

    @property
    def total(self) -> int:
        return self.stores.total()

    @property
    def written_periods(self) -> Counter[tuple[date, date]]:
        return Counter({(day, day): number for day, number in self.written_days.items()})


def facets(access: Access, filters: Filters) -> Facets:
    return remember(
        access.user_id, ("facets", access.key, filters), lambda: _count(access, filters)
    )


def by_month(periods: Counter[tuple[date, date]]) -> dict[date, int]:
    """A period counts in each month that it touches, as the filters find it there."""
    months: Counter[date] = Counter()
    for (first, last), number in periods.items():
        for month in _months(first, last):
            months[month] += number
    return dict(sorted(months.items()))


def top_entities(access: Access, counts: Counter[int], limit: int) -> list[tuple[Entity, int]]:
    """Without the ids that lead nowhere."""
    ranked = counts.most_common(2 * limit + 50)
    active = Entity.objects.of(access).filter(active=True).only("name", "type", "active")
    entities = active.in_bulk([pk for pk, _number in ranked])
    return [(entities[pk], number) for pk, number in ranked if pk in entities][:limit]


def _months(first: date, last: date) -> Iterator[date]:
    start, end = (day.year * 12 + day.month - 1 for day in (first, last))
    for month in range(start, min(end, start + LONGEST_SPAN_MONTHS) + 1):
        yield date(month // 12, month % 12 + 1, 1)


def _count(access: Access, filters: Filters) -> Facets:
    selection = Selection(access, filters)
    rows = selection.rows(
        lambda carrier: (
            "store, observer, emotion, entity_ids, themes, anchor_id,"
            f" {carrier.follows_moves} follows, (written_at AT TIME ZONE %(zone)s)::date AS day"
        )
    )
    respelled = {
        spelling: theme.name
        for theme in vocabulary(access).values()
        for spelling in theme.spellings[1:]
    }
    params = {"zone": settings.TIME_ZONE, "respelled": orjson.dumps(respelled).decode()}
    found: dict[str, Counter[str]] = defaultdict(Counter)
    if rows:
        for facet, value, number in sorted(
            fetch(_COUNTS.format(rows=rows), selection.params | params)
        ):
            found[facet][value] = number
    pointed = {
        (int(entry_id), kind == "following"): number
        for kind in ("following", "exact")
        for entry_id, number in found[kind].items()
    }
    periods: Counter[tuple[date, date]] = Counter()
    for pointer, entry in anchors.resolve(access, pointed).items():
        period = entry.period
        periods[period.first_day, period.last_day] += pointed[pointer]
    return Facets(
        stores=found["stores"],
        observers=found["observers"],
        emotions=found["emotions"],
        entities=Counter({int(pk): number for pk, number in found["entities"].items()}),
        themes=found["themes"],
        written_days=Counter({date.fromisoformat(day): n for day, n in found["days"].items()}),
        anchor_periods=periods,
    )
