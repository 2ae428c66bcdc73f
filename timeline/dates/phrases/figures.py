"""Dates in figures alone: "2026-06-03", "3.6.", "6/15"."""

from dataclasses import replace
from datetime import date

from timeline.dates.phrases.clauses import Tense
from timeline.dates.phrases.dates import DAY_LEADS, LABELS, full_year, yearly
from timeline.dates.phrases.days import Unit, one_day
from timeline.dates.phrases.lexicon import words
from timeline.dates.phrases.pieces import Grammar, When, existing, fixed
from timeline.dates.phrases.reading import Hit

grammar = Grammar()
rule = grammar.rule


@rule(r"(?P<year>[12][0-9]{3})[-/.](?P<month>[0-9]{1,2})[-/.](?P<day>[0-9]{1,2})")
def year_month_day(hit: Hit) -> When | None:
    day = date(hit.number("year"), hit.number("month"), hit.number("day"))
    return None if hit.before in LABELS else fixed(Unit.DAY, one_day(day))


@rule(
    r"(?P<a>[0-9]{1,2})(?P<mark>[-/.]| \. )(?P<b>[0-9]{1,2})(?:(?P=mark)| \. )"
    r"(?P<year>[12][0-9]{3}|(?<! )[0-9]{2})"
)
def three_numbers(hit: Hit) -> When | None:
    padded = len(hit["a"] + hit["b"]) == 4
    if hit.before in LABELS or not (len(hit["year"]) == 4 or padded or _is_led(hit)):
        return None
    year = full_year(hit["year"], hit.today)
    readings = existing(lambda pair: one_day(date(year, *pair)), _month_and_day(hit))
    return fixed(Unit.DAY, *readings) if readings else None


@rule(
    r"(?P<a>[0-9]{1,2})(?P<mark>[/.]| TO (?=[0-9]+ (?!.?M))| \. (?=[0-9]+ \.))"
    r"(?P<b>[0-9]{1,2})(?P<dot> \.)?"
)
def two_numbers(hit: Hit) -> When | None:
    if hit.before in LABELS or hit.is_amount or hit.after in ("uhr", "pm"):
        return None
    if hit["mark"] == " TO ":
        if hit.before != "on" or not hit.ends_phrase:
            return None
        certain = True
    elif hit["mark"] == "/":
        no_fraction = hit.english and hit.number("b") > 12 and hit.number("b") not in (16, 20)
        no_fraction |= hit["a"].startswith("0") or hit["b"].startswith("0")
        led = hit.lead in DAY_LEADS - {"AND", "for", "TO"}
        certain = (led or no_fraction) and hit.ends_phrase
    elif hit.english:
        certain = hit.before == "on"
    elif hit["dot"]:
        # A sentence that ends in "Python 3.11." has such a dot too.
        inside = hit.after != "" and not hit.reading[hit.last + 1].word[0].isupper()
        led = _is_led(hit) and (hit.before not in ("auf", "AND", "from", "TO") or inside)
        named = hit.reading.is_noun(hit.first - 1) and hit.clause.tense is not Tense.UNKNOWN
        certain = led or inside or (hit["b"].startswith("0") and not named)
    else:
        certain = hit.before in ("am", "vom", "dem", "den", "zum") or hit.before.startswith("W")
    if hit.before in ("um", "at", "gegen"):
        return None
    month, day = next((pair for pair in _month_and_day(hit) if pair[0] <= 12), (0, 0))
    doubtful = hit["mark"] == "/" and hit.english and day <= 12 and day != month
    return replace(yearly(month, day), weak=not certain, doubtful=doubtful)


def _is_led(hit: Hit) -> bool:
    return hit.lead in DAY_LEADS or hit.before in ("", *words(", : ¶ ( der den dem zum"))


def _month_and_day(hit: Hit) -> list[tuple[int, int]]:
    day_first = (hit.number("b"), hit.number("a"))
    if not hit.english and (hit["mark"] != "/" or day_first[0] <= 12):
        return [day_first]
    return [day_first, day_first[::-1]] if "." in hit["mark"] else [day_first[::-1], day_first]
