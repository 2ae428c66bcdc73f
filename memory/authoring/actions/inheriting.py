"""What a memory takes over from those that it stands in for."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from memory.authoring.actions.weights import highest_weight
from memory.claims import lexicon
from memory.claims.statements import CONTENT, whereabouts
from memory.claims.words import USER, Clause, Kind, clauses
from memory.entities.finding import with_aliases
from memory.query.memories import Memory
from memory.stores.models import Entity
from memory.stores.models.world import EntityType
from novaberg_admin.access.grants import Access
from novaberg_admin.language.folding import match_key
from timeline.carrier import TIMELINE

MOST_READ = 200
"""Of the replaced memories, to learn what they named."""


class Inheritance(NamedTuple):
    entities: list[Entity]
    themes: list[str]
    weight: float


def inheritance(access: Access, memories: Sequence[Memory]) -> Inheritance:
    """All that they have. A timeline entry's theme is merely its type."""
    entities = {e.pk: e for memory in memories for e in memory.entities if e.active}
    themes: dict[str, str] = {}
    for memory in memories:
        for theme in memory.themes if memory.carrier is not TIMELINE else ():
            themes.setdefault(match_key(theme), theme)
    weight = highest_weight(access, memories)
    return Inheritance(list(entities.values()), list(themes.values()), weight)


def still_true(access: Access, outdated: Sequence[Memory], text: str) -> Inheritance:
    """Without what only the outdated texts name: Anna in Hamburg isn't bound to Leipzig."""
    everything = inheritance(access, outdated)
    new, olds = clauses(text), [clauses(memory.full_text) for memory in outdated[:MOST_READ]]
    kept, said = _terms(new), _terms(chain(*olds))
    if not _subject(new):  # "Sie wohnt jetzt in Hamburg" still speaks of Anna.
        kept.update(map(_subject, olds))
    has_moved = any(found for clause in new for found in whereabouts(clause))

    entities: list[Entity] = []
    former = {found.place for clause in chain(*olds) for found in whereabouts(clause)}
    former |= _terms(chain(*olds), [Kind.NAME])
    for named in with_aliases(access, everything.entities):
        own = set(chain.from_iterable(map(_telling, named.names)))
        is_former = bool(own & said) or (has_moved and named.entity.type == EntityType.PLACE)
        if is_former and not own & kept:
            former |= own
        else:
            entities.append(named.entity)
    themes = [theme for theme in everything.themes if not _telling(theme) & (former - kept)]
    return Inheritance(entities, themes, everything.weight)


def _terms(parts: Iterable[Clause], kinds: Sequence[Kind] = CONTENT) -> set[str]:
    """As written too, since a name in lower case may pass for another word."""
    words = [word for clause in parts for word in clause if word.kind in kinds]
    return {form for word in words for form in (word.term, word.key.removesuffix("s"))}


def _telling(name: str) -> set[str]:
    return _terms(clauses(name)) - {USER}


def _subject(parts: list[Clause]) -> str:
    """The name or noun that the text opens with, if any."""
    before, opening = "", parts[0] if parts else []
    kinds = (Kind.NAME, Kind.NOUN) if any(word.token.capital for word in opening) else CONTENT
    for word in opening:
        if word.kind in kinds and before not in lexicon.TOWARDS | lexicon.ORIGINS:
            return word.term
        if word.key in lexicon.PRONOUNS:
            break
        before = word.key
    return ""
