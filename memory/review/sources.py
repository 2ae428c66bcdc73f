"""SQL for the memories that are reviewed."""

from memory.review.models import Reading
from memory.stores.declared import LONG_TERM, SHORT_TERM
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Carrier, union

STORES = (LONG_TERM, SHORT_TERM)
READINGS = Reading._meta.db_table
OF_PAIR = "r.user_id = %(user)s AND r.character_id = %(character)s"
IS_ITS_READING = f"{OF_PAIR} AND r.identity = m.identity AND r.digest = m.digest"
"""Joins `r` to `m`. A reading counts for nothing once its memory is gone or reworded."""


def recallable(access: Access) -> str:
    """For a FROM clause: the pair's active memories as `m`, with twins once."""

    def select(carrier: Carrier, view: str) -> str | None:
        columns = "store, id, key, identity, written_at, text, hashtextextended(text, 0) digest"
        return f"SELECT {columns} FROM {view} WHERE active" if carrier in STORES else None

    return f"({union(access, select)}) m"


def pair_of(access: Access) -> dict[str, object]:
    return {"user": access.user_id, "character": access.character_id}
