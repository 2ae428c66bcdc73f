"""Dates at a distance from another: "vor drei Tagen", "two days before Christmas"."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from timeline.dates.phrases.clauses import Tense
from timeline.dates.phrases.days import (
    Days,
    Unit,
    containing,
    nth,
    one_day,
    shifted,
)
from timeline.dates.phrases.lexicon import words
from timeline.dates.phrases.pieces import Clock, Grammar, Operator, When, fixed, mapped
from timeline.dates.phrases.reading import Hit
from timeline.dates.phrases.relative import POSSESSIVES, STEPS, weekday_or_weekend

grammar = Grammar()
rule = grammar.rule

AMOUNT = (
    r"<about>(?:(?P<many><count>) (?P<larger><unit>|HOUR)S? (?:AND |, )?)?"
    r"(?P<count><count>(?:[.,]5| A halb| AND A half)?|A halbe[ns]?|half A|A couple(?: of)?) "
    r"(?:more )?(?P<unit><unit>S?|HOUR|MINUTE|nights|naechten)"
)


@rule(rf"vor {AMOUNT}")
@rule(rf"{AMOUNT} (?:ago|her|zurueck|back|earlier)")
def ago(hit: Hit) -> When | None:
    # "Er ist in zwei Tagen zurück" looks ahead.
    returns = hit.match[1].endswith(("zurueck", "back")) and hit.before in ("in", "nach", *STEPS)
    return None if returns else _away(hit, -1)


@rule(rf"(?:in|within|innerhalb von|binnen) {AMOUNT}(?: ' s| ')?(?: time)?")
@rule(rf"{AMOUNT} (?:from now|hence|later|to go)")
@rule(rf"(?<=noch ){AMOUNT}(?= TO (?:zum|zur|zu) )")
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


@rule(r"(?P<step>LAST|NEXT|COMING) (?P<count>[0-9]{1,3}) (?P<unit>HOUR|MINUTE)")
def hours_around_now(hit: Hit) -> When | None:
    now = hit.reading.now.replace(second=0, microsecond=0)
    length = timedelta(minutes=hit.number("count") * (60 if hit["unit"] == "HOUR" else 1))
    if not timedelta(0) < length <= timedelta(days=1) or hit.before in POSSESSIVES:
        return None
    start = now - length if hit["step"] == "LAST" else now
    when = fixed(Unit.DAY, one_day(start.date()), doubtful=True)
    return replace(when, clock=Clock((start.time(),), (start + length).time()))


def _amount(hit: Hit) -> tuple[int, str]:
    unit, count = hit["unit"].removesuffix("S"), hit["count"]
    unit = "DAY" if unit in ("nights", "naechten") else unit
    if "couple" in count:
        return 2, unit
    if count == "A" or count.isdigit():
        return hit.number("count"), unit
    halves = 1 if re.fullmatch("A halbe.?|half A", count) else 2 * hit.number("count") + 1
    half = {"YEAR": (6, "MONTH"), "MONTH": (15, "DAY"), "HOUR": (30, "MINUTE")}.get(unit)
    if unit == "WEEK":
        return halves * 7 // 2, "DAY"
    if half is None:
        raise ValueError("No half of this unit is a date.")
    return halves * half[0], half[1]


def _away(hit: Hit, sign: int) -> When:
    count, name = _amount(hit)
    now = hit.reading.now
    # As in "vor einem Jahr und zwei Monaten".
    if hit["larger"] == "HOUR":
        count += 60 * hit.number("many")
    elif hit["larger"]:
        day = shifted(hit.today, sign * hit.number("many"), Unit[hit["larger"]])
        now = datetime.combine(day, now.timetz())
    if name in ("HOUR", "MINUTE"):
        distance = timedelta(minutes=sign * count * (60 if name == "HOUR" else 1))
        then = (now.astimezone(UTC) + distance).astimezone(now.tzinfo)
        clock = Clock((then.time().replace(second=0, microsecond=0),), precision=name.lower())
        return replace(fixed(Unit.DAY, one_day(then.date())), clock=clock)
    unit = Unit[name]
    day = shifted(now.date(), sign * count, unit)
    if not 1000 <= day.year < 2200:
        raise ValueError("This is history or fiction.")
    grain = {Unit.MONTH: Unit.MONTH, Unit.QUARTER: Unit.MONTH}.get(unit, Unit.DAY)
    grain = Unit.YEAR if unit in (Unit.YEAR, Unit.DECADE) else grain
    if hit.typed and sign > 0:  # a reminder "in a month" isn't due on the first
        grain = Unit.DAY
    offset = None if hit["larger"] else (sign * count, unit)
    return replace(fixed(grain, containing(day, grain)), offset=offset)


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

    def apply(when: When) -> When | None:
        if when.unit is not Unit.DAY:
            return None
        if when.cycle is Unit.WEEK and unit is not Unit.DAY:  # "a week from Monday"
            coming = [days for days in when.around(hit.today) if days.first > hit.today]
            when = fixed(Unit.DAY, *coming[:1], doubtful=hit.clause.tense is Tense.PAST)
        return mapped(when, grain, move)

    return Operator(apply)


@rule(
    r"(?:(?P<n><ordinal>) )?(?P<weekday><weekday>|WEEKEND) (?P<side>vor|before|nach|after)"
    r"(?= (?:ostern|pfingsten|weihnachten|himmelfahrt|silvester|easter|christmas|thanksgiving) )"
)
def weekday_beside(hit: Hit) -> Operator:
    unit, number = weekday_or_weekend(hit)
    further = timedelta(weeks=hit.number("n") - 1)

    def move(days: Days) -> Days:
        if hit["side"] in ("vor", "before"):
            day = days.first - further
            gap = 2 if unit is Unit.WEEKEND else 1
            return containing(day - timedelta((day.weekday() - number - gap) % 7 + gap), unit)
        day = days.first + further
        return containing(day + timedelta((number - day.weekday() - 1) % 7 + 1), unit)

    return Operator(lambda when: mapped(when, unit, move))


@rule(r"(?P<unit>WEEK|WEEKEND) (?:of|starting(?: on)?|PART|commencing)(?! [0-9]{4})")
@rule(r"(?:der )?(?P<unit>WEEK|WEEKEND) (?:vom|des|ab)(?= (?:dem )?<ordinal> <month> (?!TO))")
def week_of(hit: Hit) -> Operator | None:
    unit = Unit[hit["unit"]]

    def apply(when: When) -> When | None:
        is_day = when.unit is Unit.DAY
        return mapped(when, unit, lambda days: containing(days.first, unit)) if is_day else None

    return Operator(apply) if hit.before not in STEPS else None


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
