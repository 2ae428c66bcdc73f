"""Replacing a magnet wherever it is, as merges of entities and of themes do."""

from collections.abc import Callable, Container, Iterable
from typing import Any, TypeVar

from django.db.models import QuerySet

from memory.stores.declared import SHORT_TERM
from novaberg_admin.carriers import Carrier
from novaberg_admin.journal.draft import MOST_ROWS, Draft
from novaberg_admin.journal.values import Key

Magnet = TypeVar("Magnet")


def gather(
    draft: Draft, stores: Iterable[Carrier], rows_of: Callable[[Carrier], QuerySet[Any]]
) -> dict[Carrier, list[Key]]:
    """The rows to change. Too many are refused before any is locked."""

    def keys_of(carrier: Carrier) -> list[Key]:
        return list(rows_of(carrier).values_list("pk", flat=True)[: MOST_ROWS + 1])

    keys = {carrier: keys_of(carrier) for carrier in stores}
    draft.require_room(sum(map(len, keys.values())))
    if SHORT_TERM in keys:
        SHORT_TERM.catch_up(draft)
        keys[SHORT_TERM] = keys_of(SHORT_TERM)
        draft.require_room(sum(map(len, keys.values())))
    return keys


def replaced(magnets: list[Magnet], old: Container[Magnet], new: Magnet | None) -> list[Magnet]:
    """The new magnet stands once, in the first place that it or an old one had."""
    result = []
    for magnet in magnets:
        if magnet not in old and magnet != new:
            result.append(magnet)
        elif new is not None and new not in result:
            result.append(new)
    return result
