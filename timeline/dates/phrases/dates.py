"""Dates by the calendar: "March 3rd", "im Mai", "Q3", "KW 23", "2019"."""

import re
from dataclasses import replace
from datetime import date

from django.utils.translation import gettext

from novaberg_admin.errors import Invalid
from timeline.dates.phrases.clauses import PLANS, Tense
from timeline.dates.phrases.days import Days, Unit, calendar_day, containing, months, one_day
from timeline.dates.phrases.lexicon import PERIOD_LEADS, words
from timeline.dates.phrases.numbers import DECADES
from timeline.dates.phrases.pieces import Grammar, When, fixed, repeating
from timeline.dates.phrases.reading import Hit

grammar = Grammar()
rule = grammar.rule

DAY_LEADS = words("""
    am vom ab seit TO on by since from until due zwischen between AND fuer for auf W0 W1 W2 W3 W4 W5
    W6 termin frist deadline datum date stand starting before after
""")
LABELS = words("""
    version v python release update kapitel abschnitt chapter section nummer nr number no raum room
    zimmer pin code plz port modell model typ windows office excel word server rtx gtx flug flight
    linie zug ice bus route artikel ticket issue fehler error iso din rfc note hausnummer
""")
ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
# Spellings that are also names, verbs or other abbreviations.
OTHER_MEANINGS = words("may march august april june jan mar juli")


def full_year(digits: str, today: date) -> int:
    """Two digits name a year up to ten ahead, and otherwise one that has passed."""
    if len(digits) == 4:
        return int(digits)
    latest = today.year + 10
    return latest - (latest - int(digits)) % 100


def yearly(month: int, day: int) -> When:
    calendar_day(None, month, day)
    return repeating(
        Unit.DAY, Unit.YEAR, lambda near: one_day(date(near.year, month, day)), reach=4
    )


def on_day(hit: Hit, month: int, day: int) -> When:
    """In the hit's year. Whether "40" is of the last century, only the past tense confirms."""
    year = full_year(hit["year"], hit.today)
    guessed = len(hit["year"]) == 2 and year < 2000 and hit.clause.tense is not Tense.PAST
    return fixed(Unit.DAY, one_day(calendar_day(year, month, day)), doubtful=guessed)


@rule(r"(?P<day>\d\d?) (?P<mark>TO|/|\.) (?P<month><month>) (?P=mark) (?P<year>\d\d|\d{4})")
def joined_date(hit: Hit) -> When | None:
    """As in "3-Jun-19". "3 Jun - 19 Jun" has spaces, and "3-Jun-19-Jun" a second month."""
    if " " in hit.words or re.match(r"(?: TO| \.)? M[0-9]+ (?![0-9])", hit.row_after):
        return None
    return on_day(hit, hit.number("month"), hit.number("day"))


@rule(rf"(?P<day><ordinal>) (?P<month>{'|'.join(ROMAN)}) \.")
def roman_month(hit: Hit) -> When:
    return yearly(ROMAN.index(hit["month"]) + 1, hit.number("day"))


@rule(r"(?P<day><ordinal>) (?P<month>#[0-9]{1,2})")
@rule(r"(?P<day>#[0-9]{1,2}) (?P<month>[0-9]{1,2}) \.")
def two_ordinals(hit: Hit) -> When | None:
    """As in "am zweiten neunten"."""
    if hit.english:
        return None
    when = yearly(hit.number("month"), hit.number("day"))
    return replace(when, weak=hit.lead not in DAY_LEADS, doubtful=not hit.ends_phrase)


@rule(
    r"(?P<day><ordinal>|[0-9]{1,2})(?: DAY)?(?: of| TO| /)? (?P<month><month>)"
    r"(?: (?:\.|TO)(?= [0-9]{4}))?"
)
def day_then_month(hit: Hit) -> When | None:
    is_verb = hit.reading[hit.last].word == "may" and hit.after in ("be", "have", "not")
    # "12-Jan" is a date, and "May 2 to June 5" are two.
    is_range = " TO M" in hit.match[1] and re.search(r" M[0-9]+ (?:\. )?$", hit.row_before)
    if is_verb or is_range or hit.before in LABELS:
        return None
    return yearly(hit.number("month"), hit.number("day"))


