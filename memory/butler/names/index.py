"""Looks up tens of thousands of names in a text, as whole words in any spelling or case."""

import re
from collections.abc import Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from memory.butler.names.words import WORD, Words
from novaberg_admin.language.folding import fold

T = TypeVar("T")

MAX_WORDS = 12
# "im Englischen Garten" is "Englischer Garten".
ADJECTIVE_ENDING = re.compile(r"(?<=\w{3})e[mnrs]?$")
SAME_TITLE = {"herrn": "herr", "doktor": "dr", "professor": "prof", "sankt": "st"}
NOUN_ENDINGS = ("", "s", "es", "ns", "ens", "n", "en", "e", "er", "ern")


class Match(NamedTuple, Generic[T]):
    values: tuple[T, ...]
    first: int  # words, inclusive
    last: int
    ending: str  # what the text adds to the name's last word


class Index(Generic[T]):
    def __init__(self, named: Iterable[tuple[str, T]]) -> None:
        self._values: dict[str, tuple[T, ...]] = {}
        self._beginnings: set[str] = set()
        gathered: dict[str, dict[T, None]] = {}
        for name, value in named:
            *leading, last = WORD.findall(fold(name)) or [""]
            if last and len(leading) < MAX_WORDS:
                beginning = ""
                for word in leading:
                    beginning += _stem(word)
                    self._beginnings.add(beginning)
                gathered.setdefault(beginning + last, {})[value] = None
        while gathered:
            key, values = gathered.popitem()
            self._values[key] = tuple(values)

    def find(self, words: Words) -> Iterator[Match[T]]:
        """The names in the text's order. Where two overlap, the longer one wins."""
        taken: set[int] = set()
        kept = []
        for match in sorted(self.find_all(words), key=lambda m: m.first - m.last):
            covered = range(match.first, match.last + 1)
            if taken.isdisjoint(covered):
                taken.update(covered)
                kept.append(match)
        return iter(sorted(kept, key=lambda match: match.first))

    def find_all(self, words: Words) -> Iterator[Match[T]]:
        for first in range(len(words.all)):
            beginning, last = "", first
            while True:
                if match := self._ending_with(beginning, words[last].key, first, last):
                    yield match
                beginning += _stem(words[last].key)
                last += 1
                if beginning not in self._beginnings or not _continues(words, last):
                    break

    def _ending_with(self, beginning: str, key: str, first: int, last: int) -> Match[T] | None:
        for ending in NOUN_ENDINGS:
            if key.endswith(ending) and (not ending or len(key) - len(ending) >= 3):
                values = self._values.get(beginning + key.removesuffix(ending))
                if values:
                    return Match(values, first, last, ending)
        return None


def _stem(word: str) -> str:
    return ADJECTIVE_ENDING.sub("", SAME_TITLE.get(word, word)) + " "


def _continues(words: Words, index: int) -> bool:
    """A name may hold "Dr." or "&", but it runs over no comma and no end of a sentence."""
    gap = words[index].gap
    if gap.startswith(". "):
        return words[index - 1].key in ABBREVIATIONS
    return len(gap) <= 4 and not set(gap) & set(",;!?\n")


ABBREVIATIONS = frozenset(
    (*"abcdefghijklmnopqrstuvwxyz123456789", "dr", "prof", "st", "mr", "mrs", "ms", "co", "med")
)
