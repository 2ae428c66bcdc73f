"""A vector's cosine with another of which only the signs are known."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.meaning.vectors import Vector

TERMS = 3
MARGIN = 0.1
"""An estimate's standard error is about a quarter of this."""


class Estimates(NamedTuple):
    ids: NDArray[np.int64]
    cosines: NDArray[np.float32]


class Estimator:
    """Writes the vector as a weighted sum of a few rows of signs, so that counting bits will do.

    The estimate is `highest`, less each row's weight for each bit in which the other differs.
    """

    def __init__(self, vector: Vector) -> None:
        rest, terms = vector.copy(), []
        for _ in range(TERMS):
            size, signs = float(np.abs(rest).mean()), rest > 0
            rest -= np.where(signs, size, -size)
            terms.append((size, np.packbits(signs)))
        scale = float((vector - rest) @ vector * np.abs(vector).sum()) or 1
        self._terms = [(2 * size / scale, bits) for size, bits in terms]
        self._highest = len(vector) * sum(size for size, _bits in terms) / scale

    def of_words(self, words: NDArray[np.uint64]) -> NDArray[np.float32]:
        """`words` has a column for each of the others."""
        cosines = np.full(words.shape[1], self._highest, np.float32)
        for weight, bits in self._terms:
            differing = np.zeros(len(cosines), np.uint16)
            for theirs, own in zip(words, bits.view(np.uint64), strict=True):
                differing += np.bitwise_count(theirs ^ own)
            cosines -= np.float32(weight) * differing
        return cosines

    def of_column(self, column: str) -> str:
        """The same as SQL."""
        losses = (
            f"{weight} * ({column} <~> X'{bits.tobytes().hex()}')" for weight, bits in self._terms
        )
        return " - ".join([str(self._highest), *losses])
