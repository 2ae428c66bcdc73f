"""Describing, retiring and restoring entities, and their aliases."""

from collections.abc import Collection

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from memory.entities.links import repoint
from memory.entities.naming import LONGEST_NAME, checked_summary, checked_type, free_name
from memory.entities.tables import ALIASES, ENTITIES
from memory.stores.declared import FACTS
from memory.stores.models import Alias, Entity, EntityType, Fact
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Conflict, Invalid, Missing
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.values import Values
from novaberg_admin.language.folding import match_key
from novaberg_admin.text import checked_name


def kind_of(type: str) -> str:
    """The user is a person too."""
    return EntityType.PERSON if type == Entity.HUMAN else type


def require_shared(access: Access) -> None:
    """Asked first, so that not even a refusal tells of a pair that isn't granted."""
    access.require_write_to(None)


def stored_entities(access: Access, ids: Collection[int]) -> list[Entity]:
    """Each once, in the order given."""
    if not ids:
        raise Invalid(_("Select at least one entity."), field="entities")
    found = Entity.objects.of(access).in_bulk(ids)
    if absent := set(ids) - found.keys():
        raise Missing(_("This user has no entity %(id)d.") % {"id": min(absent)})
    return [found[pk] for pk in dict.fromkeys(ids)]


def spare_the_user(entities: Collection[Entity], field: str) -> None:
    for entity in entities:
        if entity.type == Entity.HUMAN:
            message = _("“%(name)s” is the user, who is never retired, retyped or merged away.")
            raise Invalid(message % {"name": entity.name}, field=field)


def aliases_of(access: Access, ids: Collection[int]) -> QuerySet[Alias]:
    return Alias.objects.of(access).filter(entity_id__in=ids, active=True).order_by("pk")


def other_names(access: Access, entities: Collection[Entity]) -> dict[int, list[str]]:
    """Each entity's aliases, without those that only repeat its name or each other."""
    names = {entity.pk: {match_key(entity.name): entity.name} for entity in entities}
    for alias in aliases_of(access, names):
        names[alias.entity_id].setdefault(match_key(alias.name), alias.name)
    return {pk: list(spellings.values())[1:] for pk, spellings in names.items()}


@action(gettext_noop("Edited an entity"))
def edit_entity(
    draft: Draft,
    entity_id: int,
    name: str | None = None,
    type: str | None = None,
    summary: str | None = None,
    active: bool | None = None,
) -> None:
    """What is None stays. The former name becomes an alias, as Novaberg may use it again."""
    require_shared(draft.access)
    [entity] = stored_entities(draft.access, [entity_id])
    values: Values = {}
    if name is not None and name != entity.name:
        values["name"] = free_name(draft.access, name, entity)
    if type is not None and type != entity.type:
        spare_the_user([entity], "type")
        values["type"] = checked_type(type)
    if summary is not None and summary != (entity.summary or ""):
        values["summary"] = checked_summary(summary)
    draft.update(ENTITIES, {entity.pk: values})
    if "name" in values and entity.name.strip():
        add_alias.within(draft, entity.pk, entity.name)
    if active and not entity.active:
        restore_entity.within(draft, entity.pk)
    elif active is False and entity.active:
        retire_entities.within(draft, [entity.pk])


@action(gettext_noop("Changed the type of entities"))
def set_type(draft: Draft, ids: Collection[int], type: str) -> None:
    require_shared(draft.access)
    spare_the_user(stored_entities(draft.access, ids), "entities")
    draft.update(ENTITIES, {pk: {"type": checked_type(type)} for pk in ids})


@action(gettext_noop("Retired entities"))
def retire_entities(draft: Draft, ids: Collection[int]) -> None:
    """Memories stay and lose the link. Facts about the entities are retired with them."""
    require_shared(draft.access)
    spare_the_user(stored_entities(draft.access, ids), "entities")
    facts = Fact.objects.of_user(draft.access.user_id).filter(FACTS.holding(ids), active=True)
    draft.set_active(FACTS, list(facts.values_list("pk", flat=True)), False, across_pairs=True)
    repoint(draft, ids, None)
    draft.set_active(ENTITIES, ids, False)


@action(gettext_noop("Restored an entity"))
def restore_entity(draft: Draft, entity_id: int) -> None:
    """Only the entity comes back. Its links do when the retirement or merge is undone."""
    require_shared(draft.access)
    [entity] = stored_entities(draft.access, [entity_id])
    if entity.active:
        return
    free_name(draft.access, entity.name, entity)
    merged = Alias.objects.of(draft.access).filter(merged_from_id=entity.pk, active=True)
    draft.set_active(ALIASES, list(merged.values_list("pk", flat=True)), False)
    draft.set_active(ENTITIES, [entity.pk], True)


@action(gettext_noop("Added an alias"))
def add_alias(draft: Draft, entity_id: int, name: str) -> None:
    require_shared(draft.access)
    [entity] = stored_entities(draft.access, [entity_id])
    name = checked_name(name, "name", LONGEST_NAME)
    known = [entity.name, *other_names(draft.access, [entity])[entity.pk]]
    if match_key(name) not in map(match_key, known):
        draft.insert(ALIASES, [Alias(entity_id=entity.pk, name=name)])


@action(gettext_noop("Removed an alias"))
def remove_alias(draft: Draft, entity_id: int, name: str) -> None:
    require_shared(draft.access)
    aliases = aliases_of(draft.access, [e.pk for e in stored_entities(draft.access, [entity_id])])
    if not (ids := [alias.pk for alias in aliases if match_key(alias.name) == match_key(name)]):
        raise Conflict(_("This entity has no such alias."), field="name")
    draft.set_active(ALIASES, ids, False)
