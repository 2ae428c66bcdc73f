"""Counts by sector: over time, and as a wheel."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _

from memory.emotion.charts.chart import (
    Cell,
    Chart,
    Json,
    Key,
    as_text,
    axis,
    colour,
    hover,
    labelled_axis,
    sector_key,
)
from memory.emotion.direction import GROUPS, TURNING_POINTS, Direction
from memory.emotion.periods import Bucket
from memory.stores.emotions import CIRCLE, NEUTRAL, Sector
from memory.ui.links import Link

Counts = Mapping[Any, tuple[int, str]]
"""By sector, by turning point, and as None for neutral: a number, and where a click leads."""

# The pleasant ones lie together at the bottom, so that their sum can be read off.
_STACKED = sorted(Sector, key=lambda sector: -GROUPS[sector])
_MARKS = {
    Direction.CRASH: ("triangle-down", "--danger"),
    Direction.SPIRAL: ("diamond", "--warn"),
    Direction.RECOVERY: ("triangle-up", "--ok"),
}


def over_time(title: str, bars: Sequence[tuple[Bucket, Counts]], shares: bool = False) -> Chart:
    """Stacked bars of counts, or of shares. Turning points, if any, are marked above the bars."""
    present = {kind for _bucket, counts in bars for kind in counts}
    sectors = [sector for sector in _STACKED if sector or sector in present]
    marks = list(TURNING_POINTS) if present & set(TURNING_POINTS) else []
    traces = [
        _points(bars, sector)
        | {"type": "bar", "opacity": 0.9, "marker": {"color": colour(sector), "line": {"width": 0}}}
        for sector in sectors
    ]
    layout = {
        "barmode": "stack",
        "bargap": 0.2 if len(bars) > 8 else 0.7,
        "xaxis": labelled_axis([bucket.tick for bucket, _counts in bars]),
        "yaxis": axis(
            domain=[0, 0.82 if marks else 1], ticksuffix="%" if shares else "", rangemode="tozero"
        ),
        "barnorm": "percent" if shares else "",
    }
    if marks:
        traces += [_marked(bars, mark, -lane) for lane, mark in enumerate(marks)]
        layout["yaxis2"] = axis(domain=[0.85, 1], range=[-2.5, 0.5], dtick=1, showticklabels=False)
    kinds = [*sectors, None, *marks]
    return Chart(
        name="over-time",
        title=title,
        traces=traces,
        layout=layout,
        legend=[
            *map(sector_key, sectors),
            *(Key(str(mark.label), f"mark {mark.value}") for mark in marks),
        ],
        columns=[_("From"), _("Until"), *(str((NEUTRAL if k is None else k).label) for k in kinds)],
        rows=[
            [bucket.first, bucket.last, *(_cell(*counts.get(kind, (0, ""))) for kind in kinds)]
            for bucket, counts in bars
            if counts
        ],
    )


def wheel(counts: Counter[Sector]) -> Chart:
    """A wedge's area stands for its number."""
    step = 360 / len(CIRCLE)
    angles = [step * place for place in range(len(CIRCLE))]
    wedges = {
        "type": "barpolar",
        "r": [counts[sector] ** 0.5 for sector in CIRCLE],
        "theta": angles,
        "width": step,
        "marker": {"color": list(map(colour, CIRCLE)), "line": {"color": "--bg", "width": 2}},
        "hovertext": [hover(f"{sector.label}: {counts[sector]}") for sector in CIRCLE],
        "hoverinfo": "text",
    }
    around = {
        "direction": "clockwise",
        "tickvals": angles,
        "ticktext": [as_text(sector.label) for sector in CIRCLE],
        "ticks": "",
        "showgrid": False,
        "linecolor": "--line",
    }
    return Chart(
        name="wheel",
        title=_("The eight sectors"),
        traces=[wedges],
        layout={
            "polar": {
                "bgcolor": "transparent",
                "angularaxis": around,
                "radialaxis": {"visible": False},
            },
            "margin": {"l": 64, "r": 64, "t": 24, "b": 24},
        },
        columns=[_("Sector"), _("Memories")],
        rows=[[str(sector.label), counts[sector]] for sector in Sector if sector or counts[sector]],
    )


def _points(bars: Sequence[tuple[Bucket, Counts]], kind: Sector | Direction) -> Json:
    found = [
        (x, bucket, *counts[kind]) for x, (bucket, counts) in enumerate(bars) if kind in counts
    ]
    label = str(kind.label)
    return {
        "x": [x for x, _bucket, _number, _url in found],
        "y": [number for _x, _bucket, number, _url in found],
        "hovertext": [
            hover(bucket.label, f"{label}: {number}") for _x, bucket, number, _u in found
        ],
        "customdata": [url for _x, _bucket, _number, url in found],
        "hoverinfo": "text",
    }


def _marked(bars: Sequence[tuple[Bucket, Counts]], mark: Direction, lane: int) -> Json:
    points, (symbol, shade) = _points(bars, mark), _MARKS[mark]
    most = max(points["y"], default=1)
    sizes = [6 + 5 * number / most for number in points["y"]]
    return points | {
        "type": "scatter",
        "mode": "markers",
        "y": [lane] * len(sizes),
        "yaxis": "y2",
        "marker": {
            "symbol": symbol,
            "color": shade,
            "size": sizes,
            "opacity": 1,
            "line": {"width": 0},
        },
    }


def _cell(number: int, url: str) -> Cell:
    return Link(str(number), url) if url else number
