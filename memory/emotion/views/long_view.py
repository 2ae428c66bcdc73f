"""All conversations over time."""

from bisect import bisect_left, bisect_right
from collections import Counter
from datetime import date, timedelta
from itertools import islice

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from memory.conversations import log
from memory.conversations.utterances import Flaw, commonest
from memory.emotion import periods
from memory.emotion.charts import sectors
from memory.emotion.charts.chart import Chart, answer
from memory.emotion.daily_tallies import Tallies, course, merged
from memory.emotion.direction import TURNING_POINTS
from memory.emotion.inputs import LongViewInput
from novaberg_admin.access.grants import Access
from novaberg_admin.web.inputs import without_blanks
from novaberg_admin.web.pages import pair_page
from timeline.periods import local

TURNING_POINTS_LISTED = 12


@require_safe
@pair_page
def long_view(request: HttpRequest, access: Access) -> HttpResponse:
    asked = LongViewInput.read(without_blanks(request.GET))
    latest = log.first_place(log.rows(access).reverse())
    days, flawed = course(access, asked.role, *_range(asked, latest))
    flaws: Counter[Flaw] = Counter()
    for _day, flaw, number in flawed:
        flaws[flaw] += number
    base = access.url("emotions", query={"role": asked.role})
    points = (
        (day, mark, tallies[mark].number, f"{base}&turn={tallies[mark].key}")
        for day, tallies in reversed(days)
        for mark in TURNING_POINTS
        if mark in tallies
    )
    return answer(
        request,
        "emotion/long_view.html",
        [_over_time(days, base)] if days else [],
        role=asked.role,
        asked=asked,
        has_turns=bool(latest),
        ranges=[(28, _("4 weeks")), (91, _("3 months")), (365, _("1 year")), (0, _("All"))],
        flaws=commonest(flaws),
        points=list(islice(points, TURNING_POINTS_LISTED)),
    )


def _range(asked: LongViewInput, latest: log.Place | None) -> tuple[date, date]:
    """Without dates, the days up to the last turn."""
    if asked.days and latest and not (asked.first or asked.last):
        last = local(latest.at).date()
        return last - min(timedelta(days=asked.days - 1), last - date.min), date.max
    return asked.first or date.min, asked.last or date.max


def _over_time(days: list[tuple[date, Tallies]], base: str) -> Chart:
    dates, bars = [day for day, _tallies in days], []
    for bucket in periods.buckets(dates[0], dates[-1]):
        within = days[bisect_left(dates, bucket.first) : bisect_right(dates, bucket.last)]
        sums = merged([tallies for _day, tallies in within])
        bars.append((bucket, {k: (t.number, f"{base}&turn={t.key}") for k, t in sums.items()}))
    return sectors.over_time(_("Each sector’s share of the feelings"), bars, shares=True)
