"""Filters as SQL over all stores. Each store sorts and limits by itself, on its own indexes."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple, Self

from django.utils.translation import gettext as _

from memory.query import search
from memory.query.filters import ACTIVE, Filters
from memory.query.memories import COLUMNS, Memory, with_magnets
from memory.query.recount import Overlay
from memory.stores.vocabulary import vocabulary
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Axis, Carrier, union
from novaberg_admin.database import fetch
from novaberg_admin.errors import Invalid
from novaberg_admin.language.folding import fold
from timeline.anchors import overlapping
from timeline.models import Entry
from timeline.moves import moves, pointers
from timeline.periods import day_start

Condition = Callable[[Carrier], str | None]
"""SQL over the columns of `Carrier.columns`, as `m`. None leaves the store out."""

# In the form for which the planner has statistics, and that the optional indexes have.
LACKS: dict[str, str] = {
    Axis.ENTITY: "(entity_ids = '{}' OR entity_ids IS NULL)",
    Axis.TIME: "anchor_id IS NULL",
    Axis.THEME: "(themes = '{}' OR themes IS NULL)",
}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


class Order(NamedTuple):
    column: str
    descending: bool


NEWEST = Order("written_at", descending=True)


class Cursor(NamedTuple):
    """The last row seen."""

    at: datetime
    store: str
    id: int

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            micros, store, number = text.split("_")
            return cls(_EPOCH + int(micros) * _MICROSECOND, store, int(number))
        except (ValueError, OverflowError):
            raise Invalid(_("This cursor isn't one of ours."), field="cursor") from None

    def __str__(self) -> str:
        return f"{(self.at - _EPOCH) // _MICROSECOND}_{self.store}_{self.id}"


@dataclass(frozen=True)
class Page:
    memories: list[Memory]
    cursor: str | None


class Selection:
    """The memories that match. `also` and `params` add a condition of the caller's own."""

    def __init__(
        self,
        access: Access,
        filters: Filters,
        also: Condition = lambda carrier: "true",
        params: Mapping[str, Any] | None = None,
        overlay: Overlay | None = None,
    ) -> None:
        self.access, self.filters, self.also, self.overlay = access, filters, also, overlay
        self.params = {**(params or {}), **(overlay.params if overlay else {})}
        self.patterns = search.patterns(filters.q)
        self._axes = {*filters.missing, *[Axis.THEME] * bool(filters.theme)}
        self._conditions = list(self._common_conditions())
        if (anchors := self._anchors()) is not None:
            self._axes.add(Axis.TIME)
            self.params["anchors"] = anchors

    def rows(self, columns: str | Callable[[Carrier], str]) -> str | None:
        """A statement for these columns of every match, to run with `self.params`."""
        select = columns if callable(columns) else lambda carrier: columns
        return self._union(lambda carrier, rows: f"SELECT {select(carrier)} {rows}")

    def page(self, cursor: str | None, limit: int, order: Order = NEWEST) -> Page:
        after = Cursor.parse(cursor) if cursor else None
        direction = "DESC" if order.descending else "ASC"

        def first_rows(carrier: Carrier, rows: str) -> str:
            beyond = f"AND {_beyond(after, carrier, order)}" if after else ""
            ordering = f"{order.column} {direction}, id {direction}"
            return f"SELECT {COLUMNS} {rows} {beyond} ORDER BY {ordering} LIMIT {limit + 1}"

        if not (branches := self._union(first_rows)):
            return Page([], None)
        ordering = ", ".join(f"{name} {direction}" for name in (order.column, "store", "id"))
        sql = f"SELECT * FROM ({branches}) stores ORDER BY {ordering} LIMIT {limit + 1}"
        found = fetch(sql, {**self.params, "after": after and after.at})
        memories = [Memory(*row) for row in found[:limit]]
        with_magnets(self.access, memories)
        if len(found) <= limit:
            return Page(memories, None)
        last = memories[-1]
        return Page(memories, str(Cursor(getattr(last, order.column), last.store, last.id)))

    def pages(self, size: int = 500) -> Iterator[list[Memory]]:
        """All matches, by short statements that hold no lock between them."""
        page = self.page(None, size)
        yield page.memories
        while page.cursor:
            page = self.page(page.cursor, size)
            yield page.memories

    def count(self) -> int:
        rows = self.rows("count(*) n")
        return int(fetch(f"SELECT sum(n) FROM ({rows}) counts", self.params)[0][0]) if rows else 0

    def refs(self, limit: int) -> list[str]:
        """In no order."""
        rows = self.rows("store || ':' || id")
        return [ref for (ref,) in fetch(f"{rows} LIMIT {limit}", self.params)] if rows else []

    def _union(self, select: Callable[[Carrier, str], str]) -> str | None:
        def branch(carrier: Carrier, view: str) -> str | None:
            where = self._where(carrier)
            rows = self.overlay.view(carrier, view) if self.overlay else view
            return select(carrier, f"FROM {rows} WHERE {where}") if rows and where else None

        return union(self.access, branch)

    def _where(self, carrier: Carrier) -> str | None:
        if self.filters.store and carrier.name not in self.filters.store:
            return None
        if not all(map(carrier.carries, self._axes)) or not (also := self.also(carrier)):
            return None
        conditions = [*self._conditions, f"({also})"]
        if "anchors" in self.params:
            conditions.append("anchor_id = ANY(%(anchors)s::int[])")
        return " AND ".join(conditions)

    def _common_conditions(self) -> Iterator[str]:
        filters = self.filters
        yield "active" if filters.state == ACTIVE else "NOT active"
        yield from (LACKS[axis] for axis in filters.missing)
        if filters.entity:
            yield f"entity_ids @> {self._param(list(filters.entity))}::int[]"
        if filters.theme:
            themes = vocabulary(self.access)
            for theme in filters.theme:
                yield f"themes && {self._param(themes.spellings(theme))}::text[]"
        if filters.written_from:
            yield f"written_at >= {self._param(day_start(filters.written_from))}"
        if filters.written_to:
            yield f"written_at < {self._param(day_start(filters.written_to + timedelta(days=1)))}"
        if filters.observer:
            yield f"observer = {self._param(filters.observer)}"
        if filters.emotion:
            typed, folded = self._param(filters.emotion), self._param(fold(filters.emotion))
            yield f"lower(emotion) IN (lower({typed}), {folded})"
        for pattern in self.patterns:
            core, whole = self._param(search.core(pattern)), self._param(pattern)
            yield f"(text ~* {core} OR title ~* {core})"
            # Within coalesce, the planner doesn't count the word's rarity a second time.
            yield f"coalesce(text ~* {whole} OR title ~* {whole}, false)"

    def _anchors(self) -> list[int] | None:
        filters = self.filters
        dated = filters.first or filters.last
        if filters.timeline is None and not dated:
            return None
        moved = moves(self.access)
        ids = set(overlapping(self.access, filters.first, filters.last)) if dated else None
        if filters.timeline is not None:
            own = Entry.objects.of(self.access).filter(pk=filters.timeline).exists()
            meant = (
                {filters.timeline, moved.get(filters.timeline, filters.timeline)} if own else set()
            )
            ids = meant if ids is None else ids & meant
        return pointers(moved, ids or ())

    def _param(self, value: Any) -> str:
        name = f"p{len(self.params)}"
        self.params[name] = value
        return f"%({name})s"


def _beyond(after: Cursor, carrier: Carrier, order: Order) -> str:
    """The rows after the cursor. Of equal times, the order goes by store and then by id."""
    past = "<" if order.descending else ">"
    if carrier.name == after.store:
        later = f"({order.column} {past} %(after)s OR id {past} {after.id})"
        return f"{order.column} {past}= %(after)s AND {later}"
    ties_are_left = (carrier.name < after.store) == order.descending
    return f"{order.column} {past}{'=' * ties_are_left} %(after)s"
