"""Dates counted from the day of writing: "gestern", "next Monday", "letzte Woche"."""

from dataclasses import replace
from datetime import timedelta

from timeline.dates.phrases.clauses import Tense
from timeline.dates.phrases.dates import DAY_LEADS
from timeline.dates.phrases.days import (
    Days,
    Unit,
    containing,
    one_day,
    shifted,
    weekday_of_week,
)
from timeline.dates.phrases.lexicon import words
from timeline.dates.phrases.pieces import Grammar, Operator, When, fixed, repeating
from timeline.dates.phrases.reading import Hit

grammar = Grammar()
rule = grammar.rule

STEPS = {"LAST2": -2, "LAST": -1, "THIS": 0, "NEXT": 1, "COMING": 1, "NEXT2": 2}
WEEKEND_LEADS = words("am das dem zum vom uebers fuers aufs ans the on")
# "Sein letztes Jahr" is the last of a series, and not the one before this.
POSSESSIVES = words("""
    sein seine seinem seinen seiner ihre ihrem ihren ihrer mein meine meinem meinen meiner his her
    their my our your its
""")


@rule(r"(?P<word>TODAY|YESTERDAY|TOMORROW)(?P<times>[23])?")
def named_day(hit: Hit) -> When | None:
    if hit.english and hit.reading.is_noun(hit.first) and hit.reading.is_noun(hit.first - 1):
        return None  # "USA Today"
    sign = {"YESTERDAY": -1, "TODAY": 0, "TOMORROW": 1}[hit["word"]]
    return _days_away(hit, sign * hit.number("times"))


@rule(r"THIS (?:MORNING|NOON|AFTERNOON|EVENING|NIGHT)|gerade eben|eben gerade|just now")
def part_of_today(hit: Hit) -> When:
    return _days_away(hit, 0)


@rule(r"LAST (?:EVENING|NIGHT)")
@rule(r"(?P<earlier>LAST2 NIGHT|NIGHT before LAST(?! [A-Z]))")
def last_night(hit: Hit) -> When | None:
    return None if hit.before in POSSESSIVES else _days_away(hit, -2 if hit["earlier"] else -1)


def _days_away(hit: Hit, count: int) -> When:
    return fixed(Unit.DAY, one_day(shifted(hit.today, count, Unit.DAY)))


@rule(r"(?P<weekday><weekday>)(?: \.(?= [0-9,M]))?")
def weekday(hit: Hit) -> When | None:
    key = hit.reading[hit.first].key
    if len(key) == 2 and hit.reading[hit.first].word.islower() and not hit.typed:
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
    return repeating(
        Unit.WEEKEND,
        Unit.WEEK,
        lambda near: containing(near, Unit.WEEKEND),
        weak=hit.before not in WEEKEND_LEADS,
        generic=True,
    )


@rule(r"(?P<weekday><weekday>|WEEKEND) after NEXT(?! [A-Z])")
def weekday_after_next(hit: Hit) -> When:
    unit, number = weekday_or_weekend(hit)
    day = hit.today + timedelta(days=(number - hit.today.weekday() - 1) % 7 + 8)
    return fixed(unit, containing(day, unit), doubtful=True)


def weekday_or_weekend(hit: Hit) -> tuple[Unit, int]:
    """The unit, and the weekday that it begins on."""
    return (Unit.WEEKEND, 5) if hit["weekday"] == "WEEKEND" else (Unit.DAY, hit.number("weekday"))


@rule(r"(?:THIS (?=LAST|COMING))?(?P<step>LAST2?|THIS|NEXT2?|COMING)")
def which_one(hit: Hit) -> Operator:
    """The word before a weekday, month, season or feast."""

    def apply(when: When) -> When | None:
        if when.cycle not in (Unit.WEEK, Unit.YEAR) or hit.before in POSSESSIVES:
            return None
        if hit.words == "Last" and hit.reading.is_noun(hit.first) and not hit.typed:
            return replace(when, weak=True)  # a title, as "Last Christmas" is
        if hit["step"] == "THIS" and hit.clause.tense is not Tense.UNKNOWN:
            # In November, "this September" is hardly ten months ahead, whatever the tense.
            recent = [d for d in when.around(hit.today) if 0 < (hit.today - d.last).days < 62]
            if when.unit is Unit.MONTH and recent and hit.clause.tense is Tense.FUTURE:
                return fixed(when.unit, *recent, doubtful=True)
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
    # In November, "last September" may also be that of last year.
    if when.unit is Unit.MONTH and step == -1 and (today - nearest[0].last).days < 62:
        return by_count + by_calendar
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
    certain |= hit.before == "laufe" or hit.reading[hit.first - 2].key == "later"
    when = fixed(unit, containing(hit.today, unit), weak=not certain)
    return replace(when, generic=True)


@rule(r"(?:rest|remainder) (?:of )?(?:the |der |des )?(?:THIS )?(?P<unit>WEEK|MONTH|QUARTER|YEAR)")
def rest_of_period(hit: Hit) -> When:
    days = Days(hit.today, containing(hit.today, Unit[hit["unit"]]).last)
    return fixed(Unit.FORTNIGHT, days, doubtful=True)


@rule(r"(?P<step>LAST|NEXT|COMING) (?P<count>[0-9]{1,3}) (?P<unit><unit>)S?")
def stretch(hit: Hit) -> When | None:
    if hit.before in POSSESSIVES:
        return None
    unit, count = Unit[hit["unit"]], hit.number("count")
    if hit["step"] == "LAST":
        days = Days(shifted(hit.today, -count, unit), hit.today - timedelta(days=1))
    else:
        days = Days(hit.today + timedelta(days=1), shifted(hit.today, count, unit))
    return fixed(Unit.FORTNIGHT, days, doubtful=True) if count else None
