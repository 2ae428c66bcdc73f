"""How Novaberg chooses the memories for a turn, and why she passes others over."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from memory.stores.constants import Environment, setting
from memory.stores.emotions import CIRCLE, Sector, named

SEEDS, QUOTED, ENTRIES = 3, 3, 10
SEED_COSINE = 0.40
FAN_OUT = (3, 2, 2)
"""How many edges she follows from a node, at each hop."""
HOP_FACTORS = (1.0, 0.75, 0.5, 0.25)
MOOD_FACTORS = (1.0, 0.9, 0.8, 0.7, 0.6)
"""By the number of sectors between her emotion and the node's."""


@dataclass(frozen=True)
class Constants(Environment):
    entry_threshold: float = setting("KZG_RETRIEVAL_SCHWELLE", 0.72, 0, 1)

    @property
    def entry_cosine(self) -> float:
        return 2 * self.entry_threshold - 1


class Why(StrEnum):
    OUTRANKED = "outranked"
    FOURTH_SEED = "fourth_seed"
    RETIRED = "retired"
    TOO_FAR = "too_far"
    NO_ASSOCIATION = "no_association"


class Candidate(NamedTuple):
    """A node, as far as it matters here."""

    id: int
    weight: float
    emotion: str
    active: bool


class Step(NamedTuple):
    """An edge that she follows."""

    source_id: int
    target: Candidate
    entity_ids: Sequence[int] = ()
    themes: Sequence[str] = ()
    is_close_in_time: bool = False


class Reached(NamedTuple):
    node: Candidate
    path: tuple[Step, ...] = ()
    """From a seed to the node."""

    @property
    def hop(self) -> int:
        return len(self.path)

    @property
    def previous_id(self) -> int | None:
        return self.path[-1].source_id if self.path else None

    def score(self, mood: str) -> float:
        return self.node.weight * HOP_FACTORS[self.hop] * mood_factor(mood, self.node.emotion)


Follow = Callable[[Sequence[Reached], int], list[list[Step]]]
"""For each node, that many of its strongest edges, other than the one straight back."""


def spread(seeds: Sequence[Candidate], hops: int, follow: Follow) -> dict[int, Reached]:
    """Each node as she first reaches it. A retired one takes up an edge, and leads nowhere."""
    frontier = [Reached(seed) for seed in seeds]
    pool = {each.node.id: each for each in frontier}
    for fan_out in FAN_OUT[:hops]:
        found = [
            Reached(step.target, (*origin.path, step))
            for origin, steps in zip(frontier, follow(frontier, fan_out), strict=True)
            for step in steps
        ]
        for each in found:
            pool.setdefault(each.node.id, each)
        frontier = [each for each in found if each.node.active]
    return pool


def ranked(pool: dict[int, Reached], mood: str) -> list[Reached]:
    """She quotes the first three. Of equal scores, the one that she reached first wins."""
    active = (each for each in pool.values() if each.node.active)
    return sorted(active, key=lambda each: each.score(mood), reverse=True)


def why_not(is_active: bool, is_reached: bool, similarity: float, is_related: bool) -> Why:
    """Of a node that isn't quoted. A related one shares an entity with the question or a seed."""
    if not is_active:
        return Why.RETIRED
    if is_reached:
        return Why.OUTRANKED
    if similarity >= SEED_COSINE:
        return Why.FOURTH_SEED
    return Why.NO_ASSOCIATION if is_related else Why.TOO_FAR


def mood_factor(mood: str, emotion: str) -> float:
    hers, its = _sector(mood), _sector(emotion)
    if not hers or not its:
        return 1.0
    apart = abs(hers - its)
    return MOOD_FACTORS[min(apart, len(CIRCLE) - apart)]


def _sector(name: str) -> Sector:
    """She knows "aerger", and not "Ärger"."""
    return named(name).sector if name.isascii() else Sector.NONE
