"""Carrying costly counts over our own changes, by counting only the rows that those touched."""

from dataclasses import dataclass, fields
from typing import Any, NamedTuple, Self

import orjson

from memory.query.memories import Memory
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Carrier, last_ids, union
from novaberg_admin.database import fetch
from novaberg_admin.journal.models import Change, Item
from novaberg_admin.journal.tables import tables
from novaberg_admin.journal.values import Values, replay_all
from timeline.carrier import TIMELINE

MOST_ITEMS = 2000
# What a binding or a retirement changes. Any other field may bear on other rows too.
FOLLOWED = {"entity_ids": "int[]", "themes": "text[]", "anchor_id": "int", "active": "bool"}
_OVERLAID = ", ".join(
    f"{'o' if column.name in FOLLOWED else 'm'}.{column.name}"
    for column in fields(Memory)
    if column.init
)
_RECORD = ", ".join(f"{name} {sql_type}" for name, sql_type in FOLLOWED.items())


@dataclass(frozen=True)
class Overlay:
    """Some memories alone, with these values in place of their own."""

    rows: list[Values]

    @property
    def params(self) -> dict[str, Any]:
        return {"overlay": orjson.dumps(self.rows).decode()}

    def view(self, carrier: Carrier, view: str) -> str | None:
        ids = [row["id"] for row in self.rows if row["store"] == carrier.name]
        return (
            f"""(SELECT {_OVERLAID} FROM {view}
            JOIN json_to_recordset(%(overlay)s::json) o(store text, id bigint, {_RECORD})
            USING (store, id) WHERE m.id = ANY(ARRAY{ids})) m"""
            if ids
            else None
        )


class Mark(NamedTuple):
    """How far the journal and the stores had got when something was counted."""

    last_change: int
    last_ids: dict[str, int]

    @classmethod
    def now(cls, access: Access) -> Self:
        return cls(Change.last_of(access.user_id), last_ids())


def touched_since(access: Access, mark: Mark) -> tuple[Overlay, Overlay] | None:
    """The memories touched or added since, as they were then and as they are.

    None if it takes a full count to know.
    """
    stores = [name for name, table in tables.items() if isinstance(table, Carrier)]
    since = Item.seen_by(access).filter(change_id__gt=mark.last_change, table__in=stores)
    items = list(since.order_by("-change_id", "-step")[: MOST_ITEMS + 1])
    if len(items) > MOST_ITEMS or not all(map(_is_followed, items)):
        return None
    now = _as_they_are(access, items, mark)
    if len(now) > MOST_ITEMS:
        return None
    then = {at: row for at, row in now.items() if row["id"] <= mark.last_ids.get(row["store"], 0)}
    for item in items:
        if row := then.get((item.table, item.row)):
            then[item.table, item.row] = row | replay_all(row, item.after, item.before)
    return Overlay(list(then.values())), Overlay(list(now.values()))


def _is_followed(item: Item) -> bool:
    moves_anchors = item.table == TIMELINE.name and "active" in item.after and not item.created
    return item.after.keys() <= FOLLOWED.keys() and not moves_anchors


def _as_they_are(access: Access, items: list[Item], mark: Mark) -> dict[tuple[str, str], Values]:
    """The memories of the items, and those that have been added since the mark."""
    ids: dict[str, list[int]] = {name: [] for name in tables}
    for item in items:
        ids[item.table].append(int(item.row.rpartition(":")[2]))

    def select(carrier: Carrier, view: str) -> str:
        return f"""SELECT store, key, id, coalesce(entity_ids, '{{}}'), coalesce(themes, '{{}}'),
            anchor_id, active FROM {view} WHERE id = ANY(%({carrier.name})s::bigint[])
            OR id > {mark.last_ids.get(carrier.name, 0)} LIMIT {MOST_ITEMS + 1}"""

    sql = union(access, select)
    return {
        (store, key): {"store": store, "id": number, **dict(zip(FOLLOWED, values, strict=True))}
        for store, key, number, *values in (fetch(sql, ids) if sql else [])
    }
