"""Dates in figures alone: "2026-06-03", "3.6.", "6/15"."""

from dataclasses import replace

from django.utils.translation import gettext

from novaberg_admin.errors import Invalid
from timeline.dates.phrases.clauses import Tense
from timeline.dates.phrases.dates import DAY_LEADS, LABELS, on_day, yearly
from timeline.dates.phrases.days import Unit
from timeline.dates.phrases.lexicon import words
from timeline.dates.phrases.pieces import Grammar, When, fixed
from timeline.dates.phrases.reading import Hit

grammar = Grammar()
rule = grammar.rule


@rule(r"(?P<year>[12][0-9]{3})[-/.](?P<month>[0-9]{1,2})[-/.](?P<day>[0-9]{1,2})")
@rule(r"(?P<year>[12][0-9]{3})(?P<month>[01][0-9])(?P<day>[0-3][0-9])")
def year_month_day(hit: Hit) -> When | None:
    if hit.before in LABELS or (hit.words.isdigit() and not hit.typed):
        return None
    return on_day(hit, hit.number("month"), hit.number("day"))


@rule(
    r"(?P<a>[0-9]{1,2})(?P<mark>[-/.]| \. )(?P<b>[0-9]{1,2})(?:(?P=mark)| \. )"
    r"(?P<year>[0-9]{4}|(?<! )[0-9]{2})"
)
def three_numbers(hit: Hit) -> When | None:
    padded = len(hit["a"] + hit["b"]) == 4
    if hit.before in LABELS or not (len(hit["year"]) == 4 or padded or hit.typed or _is_led(hit)):
        return None
    first, *others = [on_day(hit, month, day) for month, day in _month_and_day(hit)]
    readings = [days for when in (first, *others) for days in when.around(hit.today)]
    return fixed(Unit.DAY, *readings, doubtful=first.doubtful)


@rule(r"(?P<a>[0-9]{1,2})\.(?P<b>[0-9]{1,2}) \. (?P<year>[0-9]{2})(?= $)")
def spaced_year(hit: Hit) -> When | None:
    """As in "3.6. 26"."""
    return on_day(hit, hit.number("b"), hit.number("a")) if hit.typed else None


@rule(
    r"(?P<a>[0-9]{1,2})(?P<mark>[/.]| TO (?=[0-9]+ (?!.?M))| \. (?=[0-9]+ \.))"
    r"(?P<b>[0-9]{1,2})(?P<dot> \.)?"
)
def two_numbers(hit: Hit) -> When | None:
    if hit.before in LABELS or hit.is_amount or hit.after in ("uhr", "pm"):
        return None
    if hit.before in ("um", "at", "gegen"):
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
    month, day = _month_and_day(hit)[0]
    doubtful = hit["mark"] == "/" and hit.english and day <= 12 and day != month
    return replace(yearly(month, day), weak=not certain, doubtful=doubtful)


def _is_led(hit: Hit) -> bool:
    return hit.lead in DAY_LEADS or hit.before in ("", *words(", : ¶ ( der den dem zum"))


def _month_and_day(hit: Hit) -> list[tuple[int, int]]:
    """Best first. "03/06" is in June for some people and in March for others."""
    a, b = hit.number("a"), hit.number("b")
    day_first, month_first, dotted = (b, a), (a, b), "." in hit["mark"]
    if a > 12 or a == b or (dotted and (hit.typed or not hit.english)):
        return [day_first]
    if b > 12:
        return [month_first]
    if hit.typed:
        message = gettext("“%s” could be day/month or month/day. Write it as 3.6. or 3 June.")
        raise Invalid(message % hit.words)
    if not hit.english:
        return [day_first]
    return [day_first, month_first] if dotted else [month_first, day_first]
