"""Times of day: "14:30", "um 9 Uhr", "halb drei", "quarter past five", "from 2 to 4 pm"."""

import re
from datetime import time

from django.utils.translation import gettext

from novaberg_admin.errors import Invalid
from timeline.dates.phrases.lexicon import words
from timeline.dates.phrases.pieces import Clock, Grammar
from timeline.dates.phrases.reading import Hit

grammar = Grammar()
rule = grammar.rule

LEADS = words("um at gegen ab around by @ punkt")
MORNING = words("""
    MORNING MORNINGS fruehstueck wecker aufstehen aufgestanden aufgewacht wach breakfast alarm woke
    wake sunrise
""")
LATER = words("AFTERNOON AFTERNOONS EVENING EVENINGS NOON NOONS abendessen dinner supper")
NIGHT = words("NIGHT NIGHTS")
MARK = "uhr|h|am|pm|oclock"
ROUGHLY = words("gegen around about ABOUT")
DAY = "(?:TODAY|TOMORROW2?|YESTERDAY2?|W[0-6]|MORNING|AFTERNOON|EVENING)"
DAY_BEFORE = re.compile(rf" (?:{DAY}|(?:[0-9] \.|#[0-9]+) M[0-9]+|M[0-9]+ #?[0-9]+) \w+ $")
DAY_AFTER = re.compile(rf" (?:(?:THIS |NEXT |LAST )?{DAY}|on|am) ")


def _digits(name: str) -> str:
    return rf"(?P<{name}>[0-9]{{1,2}})(?:[:.](?P<{name}_minute>[0-5][0-9])(?::[0-9.]+)?)?"


@rule(rf"{_digits('hour')}(?: oclock(?= [ap]m))?(?: (?P<mark>{MARK}))?")
@rule(rf"{_digits('hour')}(?= am )")
@rule(r"(?P<hour>[0-9]{1,2}):(?P<hour_minute>[0-5][0-9]) (?P<mark>p)")
@rule(r"(?P<hour>[0-9]{1,2})(?P<hour_minute>[0-5][0-9]) (?P<mark>pm)")
@rule(r"(?P<hour>[0-9]{1,2}) (?:ABOUT|in the) (?P<mark>am|pm)")
@rule(r"(?P<hour>[0-9]{1,2}|A(?= uhr)) (?P<hour_minute>[1-5][0-9] )?(?P<mark>uhr|am|pm)")
@rule(r"(?P<hour>[0-9]{1,2}) (?P<mark>uhr) (?P<hour_minute>[0-5]?[0-9])(?! \. M| [a-z]*M)")
@rule(r"(?<=at )(?P<hour>[0-9]{1,2}) ?(?P<hour_minute>[0-5][0-9])")
def digits(hit: Hit) -> Clock | None:
    mark = "pm" if hit["mark"] == "p" else hit["mark"]
    if mark == "am" and _is_preposition(hit):
        return None  # "um 3 am Freitag" is read again without its "am"
    if re.fullmatch(r"M[0-9]+", hit.before) and re.match("[0-9]+ [0-9]", hit.match[1]):
        return None  # "June 3 14 Uhr"
    if hit["hour"] == "A" and hit.reading[hit.first].key != "ein":
        return None
    minute = hit.number("hour_minute") if hit["hour_minute"] else 0
    led = _is_led(hit)
    if mark in ("", "h"):
        marked = ":" in hit.match[1] or mark or PART_OF_DAY.match(hit.row_after)
        if hit.is_amount or not (led or marked or _follows_typed_day(hit, minute)):
            return None
        counts = not hit.ends_phrase or hit.after in ("of", "TO")
        if counts and ":" not in hit.match[1] and not (hit.typed and (mark or hit["hour_minute"])):
            return None
    # "Um drei" alone may be an amount, and "3:16" alone a score.
    weak = mark in ("", "h") and not (led and ":" in hit.match[1])
    starts = _starts(hit, hit.number("hour"), minute, mark)
    to_the_hour = not hit["hour_minute"] if hit.typed else hit.before in ROUGHLY and not minute
    precision = "hour" if to_the_hour else "minute"
    return Clock(starts, precision=precision, weak=weak, next_day=hit["hour"] == "24")


