"""Filters as SQL over all stores."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cache, partial
from typing import Any

from django.db import DataError

from memory.query import search
from memory.query.filters import ACTIVE, IMPULSE, Filters
from memory.query.memories import Memory, with_magnets
from memory.query.ordering import ORDERS, FirstRows, Order
from memory.query.origin import few_impulses, stems_from, touched_by
from memory.query.shortlist import Shortlist, shortlist
from memory.stores.vocabulary import vocabulary
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Axis, Carrier, carriers
from novaberg_admin.database import fetch, id_array
from novaberg_admin.web.paging import Page, Paging, cut, foreign_cursor
from timeline.anchors import overlapping
from timeline.models import Entry
from timeline.moves import moves, pointers
from timeline.periods import day_start

Condition = Callable[[Carrier], str | None]
"""SQL over the columns of `Carrier.columns`, as `m`. None leaves the store out."""

DENSE = 2000
"""With more matches than this, a store fills a page sooner by reading its rows in order."""
DENSE_VERBATIM = 8000
"""The index has only a word's beginning, which may be common where the very word is rare."""


class Selection:
    """The memories that match. `also` and `params` add a condition of the caller's own.

    If it holds only where a search would find one of the `names`, those spare most of the reading.
    With `verbatim`, the words count only as they were typed.
    """

    def __init__(
        self,
        access: Access,
        filters: Filters,
        also: Condition = lambda carrier: "true",
        params: Mapping[str, Any] | None = None,
        names: Sequence[str] = (),
        verbatim: bool = False,
    ) -> None:
        self.access, self.filters, self.also = access, filters, also
        self.params = dict(params or {})
        self.patterns = search.patterns(filters.q, verbatim)
        self._shortlist: Callable[..., Shortlist]
        self._shortlist = partial(shortlist, *names or [filters.q], verbatim=verbatim)
        self._dense = DENSE_VERBATIM if verbatim else DENSE
        self._axes = set(filters.missing)
        if filters.theme:
            self._axes.add(Axis.THEME)
        self._conditions = list(self._common_conditions())
        self._has_words = " AND ".join(self._word_conditions()) or None
        if (anchors := self._anchors()) is not None:
            self._axes.add(Axis.TIME)
            self.params["anchors"] = anchors
        if filters.origin == IMPULSE and (impulses := few_impulses(access)) is not None:
            self.params["impulses"] = impulses

    def alike(self, state: str, verbatim: bool = False) -> "Selection":
        """From here on the two look their words up only once, so use them right away."""
        filters = replace(self.filters, state=state)
        other = Selection(self.access, filters, self.also, self.params, verbatim=verbatim)
        other._shortlist = self._shortlist = cache(self._shortlist)
        other._dense = self._dense
        return other

    def rows(self, columns: str | Callable[[Carrier], str]) -> str | None:
        """A statement for these columns of every match, to run with `self.params`."""
        select = columns if callable(columns) else lambda carrier: columns
        selects = [
            f"(SELECT {select(carrier)} {rows} AND {self._has_words or 'true'})"
            for carrier, rows in self._stores().items()
        ]
        return " UNION ALL ".join(selects) or None

    def paged(self, paging: Paging, order: Order | None = None) -> Page[Memory]:
        """In the filters' own order, unless another is given."""
        start, order = paging.start, order or ORDERS[self.filters.order]
        if not (stores := self._stores(self._dense)):
            return Page([])
        sql = FirstRows(order, start, paging.limit + 1, self._has_words).among(stores)
        try:
            found = fetch(sql, {**self.params, "after": start and start.key[0]})
        except DataError:
            if start:
                raise foreign_cursor() from None
            raise
        page = cut(found, paging, lambda row: (row[-1], row[0], row[1]))
        return page.showing(with_magnets(self.access, [Memory(*row[:-1]) for row in page.items]))

    def first(self, limit: int, order: Order | None = None) -> list[Memory]:
        return self.paged(Paging(limit=limit), order).items

    def pages(self, size: int = 500) -> Iterator[list[Memory]]:
        """All matches, by short statements that hold no lock between them."""
        page = self.paged(Paging(limit=size))
        yield page.items
        while page.next:
            page = self.paged(Paging(limit=size, cursor=page.next))
            yield page.items

    def count(self) -> int:
        rows = self.rows("count(*) n")
        return int(fetch(f"SELECT sum(n) FROM ({rows}) counts", self.params)[0][0]) if rows else 0

    def refs(self, limit: int) -> list[str]:
        """In no order."""
        rows = self.rows("store || ':' || id")
        return [ref for (ref,) in fetch(f"{rows} LIMIT {limit}", self.params)] if rows else []

    def _stores(self, dense: int | None = None) -> dict[Carrier, str]:
        """FROM and WHERE for each store that may hold a match, all but the words."""
        shortlists, stores = self._shortlist(most=dense), {}
        for carrier in carriers():
            ids, view = shortlists.get(carrier.name), carrier.view(self.access)
            if ids == [] or not view or not (where := self._where(carrier)):
                continue
            if ids:
                where += f" AND id = ANY('{id_array(ids)}'::bigint[])"
            stores[carrier] = f"FROM {view} WHERE {where}"
        return stores

    def _where(self, carrier: Carrier) -> str | None:
        if self.filters.store and carrier.name not in self.filters.store:
            return None
        if not all(map(carrier.carries, self._axes)) or not (also := self.also(carrier)):
            return None
        conditions = [*self._conditions, f"({also})"]
        conditions += [lacks(carrier, axis) for axis in self.filters.missing]
        if self.filters.origin:
            if not (stems := stems_from(self.access, self.filters.origin, carrier)):
                return None
            conditions.append(stems)
        if "impulses" in self.params:
            conditions.append(touched_by("%(impulses)s::text[]", carrier))
        if "anchors" in self.params:
            conditions.append("anchor_id = ANY(%(anchors)s::int[])")
        return " AND ".join(conditions)

    def _common_conditions(self) -> Iterator[str]:
        filters = self.filters
        yield "active" if filters.state == ACTIVE else "NOT active"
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
            yield f"{emotion_key('emotion')} = {emotion_key(self._param(filters.emotion))}"

    def _word_conditions(self) -> Iterator[str]:
        for pattern in map(self._param, self.patterns):
            # Within coalesce, the planner doesn't try the pattern on its samples of each column.
            yield f"coalesce(text ~* {pattern} OR title ~* {pattern}, false)"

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


def lacks(carrier: Carrier, axis: str) -> str:
    """SQL. Without a test for NULL, which the largest stores don't need, their indexes serve it."""
    if axis == Axis.TIME:
        return "anchor_id IS NULL"
    array = "entity_ids" if axis == Axis.ENTITY else "themes"
    field = carrier.model.fields().get(array)
    is_empty = f"{array} = '{{}}'"
    return is_empty if field and not field.null else f"({is_empty} OR {array} IS NULL)"


def emotion_key(sql: str) -> str:
    """The same for "Ärger" and "aerger"."""
    key = f"lower(btrim({sql}))"
    for umlaut, spelled in ("ä", "ae"), ("ö", "oe"), ("ü", "ue"), ("ß", "ss"):
        key = f"replace({key}, '{umlaut}', '{spelled}')"
    return key
