"""The decay under other constants: its curves, and a conversation replayed with them."""

from collections.abc import Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from memory.emotion.charts import history
from memory.emotion.charts.chart import Chart, Key, axis, colour, decimal, hover, line, threshold
from memory.emotion.decay import decay
from memory.emotion.replay import Step
from memory.stores.emotion_constants import Constants

AROUSALS = (1.0, 0.8, 0.5, 0.2)
POSITIONS = range(31)


def decay_curves(constants: Constants) -> Chart:
    named = _("Arousal %(arousal)s")
    variants = [
        (named % {"arousal": decimal(arousal, 1)}, arousal, constants, f"level-{level}")
        for level, arousal in enumerate(AROUSALS, start=1)
    ]
    variants.append((_("Position only"), 0.0, replace(constants, persistence=0), "muted"))
    curves = {
        label: [decay(position, arousal, used) for position in POSITIONS]
        for label, arousal, used, _token in variants
    }
    traces = [
        line(POSITIONS, curves[label], f"--{token}", "dot" if token == "muted" else "solid")
        for label, _arousal, _used, token in variants
    ]
    described = [
        hover(*(f"{decimal(curve[position])}  {label}" for label, curve in curves.items()))
        for position in POSITIONS
    ]
    return Chart(
        name="curves",
        title=_("How much of a turn is left"),
        traces=[*traces, line(POSITIONS, traces[0]["y"], "transparent", hovertext=described)],
        layout={
            "hovermode": "x",
            "xaxis": axis(_("Turns with a feeling since"), showgrid=False),
            "yaxis": axis(range=[0, 1.03]),
        },
        legend=[
            Key(label, "stroke dotted" if token == "muted" else f"stroke {token}")
            for label, _arousal, _used, token in variants
        ],
        columns=[_("Position"), *curves],
        rows=[
            [position, *(curve[position] for curve in curves.values())] for position in POSITIONS
        ],
    )


def compared(tried: Sequence[Step], present: Sequence[Step], all_lines: bool) -> Chart:
    """The same turns under both sets of constants."""
    numbers = [step.spoken.number for step in tried]
    new, old = history.curves(tried), history.curves(present)
    pairs = {emotion: (curve, old[emotion]) for emotion, curve in new.items() if emotion in old}
    drawn = new if all_lines else history.strongest(new)
    shadows = [line(numbers, old[e], colour(e.sector), opacity=0.3) for e in drawn if e in old]
    described = [
        hover(
            *(
                f"{decimal(was)} → {decimal(now)}  {emotion.label}"
                for emotion, (after, before) in pairs.items()
                if (now := after[place]) is not None and (was := before[place]) is not None
            )
        )
        for place in range(len(tried))
    ]
    hovered = line(numbers, [1] * len(numbers), "transparent", hovertext=described)
    at_present = _("%(emotion)s, at present")
    return Chart(
        name="replay",
        title=_("The conversation, replayed"),
        traces=[*shadows, *history.lines(drawn, numbers), hovered],
        layout={
            "hovermode": "x",
            "xaxis": history.turn_axis(tried),
            "yaxis": axis(range=[0, 1.03]),
            "shapes": [threshold(tried[0].constants.least_weight)],
        },
        legend=[*history.keys(drawn), Key(_("Pale: with the present constants"), "stroke pale")],
        undrawn=len(new) - len(drawn),
        columns=[
            _("Turn"),
            *(name for e in pairs for name in (str(e.label), at_present % {"emotion": e.label})),
        ],
        rows=[
            [number, *(curve[place] for both in pairs.values() for curve in both)]
            for place, number in enumerate(numbers)
        ],
    )
