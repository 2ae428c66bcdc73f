"""Creating entities."""

from django.utils.timezone import now
from django.utils.translation import gettext_noop

from memory.entities.finding import only_namesake
from memory.entities.rules import LONGEST_NAME, checked_summary, checked_type, free_name
from memory.entities.tables import ENTITIES
from memory.stores.models import Entity, EntityType
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import Draft
from novaberg_admin.text import checked_name


@action(gettext_noop("Created an entity"))
def create_entity(
    draft: Draft, name: str, type: str = EntityType.OTHER, summary: str | None = None
) -> int:
    entity = Entity(name=free_name(draft.access, name), type=checked_type(type), valid_at=now())
    entity.summary = checked_summary(summary)
    draft.insert(ENTITIES, [entity])
    ENTITIES.index([entity.pk])
    return entity.pk


def entity_named(draft: Draft, name: str) -> int:
    """The one entity of this name, which is created if there is none."""
    name = checked_name(name, "new_entities", LONGEST_NAME)
    entity = only_namesake(draft.access, name, "new_entities")
    return entity.pk if entity else create_entity.within(draft, name)
