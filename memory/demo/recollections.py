"""What follows from a pair's nodes: their edges, and the log of what she recalled."""

from collections.abc import Iterator

import numpy as np

from memory.demo.mind import Mind
from memory.meaning import imitation
from memory.meaning.associations import Graph, Numbers, cosines_among
from memory.meaning.constants import Constants
from memory.meaning.edges import vertices_of
from memory.meaning.vectors import stored_vectors
from memory.recall.rules import FAN_OUT, HOP_FACTORS, QUOTED, SEED_COSINE, SEEDS, mood_factor
from memory.stores.models import Edge, LogRow, Node
from novaberg_admin.access.grants import Access

MOST_AT_ONCE, STRETCH = 10_000, 300
"""A larger store is associated in stretches, since comparing all with all would take hours."""


def add(mind: Mind) -> None:
    if not (count := mind.plan.edges_per_node):
        return
    whole = vertices_of(Access.of_operator(**mind.plan.pair))
    stretch = MOST_AT_ONCE if len(whole) <= MOST_AT_ONCE else STRETCH
    for end in range(len(whole), 0, -stretch):
        part = whole[max(end - stretch, 0) : end]
        vectors = stored_vectors(Node.objects.all(), [vertex.id for vertex in part])
        graph = Graph(part, cosines_among(vectors), Constants.configured())
        for links in graph.links(graph.position):
            for target in _highest(links.outgoing, ~np.isnan(links.outgoing), count):
                mind.bulk.add(Edge, **graph.edge(links, target))
            mind.bulk.flush_if_full()
        if end == len(whole):
            _log_recall(mind, graph, vectors)


def _log_recall(mind: Mind, graph: Graph, vectors: Numbers) -> None:
    rows = Node.objects.filter(pk__in=graph.position).order_by("pk")
    nodes = list(rows.values_list("pk", "promoted_at", "decayed_weight", "emotion", named=True))
    since = np.array([node.promoted_at.timestamp() for node in nodes])
    for prompt in mind.prompts:
        ranks: dict[int, float] = {}
        cosines = vectors @ imitation.embed(prompt.text)
        for at, factor in _reached(graph, cosines, known=since < prompt.at.timestamp()):
            mood = mood_factor(prompt.her_emotion, nodes[at].emotion)
            ranks.setdefault(nodes[at].pk, nodes[at].decayed_weight * factor * mood)
        content = {"lzg_resonanz_ids": sorted(ranks, key=lambda pk: -ranks[pk])[:QUOTED]}
        row = {"node": "enricher", "source": "memory", "kind": "switch", "content": content}
        mind.bulk.add(LogRow, **mind.plan.pair, **row, turn_id=prompt.turn_id, written_at=prompt.at)


def _reached(graph: Graph, cosines: Numbers, known: Numbers) -> Iterator[tuple[int, float]]:
    """The seeds and then their neighbours, among the nodes that she had at the time."""
    seeds = _highest(cosines, known & (cosines >= SEED_COSINE), SEEDS)
    yield from ((at, HOP_FACTORS[0]) for at in seeds)
    for links in graph.links(graph.vertices[at].id for at in seeds):
        neighbours = _highest(links.outgoing, known & ~np.isnan(links.outgoing), FAN_OUT[0])
        yield from ((at, HOP_FACTORS[1]) for at in neighbours)


def _highest(values: Numbers, allowed: Numbers, count: int) -> list[int]:
    positions = np.flatnonzero(allowed)
    return list(positions[np.argsort(-values[positions], kind="stable")[:count]])
