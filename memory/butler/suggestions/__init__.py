"""Ranked suggestions for a memory's magnets. Reading them binds nothing."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

from memory.butler.models import LEFT, Decision
from memory.butler.suggestions import entities, situation, themes, times
from memory.butler.suggestions.evidence import Evidence
from memory.butler.suggestions.knowledge import Knowledge
from memory.butler.suggestions.suggestion import EntitySuggestion, Suggestion, ThemeSuggestion
from memory.query.memories import Memory
from memory.stores.declared import OBJECTS, PROPERTIES
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Axis, Carrier
from novaberg_admin.language.folding import match_key

Source = Callable[[Evidence], Iterable[Suggestion]]
Suggestions = dict[Axis, list[Suggestion]]

# Best first. Only the first source of an axis is ever sure.
SOURCES: dict[Axis, list[Source]] = {
    Axis.ENTITY: [entities.named, entities.related, entities.unknown],
    Axis.TIME: [times.said, times.titled, times.related],
    Axis.THEME: [themes.ranked],
}
OWN_RULES: dict[Carrier, list[Source]] = {
    OBJECTS: [situation.object_entities, entities.related, situation.object_as_new],
    PROPERTIES: [situation.property_times, times.said],
}


def decisions_on(access: Access, memories: Sequence[Memory]) -> dict[str, Decision]:
    identities = [memory.identity for memory in memories]
    return {d.identity: d for d in Decision.objects.of(access).filter(identity__in=identities)}


def suggest(
    knowledge: Knowledge,
    memory: Memory,
    decision: Decision | None,
    axes: Collection[Axis] = tuple(Axis),
    only_sure: bool = False,
) -> Suggestions:
    """For each axis that the store lets a curator bind: what isn't bound or rejected yet."""
    evidence = Evidence(knowledge, memory)
    found: Suggestions = {}
    for axis in filter(memory.carrier.accepts, axes):
        sources = OWN_RULES.get(memory.carrier) or SOURCES[axis]
        best: dict[str, Suggestion] = {}
        for source in sources[: 1 if only_sure else None]:
            for suggestion in source(evidence):
                best.setdefault(suggestion.key, suggestion)
        found[axis] = _open(memory, decision, axis, best.values())
        if only_sure:
            found[axis] = [suggestion for suggestion in found[axis] if suggestion.sure]
    return found


def _open(
    memory: Memory, decision: Decision | None, axis: Axis, suggestions: Iterable[Suggestion]
) -> list[Suggestion]:
    rejected = decision.rejected if decision else ()
    kept = [s for s in suggestions if s.key not in rejected and not _is_bound(memory, s)]
    # One key must never replace a magnet, nor overrule "this needs none".
    occupied = {
        Axis.ENTITY: memory.entity_ids and not memory.carrier.has_entity_list,
        Axis.TIME: memory.anchor_id is not None,
    }
    if occupied.get(axis) or (decision and getattr(decision, LEFT[axis])):
        return [replace(suggestion, sure=False) for suggestion in kept]
    return kept


def _is_bound(memory: Memory, suggestion: Suggestion) -> bool:
    if isinstance(suggestion, EntitySuggestion):
        return suggestion.id in memory.entity_ids
    if isinstance(suggestion, ThemeSuggestion):
        return match_key(suggestion.label) in map(match_key, memory.themes)
    return memory.anchor is not None and suggestion.field[1] == str(memory.anchor.pk)
