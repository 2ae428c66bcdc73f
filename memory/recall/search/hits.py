"""Hits by words, which need no Ollama, and hits by meaning. Those with the words come first."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from statistics import median
from typing import NamedTuple

from django.utils.translation import gettext as _

from memory.meaning import embedder, imitation, nearest
from memory.meaning.model_check import question_vector
from memory.meaning.signed import Near
from memory.query import lookup, search
from memory.query.filters import ACTIVE, RETIRED, Filters
from memory.query.memories import Memory
from memory.query.selection import Selection
from memory.recall.reasons import percent
from memory.recall.search import typos
from novaberg_admin.access.grants import Access
from novaberg_admin.language.tokens import word_set

RELATED = 0.3
"""Unrelated texts have a cosine a little below."""
LEAD = 0.05
"""Over the middle of the field. It is more than vectors of this length scatter by chance."""
CANDIDATES = 50
WORD_BONUS = 0.1
"""Added to the cosine, in proportion to the query's words that a text holds."""
SHORTEST_TELLING = 4
MOST_RETIRED = 100


class Match(StrEnum):
    WORDS = "words"
    TYPO = "typo"
    MEANING = "meaning"


class Hit(NamedTuple):
    memory: Memory
    match: Match
    similarity: float | None = None
    words: Sequence[str] = ()
    """Those of the query that it holds."""

    @property
    def why(self) -> str:
        reasons = []
        if self.words:
            reasons.append(_("holds “%(words)s”") % {"words": " ".join(self.words)})
        if self.similarity is not None:
            reasons.append(_("%(n)d%% alike in meaning") % {"n": percent(self.similarity)})
        return ", ".join(reasons)


class Search:
    """Making one looks for the words. `add_meaning` asks Ollama."""

    def __init__(self, access: Access, filters: Filters, limit: int) -> None:
        self.access, self.limit = access, limit
        found = self._look_for(filters)
        if not found and (meant := typos.corrected(access, filters)) != filters.q:
            found = self._look_for(replace(filters, q=meant)) or self._look_for(filters)
        self.is_corrected, self.has_more = self.filters != filters, len(found) > limit
        self._words = [word.typed for word in search.words(self.filters.q)]
        self._by_words = Match.TYPO if self.is_corrected else Match.WORDS
        self._hits = {
            each.ref: Hit(each, self._by_words, words=self._words) for each in found[:limit]
        }
        self._retired_nearby: list[str] = []

    def _look_for(self, filters: Filters) -> list[Memory]:
        """Those with the very words come first, however old. There is one to spare."""
        self.filters, selection = filters, Selection(self.access, filters)
        self._retired = selection.alike(RETIRED)
        newest = selection.first(self.limit + 1)
        are_exact = list(map(self._is_exact, newest))
        if len(newest) <= self.limit or all(are_exact):
            return newest
        if any(are_exact):
            verbatim = selection.alike(filters.state, verbatim=True)
        else:  # The very words may be so rare that they need a shortlist of their own.
            verbatim = Selection(self.access, filters, verbatim=True)
        return list({each.ref: each for each in [*verbatim.first(self.limit), *newest]}.values())

    def add_meaning(self) -> None:
        vector, others = question_vector(self.filters.q), replace(self.filters, q="")
        found = nearest.closest(Selection(self.access, others), vector, max(self.limit, CANDIDATES))
        least = _least_cosine(found.matches)
        close = {near.ref: near for near in self._close(found.matches, least)}
        finders = {word: search.finder(word) for word in self._words}
        for ref, memory in lookup.by_ref(self.access, close).items():
            held = [word for word, holds in finders.items() if holds(memory.full_text)]
            if held == self._words:
                hit = Hit(memory, self._by_words, close[ref].similarity, held)
            else:
                telling = [word for word in held if len(word) >= SHORTEST_TELLING]
                hit = Hit(memory, Match.MEANING, close[ref].similarity, telling)
            self._hits[memory.ref] = hit
        passed = self._close(found.passed_over, least)
        retired = Selection(self.access, replace(others, state=RETIRED))
        self._retired_nearby = [near.ref for near in nearest.among(retired, passed)]

    def _close(self, field: Sequence[Near], least: float) -> list[Near]:
        close = [near for near in field if near.similarity >= least]
        if not embedder.is_imitated():
            return close
        memories = lookup.by_ref(self.access, [near.ref for near in close])
        related = {
            ref
            for ref, memory in memories.items()
            if imitation.are_related(self.filters.q, memory.full_text)
        }
        return [near for near in close if near.ref in related]

    def ranked(self) -> list[Hit]:
        """The very words, then their other forms, then the rest. Within each, by meaning."""

        def rank(hit: Hit) -> tuple[bool, bool, float]:
            has_words = hit.match is not Match.MEANING
            is_exact = has_words and self._is_exact(hit.memory)
            bonus = WORD_BONUS * len(hit.words) / len(self._words)
            return is_exact, has_words, (hit.similarity or 0) + bonus

        return sorted(self._hits.values(), key=rank, reverse=True)

    def retired(self) -> int:
        """How many retired memories match too, up to a limit."""
        if self.filters.state != ACTIVE:
            return 0
        by_words = [memory.ref for memory in self._retired.first(MOST_RETIRED)]
        return min(len({*by_words, *self._retired_nearby}), MOST_RETIRED)

    def _is_exact(self, memory: Memory) -> bool:
        return word_set(self.filters.q) <= word_set(memory.full_text)


def _least_cosine(field: Sequence[Near]) -> float:
    """A short question is far from every text, so leading the field is enough."""
    if not field:
        return RELATED
    return min(RELATED, median(near.similarity for near in field) + LEAD)
