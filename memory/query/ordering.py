"""One page from all stores, as SQL. Each store sorts and limits by itself, on its own indexes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from memory.query.filters import BY_DATE, BY_WEIGHT
from memory.query.memories import COLUMNS
from memory.stores.declared import LONG_TERM, SHORT_TERM
from novaberg_admin.carriers import Carrier
from novaberg_admin.web.paging import Cursor, foreign_cursor
from timeline.carrier import TIMELINE


class Order(NamedTuple):
    column: str
    """SQL for a time or a float that is never NULL."""
    descending: bool


NEWEST = Order("written_at", descending=True)
HEAVIEST = Order("coalesce(nullif(weight, 'NaN'), -1)", descending=True)
ORDERS = {BY_DATE: NEWEST, BY_WEIGHT: HEAVIEST}


@dataclass(frozen=True)
class FirstRows:
    """Up to `limit` rows after the cursor, whose place is the parameter `after`."""

    order: Order
    start: Cursor | None
    limit: int
    has_words: str | None

    def among(self, stores: Mapping[Carrier, str]) -> str:
        """`stores` holds each one's FROM and WHERE. Rows end in their place, as text."""
        leading, selects = "", {each: self._of(each, rows) for each, rows in stores.items()}
        if LONG_TERM in stores and len(stores) > 1:
            # The timeline is named first, as its lock must come first.
            first = f"first AS (SELECT {stores[TIMELINE]} LIMIT 0), " if TIMELINE in stores else ""
            leading = f"WITH {first}nodes AS ({selects[LONG_TERM]})"
            selects |= {each: self._beside_nodes(each, rows) for each, rows in stores.items()}
        # As text, a place comes back exactly, even one that Python has no date for.
        return f"""{leading} SELECT {COLUMNS}, place::text AS mark
            FROM ({" UNION ALL ".join(f"({select})" for select in selects.values())}) stores
            ORDER BY {self._by("place", "store", "id")} LIMIT {self.limit}"""

    @property
    def _descending(self) -> bool:
        return self.order.descending != bool(self.start and self.start.backwards)

    def _by(self, *columns: str) -> str:
        return ", ".join(f"{column} {'DESC' if self._descending else 'ASC'}" for column in columns)

    def _of(self, carrier: Carrier, rows: str) -> str:
        column, limit = self.order.column, self.limit
        select = f"SELECT {COLUMNS}, {column} AS place"
        ordered = f"{rows} AND {self._beyond(carrier)} ORDER BY {self._by(column, 'id')}"
        if self.has_words:
            # Words are costly to look for, so we sort first, and stop when the page is full.
            in_order = f"({select} {ordered} OFFSET 0) m"
            return f"SELECT * FROM {in_order} WHERE {self.has_words} LIMIT {limit}"
        if carrier is LONG_TERM and column != NEWEST.column:
            # No index has this order, and ids alone are sorted in half the time.
            return f"{select} {rows} AND id = ANY(ARRAY(SELECT id {ordered} LIMIT {limit}))"
        return f"{select} {ordered} LIMIT {limit}"

    def _beside_nodes(self, carrier: Carrier, rows: str) -> str:
        """Where the nodes fill the page, a store need sort none of its rows beyond their last."""
        if carrier is LONG_TERM:
            return "TABLE nodes"
        if carrier is SHORT_TERM and self.order == NEWEST:
            return self._of(carrier, rows)  # It has an index for that.
        sign, end = (">=", "-infinity") if self._descending else ("<=", "infinity")
        last = f"SELECT place FROM nodes ORDER BY {self._by('place')} OFFSET {self.limit - 1}"
        bound = f"{self.order.column} {sign} coalesce(({last}), '{end}')"
        return self._of(carrier, f"{rows} AND {bound}")

    def _beyond(self, carrier: Carrier) -> str:
        """The rows after the cursor. Of equal places, the order goes by store and then by id."""
        if not self.start:
            return "true"
        match self.start.key:
            case [str(), str(store), int(last_id)]:
                past = "<" if self._descending else ">"
                later, tied = (f"{self.order.column} {to} %(after)s" for to in (past, f"{past}="))
                if carrier.name == store:
                    return f"{tied} AND ({later} OR id {past} {last_id})"
                return tied if (carrier.name < store) == self._descending else later
        raise foreign_cursor()
