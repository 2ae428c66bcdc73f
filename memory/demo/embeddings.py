"""Stand-ins for a language model's embeddings: texts that share a topic or a word lie close."""

from collections.abc import Iterable
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from memory.stores.models.columns import DIMENSIONS

Vector = NDArray[np.float32]


def embed(text: str, topic: str, keywords: Iterable[str]) -> Vector:
    # A real model's vectors all lean the same way, which the empty word stands for.
    vector = 0.8 * _direction("") + _direction(f"topic {topic}") + 0.8 * _noise(text)
    vector += sum(0.55 * _direction(keyword) for keyword in keywords)
    unit: Vector = (vector / np.linalg.norm(vector)).astype("<f4")
    return unit


def _noise(text: str) -> Vector:
    return np.random.default_rng(crc32(text.encode())).standard_normal(DIMENSIONS, np.float32)


_direction = lru_cache(maxsize=4096)(_noise)
