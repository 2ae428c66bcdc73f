"""One scan over all stores, for the checks of links."""

from collections.abc import Iterator
from typing import Any

from memory.query.filters import Filters
from memory.query.selection import Condition, Selection
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Carrier, carriers
from novaberg_admin.database import fetch
from novaberg_admin.journal.values import Key


def matching(
    access: Access, column: str, condition: Condition, **params: Any
) -> Iterator[tuple[Carrier, int, Key, Any]]:
    """The active memories of all stores that meet the condition, each with one of its columns."""
    selection = Selection(access, Filters(), condition, params)
    sql = selection.rows(f"store, id, key, {column}")
    stores = {carrier.name: carrier for carrier in carriers()}
    for store, number, key, value in fetch(sql, selection.params) if sql else []:
        yield stores[store], number, stores[store].key(key), value
