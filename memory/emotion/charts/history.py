"""A conversation, turn by turn: the weights, and below them directions, styles and windows."""

from collections.abc import Callable, Sequence
from heapq import nlargest
from itertools import groupby
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from memory.emotion.charts.chart import (
    Cell,
    Chart,
    Json,
    Key,
    as_text,
    axis,
    colour,
    decimal,
    excerpt,
    hover,
    line,
    moment_label,
    threshold,
)
from memory.emotion.direction import TURNING_POINTS, Direction
from memory.emotion.replay import Step
from memory.stores.emotions import EMOTIONS, Emotion
from memory.ui.links import Link

LEVELS = (-0.1, -0.21, -0.31, -0.35, -0.39)
"""Where the lanes lie on the axis of the weights."""
HEAVIEST_IN_HOVER = 4
STRONGEST = 4
MOST_DOTS = 40
MOST_UNKNOWN = 12
_SECOND_OF_SECTOR = {emotion.name for emotion in EMOTIONS[1::2]}

Curves = dict[Emotion, list[float | None]]


class Span(NamedTuple):
    """A stretch of turns in one of the lanes."""

    first: int
    last: int
    label: str
    colour: str


def history(
    steps: Sequence[Step], picked: Step, url: Callable[[Step], str], all_lines: bool
) -> Chart:
    weights, numbers, windows = curves(steps), _numbers(steps), _windows(picked)
    drawn = weights if all_lines else strongest(weights, picked.spoken.feeling.emotion)
    styles = _runs(steps, lambda step: step.spoken.turn.record.style_label)
    lanes = [_directions(steps), styles, *windows.values()]
    lane_labels = [_("Direction"), _("Style"), "", _("Looks back"), ""]
    arousal = {
        "type": "bar",
        "x": numbers,
        "y": [step.spoken.feeling.arousal for step in steps],
        "width": 0.5,
        "marker": {"color": "--arousal", "line": {"width": 0}},
        "hoverinfo": "skip",
    }
    hovered = line(
        numbers,
        [step.weights[0].weight if step.weights else 0 for step in steps],
        "transparent",
        hovertext=[_described(step) for step in steps],
        customdata=[url(step) for step in steps],
    )
    layout = {
        "barmode": "overlay",
        "hovermode": "x",
        "hoverdistance": -1,
        "uniformtext": {"mode": "hide", "minsize": 9},
        "xaxis": turn_axis(steps),
        "yaxis": axis(
            range=[LEVELS[-1] - 0.04, 1.03],
            tickvals=[0, 0.5, 1, *LEVELS],
            ticktext=["0", decimal(0.5, 1), "1", *map(as_text, lane_labels)],
            showgrid=False,
        ),
        "shapes": [
            _picked(picked),
            *map(_rule, (0, 0.5, 1)),
            threshold(picked.constants.least_weight),
        ],
    }
    return Chart(
        name="weights",
        title=_("Weights, turn by turn"),
        traces=[arousal, *map(_lane, LEVELS, lanes), *lines(drawn, numbers), hovered],
        layout=layout,
        legend=[
            *keys(drawn),
            Key(_("Arousal"), "arousal"),
            Key(_("Novaberg ignores what is below"), "stroke dotted"),
            *windows,
        ],
        undrawn=len(weights) - len(drawn),
        columns=[
            *(_("Turn"), _("Time"), _("Emotion"), _("Arousal"), _("Direction"), _("Style")),
            *(str(emotion.label) for emotion in weights),
        ],
        rows=[
            [*_cells(step, url(step)), *(curve[place] for curve in weights.values())]
            for place, step in enumerate(steps)
        ],
    )


def curves(steps: Sequence[Step]) -> Curves:
    """Each emotion's weight after each step, in the order of the circle."""
    found: dict[str, list[float | None]] = {}
    unknown: list[Emotion] = []
    for place, step in enumerate(steps):
        for emotion, weight, _arousal in step.weights:
            if emotion.name not in found:
                found[emotion.name] = [None] * len(steps)
                if emotion.is_unknown:
                    unknown.append(emotion)
            found[emotion.name][place] = round(weight, 6)
    return {e: found[e.name] for e in [*EMOTIONS, *unknown[:MOST_UNKNOWN]] if e.name in found}


def strongest(weights: Curves, also: Emotion | None = None) -> Curves:
    """The few that rose highest, since many lines are a tangle."""
    peaks = {emotion: max(weight or 0 for weight in curve) for emotion, curve in weights.items()}
    chosen = [*nlargest(STRONGEST, peaks, key=peaks.__getitem__), also]
    return {emotion: curve for emotion, curve in weights.items() if emotion in chosen}


