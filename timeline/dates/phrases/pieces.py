"""What a rule makes of some words: a date, a time of day, or a change to the date that follows."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, time
from typing import TypeVar

from novaberg_admin.errors import Invalid
from timeline.dates.phrases.days import Days, Unit, shifted
from timeline.dates.phrases.reading import Hit, Reading

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Clock:
    starts: tuple[time, ...]  # two where morning and afternoon are both possible
    end: time | None = None
    precision: str = "minute"
    weak: bool = False  # counts only beside a day
    next_day: bool = False  # "24 Uhr"


@dataclass(frozen=True, slots=True)
class When:
    """A date. With a cycle ("Friday", "in May") it is still open which occurrence is meant."""

    around: Callable[[date], list[Days]]  # the occurrences near a day; without a cycle, best first
    unit: Unit
    cycle: Unit | None = None
    clock: Clock | None = None
    offset: tuple[int, Unit] | None = None  # "in two weeks" can also move the day before it
    weak: bool = False  # counts only as a part of a longer phrase
    doubtful: bool = False
    generic: bool = False  # may tell of a habit, as "in summer" can


@dataclass(frozen=True, slots=True)
class Operator:
    """Words such as "last" or "two days before"."""

    apply: Callable[[When], When | None]


@dataclass(frozen=True, slots=True)
class Idiom:
    """Words that look like a date and are none."""


Meaning = When | Clock | Operator | Idiom


@dataclass(frozen=True, slots=True)
class Piece:
    first: int
    last: int
    meaning: Meaning
    joined: tuple[tuple[int, int], ...] = ()

    @property
    def parts(self) -> tuple[tuple[int, int], ...]:
        """The runs of tokens that say it, without the words that stand between them."""
        return self.joined or ((self.first, self.last),)


Action = Callable[[Hit], Meaning | None]
SHORTHANDS = {
    "<count>": r"(?:[0-9]{1,4}|A)",
    "<ordinal>": r"(?:#[0-9]{1,2}|[0-9]{1,2} \.)",
    "<month>": r"M[0-9]+",
    "<weekday>": r"W[0-6]",
    "<unit>": r"(?:DAY|WEEK|FORTNIGHT|MONTH|QUARTER|HALFYEAR|YEAR|DECADE)",
    "<about>": r"(?:(?:ABOUT|ABOUT \.|rund|gut|knapp|genau|fast|ueber|about|around"
    r"|(?:less|more) than|(?:weniger|mehr) als|exactly|almost|nearly|over|just) )?",
}


class Grammar:
    """Rules: each is a pattern of whole symbols, and a function that gives its meaning."""

    def __init__(self) -> None:
        self.rules: list[tuple[re.Pattern[str], Action]] = []

    def rule(self, pattern: str) -> Callable[[Action], Action]:
        pattern = re.sub(r"(?<!\?P)<\w+>", lambda name: SHORTHANDS[name[0]], pattern)

        def add(action: Action) -> Action:
            # The look-ahead lets matches overlap, so that a refused one hides no other.
            self.rules.append((re.compile(f" (?=({pattern}) )"), action))
            return action

        return add


def pieces_of(reading: Reading, grammars: Iterable[Grammar]) -> list[Piece]:
    """What the rules find, in the text's order. Of two that overlap, the longer one wins."""
    hits = [
        (Hit(reading, m, reading.index_at(m.start(1)), reading.index_at(m.end(1) - 1)), action)
        for grammar in grammars
        for pattern, action in grammar.rules
        for m in pattern.finditer(reading.row)
    ]
    hits.sort(key=lambda found: found[0].first - found[0].last)
    taken: set[int] = set()
    pieces = []
    for hit, action in hits:
        covered = range(hit.first, hit.last + 1)
        if taken.isdisjoint(covered) and (meaning := _meaning(hit, action)):
            taken.update(covered)
            pieces.append(Piece(hit.first, hit.last, meaning))
    return sorted(pieces, key=lambda piece: piece.first)


def _meaning(hit: Hit, action: Action) -> Meaning | None:
    try:
        meaning = action(hit)
    except Invalid as refusal:
        hit.reading.refusals.append(refusal)
        return None
    except (ValueError, OverflowError):  # beyond the calendar
        return None
    # In a field, only a plain number needs company to be a date.
    if hit.typed and isinstance(meaning, When | Clock) and not re.fullmatch(r"\d\d?", hit.words):
        return replace(meaning, weak=False)
    return meaning


def fixed(unit: Unit, *readings: Days, weak: bool = False, doubtful: bool = False) -> When:
    return When(lambda _: list(dict.fromkeys(readings)), unit, weak=weak, doubtful=doubtful)


def repeating(
    unit: Unit,
    cycle: Unit,
    occurrence: Callable[[date], Days],
    *,
    weak: bool = False,
    generic: bool = False,
    reach: int = 2,
) -> When:
    """`occurrence` gives the one in the week, month or year of a day."""

    def around(day: date) -> list[Days]:
        steps = range(-reach, reach + 1)
        return existing(lambda step: occurrence(shifted(day, step, cycle)), steps)

    return When(around, unit, cycle, weak=weak, generic=generic)


def mapped(when: When, unit: Unit, change: Callable[[Days], Days]) -> When:
    def around(day: date) -> list[Days]:
        return existing(change, when.around(day))

    return replace(when, around=around, unit=unit, offset=None, weak=False)


def existing(make: Callable[[T], Days], values: Iterable[T]) -> list[Days]:
    """The dates that the calendar has: not every month has a 31st."""
    found = []
    for value in values:
        with suppress(ValueError, OverflowError):
            found.append(make(value))
    return found
