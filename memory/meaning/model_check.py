"""Vectors that are vouched for. No row records its model, and another's would ruin recall silently.

So a few stored texts go along with the wanted ones, and must come back as they are stored.
"""

import time
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils.translation import gettext as _

from memory.meaning import embedder
from memory.meaning.models import Renewal
from memory.meaning.sources import ENTITIES, HASHES, NODES, Source
from memory.meaning.vectors import PACKED, Vector, hash_vector, unpacked
from memory.stores import hashes
from novaberg_admin.errors import Unavailable
from novaberg_admin.journal.models import Item

WITNESSES = 3
SAME_MODEL = 0.97
"""One model gives a text nearly the same vector on any hardware."""
TRUSTED_SECONDS = 60

_vouched_at: dict[str, float] = {}


class Witness(NamedTuple):
    texts: list[str]
    """Its vector was made of one of them."""
    vector: Vector


def vouched_vectors(texts: Sequence[str], seconds: float) -> Vector:
    """For storing. It makes an HTTP call, so never use it within an action."""
    _vouched_at.clear()
    if not embedder.is_configured():
        raise embedder.unconfigured()
    known = witnesses()
    asked = [*texts, *(text for witness in known for text in witness.texts)]
    vectors = embedder.embed(asked, seconds)
    made = dict(zip(asked, vectors, strict=True))
    agreeing = [
        witness
        for witness in known
        if any(made[text] @ witness.vector >= SAME_MODEL for text in witness.texts)
    ]
    if 2 * len(agreeing) < len(known):
        message = _(
            "%(model)s doesn't give the vectors that Novaberg has stored, so none is written or"
            " compared. Set OLLAMA_GPU_URL and EMBED_MODEL as Novaberg has them."
        )
        raise Unavailable(message % {"model": embedder.name()})
    _vouched_at[settings.OLLAMA_GPU_URL] = time.monotonic()
    return vectors[: len(texts)]


def question_vector(text: str) -> Vector:
    """For comparing only, so a recent check will do."""
    age = time.monotonic() - _vouched_at.get(settings.OLLAMA_GPU_URL, -TRUSTED_SECONDS)
    embed = embedder.embed if age < TRUSTED_SECONDS else vouched_vectors
    vector: Vector = embed([text], embedder.QUESTION_SECONDS)[0]
    return vector


def witnesses() -> list[Witness]:
    usable = (witness for witness in _candidates() if witness.vector.any())
    return list(islice(usable, WITNESSES))


def _candidates() -> Iterator[Witness]:
    """The most telling first: Novaberg never changes a node's text."""
    yield from _settled_rows(NODES)
    if HASHES.exists() and not hashes.notice():
        keys = _settled(HASHES).values_list("pk", flat=True)[:WITNESSES]
        for key, wording in HASHES.wordings(keys).items():
            yield Witness([wording.text], hash_vector(key))
    yield from _settled_rows(ENTITIES)
    # While a demo is converted, the old vectors are meant to differ.
    if not settings.EMBEDDED:
        yield from _corrected_nodes()


def _settled(source: Source) -> QuerySet[Any]:
    """The newest rows whose vector isn't waiting to be renewed."""
    pending = Renewal.objects.filter(
        kind=Renewal.Kind.EMBEDDING, table=source.table, row=Cast(OuterRef("pk"), TextField())
    )
    rows: QuerySet[Any] = source.model.objects.filter(~Exists(pending)).order_by("-id")
    return rows


def _settled_rows(source: Source) -> Iterator[Witness]:
    if source.exists():
        rows = _settled(source).filter(embedding__isnull=False)
        if source is NODES:  # One whose making was undone has its vector reversed.
            rows = rows.filter(active=True)
        for packed, *values in rows.values_list(PACKED, *source.fields)[:WITNESSES]:
            yield Witness([source.compose(*values)], unpacked(packed))


def _corrected_nodes() -> Iterator[Witness]:
    """In a store so small that every row is pending, the journal has the earlier texts."""
    corrections = Item.objects.filter(table=NODES.table, before__has_key="text").order_by("-pk")
    pending = Renewal.objects.filter(kind=Renewal.Kind.EMBEDDING, table=NODES.table)
    rows = NODES.model.objects.filter(
        pk__in=list(pending.values_list("row", flat=True)[:WITNESSES])
    )
    for pk, packed in rows.values_list("pk", PACKED) if NODES.exists() else ():
        if earlier := corrections.filter(row=str(pk)).values_list("before", flat=True)[:20]:
            yield Witness([values["text"] for values in earlier], unpacked(packed))
