"""Entities: those named in the text, then those of the same turn and of neighbours, then new."""

from collections import Counter
from collections.abc import Iterator

from django.utils.timezone import localdate
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from memory.butler.names.known import Doubt, Mention
from memory.butler.names.new import new_names
from memory.butler.suggestions.evidence import Evidence
from memory.butler.suggestions.related import Magnets, votes
from memory.butler.suggestions.suggestion import EntitySuggestion
from memory.stores.models import Entity, EntityType
from novaberg_admin.language.folding import match_key
from novaberg_admin.text import shortened
from timeline.periods import day_label

MOST_MENTIONS = 60
MOST_NAMESAKES = 8
FROM_TURN = 3
FROM_NEIGHBOURS = 2
MOST_NEW = 3


def entity_votes(group: list[Magnets]) -> Counter[int]:
    return votes(group, lambda other: other.entity_ids)


def named(evidence: Evidence) -> Iterator[EntitySuggestion]:
    mentions: dict[tuple[tuple[int, ...], Doubt | None], list[Mention]] = {}
    for mention in evidence.mentions:
        mentions.setdefault((mention.ids, mention.doubt), []).append(mention)
    # A name that is beyond doubt in one place settles its other occurrences.
    groups = sorted(mentions.values(), key=lambda same: same[0].doubt is not None)[:MOST_MENTIONS]
    entities = evidence.knowledge.entities(i for g in groups for i in g[0].ids[:MOST_NAMESAKES])
    for same in groups:
        mention = same[0]
        fitting = [entities[id_] for id_ in mention.ids[:MOST_NAMESAKES] if id_ in entities]
        if len(fitting) > 1:
            support = entity_votes(evidence.same_turn * 2 + evidence.neighbours)
            fitting.sort(key=lambda entity: -support[entity.pk])
        for entity in fitting:
            reason, sure = _verdict(evidence, mention, entity)
            spans = tuple(one.span for one in same)
            yield EntitySuggestion(
                id=entity.pk, label=entity.name, reason=reason, sure=sure, spans=spans
            )


def _verdict(evidence: Evidence, mention: Mention, entity: Entity) -> tuple[str, bool]:
    values = {"words": evidence.quote(mention.span)}
    if len(mention.ids) > 1:
        values["traits"] = _traits(evidence, entity)
        return _("“%(words)s” fits several. This one: %(traits)s") % values, False
    match mention.doubt:
        case None:
            return _("“%(words)s” is in the text") % values, True
        case Doubt.COMMON | Doubt.NOUN if entity.pk in entity_votes(evidence.same_turn):
            return _("“%(words)s” is in the text, and bound in the same turn") % values, True
        case Doubt.NOUN if entity.pk in entity_votes(evidence.neighbours):
            return _("“%(words)s” is in the text, and bound on similar memories") % values, True
        case Doubt.COMMON | Doubt.NOUN:
            return _("“%(words)s” is in the text, but may be an ordinary word") % values, False
        case Doubt.PART:
            return _("“%(words)s” is a part of this name") % values, False
    return _("“%(words)s” is in the text, but may belong to another name") % values, False


def _traits(evidence: Evidence, entity: Entity) -> str:
    """What tells namesakes apart. Most have neither a type nor a summary, so show a memory."""
    traits = [] if entity.type == EntityType.OTHER else [entity.type_label]
    traits.append(shortened(entity.summary or "", 80))
    traits.append(_("known since %(day)s") % {"day": day_label(localdate(entity.written_at))})
    if not entity.summary and (example := evidence.knowledge.example(entity.pk)):
        traits.append(_("as in “%(text)s”") % {"text": example})
    return " · ".join(filter(None, traits))


def related(evidence: Evidence) -> Iterator[EntitySuggestion]:
    in_turn = [id_ for id_, _n in entity_votes(evidence.same_turn).most_common(FROM_TURN)]
    total = len(evidence.neighbours)
    near = entity_votes(evidence.neighbours).most_common(FROM_NEIGHBOURS)
    near = [(id_, number) for id_, number in near if number >= 2 or total <= 2]
    reasons = [(id_, _("Bound in the same turn")) for id_ in in_turn]
    reasons += [(id_, on_neighbours(number, total)) for id_, number in near]
    entities = evidence.knowledge.entities(id_ for id_, _reason in reasons)
    for id_, reason in reasons:
        if id_ in entities:
            yield EntitySuggestion(id=id_, label=entities[id_].name, reason=reason)


def on_neighbours(number: int, total: int) -> str:
    return ngettext(
        "On the most similar memory", "On %(number)d of the %(total)d most similar memories", total
    ) % {"number": number, "total": total}


def unknown(evidence: Evidence) -> Iterator[EntitySuggestion]:
    known = [mention.span for mention in evidence.mentions]
    known += [span for phrase in evidence.phrases for span in phrase.spans]
    reasons: dict[str, str] = {
        EntityType.PERSON: _("Looks like a person who has no entity yet"),
        EntityType.PLACE: _("Looks like a place that has no entity yet"),
    }
    themes = evidence.knowledge.vocabulary
    # German capitalises all nouns, and a word that serves as a theme is mostly a plain one.
    found = [
        new
        for new in new_names(evidence.words, known)
        if new.type != EntityType.OTHER or match_key(new.name) not in themes
    ]
    for new in found[:MOST_NEW]:
        reason = reasons.get(new.type) or _("Looks like a name that has no entity yet")
        yield EntitySuggestion(id=None, label=new.name, reason=reason, spans=(new.span,))
