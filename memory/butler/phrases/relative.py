"""Dates counted from the day of writing: "gestern", "next Monday", "vor drei Tagen"."""

from dataclasses import replace
from datetime import UTC, date, timedelta

from memory.butler.phrases.clauses import Tense
from memory.butler.phrases.dates import DAY_LEADS
from memory.butler.phrases.days import (
    Days,
    Unit,
    containing,
    nth,
    one_day,
    shifted,
    weekday_of_week,
)
from memory.butler.phrases.lexicon import words
from memory.butler.phrases.pieces import Clock, Grammar, Operator, When, fixed, mapped, repeating
from memory.butler.phrases.reading import Hit

grammar = Grammar()
rule = grammar.rule

STEPS = {"LAST2": -2, "LAST": -1, "THIS": 0, "NEXT": 1, "COMING": 1, "NEXT2": 2}
# "Sein letztes Jahr" is the last of a series, and not the one before this.
POSSESSIVES = words("""
    sein seine seinem seinen seiner ihre ihrem ihren ihrer mein meine meinem meinen meiner his her
    their my our your its
""")
AMOUNT = (
    r"<about>(?P<count><count>|A halben|A halbes|half A|anderthalb|eineinhalb|A couple(?: of)?) "
    r"(?P<unit><unit>S?|HOUR|MINUTE)"
)


@rule(r"(?P<word>TODAY|YESTERDAY|TOMORROW)(?P<times>[23])?")
def named_day(hit: Hit) -> When | None:
    if hit.english and hit.reading.is_noun(hit.first) and hit.reading.is_noun(hit.first - 1):
        return None  # "USA Today"
    sign = {"YESTERDAY": -1, "TODAY": 0, "TOMORROW": 1}[hit["word"]]
    return _days_away(hit, sign * hit.number("times"))


@rule(r"THIS (?:MORNING|NOON|AFTERNOON|EVENING|NIGHT)")
def part_of_today(hit: Hit) -> When:
    return _days_away(hit, 0)


@rule(r"LAST (?:EVENING|NIGHT)")
def last_night(hit: Hit) -> When | None:
    return None if hit.before in POSSESSIVES else _days_away(hit, -1)


def _days_away(hit: Hit, count: int) -> When:
    return fixed(Unit.DAY, one_day(shifted(hit.today, count, Unit.DAY)))


@rule(r"(?P<weekday><weekday>)(?: \.(?= [0-9,]))?")
def weekday(hit: Hit) -> When | None:
    key = hit.reading[hit.first].key
    if len(key) == 2 and hit.reading[hit.first].word.islower():
        return None  # "so", "do"
    short = len(key) < 6 and not (hit.before == "on" or key in ("tues", "thurs", "fri", "thu"))
    # "Er mag den Montag" and "the Sunday Times" speak of no particular day.
    named = hit.before in ("A", "herr", "frau", "herrn") or (
        hit.before in ("den", "der", "the") and hit.lead not in DAY_LEADS
    )
    number = hit.number("weekday")
    return repeating(
        Unit.DAY,
        Unit.WEEK,
        lambda near: one_day(weekday_of_week(near, number)),
        weak=short or named,
        generic=True,
    )


@rule("WEEKEND")
def weekend(hit: Hit) -> When:
    certain = hit.before in (
        "am",
        "das",
        "the",
        "zum",
        "vom",
        "dem",
        "uebers",
        "fuers",
        "aufs",
        "ans",
    )
    return repeating(
        Unit.WEEKEND,
        Unit.WEEK,
        lambda near: containing(near, Unit.WEEKEND),
        weak=not certain,
        generic=True,
    )


@rule(r"(?P<weekday><weekday>|WEEKEND) after NEXT(?! [A-Z])")
def weekday_after_next(hit: Hit) -> When:
    day = shifted(hit.today, 2, Unit.WEEK)
    if hit["weekday"] == "WEEKEND":
        return fixed(Unit.WEEKEND, containing(day, Unit.WEEKEND), doubtful=True)
    return fixed(Unit.DAY, one_day(weekday_of_week(day, hit.number("weekday"))), doubtful=True)


