"""The cosines that make edges, worked out while the pair's vectors pass by in batches."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from memory.meaning import signed
from memory.meaning.associations import Numbers
from memory.meaning.vectors import batches, stored_vectors
from memory.stores.models import Node
from novaberg_admin.access.grants import Access

PAIRS_AT_ONCE = 100_000_000
"""Of nodes. About one in a hundred is close enough to be kept."""
FEW = 20
"""For this many sources, the signatures rule out most nodes before their vectors are read."""


class _Close(NamedTuple):
    """One batch's cosines that count. Those of source `n` begin at `starts[n]`."""

    starts: Numbers
    targets: Numbers
    cosines: Numbers


class StoredCosines:
    """For a `Graph` of these nodes. It gives zero for a cosine that is too low for an edge."""

    def __init__(self, access: Access, node_ids: list[int], least: float) -> None:
        self._access, self._ids, self._least = access, node_ids, least
        self._numbers: dict[int, int] = {}
        self._close: list[_Close] = []

    def __call__(self, sources: list[int]) -> Iterator[Numbers]:
        for block in batches(sources, max(PAIRS_AT_ONCE // max(len(self._ids), 1), 1)):
            if not self._numbers.keys() >= set(block):
                self._close.clear()
                self._close.extend(self._compared(block))
                self._numbers = {source: number for number, source in enumerate(block)}
            yield from (self._row(self._numbers[source]) for source in block)

    def _compared(self, sources: list[int]) -> Iterator[_Close]:
        own = self._vectors(sources)
        near = signed.nodes_near(self._access, own, self._least) if len(own) <= FEW else None
        targets = [at for at, pk in enumerate(self._ids) if near is None or pk in near]
        for batch in batches(targets):
            cosines = own @ self._vectors(batch).T
            rows, columns = np.nonzero(cosines > self._least)
            starts = np.searchsorted(rows, range(len(sources) + 1))
            yield _Close(starts, np.array(batch, np.int32)[columns], cosines[rows, columns])

    def _row(self, number: int) -> Numbers:
        row = np.zeros(len(self._ids), np.float32)
        for starts, targets, cosines in self._close:
            own = slice(starts[number], starts[number + 1])
            row[targets[own]] = cosines[own]
        return row

    def _vectors(self, positions: list[int]) -> Numbers:
        return stored_vectors(Node.objects.of(self._access), [self._ids[at] for at in positions])
