"""Merging entities."""

from collections.abc import Collection, Sequence

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from memory.entities.actions.links import links_to, repoint
from memory.entities.collisions import Collision, collisions
from memory.entities.finding import aliases_of, gone, stored_entities
from memory.entities.rules import require_shared, spare_the_user
from memory.entities.serializers import CollisionSerializer
from memory.entities.tables import ALIASES, ENTITIES
from memory.stores.declared import FACTS
from memory.stores.models import Alias, Entity, EntityType
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Conflict, Invalid
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.outcome import Done
from novaberg_admin.journal.values import Values


@action(gettext_noop("Merged entities"))
def merge_entities(
    draft: Draft, target_id: int, source_ids: Sequence[int], keep_facts: Collection[int] = ()
) -> None:
    """Retire the sources in favour of the target. `keep_facts` settles the collisions."""
    target, sources = _parties(draft.access, target_id, source_ids)
    source_ids = [source.pk for source in sources]
    losers = _losers(collisions(draft.access, {target_id, *source_ids}), keep_facts)
    links = links_to(draft, source_ids)
    draft.set_active(FACTS, losers, False, across_pairs=True)
    repoint(draft, links, source_ids, target_id)
    inherited = aliases_of(draft.access, source_ids).values_list("pk", flat=True)
    draft.update(ALIASES, {pk: {"entity_id": target_id} for pk in inherited})
    names = [Alias(entity_id=target_id, name=s.name, merged_from_id=s.pk) for s in sources]
    draft.insert(ALIASES, names)
    draft.update(ENTITIES, {target_id: _filled_in(target, sources)})
    draft.set_active(ENTITIES, source_ids, False)


def preview_merge(
    access: Access, target_id: int, source_ids: Sequence[int], keep_facts: Collection[int] = ()
) -> tuple[Done[None], list[Collision]]:
    """What the merge would change, and what it must ask. Unasked, the newest fact stays."""
    _parties(access, target_id, source_ids)
    asked = [c for c in collisions(access, {target_id, *source_ids}) if not c.agree]
    newest = [collision.facts[0].pk for collision in asked if not collision.chosen(keep_facts)]
    return merge_entities.preview(access, target_id, source_ids, [*keep_facts, *newest]), asked


def _parties(
    access: Access, target_id: int, source_ids: Sequence[int]
) -> tuple[Entity, list[Entity]]:
    require_shared(access)
    target, *sources = stored_entities(access, [target_id, *source_ids])
    if target_id in source_ids:
        raise Invalid(_("An entity can't be merged into itself."), field="sources")
    if not sources:
        raise Invalid(_("Name at least one entity to merge."), field="sources")
    spare_the_user(sources, "sources")
    for entity in target, *sources:
        if not entity.active:
            raise Conflict(gone(entity))
    return target, sources


def _losers(found: list[Collision], keep_facts: Collection[int]) -> list[int]:
    losers = []
    for collision in found:
        chosen = collision.chosen(keep_facts)
        if len(chosen) != 1 and not collision.agree:
            raise Conflict(
                _("These facts allow one value only. Choose the one that stays."),
                field="keep_facts",
                collisions=CollisionSerializer([c for c in found if not c.agree], many=True).data,
            )
        stays = chosen[0] if chosen else collision.facts[0].pk
        losers += [fact.pk for fact in collision.facts if fact.pk != stays]
    return losers


def _filled_in(target: Entity, sources: list[Entity]) -> Values:
    """What the target lacks and a source has."""
    blank = (None, "", EntityType.OTHER)
    return {
        field: value
        for field in ("type", "summary", "follow_up_at")
        for source in reversed(sources)
        if getattr(target, field) in blank and (value := getattr(source, field)) not in blank
    }