@rule(r"(?P<month><month>)(?: \.)?(?: the| /)? (?P<day>#?[0-9]{1,2})")
def month_then_day(hit: Hit) -> When | None:
    counts = not hit.english and (hit.before == "im" or not hit.ends_phrase)
    is_verb = re.fullmatch("(?:may|march) [a-z]+", hit.words) and hit.lead not in {"", *DAY_LEADS}
    if counts or is_verb or hit.is_amount or hit.after in ("am", "pm", "oclock", "uhr"):
        return None
    return yearly(hit.number("month"), hit.number("day"))


@rule(
    r"(?P<month><month>) (?P<day>#?[0-9]{1,2}) TO (?P<last>#?[0-9]{1,2})(?: ,)? (?P<year>[0-9]{4})"
)
def days_of_month(hit: Hit) -> When | None:
    """As in "Aug 4-9, 2026"."""
    year, month = hit.number("year"), hit.number("month")
    first, last = (calendar_day(year, month, hit.number(name)) for name in ("day", "last"))
    return fixed(Unit.FORTNIGHT, Days(first, last)) if first < last else None


@rule(r"(?P<year>[0-9]{2})")
def year_of_date(hit: Hit) -> When | None:
    """The "85" of "3. März 85", or of "im März 85"."""
    follows_date = re.search(
        r"[0-9.] (?:M[0-9]+|QUARTER) (?:\. )?$| #[0-9]+ #[0-9]+ $| q [1-4] $", hit.row_before
    )
    follows_month = re.search(" M[0-9]+ $", hit.row_before) and hit.number("year") > 31
    if not (follows_date or follows_month) or hit.after in ("geworden", "wird"):
        return None
    if not hit.ends_phrase or re.match(r" (?:uhr|h|TO [0-9:]+ (?!M|\.))", hit.row_after):
        return None
    return fixed(Unit.YEAR, months(full_year(hit["year"], hit.today), 1, 12, "year"), weak=True)


@rule(r"(?P<month><month>)(?: (?:\.|TO)(?= [0-9]{4} (?!TO)))?")
def month(hit: Hit) -> When:
    token = hit.reading[hit.first]
    if token.key in OTHER_MEANINGS or (len(token.key) <= 4 and token.key not in ("mai", "juni")):
        # "with April" is a person and "in April" a month; "for April" can be either.
        is_name = token.key == "jan" or hit.after == "'" or token.key == "august"
        leads = PERIOD_LEADS - {"fuer", "von", "vor", "nach", "auf"} if is_name else PERIOD_LEADS
        certain = hit.lead in leads or hit.before in ("PART", "of", "THIS", "den", "der")
        certain &= hit.before != "TO" or hit.reading[hit.first - 1].key != "to"
        certain &= not (hit.english and hit.reading.is_noun(hit.last + 1))
        certain |= hit.reading[hit.first - 2].symbol == "PART" or token.key == "july"
    else:
        certain = hit.before not in ("frau", "herr", "herrn", "heisst", "namens", "mr", "mrs")
        certain &= hit.english or hit.lead in PERIOD_LEADS or not hit.reading.is_noun(hit.last + 1)
    # "Er findet den November trist" speaks of no particular one.
    certain &= hit.before != "den" or hit.lead in PERIOD_LEADS or hit.clause.tense is Tense.PAST
    number = hit.number("month")
    when = repeating(
        Unit.MONTH,
        Unit.YEAR,
        lambda near: months(near.year, number),
        weak=not certain,
        generic=True,
    )
    return replace(when, doubtful=hit.lead not in PERIOD_LEADS and hit.before != "PART")


@rule(r"(?P<month>[01]?[0-9])(?:[/.]| / )(?P<year>[12][0-9]{3})")
@rule(r"(?P<month>0[1-9]|1[0-2]|(?<=^ )[1-9]) (?:TO|\.) (?P<year>[12][0-9]{3})")
@rule(r"(?P<year>[12][0-9]{3})(?: TO | / |[/.])(?P<month>0?[1-9]|1[0-2])(?! M| \. M| TO [0-9]+ M)")
def month_and_year(hit: Hit) -> When | None:
    if hit.before in LABELS or hit.before.startswith("M") or hit.is_amount:
        return None
    return fixed(Unit.MONTH, months(hit.number("year"), hit.number("month")))


