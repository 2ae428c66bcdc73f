"""Novaberg's constants, read from the environment by its own names."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, Self

from novaberg_admin.errors import Invalid


def setting(name: str, default: float, least: float, most: float) -> Any:
    return field(default=default, metadata={"name": name, "range": (least, most)})


@dataclass(frozen=True)
class Environment:
    """A base for a group of constants, each declared with `setting`."""

    @classmethod
    @cache
    def configured(cls) -> Self:
        return cls.read(os.environ)

    @classmethod
    def read(cls, environment: Mapping[str, str]) -> Self:
        given: dict[str, Any] = {}
        for constant in fields(cls):
            if not constant.metadata:
                continue
            name, (least, most) = constant.metadata["name"], constant.metadata["range"]
            if not (text := environment.get(name, "").strip()):
                continue
            number, whole = as_number(text), constant.type is int
            if number is None or not least <= number <= most or (whole and number % 1):
                kind = "a whole number" if whole else "a number"
                raise Invalid(f"{name} must be {kind} from {least} to {most}, not {text!r}.")
            given[constant.name] = int(number) if whole else number
        return cls(**given)


def as_number(value: object) -> float | None:
    """A finite number, or a text that spells one with a point or a comma."""
    try:
        number = float(str(value).replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
