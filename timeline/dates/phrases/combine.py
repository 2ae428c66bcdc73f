"""Joins pieces into phrases: "letzten" + "Freitag", "Mai" + "2024", a day + a time, from + to."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date, time, timedelta
from itertools import pairwise

from django.utils.translation import gettext

from novaberg_admin.errors import Invalid
from timeline.dates.phrases.clauses import Tense
from timeline.dates.phrases.days import Days, Unit, containing, one_day, shifted
from timeline.dates.phrases.lexicon import GLUE, MOVED, words
from timeline.dates.phrases.pieces import Clock, Operator, Piece, When, existing, fixed, mapped
from timeline.dates.phrases.reading import Reading
from timeline.periods import LAST_MINUTE, day_label

SEPARATORS = words("AND TO oder or statt instead auf nicht not als than wie seit since")
LIST_LINKS = words("AND oder or auf")
CYCLES = {Unit.WEEK: 1, Unit.MONTH: 2, Unit.YEAR: 3, None: 4}

Join = Callable[[Reading, Piece, Piece], When | None]


def combined(reading: Reading, pieces: list[Piece]) -> list[Piece]:
    pieces = _apply_operators(reading, pieces)
    for join in (_narrow_adjacent, _add_weekday, _add_adjacent_clock, _range):
        pieces = _joined(reading, pieces, join)
    pieces = [_sharing_month(reading, *pair) for pair in pairwise(pieces)] + pieces[-1:]
    pieces = [piece for piece in pieces if _stands_alone(reading, piece)]
    for join in (_narrow_in_clause, _add_clock_in_clause):
        pieces = _joined(reading, pieces, join)
    return pieces


def _stands_alone(reading: Reading, piece: Piece) -> bool:
    if not (isinstance(piece.meaning, When) and piece.meaning.weak):
        return True
    return reading.is_all(piece.first, piece.last) and not _is_bare_day(reading, piece)


def _apply_operators(reading: Reading, pieces: list[Piece]) -> list[Piece]:
    done: list[Piece] = []
    for piece in reversed(pieces):
        if not isinstance(piece.meaning, Operator):
            done.append(piece)
        elif done and isinstance(target := done[-1].meaning, When):
            close = set(_gap(reading, piece, done[-1])) <= {"the", "dem", "den", "der"}
            # The limit keeps "the day after the day after …" from nesting without end.
            short = done[-1].last - piece.first < 12
            if close and short and (when := piece.meaning.apply(target)):
                done[-1] = Piece(piece.first, done[-1].last, when)
    return done[::-1]


def _joined(reading: Reading, pieces: list[Piece], join: Join) -> list[Piece]:
    done: list[Piece] = []
    for piece in pieces:
        while (
            done and piece.last - done[-1].first < 40 and (when := join(reading, done[-1], piece))
        ):
            words = (*done[-1].parts, *piece.parts)
            piece = Piece(done.pop().first, piece.last, when, words)
        done.append(piece)
    return done


def _gap(reading: Reading, left: Piece, right: Piece) -> list[str]:
    return [token.symbol for token in reading.tokens[left.last + 1 : right.first]]


def _adjacent(reading: Reading, left: Piece, right: Piece) -> bool:
    return right.first - left.last <= 5 and set(_gap(reading, left, right)) <= GLUE


def _in_one_clause(reading: Reading, left: Piece, right: Piece) -> bool:
    same = reading.clause(left.last) is reading.clause(right.first)
    return same and SEPARATORS.isdisjoint(_gap(reading, left, right)[-2:])


def _narrow_adjacent(reading: Reading, left: Piece, right: Piece) -> When | None:
    a, b = left.meaning, right.meaning
    if not (isinstance(a, When) and isinstance(b, When) and _adjacent(reading, left, right)):
        return None
    ends_range = reading[left.first - 1].symbol in ("TO", "AND")
    if (_is_bare_day(reading, left) and not ends_range) or _is_bare_day(reading, right):
        return None
    if b.offset and a.unit is Unit.DAY and not b.clock and not a.weak:
        return _moved(reading.today, a, *b.offset)
    if a.offset and a.offset[1] is Unit.WEEK and _is_weekday(b):
        return _moved(reading.today, b, *a.offset)
    if a.unit is b.unit is Unit.DAY and (_is_weekday(a) or _is_weekday(b)):
        return None
    if a.unit is Unit.DAY and a.cycle is None and b.unit is Unit.DAY and not (a.weak or b.weak):
        # "morgen, am 21. Mai" names one day twice.
        return a if set(a.around(reading.today)) & set(b.around(reading.today)) else None
    return _within(a, b) or (None if b.weak and b.cycle is Unit.MONTH else _within(b, a))


def _add_weekday(reading: Reading, left: Piece, right: Piece) -> When | None:
    """Comes after the date is whole, so that a wrong weekday can't overrule a year."""
    a, b = left.meaning, right.meaning
    if not (isinstance(a, When) and isinstance(b, When) and _adjacent(reading, left, right)):
        return None
    if not (a.unit is b.unit is Unit.DAY) or _is_weekday(a) == _is_weekday(b):
        return None
    if _is_weekday(b):
        return None if a.weak else _on_weekday(reading, a, b)
    if b.weak and b.cycle is Unit.MONTH and _counts_something(reading, a, right):
        return None
    return _on_weekday(reading, b, a)


