"""Describing, retiring and restoring entities, and their aliases."""

from collections.abc import Collection

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from memory.entities.actions.links import links_to, repoint
from memory.entities.finding import aliases_of, one_entity, one_named, stored_entities
from memory.entities.rules import (
    LONGEST_NAME,
    checked_summary,
    checked_type,
    free_name,
    require_shared,
    spare_the_user,
)
from memory.entities.tables import ALIASES, DISTINCT_ENTITIES, ENTITIES
from memory.stores.declared import FACTS
from memory.stores.models import Alias, Fact
from novaberg_admin.errors import Conflict, Invalid
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.values import Values
from novaberg_admin.language.folding import match_key
from novaberg_admin.text import checked_name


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
    entity = one_entity(draft.access, entity_id)
    values: Values = {}
    if name is not None and name != entity.name:
        values["name"] = free_name(draft.access, name, entity)
        facts = Fact.objects.of_user(draft.access.user_id).filter(FACTS.holding([entity.pk]))
        draft.require_room(facts.count())
    if type is not None and type != entity.type:
        spare_the_user([entity], "type")
        values["type"] = checked_type(type)
    if summary is not None and summary != (entity.summary or ""):
        values["summary"] = checked_summary(summary)
    if active is False and entity.active:
        retire_entities.within(draft, [entity.pk])
    draft.update(ENTITIES, {entity.pk: values})
    if "name" in values and entity.name.strip():
        add_alias.within(draft, entity.pk, entity.name)
    if active and not entity.active:
        restore_entity.within(draft, entity.pk)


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
    links = links_to(draft, ids)
    draft.set_active(FACTS, links.get(FACTS, []), False, across_pairs=True)
    repoint(draft, links, ids, None)
    draft.set_active(ENTITIES, ids, False)


@action(gettext_noop("Restored an entity"))
def restore_entity(draft: Draft, entity_id: int) -> None:
    """Only the entity comes back. Its links do when the retirement or merge is undone."""
    require_shared(draft.access)
    entity = one_entity(draft.access, entity_id)
    if entity.active:
        return
    free_name(draft.access, entity.name, entity)
    merged = Alias.objects.of(draft.access).filter(merged_from_id=entity.pk, active=True)
    draft.set_active(ALIASES, list(merged.values_list("pk", flat=True)), False)
    draft.set_active(ENTITIES, [entity.pk], True)


@action(gettext_noop("Added an alias"))
def add_alias(draft: Draft, entity_id: int, name: str) -> None:
    require_shared(draft.access)
    name = checked_name(name, "name", LONGEST_NAME)
    if match_key(name) not in map(match_key, one_named(draft.access, entity_id).names):
        draft.insert(ALIASES, [Alias(entity_id=entity_id, name=name)])


@action(gettext_noop("Removed an alias"))
def remove_alias(draft: Draft, entity_id: int, name: str) -> None:
    require_shared(draft.access)
    aliases = aliases_of(draft.access, [one_entity(draft.access, entity_id).pk])
    if not (ids := [alias.pk for alias in aliases if match_key(alias.name) == match_key(name)]):
        raise Conflict(_("“%(name)s” is no alias of this entity.") % {"name": name}, field="name")
    draft.set_active(ALIASES, ids, False)


@action(gettext_noop("Marked entities as distinct"))
def mark_distinct(draft: Draft, *ids: int) -> None:
    require_shared(draft.access)
    if len(set(ids)) != 2:
        raise Invalid(_("Name two different entities."), field="entities")
    stored_entities(draft.access, ids)
    DISTINCT_ENTITIES.dismiss(draft, [sorted(set(ids))])
