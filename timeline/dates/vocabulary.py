"""German and English words for dates, in lower case."""

from collections.abc import Iterable


def _numbered(first: int, *spellings: str) -> dict[str, int]:
    return {word: n for n, words in enumerate(spellings, first) for word in words.split()}


def any_of(words: Iterable[str]) -> str:
    """A regular expression for one of the words, longest first."""
    return "|".join(sorted(words, key=len, reverse=True))


MONTHS = _numbered(
    1,
    "januar january jänner jaenner jan",
    "februar february feber feb febr",
    "märz maerz march mär mrz mar",
    "april apr",
    "mai may",
    "juni june jun",
    "juli july jul",
    "august aug",
    "september sept sep",
    "oktober october okt oct",
    "november nov",
    "dezember december dez dec",
)
# Numbered as by date.weekday().
WEEKDAYS = _numbered(
    0,
    "montag monday mo mon",
    "dienstag tuesday di tue tues",
    "mittwoch wednesday mi wed",
    "donnerstag thursday do thu thur thurs",
    "freitag friday fr fri",
    "samstag sonnabend saturday sa sat",
    "sonntag sunday so sun",
)
# Days from today.
NEAR_DAYS = _numbered(
    -2,
    "vorgestern",
    "gestern yesterday",
    "heute today",
    "morgen tomorrow",
    "übermorgen uebermorgen",
)
# Steps from the present week, month or year.
DIRECTIONS = _numbered(
    -1,
    "letzte letzten letzter letztes vorige vorigen voriger voriges last",
    "diese diesen dieser dieses this",
    "nächste nächsten nächster nächstes naechste naechsten naechster naechstes "
    "kommende kommenden kommender kommendes next",
)
DAY_UNITS = dict.fromkeys(("tag", "tage", "tagen", "day", "days"), 1) | dict.fromkeys(
    ("woche", "wochen", "week", "weeks"), 7
)
MONTH_UNITS = (
    dict.fromkeys(("monat", "monate", "monaten", "month", "months"), 1)
    | dict.fromkeys(("quartal", "quarter"), 3)
    | dict.fromkeys(("jahr", "jahre", "jahren", "year", "years"), 12)
)
