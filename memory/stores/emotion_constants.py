"""Novaberg's constants. The environment can override each, by its name in Novaberg's source."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from operator import attrgetter
from typing import Any, Self

from memory.stores.models import Situation
from novaberg_admin.errors import Invalid


def _setting(name: str, default: float, least: float, most: float) -> Any:
    return field(default=default, metadata={"name": name, "range": (least, most)})


@dataclass(frozen=True)
class Constants:
    factor: float = _setting("EMOTION_DECAY_FACTOR", 0.8, 0, 100)
    persistence: float = _setting("EI_AROUSAL_PERSISTENCE", 0.6, 0, 1)
    saturation: float = _setting("EMOTION_GLAETTUNGS_MAXIMUM", 4.0, 0.01, 1000)
    history_share: float = _setting("EMOTION_HISTORIEN_GEWICHT", 0.15, 0, 100)
    least_weight: float = _setting("EMOTION_MIN_WEIGHT", 0.04, 0, 1)
    weight_turns: int = _setting("EMOTION_MAX_TURNS", 100, 1, 1000)
    direction_turns: int = _setting("EMOTION_VEKTOR_TURNS", 8, 1, 1000)
    style_turns: int = _setting("STIL_ANALYSE_TURNS", 5, 1, 1000)
    node_rate: float = _setting("LZG_KNOTEN_DECAY_RATE", 0.0015, 0, 10)
    node_floor: float = _setting("LZG_KNOTEN_MIN_GEWICHT", 0.1, 0, 1000)
    weighs_newest_by_arousal: bool = True

    @property
    def longest_window(self) -> int:
        return max(self.weight_turns, self.direction_turns, self.style_turns)

    def overridden(self, environment: Mapping[str, str]) -> Self:
        given: dict[str, Any] = {}
        for constant in filter(attrgetter("metadata"), fields(self)):
            name, (least, most) = constant.metadata["name"], constant.metadata["range"]
            if not (text := environment.get(name, "").strip()):
                continue
            number, whole = as_number(text), constant.type is int
            if number is None or not least <= number <= most or (whole and number % 1):
                kind = "a whole number" if whole else "a number"
                raise Invalid(f"{name} must be {kind} from {least} to {most}, not {text!r}.")
            given[constant.name] = int(number) if whole else number
        return replace(self, **given)


PRESENT = Constants()
AUGUST = Constants(saturation=2.5, least_weight=0.15, weighs_newest_by_arousal=False)


def configured() -> Constants:
    """Those of the Novaberg whose store this is. The formula changed as it gained `sachlage_*`."""
    return with_settings(PRESENT if Situation.installed() else AUGUST)


@cache
def with_settings(constants: Constants) -> Constants:
    return constants.overridden(os.environ)


def as_number(value: object) -> float | None:
    """A finite number, or a text that spells one with a point or a comma."""
    try:
        number = float(str(value).replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
