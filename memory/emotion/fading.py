"""Memories fade too: one node's weight over time, and what goes next."""

from datetime import datetime, timedelta

from django.db.models import F, FloatField, Func, QuerySet, Value
from django.db.models.functions import Greatest, Ln
from django.utils.timezone import now
from django.utils.translation import gettext as _

from memory.emotion.charts.chart import Chart, Key, axis, decimal, hover, line, threshold
from memory.emotion.decay import node_lifetime, node_weight
from memory.stores.emotion_constants import configured
from memory.stores.models import Node, Pin
from memory.ui.rows import Row, noted
from novaberg_admin.access.grants import Access
from novaberg_admin.times import EARLIEST, LATEST
from timeline.periods import DAY, day_label, local

POINTS = 60
LONGEST_DAYS = 36500
"""A memory that lasts longer is shown as never retired."""


def dated_nodes(access: Access) -> QuerySet[Node]:
    """A pinned one has no curve. Nor has one reinforced at an impossible time, as Health tells."""
    unpinned = Node.objects.of(access).exclude(pk__in=Pin.node_ids())
    return unpinned.filter(reinforced_at__range=(EARLIEST, LATEST))


def retirement(weight: float, reinforced_at: datetime) -> datetime | None:
    days = node_lifetime(weight, configured())
    is_within_reach = days <= min(LONGEST_DAYS, (LATEST - reinforced_at) / DAY)
    return reinforced_at + timedelta(days=days) if is_within_reach else None


def next_to_go(access: Access, limit: int) -> list[Row]:
    """All nodes fade at one rate, so the lightest today is the next to go."""
    constants = configured()
    seconds = Func(
        Value("epoch"), F("reinforced_at"), function="date_part", output_field=FloatField()
    )
    log_weight = Ln(Greatest("weight", 1e-9)) + seconds * (
        constants.node_rate / DAY.total_seconds()
    )
    lightest = dated_nodes(access).filter(active=True).order_by(log_weight, "pk")
    notes = {}
    for pk, weight, reinforced_at in lightest.values_list("pk", "weight", "reinforced_at")[:limit]:
        if end := retirement(weight, reinforced_at):
            today = node_weight(weight, max((now() - reinforced_at) / DAY, 0), constants)
            note = (
                _("weight %(weight)s, fades on %(day)s")
                if end > now()
                else _("weight %(weight)s, due to be retired")
            )
            notes[pk] = note % {"weight": decimal(today, 2), "day": day_label(local(end))}
    return noted(access, notes)


def chart(node: Node, end: datetime | None) -> Chart:
    constants, start = configured(), node.reinforced_at
    age = max((now() - start) / DAY, 0)
    span = max((end - start) / DAY, 1) if end else age + 365
    days = [span * point / POINTS for point in range(POINTS + 1)]
    dates = [local(start + timedelta(days=day)).date() for day in days]
    weights = [node_weight(node.weight, day, constants) for day in days]
    described = [hover(day_label(d), decimal(w)) for d, w in zip(dates, weights, strict=True)]
    traces = [line(range(POINTS + 1), weights, "--accent", hovertext=described)]
    legend = [Key(_("Weight"), "stroke accent"), Key(_("Retired below"), "stroke dotted")]
    if age <= span:
        today = node_weight(node.weight, age, constants)
        traces.append(
            line([POINTS * age / span], [today], "--accent", mode="markers", marker={"size": 9})
        )
        legend.append(Key(_("Today: %(weight)s") % {"weight": decimal(today, 2)}, "dot accent"))
    return Chart(
        name="fading",
        title=_("How it fades"),
        traces=traces,
        layout={
            "xaxis": axis(
                showgrid=False,
                tickvals=[0, POINTS],
                ticktext=[day_label(dates[0]), day_label(dates[-1])],
            ),
            "yaxis": axis(rangemode="tozero"),
            "margin": {"l": 40, "r": 40, "t": 8, "b": 26},
            "shapes": [threshold(constants.node_floor)],
        },
        legend=legend,
        columns=[_("Day"), _("Weight")],
        rows=[[day, weight] for day, weight in zip(dates, weights, strict=True)],
    )