@rule(r"[0-9]{1,2}:[6-9][0-9]")
def impossible(hit: Hit) -> None:
    raise Invalid(gettext("“%s” is not a time of day.") % hit.words)


def _follows_typed_day(hit: Hit, minute: int) -> bool:
    """As in "22.5. 9.10". After a weekday, "9.10" is the date, and "9.30" can't be."""
    if not (hit.typed and hit["hour_minute"] and hit.before) or hit.after == ".":
        return False
    after_day = re.search(
        r"(?:[^W][0-9](?: \.)?|DAY2?|TOMORROW2?|[A-Z] W[0-6]) (?:, )?$", hit.row_before
    )
    return bool(after_day) or not 1 <= minute <= 12


PART_OF_DAY = re.compile(
    r"(?: ,)?(?: in the| in der| in| am| at| THIS| TODAY)? (?:MORNING|AFTERNOON|EVENING|NIGHT)S? "
)


def _is_preposition(hit: Hit) -> bool:
    return not hit.english and hit.after.isalnum() and " am" in hit.words


def _is_led(hit: Hit) -> bool:
    """As in "um 3" and "at about 3"."""
    return hit.before in LEADS or (hit.before in ROUGHLY and hit.lead in LEADS)


@rule(r"(?:um )?kurz (?:vor|nach) (?P<hour>[0-9]{1,2})(?: (?P<mark>uhr))?")
def shortly(hit: Hit) -> Clock | None:
    starts = _starts(hit, hit.number("hour"), 0, hit["mark"])
    return Clock(starts, weak=True) if hit.ends_phrase else None


@rule(
    r"(?:(?P<by>[0-9]{1,2}|viertel|QUARTER|half)(?P<unit> MINUTE)? "
    r"(?P<side>nach|vor|LAST|after|TO|before) )?(?P<part>halb |half |dreiviertel |3 viertel )?"
    rf"(?P<hour>[0-9]{{1,2}}|NOON|MIDNIGHT)(?: (?P<mark>{MARK}))?"
)
def spoken(hit: Hit) -> Clock | None:
    if not (hit["by"] or hit["part"]) or hit.is_amount or hit.number("hour") > 12:
        return None
    plain = _is_led(hit) or hit["unit"] or hit["side"] in ("nach", "LAST", "after")
    if hit["by"].isdigit() and (hit.number("by") > 29 or not (plain or hit["hour"].isalpha())):
        return None  # "5 to 6" is mostly a range
    by = {"": 0, "viertel": 15, "QUARTER": 15, "half": 30}.get(hit["by"], hit.number("by"))
    minutes = -by if hit["side"] in ("vor", "TO", "before") else by
    # "Halb drei" is half an hour before three, and "half three" half an hour after.
    minutes += {"": 0, "halb ": -30, "half ": 30}.get(hit["part"], -15)
    named = {"NOON": 12, "MIDNIGHT": 24}.get(hit["hour"])
    hour, minute = divmod((named or hit.number("hour")) * 60 + minutes, 60)
    mark = hit["mark"] if hit.english else ""
    starts = (time(hour % 24, minute),) if named else _starts(hit, hour % 12 or 12, minute, mark)
    return Clock(starts, weak=not (_is_led(hit) or mark))


@rule(r"(?:12 )?(?P<word>NOON|MIDNIGHT)")
def noon_or_midnight(hit: Hit) -> Clock | None:
    if hit["word"] == "NOON":
        return Clock((time(12),), weak=True) if hit.english else None
    return Clock((time(0),), weak=True) if hit.before in LEADS else None


