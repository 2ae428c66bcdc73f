"""What a change to an entity must observe."""

from collections.abc import Collection

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from memory.entities.finding import namesakes
from memory.stores.models import Entity, EntityType
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Conflict, Invalid
from novaberg_admin.text import checked_name, checked_text

LONGEST_NAME = 255
LONGEST_SUMMARY = 10_000


def require_shared(access: Access) -> None:
    """Asked first, so that not even a refusal tells of a pair that isn't granted."""
    access.require_write_to(None)


def spare_the_user(entities: Collection[Entity], field: str) -> None:
    for entity in entities:
        if entity.type == Entity.HUMAN:
            message = _("“%(name)s” is the user, who is never retired, retyped or merged away.")
            raise Invalid(message % {"name": entity.name}, field=field)


def free_name(access: Access, name: str, bearer: Entity | None = None) -> str:
    """The name as it should be stored, unless an entity other than its bearer has it."""
    name = checked_name(name, "name", LONGEST_NAME)
    others = namesakes(access.user_id, name)
    refuse_namesakes(access, name, others.exclude(pk=bearer.pk) if bearer else others)
    return name


def refuse_namesakes(access: Access, name: str, others: QuerySet[Entity]) -> None:
    if not others.exists():
        return
    if seen := Entity.objects.of(access).filter(pk__in=others).first():
        message = _(
            "“%(name)s” exists already, and with two of a name Novaberg binds neither."
            " Use that entity, or rename it first."
        )
        raise Conflict(message % {"name": seen.name}, field="name", existing=seen.pk)
    message = _("“%(name)s” exists already. To use it, type the name in full on a memory.")
    raise Conflict(message % {"name": name}, field="name")


def checked_summary(summary: str | None) -> str | None:
    return (
        checked_text(summary, "summary", LONGEST_SUMMARY) if summary and summary.strip() else None
    )


def checked_type(type: str) -> EntityType:
    if (type := type.strip().lower()) not in EntityType.values:
        message = _("The type must be one of %(types)s.") % {"types": ", ".join(EntityType.values)}
        raise Invalid(message, field="type")
    return EntityType(type)
