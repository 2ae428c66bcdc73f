"""Novaberg's formula for edges, from one node to all of its pair's at once. It does no I/O."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.meaning.constants import Constants
from memory.meaning.vectors import batches
from memory.meaning.weights import damped

ENTITY, EMBEDDING, THEME, TIME = LAYERS = ("entitaet", "embedding", "themen", "timeline")
STRONGEST = 10
"""Recall follows three of a node's edges at most. The rest allow for later reinforcements."""
_COSINES_AT_ONCE = 4_000_000

Numbers = NDArray[Any]
Cosines = Callable[[list[int]], Iterable[Numbers]]
"""For each of these positions in a graph, its cosine with every node."""


class Vertex(NamedTuple):
    """An active node, as far as its edges depend on it."""

    id: int
    weight: float
    entity_ids: frozenset[int]
    themes: frozenset[str]
    precision: str = ""
    day: int = 0
    """The number of its anchor's day in UTC."""


@dataclass(frozen=True)
class Links:
    """Between the source and each node of the graph, by position. NaN stands for no edge."""

    source: int
    outgoing: Numbers
    incoming: Numbers
    applies: dict[str, Numbers]
    cosines: Numbers
    days_apart: Numbers

    def strongest(self, among_first: int | None = None, rivals: Sequence[float] = ()) -> list[int]:
        """The targets that are among the ten strongest, if edges of these weights compete too."""
        weights = np.concatenate([rivals, self.outgoing[:among_first]])
        linked = np.flatnonzero(~np.isnan(weights))
        ranked = linked[np.argsort(-weights[linked], kind="stable")][:STRONGEST]
        return [at - len(rivals) for at in ranked if at >= len(rivals)]


class Graph:
    def __init__(self, vertices: Sequence[Vertex], cosines: Cosines, constants: Constants) -> None:
        self.vertices, self._cosines, self.constants = vertices, cosines, constants
        self.position = {vertex.id: at for at, vertex in enumerate(vertices)}
        self._weights = np.array([vertex.weight for vertex in vertices], float)
        self._weights[np.isinf(self._weights)] = np.nan
        self._days = np.array([vertex.day for vertex in vertices])
        self._theme_counts = np.array([len(vertex.themes) for vertex in vertices])
        self._with_entity = _holders(vertex.entity_ids for vertex in vertices)
        self._with_theme = _holders(vertex.themes for vertex in vertices)
        self._with_precision = _holders([vertex.precision] for vertex in vertices)

    def links(self, node_ids: Iterable[int]) -> Iterator[Links]:
        """For those of the nodes that are in the graph."""
        sources = [self.position[pk] for pk in node_ids if pk in self.position]
        return map(self._links, sources, self._cosines(sources))

    def edge(self, links: Links, target: int) -> dict[str, Any]:
        """The fields of the edge from the source to the target."""
        a, b = self.vertices[links.source], self.vertices[target]
        reasons = [layer for layer in LAYERS if links.applies[layer][target]]
        return {
            "a_id": a.id,
            "b_id": b.id,
            "raw_weight": float(links.outgoing[target]),
            "weight": damped(links.outgoing[target]),
            "reasons": reasons,
            "shared_entity_ids": sorted(a.entity_ids & b.entity_ids),
            "shared_themes": sorted(a.themes & b.themes),
            "days_apart": int(links.days_apart[target]) if TIME in reasons else None,
            "similarity": float(links.cosines[target]) if EMBEDDING in reasons else None,
            "layers": len(reasons),
        }

    def _links(self, source: int, cosines: Numbers) -> Links:
        vertex, rules = self.vertices[source], self.constants
        themes = self._shared(self._with_theme, vertex.themes)
        days_apart = np.abs(self._days - vertex.day)
        reach = {"day": rules.reach_of_days, "minute": rules.reach_of_minutes}.get(vertex.precision)
        timed_alike = self._shared(self._with_precision, [vertex.precision] if reach else []) > 0
        applies = {
            ENTITY: self._shared(self._with_entity, vertex.entity_ids) > 0,
            EMBEDDING: cosines > rules.least_cosine,
            THEME: themes > 0,
            TIME: timed_alike & (days_apart <= (reach or 0)),
        }
        factors = {
            ENTITY: rules.entity_factor,
            EMBEDDING: rules.embedding_factor,
            THEME: rules.theme_factor,
            TIME: rules.time_factor,
        }
        depths: dict[str, Any] = {
            ENTITY: 1.0,
            EMBEDDING: (np.minimum(cosines, 1) - rules.least_cosine) / (1 - rules.least_cosine),
            THEME: themes / np.maximum(self._theme_counts, len(vertex.themes) or 1),
            TIME: 1 - days_apart / (reach or 1),
        }
        ranked = sorted(LAYERS, key=lambda layer: -factors[layer])
        which = [applies[layer] for layer in ranked]
        factor = np.select(which, [factors[layer] for layer in ranked], np.nan)
        depth = np.select(which, [depths[layer] for layer in ranked], np.nan)
        factor[source] = np.nan

        weight = self._weights[source]
        lighter = factor * np.minimum(self._weights, weight)
        base = lighter + rules.layer_bonus * (np.sum(which, axis=0) - 1)
        gap = depth * factor * np.abs(self._weights - weight)
        upwards, downwards = base + gap * rules.pull_up, base + gap * (1 - rules.pull_down)
        is_heavier = self._weights > weight
        outgoing = np.where(is_heavier, upwards, downwards)
        incoming = np.where(is_heavier, downwards, upwards)
        return Links(source, outgoing, incoming, applies, cosines, days_apart)

    def _shared(self, holders: dict[Hashable, Numbers], values: Iterable[Hashable]) -> Numbers:
        """How many of the values each node holds."""
        counts = np.zeros(len(self.vertices), np.int32)
        for value in values:
            counts[holders[value]] += 1
        return counts


def cosines_among(vectors: Numbers) -> Cosines:
    """`vectors` has a row for each vertex: of unit length, or zero where it has none."""

    def cosines(sources: list[int]) -> Iterator[Numbers]:
        for block in batches(sources, max(_COSINES_AT_ONCE // max(len(vectors), 1), 1)):
            yield from vectors[block] @ vectors.T

    return cosines


def _holders(held: Iterable[Iterable[Hashable]]) -> dict[Hashable, Numbers]:
    positions = defaultdict(list)
    for position, values in enumerate(held):
        for value in values:
            positions[value].append(position)
    return {value: np.array(each) for value, each in positions.items()}
