"""From a phrase to periods: which Friday is meant, and whether one is meant at all."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, time
from itertools import pairwise

from timeline.dates.phrases.clauses import Tense
from timeline.dates.phrases.days import Days, Unit, one_day
from timeline.dates.phrases.doubts import has_unread_part, may_be_habit
from timeline.dates.phrases.lexicon import BOUNDS, EDGE, MOVED, THE_USER, words
from timeline.dates.phrases.pieces import Clock, Piece, When, fixed
from timeline.dates.phrases.reading import Reading
from timeline.periods import DAY, Period, on_clock

EVERY = words("jeden jedes jede jedem jeder every each")
ARRANGEMENTS = words("""
    erwaehnte erwaehnt fragte angemeldet gebucht buchte reserviert eingeladen vereinbart ausgemacht
    zugesagt abgesagt booked reserved signed registered scheduled arranged
""")
PURCHASES = words("gekauft kaufte besorgt bestellt bought ordered")
INTENTIONS = words("""
    beschlossen beschloss entschieden entschied versprochen versprach geplant plante vorgenommen
    angekuendigt angeboten vorgeschlagen gebeten zugesagt vereinbart decided agreed promised planned
    offered asked invited hoped intended arranged reminded
""")
ROUTINES = words("steht offen oeffnet schliesst bett wecker wakes gets opens closes open bed alarm")
STATES = words("war waren hatte hatten had")


def resolved(reading: Reading, piece: Piece) -> tuple[list[Period], bool]:
    """The periods that a phrase may mean, best first, and whether even the first is a guess."""
    meaning = piece.meaning
    when = _lone_clock(reading, piece, meaning) if isinstance(meaning, Clock) else meaning
    if not isinstance(when, When) or _is_habit(reading, piece, when):
        return [], False
    readings, doubtful = when.around(reading.today), when.doubtful or when.weak
    if when.cycle:
        tense = _direction(reading, piece, when)
        readings = _occurrences(readings, reading.today, tense, when)
        doubtful |= tense is Tense.UNKNOWN
    doubtful |= may_be_habit(reading, piece, when) or has_unread_part(reading, piece, when)
    periods = [period for days in readings for period in _periods(reading, piece, when, days)]
    return periods, doubtful


def _lone_clock(reading: Reading, piece: Piece, clock: Clock) -> When | None:
    """A time without a day is the last or the next such time."""
    clause = reading.clause(piece.first)
    routine = clause.tense is Tense.FUTURE and bool(
        clause.keys & ROUTINES or clause.symbols & {"MORNINGS", "EVENINGS", "NIGHTS"}
    )
    if (clock.weak or clause.habitual or routine) and not reading.is_all(piece.first, piece.last):
        return None
    passed = clock.starts[0] <= reading.now.time()
    day = reading.today + DAY if passed and not clock.next_day else reading.today
    if clause.tense is Tense.PAST:
        day -= DAY
    return replace(fixed(Unit.DAY, one_day(day), doubtful=True), clock=clock)


def _is_habit(reading: Reading, piece: Piece, when: When) -> bool:
    if not when.generic:
        return False
    if EVERY & {reading[piece.first - step].symbol for step in (1, 2)}:
        return True
    bounded = reading.lead(piece.first) in BOUNDS and when.unit is not Unit.FORTNIGHT
    return reading.clause(piece.first).habitual and not bounded


def _direction(reading: Reading, piece: Piece, when: When) -> Tense:
    clause, lead = reading.clause(piece.first), reading.lead(piece.first)
    if clause.keys & MOVED and lead in ("vom", "von", "from", "TO"):
        return Tense.FUTURE
    if lead in ("seit", "since") or (lead == "vom" and when.unit is Unit.DAY):
        return Tense.PAST
    # "Er hat für Freitag einen Tisch reserviert": the deed is done, and its day still to come.
    overnight = reading[piece.first - 2].symbol == "NIGHT"  # "in der Nacht auf Freitag"
    if lead in ("fuer", "auf", "for") and not (overnight or clause.keys & STATES):
        return Tense.FUTURE
    # "Er hat beschlossen, im Mai zu kündigen", "she agreed to come on Monday"
    before = reading.tokens[max(clause.first, piece.first - 20) : piece.first]
    if any(a.key in INTENTIONS and b.key in (",", "to") for a, b in pairwise(before)):
        return Tense.FUTURE
    # "Er hat sich für den Kurs am Freitag angemeldet": the tense may not be the day's.
    owner = reading[piece.first - 2]
    of_a_thing = reading.english or (owner.word[:1].isupper() and owner.key not in THE_USER)
    arranged = of_a_thing and owner is not EDGE and clause.keys & ARRANGEMENTS
    bought_for = of_a_thing and clause.keys & PURCHASES and clause.keys & {"fuer", "for"}
    return Tense.UNKNOWN if arranged or bought_for else clause.tense


def _occurrences(every: list[Days], today: date, tense: Tense, when: When) -> list[Days]:
    if when.unit is Unit.DAY and when.cycle is Unit.WEEK:
        every = [days for days in every if days.first != today]  # that would be "heute"
    earlier = [days for days in every if days.first <= today][-1:]
    later = [days for days in every if days.last >= today][:1]
    if not (earlier and later) or earlier == later:
        return earlier or later
    since, until = today - earlier[0].last, later[0].first - today
    # Where the tense points far away and the other side is near, the tense may have misled.
    if tense is Tense.PAST:
        return earlier + later if until * 8 < since else earlier
    return later + earlier if since * 8 < until or tense is Tense.UNKNOWN else later


def _periods(reading: Reading, piece: Piece, when: When, days: Days) -> list[Period]:
    if when.clock is None:
        return [period_on(days, None, None)]
    periods = []
    for start in when.clock.starts:
        next_day = when.clock.next_day or _after_midnight(reading, piece, days, start)
        periods.append(period_on(days, start, replace(when.clock, next_day=next_day)))
    return periods


def period_on(
    days: Days,
    start: time | None,
    clock: Clock | None,
    at: Callable[[date, time], datetime] = on_clock,
) -> Period:
    """`start` is one of the clock's. An end that isn't later lies on the next day."""
    if clock is None or start is None:
        return Period.checked(days.first, days.precision, days.last)
    first = days.first + DAY if clock.next_day else days.first
    if clock.end is None:
        return Period.checked(at(first, start), clock.precision)
    last = max(days.last, first)
    if last == first and clock.end <= start:
        last += DAY
    return Period.checked(at(first, start), clock.precision, at(last, clock.end))


def _after_midnight(reading: Reading, piece: Piece, days: Days, start: time) -> bool:
    """Two o'clock "tonight", or "last night", is on the day after the evening."""
    clause = reading.clause(piece.first)
    if start.hour >= 5 or not (clause.symbols & {"NIGHT", "MIDNIGHT"} or "tonight" in clause.keys):
        return False
    if days.first == reading.today:
        return clause.tense is not Tense.PAST and start < reading.now.time()
    return "MIDNIGHT" in clause.symbols or reading[piece.first].symbol == "LAST"
