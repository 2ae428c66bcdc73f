"""A text as a row of words, with what a name's surroundings tell about it."""

import re
from functools import lru_cache
from typing import NamedTuple

from novaberg_admin.language.folding import fold
from timeline.dates.phrases.clauses import is_english

WORD = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f])*(?:\+\+|#)?")
SENTENCE_END = re.compile(r"[.!?:\n]")
TITLES = frozenset(("dr", "prof", "mr", "mrs", "ms", "st"))
key_of = lru_cache(maxsize=20_000)(fold)


class Word(NamedTuple):
    text: str
    key: str
    start: int
    end: int
    gap: str  # what stands between the word before and this one

    @property
    def capital(self) -> bool:
        return self.text[:1].isupper()


NO_WORD = Word("", "", 0, 0, "\n")


class Words:
    def __init__(self, text: str) -> None:
        self.text = text
        self.all: list[Word] = []
        end = 0
        for match in WORD.finditer(text):
            gap = text[end : match.start()] if self.all else "\n"
            self.all.append(Word(match[0], key_of(match[0][:100]), *match.span(), gap))
            end = match.end()
        self.english = is_english(word.key for word in self.all)
        self.cased = any(word.capital for word in self.all[1:])

    def __getitem__(self, index: int) -> Word:
        return self.all[index] if 0 <= index < len(self.all) else NO_WORD

    def before(self, index: int) -> Word:
        """The previous word, if nothing but space or a title's dot parts the two."""
        return self[index - 1] if self.joins(index) else NO_WORD

    def joins(self, index: int) -> bool:
        gap = self[index].gap
        return gap.strip(" \t\xa0*_") == "" or (gap == ". " and self[index - 1].key in TITLES)

    def opens_sentence(self, index: int) -> bool:
        return not self.joins(index) and bool(SENTENCE_END.search(self[index].gap))
