"""Where two texts differ."""

from collections.abc import Iterator
from typing import NamedTuple

from memory.claims.statements import whereabouts
from memory.claims.verdicts import Verdict
from memory.claims.words import USER, Clause, Kind, Word, clauses, stem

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
    end = 0
    for word in _differing(text, other, why):
        yield Piece(text[end : word.token.start])
        yield Piece(word.token.text, is_marked=True)
        end = word.token.end
    yield Piece(text[end:])


def _differing(text: str, other: str, why: Verdict) -> list[Word]:
    own, others = clauses(text), clauses(other)
    words = [word for clause in own for word in clause if word.kind in _TELLING[why]]
    if why is Verdict.PLACE and (places := _places(own) - _places(others)):
        return [word for word in words if word.term in places]
    theirs = {USER} | {_sense(word) for clause in others for word in clause}
    return [word for word in words if _sense(word) not in theirs]


def _places(parts: list[Clause]) -> set[str]:
    return {found.place for clause in parts for found in whereabouts(clause)}


def _sense(word: Word) -> str:
    if word.kind is Kind.NEGATION:
        return "not"
    return stem(word.term) if word.kind is Kind.OTHER else word.term
