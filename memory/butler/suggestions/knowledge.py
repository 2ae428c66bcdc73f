"""The names and themes that the butler knows. An index is rebuilt only when they change."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any, TypeVar

from django.db.models import BigIntegerField, Func, QuerySet, Sum, TextField, Value
from django.db.models.functions import Concat
from django.utils.text import Truncator

from memory.binding.magnets import LONGEST_THEME
from memory.butler.names.index import Index
from memory.butler.names.known import KnownNames
from memory.butler.suggestions.related import Company
from memory.query.filters import Filters
from memory.query.memories import Memory
from memory.query.selection import Selection
from memory.stores.models import Alias, Entity
from memory.stores.vocabulary import Vocabulary, vocabulary
from novaberg_admin.access.grants import Access
from timeline.types import ANCHOR

MOST_INDEXES = 6
Built = TypeVar("Built")
_indexes: dict[Hashable, tuple[Hashable, Any]] = {}


class Knowledge:
    """Made once for the memories that are looked at together, and so read only once."""

    def __init__(self, access: Access, memories: Sequence[Memory]) -> None:
        self.access, self.company = access, Company(access, memories)
        self._entities: dict[int, Entity | None] = {}

    def entities(self, ids: Iterable[int]) -> dict[int, Entity]:
        """Those that are active."""
        wanted = set(ids)
        if missing := wanted - self._entities.keys():
            rows = Entity.objects.of(self.access).filter(active=True)
            found = rows.only("name", "type", "summary", "written_at").in_bulk(missing)
            self._entities |= dict.fromkeys(missing) | found
        return {id_: entity for id_ in sorted(wanted) if (entity := self._entities[id_])}

    @cached_property
    def names(self) -> KnownNames:
        sources: list[tuple[QuerySet[Any], str]] = [
            (Entity.objects.of(self.access).filter(active=True), "id"),
            (Alias.objects.of(self.access).filter(active=True), "entity_id"),
        ]

        def build() -> KnownNames:
            active = set(sources[0][0].values_list("id", flat=True))
            named = [row for rows, id_ in sources for row in rows.values_list("name", id_)]
            return KnownNames((name, id_) for name, id_ in named if id_ in active)

        version = tuple(rows.aggregate(sum=_checksum(id_))["sum"] for rows, id_ in sources)
        return _kept(("names", self.access.user_id), version, build)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return vocabulary(self.access)

    @cached_property
    def themes(self) -> Index[str]:
        """Leads to keys of the vocabulary."""
        version = hash(frozenset(self.vocabulary))
        keys = self.vocabulary.keys()
        return _kept(("themes", self.access.key), version, lambda: Index((k, k) for k in keys))

    def example(self, entity_id: int) -> str:
        """The start of this pair's latest memory of the entity."""
        latest = Selection(self.access, Filters(entity=(entity_id,))).page(None, 1).memories
        return Truncator(" ".join(latest[0].full_text[:200].split())).chars(70) if latest else ""


def is_bindable(theme: str) -> bool:
    return "," not in theme and len(theme) <= LONGEST_THEME and theme != ANCHOR


def _checksum(id_field: str) -> Sum:
    row = Concat(id_field, Value(" "), "name", output_field=TextField())
    return Sum(Func(row, function="hashtext", output_field=BigIntegerField()))


def _kept(slot: Hashable, version: Hashable, build: Callable[[], Built]) -> Built:
    kept = _indexes.pop(slot, None)
    if kept is None or kept[0] != version:
        kept = None  # let the old index go before the new one is built
        kept = (version, build())
    _indexes[slot] = kept
    for oldest in list(_indexes)[:-MOST_INDEXES]:
        _indexes.pop(oldest, None)
    index: Built = kept[1]
    return index
