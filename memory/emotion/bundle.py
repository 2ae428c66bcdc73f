"""The emotions of a bundle's memories."""

from collections import Counter
from datetime import date

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from memory.bundles.filters import Filters
from memory.bundles.links import bundle_url
from memory.bundles.selection import NEWEST, Selection
from memory.emotion import periods
from memory.emotion.charts import sectors
from memory.emotion.charts.chart import Chart, answer
from memory.emotion.emotions import NEUTRAL, Sector, named
from memory.emotion.turns import Flaw, Reason, commonest
from novaberg_admin.access.grants import Access
from novaberg_admin.cache import remember
from novaberg_admin.carriers import Carrier
from novaberg_admin.database import fetch
from novaberg_admin.web.pages import pair_page
from timeline.periods import local

Counted = list[tuple[date, str, int]]
"""The start of a period, an emotion as stored, and the number of memories."""


@require_safe
@pair_page
def emotions(request: HttpRequest, access: Access) -> HttpResponse:
    filters = Filters.read(request.GET)
    key = ("bundle emotions", access.key, filters)
    span, counted = remember(access.user_id, key, lambda: _count(access, filters))
    emotions = {name: named(name) for name in {name for _start, name, _number in counted}}
    by_period: dict[date, Counter[Sector | None]] = {}
    flaws: Counter[Flaw] = Counter()
    for start, name, number in counted:
        emotion = emotions[name]
        sector = None if emotion is NEUTRAL else emotion.sector
        by_period.setdefault(start, Counter())[sector] += number
        if emotion.is_unknown:
            flaws[Flaw(Reason.UNKNOWN_EMOTION, emotion.name)] += number
    has_feelings = any(emotion is not NEUTRAL for emotion in emotions.values())
    charts = _charts(access, filters, span, by_period) if span and has_feelings else []
    return answer(request, "emotion/bundle.html", charts, flaws=commonest(flaws))


def _count(access: Access, filters: Filters) -> tuple[tuple[date, date] | None, Counted]:
    def felt(carrier: Carrier) -> str | None:
        return "btrim(emotion) <> ''" if carrier.model.has("emotion") else None

    selection = Selection(access, filters, also=felt)
    orders = NEWEST._replace(descending=False), NEWEST
    ends = [memory for order in orders for memory in selection.page(None, 1, order).memories]
    if not ends:
        return None, []
    first, last = (local(memory.written_at).date() for memory in (ends[0], ends[-1]))
    rows = selection.rows("written_at, emotion")
    counted = fetch(
        "SELECT date_trunc(%(unit)s, written_at AT TIME ZONE %(zone)s)::date, emotion, count(*)"
        f" FROM ({rows}) m GROUP BY 1, 2",
        selection.params | {"unit": periods.unit_for(first, last), "zone": settings.TIME_ZONE},
    )
    return (first, last), counted


def _charts(
    access: Access,
    filters: Filters,
    span: tuple[date, date],
    by_period: dict[date, Counter[Sector | None]],
) -> list[Chart]:
    bars = []
    totals: Counter[Sector] = Counter()
    for start, bucket in periods.buckets(*span).items():
        counts = by_period.get(start, Counter())
        url = bundle_url(access, filters, written_from=bucket.first, written_to=bucket.last)
        bars.append((bucket, {sector: (number, url) for sector, number in counts.items()}))
        totals.update({sector: number for sector, number in counts.items() if sector is not None})
    return [sectors.over_time(_("Memories by emotion, over time"), bars), sectors.wheel(totals)]