@rule(r"(?P<season>S[0-9]+)")
def season(hit: Hit) -> When:
    first = hit.number("season")
    led = hit.lead in PERIOD_LEADS | {"over"} or hit.before == "PART"
    led &= hit.reading[hit.first - 1].key != "to"  # "to fall"
    # "Im Winter friert er" is no date, while "Im Winter will er umziehen" is one.
    dated = hit.clause.tense is Tense.PAST or hit.lead in ("seit", "ab", "since", "TO")
    certain = led and (dated or bool(hit.clause.keys & PLANS))
    when = repeating(
        Unit.QUARTER, Unit.YEAR, lambda near: months(near.year, first, 3), weak=not certain,
        generic=True,
    )  # fmt: skip
    return replace(when, doubtful=True)


@rule(r"(?P<n>[1-4] \.|#[1-4]|LAST(?= \w+ (?:of|des|[0-9]{4}))) (?P<unit>QUARTER|HALFYEAR)")
@rule(r"(?P<n>#[12]) (?P<unit>half|haelfte)(?= (?:of )?(?:\w+ YEAR|[0-9]{4}))")
@rule(r"(?P<year>[0-9]{4})(?: TO)? (?P<unit>q) (?P<n>[1-4])(?! [0-9]{4})")
@rule(r"(?P<unit>q) (?P<n>[1-4]) TO (?P<year>[0-9]{4})")
@rule(r"(?P<unit>q) (?P<n>[0-9])")
@rule(r"(?P<n>[1-4]) (?P<unit>QUARTER)(?= [0-9]{4}| $)")
@rule(r"(?P<unit>QUARTER|h(?= [12] (?:of )?[0-9]{4})|(?<=[0-9]{4} )h) (?P<n>[1-4])")
def part_of_year(hit: Hit) -> When | None:
    if hit.before in ("audi", "A", "seinen", "seinem") or hit.clause.keys & {"game", "match"}:
        return None
    unit = Unit.QUARTER if hit["unit"] in ("q", "QUARTER") else Unit.HALFYEAR
    length = unit.value[1]
    first = 13 - length if hit["n"] == "LAST" else (hit.number("n") - 1) * length + 1
    if not 1 <= first <= 12:
        raise Invalid(gettext("A year has the quarters 1 to 4."))
    if hit["year"]:
        return fixed(unit, containing(date(hit.number("year"), first, 1), unit))
    return repeating(unit, Unit.YEAR, lambda near: containing(date(near.year, first, 1), unit))


@rule(r"(?:KW|calendar WEEK|WEEK(?= [0-9]+ (?:of|[0-9]{4}))|in WEEK)(?: \.)? (?P<n>[0-9]{1,2})")
@rule(r"(?P<n><ordinal>) KW")
def calendar_week(hit: Hit) -> When:
    number = hit.number("n")
    return repeating(
        Unit.WEEK,
        Unit.YEAR,
        lambda near: containing(date.fromisocalendar(near.year, number, 1), Unit.WEEK),
    )


@rule(r"(?P<year>[12][0-9]{3})")
def year(hit: Hit) -> When | None:
    number = hit.number("year")
    glued = hit.reading[hit.last + 1].start == hit.reading[hit.last].end and hit.after.isalpha()
    if hit.is_amount or hit.before in LABELS or (glued and hit.after.islower()):
        return None
    return fixed(Unit.YEAR, months(number, 1, 12, "year"), weak=not _is_year(hit, number))


