"""Embeddings as arrays."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
import orjson
from django.db.models import BinaryField, Func, QuerySet
from numpy.typing import NDArray

from memory.stores import hashes
from memory.stores.models.columns import DIMENSIONS

Vector = NDArray[np.float32]
"""One embedding, or a row for each of several."""
Item = TypeVar("Item")
BATCH = 1000
_NONE = bytes(4 * DIMENSIONS)

PACKED = Func("embedding", function="vector_send", output_field=BinaryField())
"""Selects a row's embedding for `unpacked`, which is ten times as fast as reading it as text."""


def unpacked(packed: bytes | None) -> Vector:
    """Zeros stand for none, and for one of another length."""
    stored = np.frombuffer(packed, ">f4", offset=4) if packed else ()
    return unit(stored if len(stored) == DIMENSIONS else np.zeros(DIMENSIONS))


def hash_vector(key: str) -> Vector:
    return hash_vectors([key])[0]


def hash_vectors(keys: Sequence[str]) -> list[Vector]:
    """Of live and retired entries. Zeros stand for none."""
    whole = (each if len(each) == len(_NONE) else _NONE for each in hashes.embeddings(keys))
    return [unit(np.frombuffer(packed, "<f4")) for packed in whole]


def as_text(vector: Vector) -> str:
    """As PostgreSQL reads it."""
    return orjson.dumps(np.ascontiguousarray(vector), option=orjson.OPT_SERIALIZE_NUMPY).decode()


def unit(numbers: Iterable[float]) -> Vector:
    vector = np.array(numbers, np.float32)
    length = np.linalg.norm(vector)
    return vector / length if np.isfinite(length) and length else np.zeros_like(vector)


def stored_vectors(rows: QuerySet[Any], ids: list[int]) -> Vector:
    """A row for each id, read by short statements."""
    vectors = np.zeros((len(ids), DIMENSIONS), np.float32)
    position = {pk: at for at, pk in enumerate(ids)}
    for batch in batches(ids):
        for pk, packed in rows.filter(pk__in=batch).values_list("pk", PACKED):
            if packed:
                vectors[position[pk]] = unpacked(packed)
    return vectors


def batches(ids: list[Item], size: int = BATCH) -> Iterator[list[Item]]:
    return (ids[start : start + size] for start in range(0, len(ids), size))
