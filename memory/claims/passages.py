"""What a long text says on one point, which may take only a sentence of it."""

import re
from collections.abc import Iterator
from datetime import date

from memory.claims.statements import Statement, statement
from memory.claims.verdicts import Verdict, verdict
from memory.claims.words import LONGEST_TEXT, USER
from novaberg_admin.language.folding import fold

CONTRADICTIONS = frozenset(Verdict) - {Verdict.REPEAT}
MOST_SENTENCES = 12
PARAPHRASE = 0.78
"""The cosine that is assumed for a sentence which holds all words of the point."""

# After a digit or a title, a full stop ends nothing.
_BETWEEN_SENTENCES = re.compile(r"(?<=\D[.!?])(?<!\bDr\.)\s+|\n+")


def sentences(text: str) -> list[str]:
    return _BETWEEN_SENTENCES.split(text[:LONGEST_TEXT].strip())[:MOST_SENTENCES]


def main_point(text: str, written: date, against: Statement | None = None) -> Statement:
    """The sentence that contradicts `against`, or else one that names a place, or the first."""
    said = [statement(sentence, written) for sentence in sentences(text)]
    disputed = [each for each in said if against and verdict(against, each) in CONTRADICTIONS]
    placing = [each for each in said if any(w.kind != "site" for w in each.whereabouts)]
    return (disputed or placing or said)[0]


def stances(point: Statement, text: str, written: date) -> set[Verdict]:
    """How the text's sentences stand to the point. To name the same place is to repeat it."""
    found = set()
    for said in _bearing_on(point, text, written):
        holds_all = set(point.stems) <= set(said.stems)
        stance = verdict(point, said, PARAPHRASE if holds_all else 0)
        if set(point.whereabouts) & set(said.whereabouts):
            found.add(Verdict.REPEAT)
        # "Svenja mag Risotto mit Muskat" says more than whether she likes Muskat.
        elif stance is Verdict.PLACE or (stance and set(said.nouns) <= set(point.terms)):
            found.add(stance)
    return found


def _bearing_on(point: Statement, text: str, written: date) -> Iterator[Statement]:
    """Reading a sentence is slow, so it must have one of the point's names or nouns."""
    cues = [term for term in point.names + point.nouns if term != USER] or point.names
    cues = [*cues, *(each.subject for each in point.whereabouts)]
    for sentence in sentences(text):
        folded = fold(sentence)
        if any(cue in folded for cue in cues):
            yield statement(sentence, written)
