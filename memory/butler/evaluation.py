"""How often the suggestions find the magnets that memories have, once those are hidden."""

from dataclasses import dataclass, replace
from random import Random

from memory.butler.queue import MEMORY_STORES
from memory.butler.suggestions import suggest
from memory.butler.suggestions.evidence import Evidence
from memory.butler.suggestions.knowledge import Knowledge
from memory.butler.suggestions.suggestion import EntitySuggestion, Suggestion, TimeSuggestion
from memory.query import lookup
from memory.query.filters import Filters
from memory.query.memories import Memory
from memory.query.selection import Selection, lacks
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Axis
from novaberg_admin.language.folding import match_key

MOST_CANDIDATES = 1_000_000


@dataclass
class Score:
    memories: int = 0
    magnets: int = 0
    found: int = 0
    """Magnets that were among the suggestions."""
    first_right: int = 0
    """Memories whose first suggestion was one of their magnets."""
    sure: int = 0
    sure_right: int = 0


def evaluate(access: Access, axis: Axis, sample: int) -> Score:
    """On a sample of the memories that are bound on the axis, which is the same on each run."""
    bound = Selection(
        access, Filters(), lambda c: f"NOT {lacks(c, axis)}" if c in MEMORY_STORES else None
    )
    refs = sorted(bound.refs(MOST_CANDIDATES))
    chosen = Random(0).sample(refs, min(sample, len(refs)))
    memories = lookup.memories(access, chosen)
    knowledge, score = Knowledge(access, memories), Score()
    knowledge.decisions = {}  # a suggestion that was rejected still counts
    for memory in memories:
        if not (truth := _magnets(memory, axis)):
            continue
        hidden = replace(memory, entity_ids=[], anchor_id=None, themes=[])
        offered = suggest(Evidence(knowledge, hidden), [axis])[axis]
        if axis is Axis.THEME:
            # A theme that no other memory has wouldn't be known, had this one not been bound.
            own = {key for key in truth if _uses(knowledge, key) < 2}
            offered = [suggestion for suggestion in offered if _subject(suggestion) not in own]
        hits = [_subject(suggestion) in truth for suggestion in offered]
        score.memories += 1
        score.magnets += len(truth)
        score.found += len(truth & set(map(_subject, offered)))
        score.first_right += any(hits[:1])
        score.sure += sum(suggestion.sure for suggestion in offered)
        score.sure_right += sum(s.sure and hit for s, hit in zip(offered, hits, strict=True))
    return score


def _uses(knowledge: Knowledge, key: object) -> int:
    theme = knowledge.vocabulary.get(str(key))
    return theme.uses if theme else 0


def _magnets(memory: Memory, axis: Axis) -> set[object]:
    if axis is Axis.ENTITY:
        return {entity.pk for entity in memory.entities if entity.active}
    if axis is Axis.TIME:
        return {memory.anchor.period.first_day} if memory.anchor else set()
    return set(map(match_key, memory.themes))


def _subject(suggestion: Suggestion) -> object:
    """A time counts as found if it begins on the right day."""
    if isinstance(suggestion, EntitySuggestion):
        return suggestion.id
    if isinstance(suggestion, TimeSuggestion):
        return suggestion.period.first_day
    return match_key(suggestion.label)