def _counts_something(reading: Reading, weekday: When, number: Piece) -> bool:
    """As in "am Freitag den dritten Platz", or "he sat in the third row"."""
    if _is_bare_day(reading, number):
        is_followed = not reading.english or reading[number.last + 1].symbol.isalpha()
        return is_followed and not reading.typed
    spelled = reading[number.first].key.isalpha()
    if reading.english and not (spelled or weekday.weak):
        return False  # "Friday the 13th suits him"
    led_in = reading.lead(number.first) in ("in", "im", "at")
    return led_in or (spelled and weekday.weak) or not reading.ends_phrase(number.last)


def _narrow_in_clause(reading: Reading, left: Piece, right: Piece) -> When | None:
    """As in "Nächste Woche hat Anna am Dienstag frei"."""
    a, b = left.meaning, right.meaning
    if isinstance(a, When) and isinstance(b, When) and _in_one_clause(reading, left, right):
        return _within(b, a)
    return None


def _is_bare_day(reading: Reading, piece: Piece) -> bool:
    """A plain number, which is a day of the month only in the right company."""
    monthly = isinstance(piece.meaning, When) and piece.meaning.cycle is Unit.MONTH
    return monthly and piece.first == piece.last and reading[piece.first].symbol.isdigit()


def _is_weekday(when: When) -> bool:
    return when.unit is Unit.DAY and when.cycle is Unit.WEEK


def _within(inner: When, outer: When) -> When | None:
    fits = inner.cycle is outer.unit or (_is_weekday(inner) and outer.unit is Unit.WEEKEND)
    if not fits:
        return None

    def around(day: date) -> list[Days]:
        return [
            part
            for whole in outer.around(day)
            for part in inner.around(whole.first)
            if whole.first <= _middle_of_week(part, inner.unit) <= whole.last
        ]

    clock, generic = inner.clock or outer.clock, inner.generic and outer.generic
    return When(around, inner.unit, outer.cycle, clock, generic=generic)


def _middle_of_week(days: Days, unit: Unit) -> date:
    """The day that decides which year a run belongs to: a week's Thursday, or else the first."""
    return shifted(days.first, 3, Unit.DAY) if unit is Unit.WEEK else days.first


def _on_weekday(reading: Reading, when: When, weekday: When) -> When:
    def fitting(day: date) -> list[Days]:
        near = [d for d in when.around(day) if abs((d.first - day).days) < 366 or not when.cycle]
        return [days for days in near if days in weekday.around(days.first)]

    if fitting(reading.today):
        return replace(when, around=fitting, weak=False, generic=False)
    if reading.typed and (named := when.around(reading.today)):
        nearest = min(named, key=lambda days: abs(days.first - reading.today))
        raise Invalid(gettext("%s falls on another weekday.") % day_label(nearest.first))
    return replace(when, weak=False, generic=False, doubtful=True)


def _moved(today: date, when: When, count: int, unit: Unit) -> When | None:
    """As in "Heute in einer Woche", "Freitag vor zwei Wochen"."""
    bases = when.around(today)
    if _is_weekday(when):
        week = containing(today, Unit.WEEK)
        bases = [days for days in bases if week.first <= days.first <= week.last]
    elif when.cycle:
        return None
    return fixed(Unit.DAY, *existing(lambda b: one_day(shifted(b.first, count, unit)), bases))


def _add_adjacent_clock(reading: Reading, left: Piece, right: Piece) -> When | None:
    return _with_clock(left, right) if _adjacent(reading, left, right) else None


def _add_clock_in_clause(reading: Reading, left: Piece, right: Piece) -> When | None:
    for piece in (left, right):
        unled = reading[piece.first - 1].symbol not in ("um", "at", "gegen", "ab", "around")
        if isinstance(piece.meaning, Clock) and piece.meaning.weak and unled:
            return None
    same = reading.clause(left.last) is reading.clause(right.first)
    return _with_clock(left, right) if same else None


