"""Objects and properties, by Novaberg's own rules. Both go by the memories of their turns."""

from collections.abc import Iterator
from dataclasses import replace

from django.utils.translation import gettext as _

from memory.butler.suggestions import entities, times
from memory.butler.suggestions.evidence import Evidence
from memory.butler.suggestions.knowledge import LONGEST_READ
from memory.butler.suggestions.suggestion import EntitySuggestion, TimeSuggestion
from memory.stores.models import ObjectTurn, Property
from novaberg_admin.language.folding import match_key
from timeline.dates.phrases import find_phrases

SHORTEST_PART = 4


def object_entities(evidence: Evidence) -> Iterator[EntitySuggestion]:
    """Sure if exactly one entity of the object's turns fits its name."""
    candidates = evidence.knowledge.entities(entities.entity_votes(evidence.same_turn))
    fitting = [entity for entity in candidates.values() if _fit(entity.name, evidence.text)]
    for entity in fitting:
        yield EntitySuggestion(
            id=entity.pk,
            label=entity.name,
            reason=_("Fits the name, and is bound in the object's turns"),
            sure=len(fitting) == 1,
            spans=((0, len(evidence.text)),),
        )
    yield from (replace(suggestion, sure=False) for suggestion in entities.named(evidence))


def _fit(one: str, other: str) -> bool:
    short, long = sorted(map(match_key, (one, other)), key=len)
    return short == long or (len(short) >= SHORTEST_PART and short in long)


def object_as_new(evidence: Evidence) -> Iterator[EntitySuggestion]:
    whole = (0, len(evidence.text))
    if evidence.words.all and all(mention.span != whole for mention in evidence.mentions):
        name = " ".join(evidence.text.split())[:200]
        yield EntitySuggestion(id=None, label=name, reason=_("No entity has this name yet"))


def property_times(evidence: Evidence) -> Iterator[TimeSuggestion]:
    """Sure if the memories of the property's turn have exactly one anchor, and it has a time."""
    anchors = times.anchors_of(evidence, evidence.same_turn)
    only = len(anchors) == 1
    sure = only and _has_a_time(evidence)
    for entry, _number in anchors.most_common(times.MOST_PHRASES):
        reason = _("The only time bound in the same turn") if only else _("Bound in the same turn")
        yield times.for_entry(entry, reason, sure=sure)


def _has_a_time(evidence: Evidence) -> bool:
    """Its value names a day or a clock time, and its object was acute in that turn."""
    access, memory = evidence.access, evidence.memory
    row = Property.objects.of(access).filter(pk=memory.id).first()
    if not row or not ObjectTurn.installed():
        return False
    phrases = find_phrases(row.value[:LONGEST_READ], memory.written_at)
    turn = ObjectTurn.objects.of(access).filter(object__properties=row, turn_id=row.turn_id)
    return any(not one.period.coarse for one in phrases) and turn.filter(acute=True).exists()