def _is_year(hit: Hit, number: int) -> bool:
    if hit.before in ("YEAR", "YEARS", "anno", "jahrgang", "baujahr", "PART"):
        return True
    if not 1700 <= number <= hit.today.year + 40 or (number % 100 == 0 and not hit.ends_phrase):
        return hit.before in ("in", "seit", "since") and hit.ends_phrase and number < 1700
    if hit.before in PERIOD_LEADS - {"fuer", "for", "auf", "von"}:
        return True
    if hit.before in PERIOD_LEADS or hit.before == "of":
        return hit.ends_phrase and (number % 100 != 0 or hit.before == "of")
    # With no preposition, the tense must fit: "liest 1984" and "nutzt Office 2019" name things.
    if number < hit.today.year and hit.clause.tense is Tense.FUTURE:
        return "geboren" in hit.clause.keys
    if number > hit.today.year + 8 and not hit.ends_phrase:
        return False
    if hit.english:
        return not hit.reading.is_noun(hit.first - 1) and number >= 1900
    return number >= 1900 or hit.clause.tense is Tense.PAST


@rule(r"(?P<first>(?:19|20)[0-9]{2})/(?P<second>(?:19|20)?[0-9]{2})")
def two_years(hit: Hit) -> When | None:
    first = hit.number("first")
    if (first + 1) % 100 != hit.number("second") % 100 or hit.before in LABELS:
        return None
    return fixed(Unit.DECADE, months(first, 1, 24, "year"), doubtful=True)


@rule(r"(?P<century>19|20) (?P<rest>[1-9][0-9])")
@rule(r"2 thousand(?: AND)?(?: (?P<rest>[0-9]{1,2}))?")
def spelled_year(hit: Hit) -> When | None:
    number = int(hit["century"] or 20) * 100 + int(hit["rest"] or 0)
    if hit.is_amount or not hit.reading[hit.first].key.isalpha():
        return None
    return fixed(Unit.YEAR, months(number, 1, 12, "year"), weak=not _is_year(hit, number))


@rule(r"(?:'|/) (?P<year>[0-9]{2})")
def short_year(hit: Hit) -> When:
    days = months(full_year(hit["year"], hit.today), 1, 12, "year")
    return fixed(Unit.YEAR, days, weak=hit.before not in ("in", "since", "seit"))


@rule(r"(?:' )?(?P<tens>(?:1[89]|20)?[0-9]0) (?:' )?(?:s|er|ern)(?: YEARS)?")
@rule(rf"(?P<tens>{'|'.join(DECADES)})n?(?: YEARS)?")
def decade(hit: Hit) -> When | None:
    if hit.before not in ("the", "den", "der", "PART") or hit.lead not in PERIOD_LEADS:
        return None
    digits = re.sub(r"\D", "", hit["tens"]) or str(DECADES[hit["tens"]])
    first = full_year(digits, hit.today)
    first -= 100 if first > hit.today.year and len(digits) == 2 else 0
    return fixed(Unit.DECADE, containing(date(first, 1, 1), Unit.DECADE), doubtful=True)


# Last, so that any other reading of a number comes first.
@rule(r"(?P<day><ordinal>|[0-9]{1,2})")
def day_of_month(hit: Hit) -> When | None:
    number = hit.number("day")
    if not 1 <= number <= 31 or hit.is_amount or hit.before in ("um", "at", "gegen", "punkt"):
        return None
    is_bare = hit["day"].isdigit() or (hit.english and hit["day"].endswith("."))
    if is_bare:
        led = hit.lead == "on" or (hit.before == "the" and hit.lead in DAY_LEADS - {"AND"})
        certain = led and hit.after in ("", ".", ",", "!", "?", "at") and hit.before != "A"
    elif hit.english:
        spelled = hit.reading[hit.first].key.isalpha()
        led = hit.lead == "on" or (hit.before == "the" and not spelled)
        certain = led and hit.ends_phrase and hit.after != "of"
    else:
        dotted = hit["day"].endswith(".") and hit.lead in DAY_LEADS
        led = hit.before == "am" or (dotted and hit.before in ("zum", "dem", "den", "vom"))
        certain = led and (hit.ends_phrase or hit.after == "geburtstag") and hit.after != "DAY"
        certain &= hit.after != "geburtstag" or "hat" in hit.clause.keys
    when = repeating(Unit.DAY, Unit.MONTH, lambda near: one_day(near.replace(day=number)))
    return replace(when, weak=not certain, generic=True, doubtful=hit.english and is_bare)
