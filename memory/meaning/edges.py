"""Renewing the edges of nodes that have changed.

An edge that is right stays, and a wrong one goes. Each node that this concerns then gets those of
its ten strongest that it lacks, so recall finds what it would after Novaberg's own full rebuild.
"""

from collections.abc import Collection, Iterator
from functools import cache, partial
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Func, IntegerField, QuerySet

from memory.meaning import sleepers, stale_edges
from memory.meaning.associations import Graph, Vertex, cosines_among
from memory.meaning.constants import Constants
from memory.meaning.cosines import StoredCosines
from memory.meaning.edge_review import NODES_AT_ONCE, Review
from memory.meaning.vectors import batches, stored_vectors
from memory.stores.models import Edge, Node
from novaberg_admin.access.grants import Access
from novaberg_admin.database import fetch, hardly_wait, insert_rows, may_add_to, patiently
from timeline.models import Entry

WORK_AT_ONCE = 6000
"""Of deletions in one transaction, which then takes some 30 ms."""
COST_OF_INSERT = 10
RIGHTS = ["INSERT", "DELETE"]

_PRESENT = """SELECT a, b FROM unnest(%s::int[], %s::int[]) ends(a, b)
    JOIN lzg_kanten ON knoten_a_id = a AND knoten_b_id = b"""


def may_write() -> bool:
    return may_add_to(Edge._meta.db_table, RIGHTS)


def renew(access: Access, node_ids: Collection[int]) -> None:
    sleepers.remember(access, node_ids)
    vertices, rules = vertices_of(access), Constants.configured()
    cosines = StoredCosines(access, [vertex.id for vertex in vertices], rules.least_cosine)
    graph = Graph(vertices, cosines, rules)
    review = Review(graph, sorted(node_ids))
    review.compare()
    sources = {*node_ids, *review.losers()}
    gainers = {pk: rivals for pk, rivals in review.gainers().items() if pk not in sources}
    writer = _Writer()
    for links in graph.links(sorted(sources)):
        wrong = review.wrong.pop(graph.vertices[links.source].id, [])
        writer.replace(wrong, [graph.edge(links, target) for target in links.strongest()])
    for source, gained in _gains(access, graph, review.changed, gainers):
        writer.replace(review.wrong.pop(source, []), gained)
    for wrong in review.wrong.values():
        writer.replace(wrong, [])
    writer.commit()


def _gains(
    access: Access, graph: Graph, changed: list[int], gainers: dict[int, list[float]]
) -> Iterator[tuple[int, list[dict[str, Any]]]]:
    """These nodes are compared with the changed ones alone, and not with the whole pair."""
    nodes, targets = Node.objects.of(access), [pk for pk in changed if pk in graph.position]
    of_targets = stored_vectors(nodes, targets if gainers else [])
    for batch in batches(list(gainers), NODES_AT_ONCE):
        vertices = [graph.vertices[graph.position[pk]] for pk in [*targets, *batch]]
        vectors = np.vstack([of_targets, stored_vectors(nodes, batch)])
        part = Graph(vertices, cosines_among(vectors), graph.constants)
        for links in part.links(batch):
            source = part.vertices[links.source].id
            best = links.strongest(among_first=len(targets), rivals=gainers[source])
            yield source, [part.edge(links, target) for target in best]


def vertices_of(access: Access) -> list[Vertex]:
    nodes = Node.objects.of(access).filter(active=True)
    times = _times(nodes.values("anchor_id"))
    rows = nodes.order_by("pk").values_list("pk", "weight", "entity_ids", "themes", "anchor_id")
    shared = cache(_set)  # Many nodes have the same magnets.
    return [
        Vertex(pk, weight, shared(*entity_ids or ()), shared(*themes or ()), *times.get(anchor, ()))
        for pk, weight, entity_ids, themes, anchor in rows.iterator()
    ]


def _times(anchor_ids: QuerySet[Any, Any]) -> dict[int | None, tuple[str, int]]:
    """Novaberg reads the row that a node points at, be it moved, retired or another pair's."""
    day = Func("start", template=stale_edges.day_of("%(expressions)s"), output_field=IntegerField())
    entries = Entry.objects.filter(pk__in=anchor_ids).annotate(day=day)
    rows = entries.filter(day__isnull=False).values_list("pk", "precision", "day")
    return {pk: (precision, number) for pk, precision, number in rows}


def _set(*values: Any) -> frozenset[Any]:
    return frozenset(values) - {None, ""}


class _Writer:
    """Writes in short transactions, each with all that a node loses and gains if that fits."""

    def __init__(self) -> None:
        self.wrong: list[int] = []
        self.strongest: list[dict[str, Any]] = []

    def replace(self, wrong: list[int], strongest: list[dict[str, Any]]) -> None:
        self.wrong += wrong
        while len(self.wrong) > 2 * WORK_AT_ONCE:
            patiently(partial(_write, self.wrong[-WORK_AT_ONCE:], []))
            del self.wrong[-WORK_AT_ONCE:]
        self.strongest += strongest
        if len(self.wrong) + COST_OF_INSERT * len(self.strongest) >= WORK_AT_ONCE:
            self.commit()

    def commit(self) -> None:
        patiently(partial(_write, self.wrong, self.strongest))
        self.wrong, self.strongest = [], []


@transaction.atomic
def _write(wrong: list[int], strongest: list[dict[str, Any]]) -> None:
    hardly_wait()
    fetch("SET LOCAL synchronous_commit = off")
    fetch("DELETE FROM lzg_kanten WHERE id = ANY(%s::int[])", [wrong])
    ends = [[edge[end] for edge in strongest] for end in ("a_id", "b_id")]
    present = set(fetch(_PRESENT, ends))
    insert_rows(Edge, [edge for edge in strongest if (edge["a_id"], edge["b_id"]) not in present])
