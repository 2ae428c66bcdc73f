from collections.abc import Container
from typing import TypeVar

Magnet = TypeVar("Magnet")


def replaced(magnets: list[Magnet], old: Container[Magnet], new: Magnet | None) -> list[Magnet]:
    """The new magnet stands once, in the first place that it or an old one had."""
    result = []
    for magnet in magnets:
        if magnet not in old and magnet != new:
            result.append(magnet)
        elif new is not None and new not in result:
            result.append(new)
    return result
