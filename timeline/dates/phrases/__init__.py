"""Finds the time phrases of a German or English text, and resolves them against its writing.

`lexicon` turns words into symbols, the grammars match pieces in them, `combine` joins the pieces,
and `resolve` lets the tense pick an occurrence.
"""

import re
from contextlib import suppress
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from novaberg_admin.errors import Invalid
from timeline.dates.phrases import clock, dates, distances, feasts, figures, idioms, relative
from timeline.dates.phrases.combine import combined
from timeline.dates.phrases.lexicon import FILLERS, GLUE, words
from timeline.dates.phrases.pieces import Meaning, Piece, pieces_of
from timeline.dates.phrases.reading import Reading
from timeline.dates.phrases.resolve import resolved
from timeline.periods import Period, local

# Of two matches of the same length, the earlier grammar's wins.
GRAMMARS = [part.grammar for part in (idioms, feasts, clock, figures, dates, relative, distances)]
# What may stand in a field beside the words that a rule has read.
IDLE = (GLUE - {"YEAR", "MONTH"}) | FILLERS | words(". ) ab von from gegen zwischen between")
CODE_BLOCK = re.compile(r"```.*?```", re.DOTALL)


class Phrase(NamedTuple):
    period: Period
    spans: tuple[tuple[int, int], ...]  # the words that say so, as offsets into the text
    sure: bool


def find_phrases(text: str, written_at: datetime) -> list[Phrase]:
    """Each time that the text may mean, best first. One is sure only if it has no rival."""
    prose = CODE_BLOCK.sub(lambda code: "\n" * len(code[0]), text)  # The offsets stay.
    reading = Reading(prose, local(written_at))
    ranked = []
    for piece in combined(reading, pieces_of(reading, GRAMMARS)):
        with suppress(Invalid, ValueError, OverflowError):  # beyond the calendar
            periods, doubtful = resolved(reading, piece)
            ranked += [
                ((rank, doubtful), Phrase(period, _spans(reading, piece), not doubtful))
                for rank, period in enumerate(periods)
            ]
    best: dict[Period, Phrase] = {}
    for _, phrase in sorted(ranked, key=lambda item: item[0]):
        best.setdefault(phrase.period, phrase)
    return [phrase._replace(sure=phrase.sure and len(best) == 1) for phrase in best.values()]


def whole_phrase(reading: Reading) -> Meaning | None:
    """What a text means that is one phrase and nothing else."""
    with suppress(ValueError, OverflowError):  # beyond the calendar
        pieces = combined(reading, pieces_of(reading, GRAMMARS))
        if len(pieces) == 1:
            beside = reading.tokens[: pieces[0].first] + reading.tokens[pieces[0].last + 1 :]
            if all(token.symbol in IDLE for token in beside) and _has_no_gap(reading, pieces[0]):
                return pieces[0].meaning
    return None


def _has_no_gap(reading: Reading, piece: Piece) -> bool:
    gaps = (reading.tokens[a[1] + 1 : b[0]] for a, b in pairwise(piece.parts))
    return all(token.symbol in IDLE | {"TO", "AND", "YEAR"} for gap in gaps for token in gap)


def _spans(reading: Reading, piece: Piece) -> tuple[tuple[int, int], ...]:
    spans: list[tuple[int, int]] = []
    previous = -9
    for first, last in piece.parts:
        start = spans.pop()[0] if first - previous <= 3 else reading[first].start
        spans.append((start, reading[last].end))
        previous = last
    return tuple(spans)
