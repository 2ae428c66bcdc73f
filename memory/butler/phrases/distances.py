"""Dates at a distance from another: "vor drei Tagen", "two days before Christmas"."""

from dataclasses import replace
from datetime import UTC, date, timedelta

from memory.butler.phrases.clauses import Tense
from memory.butler.phrases.days import (
    Days,
    Unit,
    containing,
    nth,
    one_day,
    shifted,
)
from memory.butler.phrases.lexicon import words
from memory.butler.phrases.pieces import Clock, Grammar, Operator, When, fixed, mapped
from memory.butler.phrases.reading import Hit
from memory.butler.phrases.relative import STEPS

grammar = Grammar()
rule = grammar.rule

AMOUNT = (
    r"<about>(?P<count><count>|A halben|A halbes|half A|anderthalb|eineinhalb|A couple(?: of)?) "
    r"(?P<unit><unit>S?|HOUR|MINUTE)"
)


@rule(rf"vor {AMOUNT}")
@rule(rf"{AMOUNT} (?:ago|her|zurueck|back|earlier)")
def ago(hit: Hit) -> When:
    return _away(hit, -1)


@rule(rf"(?:in|within|innerhalb von|binnen) {AMOUNT}(?: ' s| ')?(?: time)?")
@rule(rf"{AMOUNT} (?:from now|hence|later)")
def ahead(hit: Hit) -> When | None:
    # "Er hat das Buch in drei Tagen gelesen" tells how long it took.
    if hit.clause.tense is Tense.PAST or hit.clause.habitual or hit.clause.keys & DURATIONS:
        return None
    return _away(hit, 1)


DURATIONS = words("schafft dreht dauert einmal once takes can kann")


@rule(rf"seit {AMOUNT}")
def since(hit: Hit) -> When | None:
    # "Seit zehn Jahren" is a round figure that describes a person and dates nothing.
    if hit["unit"].startswith(("YEAR", "DECADE")):
        return None
    return replace(_away(hit, -1), doubtful=True)


def _amount(hit: Hit) -> tuple[int, str]:
    unit, count = hit["unit"].removesuffix("S"), hit["count"]
    if "couple" in count:
        return 2, unit
    if count == "A" or count.isdigit():
        return hit.number("count"), unit
    halves = 3 if count.endswith("halb") else 1
    half = {"YEAR": (6, "MONTH"), "MONTH": (15, "DAY"), "HOUR": (30, "MINUTE")}.get(unit)
    if unit == "WEEK":
        return halves * 7 // 2, "DAY"
    if half is None:
        raise ValueError("No half of this unit is a date.")
    return halves * half[0], half[1]


def _away(hit: Hit, sign: int) -> When:
    count, name = _amount(hit)
    if name in ("HOUR", "MINUTE"):
        now = hit.reading.now
        distance = timedelta(minutes=sign * count * (60 if name == "HOUR" else 1))
        then = (now.astimezone(UTC) + distance).astimezone(now.tzinfo)
        clock = Clock((then.time().replace(second=0, microsecond=0),), precision=name.lower())
        return replace(fixed(Unit.DAY, one_day(then.date())), clock=clock)
    unit = Unit[name]
    day = shifted(hit.today, sign * count, unit)
    if not 1000 <= day.year < 2200:
        raise ValueError("This is history or fiction.")
    grain = {Unit.MONTH: Unit.MONTH, Unit.QUARTER: Unit.MONTH}.get(unit, Unit.DAY)
    grain = Unit.YEAR if unit in (Unit.YEAR, Unit.DECADE) else grain
    return replace(fixed(grain, containing(day, grain)), offset=(sign * count, unit))


@rule(r"(?:(?P<count><count>) )?(?P<unit>DAY|WEEK|FORTNIGHT|MONTH|YEAR)S? (?P<side>vor|before)")
@rule(r"(?:(?P<count><count>) )?(?P<unit>DAY|WEEK|FORTNIGHT|MONTH|YEAR)S? (?P<side>nach|after)")
@rule(r"(?P<count><count>) (?P<unit>DAY|WEEK|FORTNIGHT|MONTH|YEAR)S? (?P<side>from|ab)")
def distance_from(hit: Hit) -> Operator | None:
    """As in "Zwei Tage vor Ostern", "the day after tomorrow", "die Woche nach Pfingsten"."""
    if hit.before in STEPS or (hit.after[:1].isdigit() and hit["side"] == "vor"):
        return None
    unit = Unit[hit["unit"]]
    count = hit.number("count") * (-1 if hit["side"] in ("vor", "before") else 1)
    grain = Unit.DAY if hit["count"] else unit

    def move(days: Days) -> Days:
        return containing(shifted(days.first, count, unit), grain)

    return Operator(lambda when: mapped(when, grain, move) if when.unit is Unit.DAY else None)


@rule(
    r"(?P<weekday><weekday>|WEEKEND) (?P<side>vor|before|nach|after)"
    r"(?= (?:ostern|pfingsten|weihnachten|himmelfahrt|silvester|easter|christmas|thanksgiving) )"
)
def weekday_beside(hit: Hit) -> Operator:
    number = 5 if hit["weekday"] == "WEEKEND" else hit.number("weekday")
    unit = Unit.WEEKEND if hit["weekday"] == "WEEKEND" else Unit.DAY

    def move(days: Days) -> Days:
        day: date = days.first
        if hit["side"] in ("vor", "before"):
            gap = 2 if unit is Unit.WEEKEND else 1
            return containing(day - timedelta((day.weekday() - number - gap) % 7 + gap), unit)
        return containing(day + timedelta((number - day.weekday() - 1) % 7 + 1), unit)

    return Operator(lambda when: mapped(when, unit, move))


@rule(r"(?P<unit>WEEK|WEEKEND) (?:of|starting(?: on)?|PART|commencing)(?! [0-9]{4})")
def week_of(hit: Hit) -> Operator | None:
    unit = Unit[hit["unit"]]

    def apply(when: When) -> When | None:
        is_day = when.unit is Unit.DAY
        return mapped(when, unit, lambda days: containing(days.first, unit)) if is_day else None

    return Operator(apply) if hit.english and hit.before not in STEPS else None


@rule(
    r"(?P<n><ordinal>|LAST) (?P<part><weekday>|DAY|WEEKEND|WEEK|MONTH)(?: of| in| im)?"
    r"(?= (?:(?:the|des|LAST|THIS|NEXT|COMING) ){0,2}(?:<month>|MONTH|QUARTER|YEAR|[0-9]{4}) )"
)
def nth_of(hit: Hit) -> Operator:
    """As in "Der erste Montag im Juni", "the last week of May"."""
    number = -1 if hit["n"] == "LAST" else hit.number("n")
    part = Unit[hit["part"]] if hit["part"].isalpha() else hit.number("part")
    unit = part if isinstance(part, Unit) else Unit.DAY
    return Operator(lambda when: mapped(when, unit, lambda days: nth(days, number, part)))
