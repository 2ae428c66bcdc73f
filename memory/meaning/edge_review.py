"""Which stored edges of changed nodes are wrong, and which other nodes that concerns."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from memory.meaning import stale_edges
from memory.meaning.associations import EMBEDDING, STRONGEST, TIME, Graph, Links, Numbers
from memory.meaning.vectors import batches
from novaberg_admin.database import fetch

TOLERANCE = 1e-4
NODES_AT_ONCE = 200

_STORED = f"""
    SELECT e.{{own}}, array_agg(e.id), array_agg(e.{{other}}), array_agg(e.gewicht_roh),
        array_agg(coalesce(e.embedding_cosine_initial, 0)::real),
        array_agg(coalesce(e.timeline_naehe_tage, -1)), array_agg({stale_edges.MAGNETS_HOLD})
    FROM {stale_edges.WITH_ENDS}
    WHERE e.{{own}} = ANY(%(nodes)s) AND NOT e.{{other}} = ANY(%(skipped)s::int[]) GROUP BY 1
"""
_STRONGEST = f"""
    SELECT source, ARRAY(
        SELECT gewicht_roh FROM lzg_kanten
        WHERE knoten_a_id = source AND NOT knoten_b_id = ANY(%(skipped)s::int[])
        ORDER BY 1 DESC LIMIT {STRONGEST}
    ) FROM unnest(%(nodes)s::int[]) source
"""


@dataclass(frozen=True)
class _Stored:
    """One node's edges in one direction."""

    ids: Numbers
    others: Numbers
    weights: Numbers
    cosines: Numbers
    days_apart: Numbers
    magnets_hold: Numbers


@dataclass
class Review:
    """Compares the stored edges from and to the changed nodes with the formula."""

    graph: Graph
    changed: list[int]
    wrong: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    """The ids of edges, by their source."""
    stakes: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    """For an unchanged node: the weight of its strongest edge that is wrong."""

    def __post_init__(self) -> None:
        self._missing = np.full(len(self.graph.vertices), np.nan)

    def compare(self) -> None:
        of_changed = self.graph.links(self.changed)
        for batch in batches(self.changed, NODES_AT_ONCE):
            self._compare(batch, of_changed)

    def _compare(self, node_ids: list[int], upcoming: Iterator[Links]) -> None:
        outgoing = _stored("knoten_a_id", "knoten_b_id", node_ids, skipped=[])
        incoming = _stored("knoten_b_id", "knoten_a_id", node_ids, skipped=self.changed)
        for pk in node_ids:
            links = next(upcoming) if pk in self.graph.position else None
            if stored := outgoing.get(pk):
                is_right = self._judge(stored, links, is_outgoing=True)
                self.wrong[pk] += stored.ids[~is_right].tolist()
            missing = links.incoming.copy() if links else self._missing.copy()
            if stored := incoming.get(pk):
                is_right = self._judge(stored, links, is_outgoing=False)
                for at in np.flatnonzero(~is_right):
                    source = int(stored.others[at])
                    self.wrong[source].append(int(stored.ids[at]))
                    self.stakes[source] = max(self.stakes[source], stored.weights[at])
                positions = self._positions(stored.others[is_right])
                missing[positions[positions >= 0]] = np.nan
            self._missing = np.fmax(self._missing, missing)

    def losers(self) -> set[int]:
        """The unchanged nodes that lose one of ten strongest edges, which any node may replace."""
        stored = _strongest(self.stakes.keys() - self.changed, skipped=[])
        return {
            source
            for source, weights in stored
            if len(weights) == STRONGEST and self.stakes[source] >= weights[-1] - TOLERANCE
        }

    def gainers(self) -> dict[int, list[float]]:
        """The unchanged nodes that gain a strong edge to a changed one, each with its rivals.

        Those are the weights of its strongest edges to the others.
        """
        lacking = np.flatnonzero(~np.isnan(self._missing)).tolist()
        best = {self.graph.vertices[at].id: self._missing[at] for at in lacking}
        return {
            source: rivals
            for source, rivals in _strongest(best.keys() - self.changed, skipped=self.changed)
            if len(rivals) < STRONGEST or best[source] > rivals[-1]
        }

    def _judge(self, stored: _Stored, links: Links | None, is_outgoing: bool) -> Numbers:
        """Which of the edges are right."""
        if links is None:
            return stored.magnets_hold
        weights = links.outgoing if is_outgoing else links.incoming
        at = self._positions(stored.others)
        cosines = np.where(links.applies[EMBEDDING][at], links.cosines[at], 0)
        days_apart = np.where(links.applies[TIME][at], links.days_apart[at], -1)
        follows_formula = (
            (np.abs(stored.weights - weights[at]) < TOLERANCE)
            & (np.abs(stored.cosines - cosines) < TOLERANCE)
            & (stored.days_apart == days_apart)
        )
        # A node that Novaberg has made since the graph was read keeps its edges.
        judged: Numbers = stored.magnets_hold & (follows_formula | (at < 0))
        return judged

    def _positions(self, node_ids: Numbers) -> Numbers:
        return np.array([self.graph.position.get(pk, -1) for pk in node_ids.tolist()], int)


def _stored(own: str, other: str, node_ids: list[int], skipped: list[int]) -> dict[int, _Stored]:
    rows = fetch(_STORED.format(own=own, other=other), {"nodes": node_ids, "skipped": skipped})
    return {pk: _Stored(*map(np.array, columns)) for pk, *columns in rows}


def _strongest(node_ids: set[int], skipped: list[int]) -> Iterator[tuple[int, list[float]]]:
    for batch in batches(sorted(node_ids)):
        yield from fetch(_STRONGEST, {"nodes": batch, "skipped": skipped})