@rule(
    rf"{_digits('hour')}(?: (?P<mark>{MARK}))? (?P<link>TO|AND) "
    rf"{_digits('end')}(?: (?P<end_mark>{MARK}))?"
)
@rule(rf"{_digits('hour')}(?: (?P<mark>uhr))? (?P<link>TO|AND) {_digits('end')}(?= am )")
def between(hit: Hit) -> Clock | None:
    if hit["link"] == "AND" and hit.before not in ("zwischen", "between"):
        return None
    if not hit["end_mark"] and re.match(r"(?: \.)? M[0-9]| \. [0-9]", hit.row_after):
        return None  # "14:00 to 4 June"
    marked = hit["end_mark"] not in ("", "h") or (hit.typed and hit["end_mark"] == "h")
    # In "Freitag von 9 bis 11", the day is named already.
    beside_day = DAY_BEFORE.search(hit.row_before) or DAY_AFTER.match(hit.row_after)
    led = hit.before in ("von", "from", "zwischen", "between")
    marked |= bool(PART_OF_DAY.match(hit.row_after) or (led and beside_day))
    if hit["end_mark"] == "am" and _is_preposition(hit):
        return None  # it is read again without its "am"
    if hit.is_amount or not (marked or hit["mark"] or ":" in hit.match[1]):
        return None
    if (
        hit.before.startswith("M")
        and hit.before[1:].isdigit()
        and not (hit["mark"] or hit["hour_minute"] or hit.typed)
    ):
        return None  # "May 3 to 5 pm"
    hour, end_hour = hit.number("hour"), hit.number("end")
    minute, end_minute = (int(hit[name] or 0) for name in ("hour_minute", "end_minute"))
    mark = hit["mark"] or hit["end_mark"]
    if not hit["mark"] and mark == "pm" and hour % 12 > end_hour % 12:
        mark = "am"  # "11 to 1 pm"
    start = _starts(hit, hour, minute, mark)[0]
    end = _starts(hit, end_hour, end_minute, hit["end_mark"])
    if not _is_literal(hit, hit["end_mark"]):
        end += (time(end_hour % 12 + 12, end_minute),)
    later = [one for one in end if one > start]
    to_the_hour = hit.typed and not (hit["hour_minute"] or hit["end_minute"])
    until = later[0] if later and hit["end_mark"] != "am" else time(end_hour % 24, end_minute)
    if hit["end_mark"] in ("am", "pm"):
        until = end[0]
    return Clock((start,), until, "hour" if to_the_hour else "minute")


def _is_literal(hit: Hit, mark: str) -> bool:
    """In a field, "3:00" and "3 Uhr" are at night, while "um 3" is speech."""
    in_figures = hit.words[0].isdigit() and not hit["part"] and not hit["by"]
    return hit.typed and in_figures and bool(mark or hit["hour_minute"])


def _starts(hit: Hit, hour: int, minute: int, mark: str) -> tuple[time, ...]:
    """The time on a clock of 24 hours; two of them where the words leave it open."""
    if (hour, minute) > (24, 0):
        impossible(hit)
    if hour > 12 or hour == 0 or (hit["hour"].startswith("0") and mark != "pm"):
        return (time(0 if hour == 24 else hour, minute),)
    early, late = time(hour % 12, minute), time(hour % 12 + 12, minute)
    if mark in ("am", "pm"):
        return (early if mark == "am" else late,)
    if "nachher" in hit.clause.keys:
        return (early if early > hit.reading.now.time() else late,)
    near = {hit.reading[index].symbol for index in range(hit.first - 3, hit.last + 4)}
    for context in (near, hit.clause.symbols):
        if context & NIGHT:
            return (early if hour % 12 < 6 else late,)
        if context & LATER:
            return (early if hour == 11 and context & {"NOON", "NOONS"} else late,)
        if context & MORNING:
            return (early,)
    if _is_literal(hit, mark):
        return (time(hour, minute),)
    # Written German counts to 24, so its "6 Uhr" is in the morning. Speech counts to 12.
    written = not hit.english and hit.reading[hit.first].key[0].isdigit() and mark == "uhr"
    if hour == 12 or hour < (5 if written else 7):
        return (late,) if hour == 12 or not written else (late, early)
    return (early,) if written or hour > 8 else (early, late)
