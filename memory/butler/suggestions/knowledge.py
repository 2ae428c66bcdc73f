"""The names and themes that the butler knows, as far as some memories' texts may hold them."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from memory.binding.actions import LONGEST_THEME
from memory.butler.models import Decision
from memory.butler.names.index import Index, last_words
from memory.butler.names.known import KnownNames
from memory.butler.suggestions.related import Related
from memory.entities.naming import names_with
from memory.query.filters import Filters
from memory.query.memories import Memory
from memory.query.selection import Selection
from memory.stores.models import Entity
from memory.stores.vocabulary import Vocabulary, last_vocabulary
from novaberg_admin.access.grants import Access
from novaberg_admin.language.sieve import sifted
from novaberg_admin.text import shortened
from timeline.types import ANCHOR

LONGEST_READ = 10_000


class Knowledge:
    """Made once for the memories that are looked at together, and so read only once."""

    def __init__(self, access: Access, memories: Sequence[Memory]) -> None:
        self.access, self.related = access, Related(access, memories)
        self.decisions = Decision.on(access, memories)
        self._texts = [memory.full_text[:LONGEST_READ] for memory in memories]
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
        """The same for every account. `entities` says which of them one may see."""
        return KnownNames(names_with(self.access.user_id, self._last_words))

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return last_vocabulary(self.access)

    @cached_property
    def themes(self) -> Index[str]:
        """Leads to keys of the vocabulary."""
        keys = list(self.vocabulary)
        return Index((keys[at], keys[at]) for at in sifted(keys, self._last_words))

    @cached_property
    def _last_words(self) -> set[str]:
        return {word for text in self._texts for word in last_words(text)}

    def example(self, entity_id: int) -> str:
        """The start of this pair's latest memory of the entity."""
        latest = Selection(self.access, Filters(entity=(entity_id,))).first(1)
        return shortened(" ".join(latest[0].full_text[:200].split()), 70) if latest else ""


def is_bindable(theme: str) -> bool:
    return "," not in theme and len(theme) <= LONGEST_THEME and theme != ANCHOR
