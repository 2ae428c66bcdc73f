"""The memories that a new text may repeat or replace.

A contradiction can lie far off in meaning, so they are looked for by their words too.
"""

from collections.abc import Collection, Sequence
from datetime import date
from itertools import combinations
from typing import NamedTuple, Self

from django.utils.timezone import localdate

from memory.claims.passages import CONTRADICTIONS, main_point, stances
from memory.claims.statements import Statement
from memory.claims.verdicts import Verdict
from memory.meaning import neighbours
from memory.meaning.constants import Constants
from memory.meaning.nearest import closest
from memory.meaning.vectors import Vector
from memory.query import lookup
from memory.query.filters import Filters
from memory.query.memories import Memory
from memory.query.selection import Selection
from memory.stores.declared import FACTS, LONG_TERM, NOTES, SHORT_TERM
from novaberg_admin.access.grants import Access
from novaberg_admin.language.dictionary import has_lower_twin, is_noun
from novaberg_admin.language.tokens import tokens, word_set
from timeline.periods import local

BY_MEANING = (LONG_TERM.name, SHORT_TERM.name)
BY_WORDS = (*BY_MEANING, NOTES.name, FACTS.name)
LEAST_SIMILARITY = 0.45
PARAPHRASE = 0.75
MOST_FOUND = 40
MOST_READ = 300
MOST_OTHERS = 10
MOST_KNOWN = 3
KEY_WORDS = 3
LONGEST_READ = 1000
LONGEST_KEY = 40


class Offers(NamedTuple):
    known: list[Memory]
    """They say much the same as the new text."""
    alike: list[Memory]
    """They say what the outdated memory says, or contradict the new text."""
    others: list[Memory]


def known(access: Access, vector: Vector, besides: Collection[str] = ()) -> list[str]:
    """As near as Novaberg takes for the same."""
    return [ref for ref in _same(_near(access, vector)) if ref not in besides][:MOST_KNOWN]


def offers(access: Access, text: str, vector: Vector | None, outdated: Memory | None) -> Offers:
    old_text = outdated.full_text[:LONGEST_READ] if outdated else ""
    near_new = _near(access, vector)
    near_old = _near(access, neighbours.embedding(access, outdated) if outdated else None)
    old_keys, new_keys = key_words(old_text), key_words(text)
    searches = {*combinations(old_keys, 2), tuple(new_keys[:2]), tuple(new_keys[:1])}
    by_words = [ref for words in sorted(searches) for ref in _holding(access, words)]
    points = _Points.of(text, outdated)
    by_words += points.sought(access)
    telling = word_set(" ".join([*old_keys, *new_keys]))

    def shared(memory: Memory) -> frozenset[str]:
        return telling & word_set(memory.full_text[:LONGEST_READ])

    def closeness(memory: Memory) -> float:
        cosine = max(near_new.get(memory.ref, 0), near_old.get(memory.ref, 0))
        return cosine + len(shared(memory)) / max(len(telling), 1)

    def is_alike(memory: Memory) -> bool:
        """By the names too, as "in Ulm" and "in Bonn" are close in meaning."""
        has_names = not old_keys or word_set(" ".join(old_keys)) <= shared(memory)
        return points.outdate(memory, has_names and near_old.get(memory.ref, 0) >= PARAPHRASE)

    found = lookup.memories(access, dict.fromkeys([*near_new, *near_old, *by_words]))
    ranked = sorted((m for m in found if m.carrier.can_edit(access)), key=closeness, reverse=True)
    alike = list(filter(is_alike, ranked))
    rest = [memory for memory in ranked if memory not in alike]
    repeated = [memory for memory in rest if memory.ref in _same(near_new)][:MOST_KNOWN]
    others = [memory for memory in rest if memory not in repeated][:MOST_OTHERS]
    return Offers(repeated, alike, others)


class _Points(NamedTuple):
    """What the new text and the outdated memory say on the matter."""

    new: Statement | None
    old: Statement | None

    @classmethod
    def of(cls, text: str, outdated: Memory | None) -> Self:
        new = main_point(text, localdate()) if text.strip() else None
        return cls(new, main_point(outdated.full_text, _day(outdated), new) if outdated else None)

    def sought(self, access: Access) -> list[str]:
        """The old point's words are common in a large store, so many memories are read."""
        if not self.old:
            return []
        placed = {(each.subject, each.place) for each in self.old.whereabouts[:KEY_WORDS]}
        searches: Collection[tuple[str, ...]] = placed or {self.old.terms[:KEY_WORDS]}
        return [ref for words in sorted(searches) for ref in _holding(access, words, MOST_READ)]

    def outdate(self, memory: Memory, is_paraphrase: bool) -> bool:
        """Never one that agrees with the new text, as a button ticks these unread."""
        to_new, to_old = (
            stances(point, memory.full_text, _day(memory)) if point else set() for point in self
        )
        if Verdict.REPEAT in to_new:
            return False
        is_restating = is_paraphrase or Verdict.REPEAT in to_old
        return bool(to_new) or (is_restating and not to_old & CONTRADICTIONS)


def _day(memory: Memory) -> date:
    return local(memory.written_at).date() if memory.written_at else localdate()


def key_words(text: str) -> list[str]:
    """Its names, and then its nouns. In a text without capitals, the longest words."""
    words = [word for word in tokens(text[:LONGEST_READ]) if 2 < len(word.text) <= LONGEST_KEY]
    capitals = [word.text for word in words if word.capital]
    if text.islower():
        ranked = sorted((word.text for word in words), key=len, reverse=True)
    else:
        ranked = sorted((word for word in capitals if _is_telling(word)), key=is_noun)
    return list(dict.fromkeys(ranked))[:KEY_WORDS]


def _is_telling(word: str) -> bool:
    """Unlike "Meine" at the start of a sentence, or the "Nutzer" of whom most memories speak."""
    is_common = word in ("Nutzer", "Nutzers", "Nutzerin", "User", "The")
    return not is_common and not has_lower_twin(word, english=False)


def _near(access: Access, vector: Vector | None) -> dict[str, float]:
    if vector is None:
        return {}
    found = closest(Selection(access, Filters(store=BY_MEANING)), vector, MOST_FOUND).matches
    return {near.ref: near.similarity for near in found if near.similarity >= LEAST_SIMILARITY}


def _same(near: dict[str, float]) -> list[str]:
    return [ref for ref, cosine in near.items() if cosine >= Constants.configured().same_cosine]


def _holding(access: Access, words: Sequence[str], most: int = MOST_FOUND) -> list[str]:
    if not words:
        return []
    selection = Selection(access, Filters(store=BY_WORDS, q=" ".join(words)))
    return [memory.ref for memory in selection.first(most)]
