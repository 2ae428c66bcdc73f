"""Looks up names in a text, as whole words in any spelling or case."""

from collections.abc import Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from memory.butler.names.words import DOTTED_TITLES, Words
from novaberg_admin.language import endings
from novaberg_admin.language.folding import fold
from novaberg_admin.language.tokens import WORD, tokens

T = TypeVar("T")

MAX_WORDS = 12
SAME_TITLE = {"herrn": "herr", "doktor": "dr", "professor": "prof", "sankt": "st"}
ABBREVIATIONS = DOTTED_TITLES | {"co", "med"}


class Match(NamedTuple, Generic[T]):
    values: tuple[T, ...]
    first: int  # words, inclusive
    last: int
    ending: str  # what the text adds to the name's last word

    @property
    def covered(self) -> range:
        return range(self.first, self.last + 1)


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
        for stem, ending in ((key, ""), *endings.stems(key)):
            if values := self._values.get(beginning + stem):
                return Match(values, first, last, ending)
        return None


def last_words(text: str) -> set[str]:
    """A name that is found in the text, whole or in part, has one of these words."""
    keys = {word.key for word in tokens(text)}
    stems = keys | {stem for key in keys for stem, _ending in endings.stems(key)}
    return stems | {f"{stem}asse" for stem in stems if stem.endswith("str")}


def longest(matches: Iterable[Match[T]]) -> list[Match[T]]:
    """In the text's order. Where two overlap, the longer one wins."""
    taken: set[int] = set()
    kept = []
    for match in sorted(matches, key=lambda match: -len(match.covered)):
        if taken.isdisjoint(match.covered):
            taken.update(match.covered)
            kept.append(match)
    return sorted(kept, key=lambda match: match.first)


def _stem(word: str) -> str:
    """Of a word before the last: "im Englischen Garten" is "Englischer Garten"."""
    word = SAME_TITLE.get(word, word)
    stem, _ending = next(endings.stems(word, endings.ADJECTIVE), (word, ""))
    return f"{stem} "


def _continues(words: Words, index: int) -> bool:
    """A name may hold "Dr." or "&", but it runs over no comma and no end of a sentence."""
    gap = words[index].gap
    if gap.startswith(". "):
        return len(words[index - 1].key) == 1 or words[index - 1].key in ABBREVIATIONS
    return len(gap) <= 4 and not set(gap) & set(",;!?\n")
