"""The decay formulas, of feelings and of long-term memories."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from memory.stores.emotion_constants import Constants
from memory.stores.emotions import CIRCLE, Emotion, Feeling

DAMPING_BY_DISTANCE = (1.0, 0.7, 1.0, 1.2, 1.4)


class Weighed(NamedTuple):
    emotion: Emotion
    weight: float
    arousal: float


def decay(position: int, arousal: float, constants: Constants) -> float:
    slope = constants.factor * (1 - arousal * constants.persistence)
    return 1 / (1 + slope * math.log10(1 + position))


def contribution(position: int, arousal: float, constants: Constants) -> float:
    """What a turn adds to its emotion's sum. The newest has position 0."""
    if position == 0:
        return constants.saturation * arousal**3 if constants.weighs_newest_by_arousal else 1.0
    return constants.history_share * decay(position, arousal, constants)


def weigh(felt: Sequence[Feeling], constants: Constants) -> list[Weighed]:
    """The emotions after the last of these turns, heaviest first. None of them is neutral."""
    turns: dict[str, list[tuple[int, Feeling]]] = {}
    for position, feeling in enumerate(reversed(felt)):
        turns.setdefault(feeling.emotion.name, []).append((position, feeling))
    undamped = [_saturated(own, constants) for own in turns.values()]
    if not undamped:
        return []
    # Of equals, `max` takes the first, which is the more recent.
    dominant = max(undamped, key=lambda weighed: weighed.weight * weighed.arousal**2)
    damped = [_damped(weighed, dominant) for weighed in undamped]
    return sorted(damped, key=lambda weighed: -weighed.weight)


def node_weight(weight: float, days: float, constants: Constants) -> float:
    """A long-term memory's weight, this many days after its last reinforcement."""
    return weight * math.exp(-constants.node_rate * days)


def node_lifetime(weight: float, constants: Constants) -> float:
    """The days from its last reinforcement until it is retired, which may be infinite."""
    if weight < constants.node_floor:
        return 0.0
    if not constants.node_rate or not constants.node_floor:
        return math.inf
    return math.log(weight / constants.node_floor) / constants.node_rate


def _saturated(turns: list[tuple[int, Feeling]], constants: Constants) -> Weighed:
    emotion = turns[0][1].emotion
    total = sum(contribution(position, turn.arousal, constants) for position, turn in turns)
    arousal = max(turn.arousal * math.exp(-emotion.fade * position) for position, turn in turns)
    weight = math.sqrt(math.sin(min(total / constants.saturation, 1) * math.pi / 2))
    return Weighed(emotion, weight, arousal)


def _damped(weighed: Weighed, dominant: Weighed) -> Weighed:
    own, leading = weighed.emotion.sector, dominant.emotion.sector
    if not own or not leading:
        return weighed
    steps = abs(own - leading)
    damping = DAMPING_BY_DISTANCE[min(steps, len(CIRCLE) - steps)]
    exponent = 1 + (damping - 1) * dominant.arousal
    return Weighed(weighed.emotion, weighed.weight**exponent, weighed.arousal)
