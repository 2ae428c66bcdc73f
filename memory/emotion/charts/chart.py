"""A chart: Plotly's figure as plain JSON, its legend, and the table behind it.

Colours are the names of the stylesheet's tokens, which the browser resolves for light or dark.
"""

import html
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, NamedTuple

import orjson
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.formats import get_format
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from memory.stores.emotions import Sector
from memory.ui.csv_files import csv_table
from memory.ui.links import Link
from novaberg_admin.errors import Invalid
from timeline.periods import Period, Precision, day_label, local

Json = dict[str, Any]
Cell = str | int | float | date | Link | None
PLACES = 3
TICKS = 4
HOVER_LINE = 48


class Key(NamedTuple):
    """An entry of the legend. `look` holds the classes of its swatch."""

    label: str
    look: str


@dataclass(frozen=True, kw_only=True)
class Chart:
    name: str
    title: str
    traces: Sequence[Json]
    layout: Json
    legend: Sequence[Key] = ()
    undrawn: int | None = None
    """How many weaker lines are drawn only on request. None where all are always drawn."""
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    @property
    def figure(self) -> str:
        separators = get_format("DECIMAL_SEPARATOR") + get_format("THOUSAND_SEPARATOR")
        layout = _LAYOUT | {"separators": separators} | self.layout
        return orjson.dumps({"data": self.traces, "layout": layout}).decode()


_FONT = "Inter, system-ui, sans-serif"
_LAYOUT = {
    "paper_bgcolor": "transparent",
    "plot_bgcolor": "transparent",
    "font": {"family": _FONT, "size": 11, "color": "--muted"},
    "margin": {"l": 36, "r": 12, "t": 8, "b": 28},
    "showlegend": False,
    "dragmode": False,
    "hovermode": "closest",
    "hoverlabel": {
        "bgcolor": "--bg",
        "bordercolor": "--edge",
        "align": "left",
        "font": {"family": _FONT, "color": "--text", "size": 12},
    },
}


def axis(title: str = "", **options: Any) -> Json:
    plain = {"fixedrange": True, "zeroline": False, "gridcolor": "--line", "automargin": True}
    titled = {"title": {"text": as_text(title), "font": {"size": 11}}, "ticklabelstandoff": 5}
    return plain | titled | options


def labelled_axis(labels: Sequence[str]) -> Json:
    """For points numbered from 0. A few of them are labelled, in the reader's language."""
    step = math.ceil(len(labels) / TICKS)
    places = list(range(step // 2, len(labels), step))
    texts = [as_text(labels[place]) for place in places]
    return axis(showgrid=False, tickvals=places, ticktext=texts, range=[-0.6, len(labels) - 0.4])


def line(x: Iterable[Any], y: Iterable[Any], colour: str, dash: str = "solid", **more: Any) -> Json:
    stroke = {"color": colour, "width": 2, "dash": dash}
    trace = {"type": "scatter", "mode": "lines", "x": list(x), "y": list(y), "line": stroke}
    return trace | {"hoverinfo": "text" if "hovertext" in more else "skip"} | more


def threshold(level: float) -> Json:
    stroke = {"color": "--muted", "width": 1, "dash": "dot"}
    ends = {"xref": "paper", "x0": 0, "x1": 1, "y0": level, "y1": level}
    return {"type": "line", "line": stroke, "layer": "below", **ends}


def colour(sector: Sector) -> str:
    return f"--sector-{sector.value}"


def sector_key(sector: Sector) -> Key:
    return Key(str(sector.label), f"sector-{sector.value}")


def as_text(text: object) -> str:
    """Plotly reads tags in a label, links among them, so a user's words are escaped."""
    return html.escape(str(text), quote=False)


def hover(*lines: object) -> str:
    return "<br>".join(as_text(text) for text in lines if text)


def decimal(number: float, places: int = PLACES) -> str:
    """As the reader's language writes it. Charts label thousands, so this stays cheap."""
    return f"{number:.{places}f}".replace(".", get_format("DECIMAL_SEPARATOR"))


def excerpt(text: str) -> str:
    start = " ".join(text[:HOVER_LINE].split())
    return f"{start}…" if len(text) > HOVER_LINE else start


def moment_label(moment: datetime | None) -> str:
    return Period(moment, Precision.MINUTE).label if moment else ""


def answer(
    request: HttpRequest, template: str, charts: Sequence[Chart], **context: Any
) -> HttpResponse:
    """The page with its charts, or with `?table=NAME` or `?csv=NAME` the numbers of one."""
    by_name = {chart.name: chart for chart in charts}
    if not (asked := request.GET.get("csv") or request.GET.get("table")):
        context |= {"charts": by_name, "open_tables": request.GET.getlist("open")}
        return render(request, template, context)
    if not (chart := by_name.get(asked)):
        raise Invalid(_("This page has no such chart."))
    if "csv" in request.GET:
        rows = [[_saved(cell) for cell in row] for row in chart.rows]
        disposition = content_disposition_header(True, f"{chart.name}.csv")
        return HttpResponse(
            csv_table([list(chart.columns), *rows]),
            content_type="text/csv; charset=utf-8",
            headers={"Content-Disposition": disposition},
        )
    shown = [[_shown(cell) for cell in row] for row in chart.rows]
    return render(request, "emotion/chart.html#table", {"chart": chart, "rows": shown})


def _saved(cell: Cell) -> str:
    match cell:
        case Link():
            return cell.label
        case datetime():
            return local(cell).isoformat(timespec="seconds")
        case float():
            return f"{cell:.6f}"
    return "" if cell is None else str(cell)


def _shown(cell: Cell) -> Link:
    match cell:
        case Link():
            return cell
        case datetime():
            return Link(moment_label(cell), "")
        case date():
            return Link(day_label(cell), "")
        case float():
            return Link(decimal(cell), "")
    return Link(_saved(cell), "")
