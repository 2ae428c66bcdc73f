"""Where two texts differ."""

from collections.abc import Iterator
from typing import NamedTuple

from memory.review.rules.verdicts import Verdict
from memory.review.rules.words import USER, Kind, Word, clauses, stem

_TELLING = {
    Verdict.REPEAT: set(Kind) - {Kind.FILLER},
    Verdict.PLACE: {Kind.NAME, Kind.NOUN},
    Verdict.NUMBER: {Kind.NUMBER, Kind.TIME},
    Verdict.NEGATION: {Kind.NEGATION, Kind.OTHER},
}


class Piece(NamedTuple):
    text: str
    is_marked: bool = False


def marked(text: str, other: str, why: Verdict) -> Iterator[Piece]:
    """The whole text, in which the words are marked that matter and that the other lacks."""
    theirs = {USER} | {_sense(word) for clause in clauses(other) for word in clause}
    end = 0
    for clause in clauses(text):
        for word in clause:
            if word.kind in _TELLING[why] and _sense(word) not in theirs:
                yield Piece(text[end : word.token.start])
                yield Piece(word.token.text, is_marked=True)
                end = word.token.end
    yield Piece(text[end:])


def _sense(word: Word) -> str:
    if word.kind is Kind.NEGATION:
        return "not"
    return stem(word.term) if word.kind is Kind.OTHER else word.term
