"""The memories that name an entity, whether or not they are bound to it."""

from dataclasses import dataclass
from typing import Self

from memory.entities.finding import one_named
from memory.query.filters import Filters
from memory.query.search import spelled
from memory.query.selection import Selection
from memory.stores.declared import OBJECTS
from memory.stores.models import Entity
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Axis, Carrier
from novaberg_admin.language.folding import match_key

MOST_LONGER_NAMES = 50
_LETTER = r"[^\W_]"
_STARTS_A_NAME = f"(?<!{_LETTER})(?<!{_LETTER}-)"
_ENDS_A_NAME = f"(?!-?{_LETTER})"
_BOUND = "coalesce(entity_ids @> ARRAY[%(entity)s]::int[], false)"


@dataclass(frozen=True)
class Mentions:
    entity: Entity
    names: list[str]
    longer: list[str]
    """The names of other entities that begin with one of these. Anna Berg may not be Anna."""

    @classmethod
    def of(cls, access: Access, entity_id: int) -> Self:
        named = one_named(access, entity_id)
        names = [name for name in named.names if name.strip()]
        others = Entity.objects.of(access).filter(active=True, name__iregex=f"^{_any(names)} ")
        longer = others.order_by("name").values_list("name", flat=True)[:MOST_LONGER_NAMES]
        own = set(map(match_key, names))
        return cls(named.entity, names, [name for name in longer if match_key(name) not in own])

    @property
    def loose(self) -> str:
        """It finds Anna in Johanna too, but is quick, and so is tried first."""
        return _any(self.names)

    @property
    def exact(self) -> str:
        """A name as a word of its own, or its genitive."""
        another = f"(?!{_any(self.longer)}s?{_ENDS_A_NAME})"
        return f"{_STARTS_A_NAME}{another}{self.loose}s?{_ENDS_A_NAME}"

    def unlinked(self, access: Access) -> Selection:
        """Those that could be bound to the entity, and aren't."""

        def condition(carrier: Carrier) -> str | None:
            if not carrier.accepts(Axis.ENTITY):
                return None
            is_free = "entity_ids = '{}'" if carrier is OBJECTS else f"NOT {_BOUND}"
            return f"{is_free} AND ({_names_it('text')} OR {_names_it('title')})"

        return Selection(access, Filters(), condition, self._params, self.names)

    def concerning(self, access: Access, filters: Filters | None = None) -> Selection:
        """All that are bound to the entity, or name it in their text or a theme."""
        columns = "text", "title", "array_to_string(themes, ', ')"
        condition = " OR ".join([_BOUND, *map(_names_it, columns)])
        return Selection(access, filters or Filters(), lambda carrier: condition, self._params)

    @property
    def _params(self) -> dict[str, object]:
        return {"entity": self.entity.pk, "loose": self.loose, "exact": self.exact}


def _names_it(column: str) -> str:
    return f"{column} ~* %(loose)s AND {column} ~* %(exact)s"


def _any(names: list[str]) -> str:
    nothing = "(?=a)b"
    return f"(?:{'|'.join(map(spelled, names)) or nothing})"
