"""The nodes' bits in this process: numpy ranks 100,000 of them several times as fast as SQL.

Signatures get rising ids in the order in which they are committed, so only newer ones are read.
"""

from functools import lru_cache
from threading import Lock

import numpy as np

from memory.meaning.signatures import TABLE
from memory.meaning.vectors import Vector
from memory.stores.declared import LONG_TERM
from memory.stores.models.columns import DIMENSIONS
from novaberg_admin.access.grants import Access
from novaberg_admin.database import fetch

BATCH = 10_000
_ROW = np.dtype(
    [("id", ">i8"), ("node", ">i8"), ("length", ">i4"), ("bits", "u8", DIMENSIONS // 64)]
)
_FROM_ID = f"""
    SELECT string_agg(int8send(id) || int8send(number) || varbit_send(bits), '' ORDER BY id) FROM (
        SELECT id, number, bits FROM {TABLE}
        WHERE user_id = %s AND character_id = %s AND store = '{LONG_TERM.name}' AND id >= %s
        ORDER BY id LIMIT {BATCH}
    ) batch
"""


class NodeBits:
    def __init__(self, user_id: str, character_id: str) -> None:
        self._pair, self._lock = (user_id, character_id), Lock()
        self._empty()

    def forget(self) -> None:
        with self._lock:
            self._empty()

    def _empty(self) -> None:
        self._last: tuple[int, int] | None = None
        self._nodes = np.empty(0, np.int64)
        self._words = np.empty((DIMENSIONS // 64, 0), np.uint64)

    def nearest(self, vector: Vector, limit: int) -> list[int]:
        """Node ids in no order. One whose signature has been deleted may be among them."""
        with self._lock:
            while self._read_more():
                pass
            nodes, words = self._nodes, self._words
        if len(nodes) > limit:
            differing = np.zeros(len(nodes), np.uint16)
            for own, wanted in zip(words, np.packbits(vector > 0).view(np.uint64), strict=True):
                differing += np.bitwise_count(own ^ wanted)
            nodes = nodes[np.argpartition(differing, limit)[:limit]]
        return list(map(int, nodes))

    def _read_more(self) -> bool:
        [(packed,)] = fetch(_FROM_ID, [*self._pair, self._last[0] if self._last else 0])
        rows = np.frombuffer(packed or b"", _ROW)
        if self._last and rows[["id", "node"]][:1].tolist() != [self._last]:
            self._empty()  # The table may have been emptied, and its ids begun anew.
            return True
        if len(new := rows[1:] if self._last else rows):
            kept = ~np.isin(self._nodes, new["node"])
            self._nodes = np.concatenate([self._nodes[kept], new["node"]])
            self._words = np.hstack([self._words.compress(kept, axis=1), new["bits"].T])
            self._last = int(new["id"][-1]), int(new["node"][-1])
        return len(rows) == BATCH


def of(access: Access) -> NodeBits:
    return _of_pair(access.user_id, access.character_id)


_of_pair = lru_cache(maxsize=4)(NodeBits)
