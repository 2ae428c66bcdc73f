"""A text as terms for a GIN index, and a query as the terms that any match must have.

The index only shortlists. What is found is decided by `search.patterns`.
"""

import re
from functools import lru_cache
from heapq import nlargest

from memory.query import search
from novaberg_admin.language.folding import fold

LONGEST_TERM = 8
LONGEST_KEPT = 40
MOST_WORDS = 4
"""Of a query."""
MOST_TERMS = 20_000
ANYTHING = "*"
"""The one term of a text that has too many for PostgreSQL. It is always shortlisted."""

_PART = re.compile(r"[^\W_]+")
_JOINED = re.compile(r"[^\W_]++(?:[-‐'`]++[^\W_]++)*+")


def terms(text: str, mark: str = "") -> str:
    """A `tsvector`. Terms with a mark are only found by a query with the same."""
    found: set[str] = set()
    for word in text.split():
        found.update(_kept(word) if len(word) <= LONGEST_KEPT else _of_word(word))
    if not found:
        return ""
    return mark + f" {mark}".join(found if len(found) <= MOST_TERMS else [ANYTHING])


def tsquery(query: str, mark: str = "", verbatim: bool = False) -> str | None:
    """None if the query has no word that the index could look for."""
    usable = [
        word
        for word in search.words(query)
        if _PART.search(word.plain) and not search.is_exotic(word.typed)
    ]
    # Names, nouns and long words rule out the most, and common ones are the slowest to look up.
    telling = nlargest(MOST_WORDS, usable, lambda word: (word.typed[0].isupper(), len(word.plain)))
    conditions = [" | ".join(mark + way for way in _ways(word, verbatim)) for word in telling]
    return f"({') & ('.join(conditions)}) | '{mark}{ANYTHING}'" if conditions else None


def _ways(word: search.Word, verbatim: bool) -> list[str]:
    start = max(_PART.findall(word.plain), key=len)[:LONGEST_TERM]
    if verbatim:
        return [start if word.typed.isalnum() else f"{start}:*"]
    others = {form[:LONGEST_TERM] for form in word.whole | word.heads}
    return [f"{start}:*", *(form for form in others if not form.startswith(start))]


def _of_word(written: str) -> tuple[str, ...]:
    found: list[str] = []
    for word in _JOINED.findall(fold(written)):
        parts = _PART.findall(word)
        for part in parts:
            found += _tails(part, search.SHORTEST_INSIDE)
        if len(parts) > 1:
            found += _tails("".join(parts), 1)
    return tuple(found)


_kept = lru_cache(maxsize=2**15)(_of_word)


def _tails(word: str, shortest: int) -> list[str]:
    """The word and its ends, since the index can only look for a term's start."""
    starts = range(max(len(word) - shortest, 0) + 1)
    return [word[start : start + LONGEST_TERM] for start in starts]
