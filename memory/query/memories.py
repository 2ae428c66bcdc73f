"""A memory of any store, and the magnets that it points at."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Any

from django.utils.timezone import get_default_timezone

from memory.stores.models import Entity
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Carrier
from novaberg_admin.journal.tables import tables
from timeline import anchors
from timeline.models import Entry


@dataclass(slots=True)
class Memory:
    store: str
    id: int
    key: str
    """Its primary key as text, which is how the journal names it."""
    identity: str
    """Stays the same when a short-term entry is promoted."""
    written_at: datetime
    title: str | None
    text: str | None
    entity_ids: list[int]
    anchor_id: int | None
    themes: list[str]
    active: bool
    observer: str | None
    emotion: str | None
    arousal: float | None
    expires_at: datetime | None
    weight: float | None
    """Of a long-term memory, as it has faded to by now."""
    pinned: bool = False

    entities: list[Entity] = field(init=False, default_factory=list)
    """Set by `with_magnets`: those of `entity_ids` that exist, retired ones included."""
    anchor: Entry | None = field(init=False, default=None)
    """Set by `with_magnets`: after any moves. None too if it is gone, or another pair's."""

    def __post_init__(self) -> None:
        self.entity_ids = [e for e in dict.fromkeys(self.entity_ids or ()) if e is not None]
        self.themes = [theme for theme in dict.fromkeys(self.themes or ()) if theme]

    @property
    def ref(self) -> str:
        return f"{self.store}:{self.id}"

    @property
    def carrier(self) -> Carrier:
        carrier = tables[self.store]
        assert isinstance(carrier, Carrier)
        return carrier

    @property
    def full_text(self) -> str:
        return "\n".join(filter(None, [self.title, self.text]))

    def as_json(self) -> dict[str, Any]:
        zone = get_default_timezone()
        return {
            "ref": self.ref,
            "store": self.store,
            "text": self.full_text,
            "title": self.title,
            "written_at": self.written_at.astimezone(zone),
            "entities": [entity.pk for entity in self.entities],
            "timeline": self.anchor.pk if self.anchor else None,
            "themes": self.themes,
            "active": self.active,
            "shared": self.carrier.is_shared,
            "observer": self.observer or None,
            "emotion": self.emotion or None,
            "arousal": self.arousal,
            "weight": self.weight,
            "pinned": self.pinned,
            "expires_at": self.expires_at and self.expires_at.astimezone(zone),
        }


COLUMNS = ", ".join(column.name for column in fields(Memory) if column.init)


def with_magnets(access: Access, memories: Sequence[Memory]) -> Sequence[Memory]:
    """Look up the entities and anchors of all the memories at once."""
    ids = {entity_id for memory in memories for entity_id in memory.entity_ids}
    entities = Entity.objects.bound(access, ids, "name", "type", "active")
    entries = anchors.resolve(access, {memory.anchor_id for memory in memories})
    for memory in memories:
        memory.entities = [entities[pk] for pk in memory.entity_ids if pk in entities]
        memory.anchor = entries.get(memory.anchor_id) if memory.anchor_id else None
    return memories
