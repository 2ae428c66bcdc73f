"""Creating entities, and checking those that are to be bound."""

from collections.abc import Sequence

from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Lower
from django.db.models.lookups import Exact
from django.utils.timezone import now
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from memory.entities.tables import ENTITIES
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
    """A name typed in full also finds an entity that the account doesn't see."""
    found = list(Entity.objects.of(access).filter(_called(name))[:2])
    if len(found) > 1:
        message = _("Several entities are called “%(name)s”. Choose one of them.") % {"name": name}
        raise Conflict(message, field=field)
    return found[0] if found else namesakes(access.user_id, name).first()


def namesakes(user_id: str, name: str) -> QuerySet[Entity]:
    """The entities that Novaberg finds under this name, whoever may see them."""
    return Entity.objects.of_user(user_id).filter(_called(name)).order_by("pk")


def _called(name: str) -> Q:
    return Q(Exact(Lower("name"), Lower(Value(name))), active=True)


def free_name(access: Access, name: str, bearer: Entity | None = None) -> str:
    """The name as it should be stored, unless an entity other than its bearer has it."""
    name = checked_name(name, "name", LONGEST_NAME)
    others = namesakes(access.user_id, name).exclude(pk__in=[bearer.pk] if bearer else [])
    if not others.exists():
        return name
    if seen := Entity.objects.of(access).filter(pk__in=others).first():
        message = _("“%(name)s” exists already, and with two of a name Novaberg binds neither.")
        raise Conflict(message % {"name": seen.name}, field="name", existing=seen.pk)
    message = _("“%(name)s” exists already. To use it, type the name in full on a memory.")
    raise Conflict(message % {"name": name}, field="name")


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
