"""Creating entities, and checking those that are to be bound."""

from collections.abc import Sequence

from django.db.models import QuerySet, Value
from django.db.models.functions import Lower
from django.db.models.lookups import Exact
from django.utils.timezone import now
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from memory.stores.declared import ENTITIES
from memory.stores.models import Entity, EntityType
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Conflict, Invalid
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import Draft
from novaberg_admin.text import checked_name, checked_text

LONGEST_NAME = 255
LONGEST_SUMMARY = 10_000


@action(gettext_noop("Created an entity"))
def create_entity(draft: Draft, name: str, type: str = EntityType.OTHER, summary: str = "") -> int:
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


def only_namesake(access: Access, name: str, field: str) -> Entity | None:
    found = list(namesakes(access, name)[:2])
    if len(found) > 1:
        message = _("Several entities are called “%(name)s”. Choose one of them.") % {"name": name}
        raise Conflict(message, field=field)
    return found[0] if found else None


def namesakes(access: Access, name: str) -> QuerySet[Entity]:
    """The entities that Novaberg finds under this name."""
    return Entity.objects.of(access).filter(Exact(Lower("name"), Lower(Value(name))), active=True)


def free_name(access: Access, name: str, bearer: Entity | None = None) -> str:
    """The name as it should be stored, unless an entity other than its bearer has it."""
    name = checked_name(name, "name", LONGEST_NAME)
    if namesake := namesakes(access, name).exclude(pk__in=[bearer.pk] if bearer else []).first():
        message = _("“%(name)s” exists already, and with two of a name Novaberg binds neither.")
        raise Conflict(message % {"name": namesake.name}, field="name", existing=namesake.pk)
    return name


def checked_summary(summary: str) -> str | None:
    return checked_text(summary, "summary", LONGEST_SUMMARY) if summary.strip() else None


def checked_type(type: str) -> str:
    if (type := type.strip().lower()) not in EntityType.values:
        message = _("The type must be one of %(types)s.") % {"types": ", ".join(EntityType.values)}
        raise Invalid(message, field="type")
    return type


def bindable_entities(access: Access, ids: Sequence[int]) -> list[int]:
    found = dict(Entity.objects.of(access).filter(pk__in=ids).values_list("pk", "active"))
    for pk in ids:
        if not found.get(pk):
            message = (
                _("Entity %(id)d is retired.")
                if pk in found
                else _("This user has no entity %(id)d.")
            )
            raise Invalid(message % {"id": pk}, field="add_entities")
    return list(ids)
