"""The emotions of a bundle's memories."""

from collections import Counter, defaultdict
from datetime import date
from typing import NamedTuple

from django.utils.translation import gettext as _

from memory.conversations.utterances import Flaw, Reason
from memory.emotion import periods
from memory.emotion.charts import sectors
from memory.emotion.charts.chart import Chart
from memory.query.filters import Filters
from memory.query.ordering import NEWEST, Order
from memory.query.selection import Selection
from memory.stores.emotions import NEUTRAL, Sector, named
from memory.ui.links import bundle_url
from novaberg_admin.access.grants import Access
from novaberg_admin.cache import remember
from novaberg_admin.carriers import Carrier
from novaberg_admin.database import fetch
from novaberg_admin.times import EARLIEST, LATEST
from timeline.periods import day_start, local

OLDEST = Order("written_at", descending=False)


class Counted(NamedTuple):
    span: tuple[date, date]
    rows: list[tuple[int, str, int]]
    """The number of a bucket from 1, an emotion as stored, and how many memories have it."""


def charts_of(access: Access, filters: Filters) -> tuple[list[Chart], Counter[Flaw]]:
    key = ("bundle emotions", access.key, filters)
    if not (counted := remember(access.user_id, key, lambda: _count(access, filters))):
        return [], Counter()
    known = {name: named(name) for name in {name for _place, name, _number in counted.rows}}
    by_place: dict[int, Counter[Sector | None]] = defaultdict(Counter)
    totals: Counter[Sector] = Counter()
    flaws: Counter[Flaw] = Counter()
    for place, name, number in counted.rows:
        if (emotion := known[name]) is NEUTRAL:
            by_place[place][None] += number
            continue
        by_place[place][emotion.sector] += number
        totals[emotion.sector] += number
        if emotion.is_unknown:
            flaws[Flaw(Reason.UNKNOWN_EMOTION, emotion.name)] += number
    bars = []
    for place, bucket in enumerate(periods.buckets(*counted.span), start=1):
        url = bundle_url(access, filters, written_from=bucket.first, written_to=bucket.last)
        bars.append((bucket, {sector: (n, url) for sector, n in by_place[place].items()}))
    charts = [sectors.over_time(_("Memories by emotion, over time"), bars), sectors.wheel(totals)]
    return charts if totals else [], flaws


def _count(access: Access, filters: Filters) -> Counted | None:
    selection = Selection(access, filters, _has_emotion, {"earliest": EARLIEST, "latest": LATEST})
    ends = [m for order in (OLDEST, NEWEST) for m in selection.first(1, order)]
    if not ends:
        return None
    span = local(ends[0].written_at).date(), local(ends[-1].written_at).date()
    starts = [day_start(bucket.first) for bucket in periods.buckets(*span)]
    rows = selection.rows("width_bucket(written_at, %(starts)s::timestamptz[]) place, emotion")
    sql = f"SELECT place, emotion, count(*) FROM ({rows}) m GROUP BY 1, 2"
    return Counted(span, fetch(sql, selection.params | {"starts": starts}))


def _has_emotion(carrier: Carrier) -> str | None:
    if not carrier.model.has("emotion"):
        return None
    return "emotion <> '' AND written_at BETWEEN %(earliest)s AND %(latest)s"
