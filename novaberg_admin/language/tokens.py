"""Cutting a text into words."""

import re
from functools import lru_cache
from typing import NamedTuple

from novaberg_admin.language.folding import fold

LONGEST_WORD = 100
WORD = re.compile(r"[^\W_]++(?:[\u0300-\u036f\u00ad]++[^\W_]*+)*+(?:\+\+|#)?")
"""Letters and digits with their accents. The signs of C++ and C# belong to them."""

_APOSTROPHES = re.compile("['`]")


class Token(NamedTuple):
    text: str
    key: str
    """Folded."""
    start: int
    end: int
    gap: str
    """What stands between the token before and this one. A line break before the first."""

    @property
    def capital(self) -> bool:
        return self.text[:1].isupper()


def tokens(text: str, pattern: re.Pattern[str] = WORD) -> list[Token]:
    """A grammar that has tokens of its own, such as "3.6.40", passes a wider pattern."""
    found: list[Token] = []
    for match in pattern.finditer(text):
        gap = text[found[-1].end : match.start()] if found else "\n"
        found.append(Token(match[0], key_of(match[0][:LONGEST_WORD]), *match.span(), gap))
    return found


key_of = lru_cache(maxsize=20_000)(fold)


def words(text: str) -> tuple[str, ...]:
    """Folded, and never none. An apostrophe parts nothing: O'Brien is "obrien"."""
    folded = fold(text)
    return tuple(WORD.findall(_APOSTROPHES.sub("", folded))) or (folded,)


def word_set(text: str) -> frozenset[str]:
    return frozenset(words(text))
