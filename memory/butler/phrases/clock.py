"""Times of day: "14:30", "um 9 Uhr", "halb drei", "quarter past five", "from 2 to 4 pm"."""

from datetime import time

from memory.butler.phrases.lexicon import words
from memory.butler.phrases.pieces import Clock, Grammar
from memory.butler.phrases.reading import Hit

grammar = Grammar()
rule = grammar.rule

LEADS = words("um at gegen ab around by @")
MORNING = words("""
    MORNING MORNINGS fruehstueck wecker aufstehen aufgestanden aufgewacht wach breakfast alarm woke
    wake sunrise
""")
LATER = words("AFTERNOON AFTERNOONS EVENING EVENINGS NOON NOONS abendessen dinner supper")
NIGHT = words("NIGHT NIGHTS")
MARK = "uhr|h|am|pm|oclock"


def _digits(name: str) -> str:
    return rf"(?P<{name}>[0-9]{{1,2}})(?:[:.](?P<{name}_minute>[0-5][0-9])(?::[0-9.]+)?)?"


@rule(rf"{_digits('hour')}(?: oclock(?= [ap]m))?(?: (?P<mark>{MARK}))?")
@rule(r"(?P<hour>[0-9]{1,2}|A(?= uhr)) (?P<hour_minute>[1-5][0-9] )?(?P<mark>uhr|am|pm)")
@rule(r"(?P<hour>[0-9]{1,2}) (?P<mark>uhr) (?P<hour_minute>[0-5]?[0-9])(?! \. M| [a-z]*M)")
@rule(r"(?<=at )(?P<hour>[0-9]{1,2}) (?P<hour_minute>[1-5][0-9])(?P<mark>)")
def digits(hit: Hit) -> Clock | None:
    mark = "" if hit["mark"] == "am" and not hit.english else hit["mark"]
    if mark != hit["mark"] or (hit["hour"] == "A" and hit.reading[hit.first].key != "ein"):
        return None  # "um 3 am Freitag" is read again without its "am"
    minute = hit.number("hour_minute") if hit["hour_minute"] else 0
    led = hit.before in LEADS
    if mark in ("", "h"):
        part_follows = any(hit.reading[hit.last + n].symbol in MORNING | LATER for n in (1, 2, 3))
        marked = ":" in hit.match[1] or mark or (part_follows and _counts(hit))
        if hit.is_amount or not (led or marked):
            return None
        if ":" not in hit.match[1] and not (hit.ends_phrase and hit.after not in ("of", "TO")):
            return None
    # "Um drei" alone may be an amount, and "3:16" alone a score.
    weak = mark in ("", "h") and not (led and ":" in hit.match[1])
    starts = _starts(hit, hit.number("hour"), minute, mark)
    vague = hit.before in ("gegen", "around") and not minute
    return Clock(starts, precision="hour" if vague else "minute", weak=weak)


def _counts(hit: Hit) -> bool:
    return hit.after in MORNING | LATER or hit.after == "in"


@rule(r"(?:um )?kurz (?:vor|nach) (?P<hour>[0-9]{1,2})(?: (?P<mark>uhr))?")
def shortly(hit: Hit) -> Clock | None:
    starts = _starts(hit, hit.number("hour"), 0, hit["mark"])
    return Clock(starts, weak=True) if hit.ends_phrase else None


@rule(r"(?<=um )(?P<hour>[0-9]{1,2})(?= am)")
def before_german_am(hit: Hit) -> Clock:
    return Clock(_starts(hit, hit.number("hour"), 0, ""), weak=True)


@rule(
    r"(?:(?P<by>[0-9]{1,2}|viertel|QUARTER|half)(?: MINUTE)? (?P<side>nach|vor|LAST|after|TO) )?"
    rf"(?P<part>halb |dreiviertel |3 viertel )?(?P<hour>[0-9]{{1,2}})(?: (?P<mark>{MARK}))?"
)
def spoken(hit: Hit) -> Clock | None:
    if not (hit["by"] or hit["part"]) or hit.is_amount or hit.number("hour") > 12:
        return None
    if hit["by"].isdigit() and (hit.before not in LEADS or hit.number("by") > 29):
        return None  # "5 to 6" is mostly a range
    by = {"": 0, "viertel": 15, "QUARTER": 15, "half": 30}.get(hit["by"], hit.number("by"))
    minutes = -by if hit["side"] in ("vor", "TO") else by
    minutes -= {"": 0, "halb ": 30}.get(hit["part"], 15)
    hour, minute = divmod(hit.number("hour") * 60 + minutes, 60)
    mark = hit["mark"] if hit.english else ""
    return Clock(_starts(hit, hour % 12 or 12, minute, mark), weak=hit.before not in LEADS)


@rule(r"(?:12 )?(?P<word>NOON|MIDNIGHT)")
def noon_or_midnight(hit: Hit) -> Clock | None:
    if hit["word"] == "NOON":
        return Clock((time(12),), weak=True) if hit.english else None
    return Clock((time(0),), weak=True) if hit.before in LEADS else None


@rule(
    rf"{_digits('hour')}(?: (?P<mark>{MARK}))? (?P<link>TO|AND) "
    rf"{_digits('end')}(?: (?P<end_mark>{MARK}))?"
)
def between(hit: Hit) -> Clock | None:
    if hit["link"] == "AND" and hit.before not in ("zwischen", "between"):
        return None
    marked = hit["end_mark"] not in ("", "h") and (hit.english or hit["end_mark"] != "am")
    if hit.is_amount or not (marked or hit["mark"] or ":" in hit.match[1]):
        return None
    if hit.before.startswith("M") and hit.before[1:].isdigit() and not hit["mark"]:
        return None  # "May 3 to 5 pm"
    hour, end_hour = hit.number("hour"), hit.number("end")
    minute, end_minute = (int(hit[name] or 0) for name in ("hour_minute", "end_minute"))
    mark = hit["mark"] or hit["end_mark"]
    if not hit["mark"] and mark == "pm" and hour % 12 > end_hour % 12:
        mark = "am"  # "11 to 1 pm"
    start = _starts(hit, hour, minute, mark)[0]
    end = _starts(hit, end_hour, end_minute, hit["end_mark"])
    later = [one for one in (*end, time(end_hour % 12 + 12, end_minute)) if one > start]
    overnight = hit["end_mark"] == "am" or not later
    return Clock((start,), time(end_hour % 24, end_minute) if overnight else later[0])


def _starts(hit: Hit, hour: int, minute: int, mark: str) -> tuple[time, ...]:
    """The time on a clock of 24 hours; two of them where the words leave it open."""
    if hour > 12 or hour == 0 or (hit["hour"].startswith("0") and mark != "pm"):
        return (time(0 if hour == 24 else hour, minute),)
    early, late = time(hour % 12, minute), time(hour % 12 + 12, minute)
    if mark in ("am", "pm"):
        return (early if mark == "am" else late,)
    near = {hit.reading[index].symbol for index in range(hit.first - 3, hit.last + 4)}
    for context in (near, hit.clause.symbols):
        if context & NIGHT:
            return (early if hour % 12 < 6 else late,)
        if context & LATER:
            return (early if hour == 11 and context & {"NOON", "NOONS"} else late,)
        if context & MORNING:
            return (early,)
    # Written German counts to 24, so its "6 Uhr" is in the morning. Speech counts to 12.
    written = not hit.english and hit.reading[hit.first].key[0].isdigit() and mark == "uhr"
    if hour == 12 or hour < (5 if written else 7):
        return (late,) if hour == 12 or not written else (late, early)
    return (early,) if written or hour > 8 else (early, late)
