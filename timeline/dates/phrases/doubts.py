"""Why a phrase may not mean what it was read as: it tells of a habit, or a part of it is unread."""

import re
from itertools import pairwise

from timeline.dates.phrases.clauses import PLANS, Clause, Tense
from timeline.dates.phrases.days import Unit
from timeline.dates.phrases.lexicon import BOUNDS, FILLERS, GLUE, words
from timeline.dates.phrases.pieces import Piece, When
from timeline.dates.phrases.reading import Reading
from timeline.dates.phrases.verbs import PARTICIPLE

NUMBER = re.compile(r"#?[0-9][-0-9.:/]*")
OF_THE_CALENDAR = re.compile(
    r"[MWS][0-9]+|(?:LAST|NEXT|YESTERDAY|TOMORROW)[23]?|TODAY|KW|MIDNIGHT"
    r"|(?:DAY|WEEK|WEEKEND|FORTNIGHT|MONTH|QUARTER|HALFYEAR|YEAR)S?"
    r"|uhr|pm|oclock|halb|viertel|dreiviertel|vorabend|vortag|folgetag|eve"
    r"|folgewoche|folgemonat|folgejahr|darauf|davor|danach|zuvor|vorher|utc|gmt|[ecmp][sd]t"
)
# "Kurz vor Ostern" is not at Easter.
SHIFTS = words("vor nach before after ausser except")
AM_IS_ARE = words("am is are m s re")
LINKS = GLUE | FILLERS | words("TO AND oder or von gegen")
ONE_OFF = PLANS | words("""
    termin diesmal ausnahmsweise erstmals endet frist faellig verschoben verlegt
    gebucht reserviert eingeladen vereinbart appointment due deadline scheduled booked
    plante taufe hochzeit beerdigung umzug op operation pruefung wedding funeral surgery exam
    interview
""")


def may_be_habit(reading: Reading, piece: Piece, when: When) -> bool:
    """The present tense alone doesn't tell: "Er schläft am Wochenende aus"."""
    clause = reading.clause(piece.first)
    if not (when.cycle or when.generic) or reading.lead(piece.first) in BOUNDS - {
        "vom",
        "from",
        "TO",
    }:
        return False
    if clause.near_habit:
        return True
    is_one_off = clause.tense is Tense.PAST or _marks_one_occasion(clause)
    return when.generic and not is_one_off and not _is_progressive(reading, piece)


def _marks_one_occasion(clause: Clause) -> bool:
    """In German, "wird kommen" is the future, but "wird geputzt" the passive."""
    is_passive = any(map(PARTICIPLE.fullmatch, clause.keys))
    return bool(clause.keys & (ONE_OFF - {"wird", "werden"} if is_passive else ONE_OFF))


def _is_progressive(reading: Reading, piece: Piece) -> bool:
    """English marks an arrangement: "is coming on Friday"."""
    before = reading.tokens[reading.clause(piece.first).first : piece.first]
    return any(a.key in AM_IS_ARE and b.key.endswith("ing") for a, b in pairwise(before))


def has_unread_part(reading: Reading, piece: Piece, when: When) -> bool:
    """Whether a word of time that no rule has read stands beside the phrase."""
    if reading.lead(piece.first) in SHIFTS:
        return True
    # "Kirchweih 2019" is a day that we don't know, and not the whole year.
    if when.unit is Unit.YEAR and piece.first == piece.last and reading.follows_name(piece.first):
        return True
    read = {index for first, last in piece.parts for index in range(first, last + 1)}
    sides = [range(first - 1, first - 5, -1) for first, _ in piece.parts]
    sides += [range(last + 1, last + 5) for _, last in piece.parts]
    for side in sides:
        beside = next((index for index in side if reading[index].symbol not in LINKS), None)
        if beside is not None and beside not in read and _is_of_time(reading, beside):
            return True
    return False


def _is_of_time(reading: Reading, index: int) -> bool:
    token = reading[index]
    if NUMBER.fullmatch(token.symbol):
        # "Gestern zwei Stunden" tells how long, but "vor 1 Monat und 21 Tagen" goes on.
        after = reading[index + 1].symbol
        goes_on = reading[index - 1].symbol == "AND" and OF_THE_CALENDAR.fullmatch(after)
        return reading.ends_phrase(index) or after == "uhr" or bool(goes_on)
    is_other_word = len(token.key) <= 3 and token.word.islower() and token.symbol[:1] in "MW"
    return not is_other_word and bool(OF_THE_CALENDAR.fullmatch(token.symbol))
