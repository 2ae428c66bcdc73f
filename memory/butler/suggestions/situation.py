"""Objects and properties, by Novaberg's own rules. Both go by the memories of their turns."""

from collections.abc import Iterator
from dataclasses import replace

from django.utils.translation import gettext as _

from memory.butler.names.words import Words
from memory.butler.suggestions import entities, times
from memory.butler.suggestions.evidence import Evidence
from memory.butler.suggestions.suggestion import EntitySuggestion, TimeSuggestion


def object_entities(evidence: Evidence) -> Iterator[EntitySuggestion]:
    """Sure if exactly one entity of the object's turns fits its name."""
    candidates = evidence.knowledge.entities(entities.entity_votes(evidence.same_turn))
    own = {word.key for word in evidence.words.all}
    fitting = [
        entity
        for entity in candidates.values()
        if own
        and (keys := {w.key for w in Words(entity.name).all})
        and (keys <= own or own <= keys)
    ]
    for entity in fitting:
        yield EntitySuggestion(
            id=entity.pk,
            label=entity.name,
            reason=_("Fits the name, and is bound in the object's turns"),
            sure=len(fitting) == 1,
            spans=((0, len(evidence.text)),),
        )
    yield from (replace(suggestion, sure=False) for suggestion in entities.named(evidence))


def object_as_new(evidence: Evidence) -> Iterator[EntitySuggestion]:
    whole = (0, len(evidence.text))
    if evidence.words.all and all(mention.span != whole for mention in evidence.mentions):
        name = " ".join(evidence.text.split())[:200]
        yield EntitySuggestion(id=None, label=name, reason=_("No entity has this name yet"))


def property_times(evidence: Evidence) -> Iterator[TimeSuggestion]:
    """Sure if the memories of the property's turn have exactly one anchor."""
    anchors = times.anchors_of(evidence, evidence.same_turn)
    only = len(anchors) == 1
    for entry, _number in anchors.most_common(times.MOST_PHRASES):
        reason = _("The only time bound in the same turn") if only else _("Bound in the same turn")
        yield times.for_entry(entry, reason, sure=only)
