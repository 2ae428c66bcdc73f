"""Ranked suggestions for a memory's magnets. Reading them binds nothing."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from memory.butler.suggestions import entities, situation, themes, times
from memory.butler.suggestions.evidence import Evidence
from memory.butler.suggestions.suggestion import EntitySuggestion, Suggestion, ThemeSuggestion
from memory.query.memories import Memory
from memory.stores.declared import OBJECTS, PROPERTIES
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


def suggest(evidence: Evidence, axes: Collection[Axis] = tuple(Axis)) -> Suggestions:
    """For each axis that the store lets a curator bind: what isn't bound or rejected yet."""
    bindable = filter(evidence.memory.carrier.accepts, axes)
    return {axis: _open(evidence, axis, _sources(evidence, axis)) for axis in bindable}


def sure_suggestions(evidence: Evidence, axes: Collection[Axis]) -> list[Suggestion]:
    bindable = filter(evidence.memory.carrier.accepts, axes)
    found = (_open(evidence, axis, _sources(evidence, axis)[:1]) for axis in bindable)
    return [one for some in found for one in some if one.sure]


def has_open_names(evidence: Evidence) -> bool:
    """Whether the text has a name, known or new, that only a curator can decide."""
    is_left = evidence.decision and evidence.decision.leaves(Axis.ENTITY)
    if is_left or not evidence.memory.carrier.has_entity_list:
        return False
    names = _open(evidence, Axis.ENTITY, [entities.named, entities.unknown])
    return not all(name.sure for name in names)


def _sources(evidence: Evidence, axis: Axis) -> list[Source]:
    return OWN_RULES.get(evidence.memory.carrier) or SOURCES[axis]


def _open(evidence: Evidence, axis: Axis, sources: list[Source]) -> list[Suggestion]:
    memory, decision = evidence.memory, evidence.decision
    best: dict[str, Suggestion] = {}
    for source in sources:
        for suggestion in source(evidence):
            best.setdefault(suggestion.key, suggestion)
    rejected = decision.rejected if decision else ()
    kept = [s for s in best.values() if s.key not in rejected and not _is_bound(memory, s)]
    # One key must never replace a magnet, nor overrule "this needs none".
    occupied = {
        Axis.ENTITY: memory.entity_ids and not memory.carrier.has_entity_list,
        Axis.TIME: memory.anchor_id is not None,
    }
    if occupied.get(axis) or (decision and decision.leaves(axis)):
        return [replace(suggestion, sure=False) for suggestion in kept]
    return kept


def _is_bound(memory: Memory, suggestion: Suggestion) -> bool:
    if isinstance(suggestion, EntitySuggestion):
        return suggestion.id in memory.entity_ids
    if isinstance(suggestion, ThemeSuggestion):
        return match_key(suggestion.label) in map(match_key, memory.themes)
    return memory.anchor is not None and suggestion.field[1] == str(memory.anchor.pk)