@rule(r"(?:THIS (?=LAST|COMING))?(?P<step>LAST2?|THIS|NEXT2?|COMING)")
def which_one(hit: Hit) -> Operator:
    """The word before a weekday, month, season or feast."""

    def apply(when: When) -> When | None:
        if when.cycle not in (Unit.WEEK, Unit.YEAR) or hit.before in POSSESSIVES:
            return None
        if hit["step"] == "THIS" and hit.clause.tense is not Tense.UNKNOWN:
            return replace(when, weak=False, generic=False, doubtful=False)
        readings = _stepped(hit, when)
        return fixed(when.unit, *readings) if readings else None

    return Operator(apply)


def _stepped(hit: Hit, when: When) -> list[Days]:
    step, today = STEPS[hit["step"]], hit.today
    occurrences = when.around(today)
    cycle = containing(shifted(today, step, when.cycle or Unit.YEAR), when.cycle or Unit.YEAR)
    by_calendar = [days for days in occurrences if cycle.first <= days.first <= cycle.last]
    if step == 0:
        return by_calendar
    if step < 0:
        nearest = [days for days in reversed(occurrences) if days.last < today]
    else:
        nearest = [days for days in occurrences if days.first > today]
    by_count = nearest[abs(step) - 1 : abs(step)]
    if when.cycle is Unit.YEAR or hit["step"] == "COMING":
        return by_count
    # On a Wednesday, "next Friday" is this week's to some and next week's to others. Nobody
    # says it of tomorrow, and English speakers lean to next week's.
    adjoining = when.unit is Unit.DAY and abs((nearest[0].first - today).days) == 1
    if adjoining or (hit.english and step > 0):
        return by_calendar + by_count
    return by_count + by_calendar


@rule(r"(?:THIS (?=LAST|COMING))?(?P<step>LAST2?|THIS|NEXT2?|COMING) (?P<unit><unit>)")
@rule(r"(?P<unit><unit>) (?P<step>after NEXT|before LAST)(?! [A-Z])")
def neighbouring_period(hit: Hit) -> When | None:
    unit = Unit[hit["unit"]]
    step = {"after NEXT": 2, "before LAST": -2, **STEPS}[hit["step"]]
    of_something = hit.after in ("des", "seines", "ihres", "seiner", "ihrer") or (
        hit.after == "of" and hit.before == "the"
    )
    if hit.before in POSSESSIVES or of_something:
        return None
    # In a story, "am nächsten Tag" follows the story's day and not ours.
    if unit is Unit.DAY and (hit.clause.tense is Tense.PAST) == (step > 0):
        return None
    days = containing(shifted(hit.today, step, unit), unit)
    return fixed(unit, days, doubtful=unit is Unit.DAY)


@rule(r"(?:the|des|der) (?P<unit>WEEK|MONTH|QUARTER|YEAR)")
@rule(r"(?P<unit>MONTH|QUARTER|YEAR)(?: TO)?(?= PART)")
def present_period(hit: Hit) -> When | None:
    unit = Unit[hit["unit"]]
    if hit.after == "of" or hit.after[:1].isdigit() or hit.after in ("after", "before"):
        return None
    certain = "PART" in (hit.before, hit.reading[hit.first - 2].symbol) or (
        hit.reading[hit.last + 1].key == "end"
    )
    certain |= hit.before == "laufe" or hit.reading[hit.first - 2].key in ("rest", "later")
    when = fixed(unit, containing(hit.today, unit), weak=not certain)
    return replace(when, generic=True)


@rule(r"(?P<step>LAST|NEXT|COMING) (?P<count>[0-9]{1,3}) (?P<unit><unit>)S")
def stretch(hit: Hit) -> When | None:
    if hit.before in POSSESSIVES:
        return None
    unit, count = Unit[hit["unit"]], hit.number("count")
    if hit["step"] == "LAST":
        days = Days(shifted(hit.today, -count, unit), hit.today - timedelta(days=1))
    else:
        days = Days(hit.today + timedelta(days=1), shifted(hit.today, count, unit))
    return fixed(Unit.FORTNIGHT, days, doubtful=True) if count else None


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
    """ "Zwei Tage vor Ostern", "the day after tomorrow", "die Woche nach Pfingsten"."""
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
    """ "Der erste Montag im Juni", "the last week of May"."""
    number = -1 if hit["n"] == "LAST" else hit.number("n")
    part = Unit[hit["part"]] if hit["part"].isalpha() else hit.number("part")
    unit = part if isinstance(part, Unit) else Unit.DAY
    return Operator(lambda when: mapped(when, unit, lambda days: nth(days, number, part)))
