"""A text as a row of words, with what a name's surroundings tell about it."""

import re

from novaberg_admin.language.tokens import Token, tokens
from timeline.dates.phrases.clauses import is_english

SENTENCE_END = re.compile(r"[.!?:\n]")
DOTTED_TITLES = frozenset(("dr", "prof", "mr", "mrs", "ms", "st"))
NO_WORD = Token("", "", 0, 0, "\n")


class Words:
    def __init__(self, text: str) -> None:
        self.text = text
        self.all = tokens(text)
        self.english = is_english(word.key for word in self.all)
        self.cased = any(word.capital for word in self.all[1:])

    def __getitem__(self, index: int) -> Token:
        return self.all[index] if 0 <= index < len(self.all) else NO_WORD

    def before(self, index: int) -> Token:
        """The previous word, if nothing but space or a title's dot parts the two."""
        return self[index - 1] if self.joins(index) else NO_WORD

    def joins(self, index: int) -> bool:
        gap = self[index].gap
        after_title = gap == ". " and self[index - 1].key in DOTTED_TITLES
        return after_title or not gap.strip(" \t\xa0*_")

    def opens_sentence(self, index: int) -> bool:
        return not self.joins(index) and bool(SENTENCE_END.search(self[index].gap))