def lines(weights: Curves, numbers: Sequence[int]) -> list[Json]:
    """A sector's two emotions share its colour, so the second is dashed."""
    return [
        line(
            numbers,
            curve,
            colour(emotion.sector),
            "6px,3px" if emotion.name in _SECOND_OF_SECTOR else "solid",
            mode="lines+markers" if len(numbers) <= MOST_DOTS or not curve[-2] else "lines",
            marker={"size": 5},
        )
        for emotion, curve in weights.items()
    ]


def keys(weights: Curves) -> list[Key]:
    def look(emotion: Emotion) -> str:
        stroke = "stroke dashed" if emotion.name in _SECOND_OF_SECTOR else "stroke"
        return f"{stroke} sector-{emotion.sector.value}"

    return [Key(str(emotion.label), look(emotion)) for emotion in weights]


def turn_axis(steps: Sequence[Step]) -> Json:
    every = {"dtick": 1} if len(steps) < 12 else {}
    return axis(_("Turn"), range=[0.5, len(steps) + 0.5], showgrid=False, **every)


def _numbers(steps: Sequence[Step]) -> list[int]:
    return [step.spoken.number for step in steps]


def _runs(steps: Sequence[Step], value: Callable[[Step], Any]) -> list[Span]:
    runs = [(label, _numbers(list(run))) for label, run in groupby(steps, value)]
    return [Span(numbers[0], numbers[-1], label, "--hover") for label, numbers in runs if label]


def _directions(steps: Sequence[Step]) -> list[Span]:
    def worded(first: int, last: int, value: str, shade: str) -> Span:
        heading = Direction(value)
        if heading in TURNING_POINTS:
            shade = "--rising" if heading is Direction.RECOVERY else "--falling"
        return Span(first, last, str(heading.label), shade)

    return [worded(*run) for run in _runs(steps, lambda step: step.direction)]


def _windows(picked: Step) -> dict[Key, list[Span]]:
    constants = picked.constants
    windows = [
        (_("The weights use the last %(turns)d feelings"), constants.weight_turns, picked.felt),
        (
            _("The direction uses %(turns)d turns"),
            constants.direction_turns,
            picked.direction_window,
        ),
        (_("The style uses %(turns)d turns"), constants.style_turns, picked.style_window),
    ]
    spans = {}
    for level, (label, size, spoken) in enumerate(windows, start=1):
        numbers = [each.number for each in spoken if each.number > 0]
        span = [Span(numbers[0], numbers[-1], "", f"--window-{level}")] if numbers else []
        spans[Key(label % {"turns": size}, f"stroke window-{level}")] = span
    return spans


def _lane(level: float, spans: list[Span]) -> Json:
    is_labelled = any(span.label for span in spans)
    return {
        "type": "bar",
        "orientation": "h",
        "y": [level] * len(spans),
        "base": [span.first - 0.47 for span in spans],
        "x": [span.last - span.first + 0.94 for span in spans],
        "text": [as_text(span.label) for span in spans],
        "marker": {"color": [span.colour for span in spans], "line": {"width": 0}},
        "width": 0.095 if is_labelled else 0.012,
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "textfont": {"color": "--text", "size": 10},
        "hoverinfo": "skip",
    }


def _picked(picked: Step) -> Json:
    number = picked.spoken.number
    box = {"x0": number - 0.5, "x1": number + 0.5, "yref": "paper", "y0": 0, "y1": 1}
    return {"type": "rect", "fillcolor": "--picked", "line": {"width": 0}, "layer": "below", **box}


def _rule(level: float) -> Json:
    return threshold(level) | {"line": {"color": "--line", "width": 1}}


def _described(step: Step) -> str:
    _number, turn, feeling = step.spoken

    felt = _("%(emotion)s, arousal %(arousal)s")
    return hover(
        moment_label(turn.at),
        excerpt(turn.text),
        felt % {"emotion": feeling.emotion.label, "arousal": decimal(feeling.arousal, 2)},
        " · ".join(filter(None, [str(step.direction.label), turn.record.style_label])),
        *(
            f"{decimal(each.weight, 2)}  {each.emotion.label}"
            for each in step.weights[:HEAVIEST_IN_HOVER]
        ),
    )


def _cells(step: Step, url: str) -> list[Cell]:
    number, turn, feeling = step.spoken
    about: list[Cell] = [str(feeling.emotion.label), feeling.arousal, str(step.direction.label)]
    return [Link(str(number), url), turn.at, *about, turn.record.style_label]