def _with_clock(left: Piece, right: Piece) -> When | None:
    for when, clock in ((left.meaning, right.meaning), (right.meaning, left.meaning)):
        if isinstance(when, When) and isinstance(clock, Clock):
            weak = when.weak and (clock.weak or when.cycle is Unit.MONTH)
            if when.unit is Unit.DAY and not when.clock and not weak:
                return replace(when, clock=clock, weak=False)
    return None


def _range(reading: Reading, left: Piece, right: Piece) -> When | None:
    a, b = left.meaning, right.meaning
    if not (isinstance(a, When) and isinstance(b, When) and _spans(reading, left, right)):
        return None
    if Unit.FORTNIGHT in (a.unit, b.unit):  # a range already
        return None
    if a.weak and b.weak and not (a.unit is b.unit is Unit.MONTH):
        return None
    if any(w.weak and w.unit is not other.unit for w, other in ((a, b), (b, a))):
        return None
    # The side that says more decides, and the other is its nearest occurrence.
    from_left = CYCLES[a.cycle] >= CYCLES[b.cycle]
    # "Montag bis Montag" is a week, but two times may lie on one date.
    least = timedelta(days=0 if reading.typed and Unit.WEEK not in (a.cycle, b.cycle) else 1)

    def around(day: date) -> list[Days]:
        found = []
        for known in (a if from_left else b).around(day):
            if from_left:
                ends = [d for d in b.around(known.first) if d.last - known.first >= least]
                found += [_from_to(known, end) for end in ends[:1]]
            else:
                starts = [d for d in a.around(known.first) if known.last - d.first >= least]
                found += [_from_to(start, known) for start in starts[-1:]]
        return found

    spans = around(reading.today)
    # "9.-4.8." is a slip of the hand, and doesn't begin in July.
    slipped = a.cycle is Unit.MONTH and any(s.first.month != s.last.month for s in spans)
    if reading.typed and (slipped or not spans):
        raise Invalid(gettext("The end is before the start."))
    if not spans:
        return None
    working_week = (reading[left.first].symbol, reading[right.first].symbol) == ("W0", "W4")
    timeless = not reading.typed and reading.clause(left.first).tense is not Tense.PAST
    if working_week and a.cycle and b.cycle and timeless:
        return When(around, Unit.FORTNIGHT, weak=True)  # a routine
    cycle = (a if from_left else b).cycle
    return When(
        around,
        Unit.FORTNIGHT,
        cycle,
        _clock_between(a.clock, b.clock),
        generic=a.generic and b.generic,
    )


def _clock_between(first: Clock | None, last: Clock | None) -> Clock | None:
    if not (first or last):
        return None
    precision = "minute" if any(c.precision == "minute" for c in (first, last) if c) else "hour"
    end = last.starts[0] if last and not last.next_day else LAST_MINUTE
    return Clock(first.starts[:1] if first else (time.min,), end, precision)


def _spans(reading: Reading, left: Piece, right: Piece) -> bool:
    if right.first - left.last > 5:
        return False
    link = [s for s in _gap(reading, left, right) if s not in GLUE | {"einschliesslich", "PART"}]
    lead = reading.lead(left.first)
    if link in (["AND"], ["auf"]) or _gap(reading, left, right) == ["/"]:
        # "Am 13. und 14. Juli" is a span too.
        days = [re.sub(r"#|\..*", "", reading[piece.first].symbol) for piece in (left, right)]
        in_a_row = all(re.fullmatch("[0-9]{1,2}", day) for day in days)
        in_a_row = in_a_row and int(days[0]) + 1 == int(days[1])
        moved = reading.clause(left.first).keys & MOVED
        return (in_a_row and not moved) or (link == ["AND"] and lead in ("zwischen", "between"))
    # "Moved from Monday to Friday" names two days, and nothing between them.
    return link == ["TO"] and not reading.clause(left.first).keys & MOVED


def _sharing_month(reading: Reading, left: Piece, right: Piece) -> Piece:
    """The first day of "am 3. oder 10. Juli" is in July as well."""
    a, b = left.meaning, right.meaning
    if not (isinstance(a, When) and isinstance(b, When)) or a.cycle is not Unit.MONTH or a.weak:
        return left
    listed = right.first - left.last < 5 and set(_gap(reading, left, right)) - GLUE <= LIST_LINKS
    if not listed or b.unit is not Unit.DAY or b.cycle in (Unit.WEEK, Unit.MONTH):
        return left
    month = mapped(b, Unit.MONTH, lambda days: containing(days.first, Unit.MONTH))
    return replace(left, meaning=_within(a, month) or a)


def _from_to(start: Days, end: Days) -> Days:
    order = ("day", "month", "quarter", "year")
    return Days(start.first, end.last, min(start.precision, end.precision, key=order.index))
