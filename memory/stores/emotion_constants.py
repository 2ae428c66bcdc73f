"""Novaberg's constants. The environment can override each, by its name in Novaberg's source."""

from dataclasses import dataclass

from memory.stores.constants import Environment, setting
from memory.stores.models import Situation


@dataclass(frozen=True)
class Constants(Environment):
    factor: float = setting("EMOTION_DECAY_FACTOR", 0.8, 0, 100)
    persistence: float = setting("EI_AROUSAL_PERSISTENCE", 0.6, 0, 1)
    saturation: float = setting("EMOTION_GLAETTUNGS_MAXIMUM", 4.0, 0.01, 1000)
    history_share: float = setting("EMOTION_HISTORIEN_GEWICHT", 0.15, 0, 100)
    least_weight: float = setting("EMOTION_MIN_WEIGHT", 0.04, 0, 1)
    weight_turns: int = setting("EMOTION_MAX_TURNS", 100, 1, 1000)
    direction_turns: int = setting("EMOTION_VEKTOR_TURNS", 8, 1, 1000)
    style_turns: int = setting("STIL_ANALYSE_TURNS", 5, 1, 1000)
    node_rate: float = setting("LZG_KNOTEN_DECAY_RATE", 0.0015, 0, 10)
    node_floor: float = setting("LZG_KNOTEN_MIN_GEWICHT", 0.1, 0, 1000)
    weighs_newest_by_arousal: bool = True

    @property
    def longest_window(self) -> int:
        return max(self.weight_turns, self.direction_turns, self.style_turns)


@dataclass(frozen=True)
class August(Constants):
    """Until 31 August 2026."""

    saturation: float = setting("EMOTION_GLAETTUNGS_MAXIMUM", 2.5, 0.01, 1000)
    least_weight: float = setting("EMOTION_MIN_WEIGHT", 0.15, 0, 1)
    weighs_newest_by_arousal: bool = False


def configured() -> Constants:
    """Those of the Novaberg whose store this is. The formula changed as it gained `sachlage_*`."""
    return Constants.configured() if Situation.installed() else August.configured()
