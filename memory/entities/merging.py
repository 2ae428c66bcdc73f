"""Merging entities."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from memory.entities.editing import (
    aliases_of,
    require_shared,
    spare_the_user,
    stored_entities,
)
from memory.entities.links import repoint
from memory.entities.tables import ALIASES, ENTITIES
from memory.stores.declared import FACTS
from memory.stores.models import Alias, Entity, EntityType, Fact
from memory.stores.relations import is_single_valued
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Conflict, Invalid
from novaberg_admin.journal.actions import Done, action
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.values import Values
from novaberg_admin.language.folding import match_key


@dataclass(frozen=True)
class Collision:
    """Single-valued facts that a merge would give the same subject. One of them may stay."""

    facts: list[Fact]
    """The newest first."""
    agree: bool
    """If they all say the same, there is nothing to ask."""

    def chosen(self, keep_facts: Collection[int]) -> list[int]:
        return [fact.pk for fact in self.facts if fact.pk in keep_facts]

    def as_json(self) -> dict[str, Any]:
        first, facts = self.facts[0], [{"id": fact.pk, "text": fact.text} for fact in self.facts]
        return {"character_id": first.character_id, "relation": first.relation, "facts": facts}


@action(gettext_noop("Merged entities"))
def merge_entities(
    draft: Draft, target_id: int, source_ids: Sequence[int], keep_facts: Collection[int] = ()
) -> None:
    """Retire the sources in favour of the target. `keep_facts` settles the collisions."""
    target, sources = _parties(draft.access, target_id, source_ids)
    source_ids = [source.pk for source in sources]
    losers = _losers(_collisions(draft.access, {target_id, *source_ids}), keep_facts)
    draft.set_active(FACTS, losers, False, across_pairs=True)
    repoint(draft, source_ids, target_id)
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
    asked = [c for c in _collisions(access, {target_id, *source_ids}) if not c.agree]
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
            raise Conflict(_("“%(name)s” has been retired or merged.") % {"name": entity.name})
    return target, sources


def _collisions(access: Access, ids: set[int]) -> list[Collision]:
    def statement(fact: Fact) -> object:
        return fact.object_id in ids or (fact.object_id, match_key(fact.object_value or ""))

    facts = Fact.objects.of_user(access.user_id).filter(subject_id__in=ids, active=True)
    places: dict[tuple[str, str], list[Fact]] = defaultdict(list)
    for fact in filter(is_single_valued, facts.order_by("-written_at", "-pk")):
        places[fact.character_id, fact.relation].append(fact)
    return [
        Collision(rivals, agree=len(set(map(statement, rivals))) == 1)
        for rivals in places.values()
        if len({fact.subject_id for fact in rivals}) > 1
    ]


def _losers(collisions: list[Collision], keep_facts: Collection[int]) -> list[int]:
    losers = []
    for collision in collisions:
        chosen = collision.chosen(keep_facts)
        if len(chosen) != 1 and not collision.agree:
            raise Conflict(
                _("These facts allow one value only. Choose the one that stays."),
                field="keep_facts",
                collisions=[c.as_json() for c in collisions if not c.agree],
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
