"""The names and themes that the butler knows. An index is rebuilt only when they change."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any, TypeVar

from memory.binding.actions import LONGEST_THEME
from memory.butler.models import Decision
from memory.butler.names.index import Index
from memory.butler.names.known import KnownNames
from memory.butler.suggestions.related import Related
from memory.query.filters import Filters
from memory.query.memories import Memory
from memory.query.selection import Selection
from memory.stores.models import Alias, Entity
from memory.stores.vocabulary import Vocabulary, last_vocabulary
from novaberg_admin.access.grants import Access
from novaberg_admin.database import fetch
from novaberg_admin.text import shortened
from timeline.types import ANCHOR

MOST_INDEXES = 6
# Novaberg touches an entity at each mention, so only the names tell whether the index holds.
NAMES = f"""
    SELECT name, id FROM {Entity._meta.db_table} WHERE user_id = %(user)s AND aktiv
    UNION ALL
    SELECT name, entity_id FROM {Alias._meta.db_table} WHERE user_id = %(user)s AND active
"""
Built = TypeVar("Built")
_indexes: dict[Hashable, tuple[Hashable, Any]] = {}


class Knowledge:
    """Made once for the memories that are looked at together, and so read only once."""

    def __init__(self, access: Access, memories: Sequence[Memory]) -> None:
        self.access, self.related = access, Related(access, memories)
        self.decisions = Decision.on(access, memories)
        self._entities: dict[int, Entity | None] = {}

    def entities(self, ids: Iterable[int]) -> dict[int, Entity]:
        """Those that are active, and that the account may see."""
        wanted = set(ids)
        if missing := wanted - self._entities.keys():
            rows = Entity.objects.of(self.access).filter(active=True)
            found = rows.only("name", "type", "summary", "written_at").in_bulk(missing)
            self._entities |= dict.fromkeys(missing) | found
        return {id_: entity for id_ in sorted(wanted) if (entity := self._entities[id_])}

    @cached_property
    def names(self) -> KnownNames:
        """All of the user's, for every account. `entities` says which of them one may see."""
        user = {"user": self.access.user_id}
        version = fetch(f"SELECT sum(hashtextextended(name, id)) FROM ({NAMES}) names", user)[0]
        return _kept(
            ("names", self.access.user_id), version, lambda: KnownNames(fetch(NAMES, user))
        )

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return last_vocabulary(self.access)

    @cached_property
    def themes(self) -> Index[str]:
        """Leads to keys of the vocabulary."""
        version = hash(frozenset(self.vocabulary))
        keys = self.vocabulary.keys()
        return _kept(("themes", self.access.key), version, lambda: Index((k, k) for k in keys))

    def example(self, entity_id: int) -> str:
        """The start of this pair's latest memory of the entity."""
        latest = Selection(self.access, Filters(entity=(entity_id,))).first(1)
        return shortened(" ".join(latest[0].full_text[:200].split()), 70) if latest else ""


def is_bindable(theme: str) -> bool:
    return "," not in theme and len(theme) <= LONGEST_THEME and theme != ANCHOR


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
