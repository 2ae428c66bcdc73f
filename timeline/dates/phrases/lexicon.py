"""The words of time in German and English, and the symbol that each stands for.

Keys are folded. M1 to M12 are months, W0 to W6 weekdays from Monday, and #3 is "third". A word
that isn't here stands for itself.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from novaberg_admin.language import endings
from novaberg_admin.language.tokens import Token as Word
from timeline.dates.phrases.numbers import NUMBERS


class Token(NamedTuple):
    symbol: str
    key: str
    word: str
    start: int
    end: int


EDGE = Token("", "", "", 0, 0)


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _declined(stems: str) -> str:
    return " ".join(stem + end for stem in stems.split() for end in endings.ADJECTIVE)


def _numbered(first: int, *spellings: str) -> dict[str, int]:
    return {word: n for n, line in enumerate(spellings, first) for word in line.split()}


MONTHS = _numbered(
    1,
    "januar january jaenner jan",
    "februar february feber feb febr",
    "maerz march maer mrz mar",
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
MEANINGS = {
    "A": "a an ein eine einem einen einer",
    "LAST": "last past previous " + _declined("letzt vergangen vorig vorherig"),
    "LAST2": _declined("vorletzt"),
    "NEXT": "next following " + _declined("naechst nachst folgend"),
    "NEXT2": _declined("uebernaechst"),
    "COMING": "coming upcoming " + _declined("kommend"),
    "THIS": "this current " + _declined("dies laufend aktuell"),
    "LAST YEAR": "vorjahr vorjahres " + _declined("letztjaehrig"),
    "THIS YEAR": "heuer jahresende jahresanfang jahresbeginn jahresmitte "
    + _declined("diesjaehrig"),
    "LAST MONTH": "vormonat vormonats",
    "THIS MONTH": "monatsende monatsanfang monatsmitte",
    "THIS QUARTER": "quartalsende",
    "LAST WEEK": "vorwoche",
    "TODAY": "today heute heut vorhin soeben nachher " + _declined("heutig"),
    "TODAY EVENING": "tonight tonite",
    "YESTERDAY": "yesterday gestern " + _declined("gestrig"),
    "YESTERDAY2": "vorgestern",
    "YESTERDAY3": "vorvorgestern",
    "TOMORROW": "tomorrow tomorrows tomorow tommorow tommorrow tmr tmrw morgen "
    + _declined("morgig"),
    "TOMORROW2": "uebermorgen ubermorgen",
    "TOMORROW3": "ueberuebermorgen",
    "MINUTE": "minute minutes minuten min mins",
    "1.5": "anderthalb eineinhalb",
    "15 MINUTE": "viertelstunde",
    "45 MINUTE": "dreiviertelstunde",
    "HOUR": "hour hours hr hrs stunde stunden std",
    "DAY": "day tag tages",
    "DAYS": "days tage tagen",
    "WEEKEND": "weekend wochenende wochenendes",
    "WEEK": "week wk woche",
    "WEEKS": "weeks wks wochen",
    "FORTNIGHT": "fortnight",
    "FORTNIGHTS": "fortnights",
    "MONTH": "month monat monats",
    "MONTHS": "months monate monaten",
    "QUARTER": "quarter qtr quartal quartals vierteljahr",
    "QUARTERS": "quarters quartale quartalen",
    "HALFYEAR": "halbjahr halbjahres jahreshaelfte",
    "YEAR": "year yr jahr jahres",
    "YEARS": "years yrs jahre jahren",
    "DECADE": "decade jahrzehnt",
    "DECADES": "decades jahrzehnte jahrzehnten",
    "KW": "kw cw kalenderwoche",
    "S3": "spring fruehling fruehjahr",
    "S6": "summer sommer",
    "S9": "autumn fall herbst",
    "S12": "winter",
    "MORNING": "morning vormittag frueh fruehe",
    "NOON": "noon midday mittag",
    "AFTERNOON": "afternoon nachmittag",
    "EVENING": "evening abend",
    "NIGHT": "night nacht",
    "MIDNIGHT": "midnight mitternacht",
    "MORNINGS": "mornings morgens vormittags fruehmorgens",
    "NOONS": "mittags",
    "AFTERNOONS": "afternoons nachmittags",
    "EVENINGS": "evenings abends",
    "NIGHTS": "nachts",
    "PART": "anfang mitte ende beginn early mid late end beginning start middle",
    "TO": "bis to till til until through thru - – — ~",
    "ABOUT": "etwa ca circa zirka ungefaehr roughly approximately approx ish",
    "AND": "und and &",
    "'": "’ ` ´",
}
SYMBOLS = (
    {word: symbol for symbol, text in MEANINGS.items() for word in text.split()}
    | {word: f"M{number}" for word, number in MONTHS.items()}
    | {word: f"W{number}" for word, number in WEEKDAYS.items()}
    | NUMBERS
)
DAY_PARTS = ("morgen", "vormittag", "nachmittag", "mittag", "abend", "nacht", "frueh")

FILLERS = words("dem den der das the zum zur A PART of THIS ABOUT about around")
GLUE = words("""
    , ( / of in im the der des dem den am A on at um zum zu vom t @ ' s YEAR MONTH MORNING NOON
    AFTERNOON EVENING NIGHT MORNINGS AFTERNOONS EVENINGS NIGHTS ABOUT punkt
""")
BOUNDS = words("ab seit vom TO since from starting")
PERIOD_LEADS = words("""
    im in ab seit TO since from by until during zwischen between vor nach before after fuer for auf
    vom von aus starting throughout YEAR MONTH anno
""")
PADDING = words("""
    . ! ? , A um at am on in the der gegen ABOUT about around MORNING MORNINGS AFTERNOON AFTERNOONS
    EVENING EVENINGS NIGHT NIGHTS
""")
OPENERS = words('. ! ? : ¶ " „ “ ( * TO #') | {""}
CURRENCIES = words("€ $ £ # § eur usd chf")
MEASURES = words("""
    MINUTE HOUR DAYS WEEKS MONTHS YEARS sekunden seconds millisekunden ms % € $ £ ° prozent percent
    euro euros eur dollar dollars usd cent cents franken chf pfund pounds bucks mark yen km
    kilometer kilometern kilometers kilometres m meter metern meters metres hoehenmeter cm mm miles
    meilen feet ft kg kilo kilos kilogramm g gramm grams mg tonnen l ml liter litres liters kcal
    kalorien calories watt kw kwh wh mah volt hz mhz ghz mb gb tb ps rpm grad degrees pixel px x mal
    times stueck teile teilen pieces schritte schritten steps seiten pages woerter woertern worte
    words zeichen zeilen lines tokens punkte punkten points elo leute leuten personen menschen
    people einwohner einwohnern gaeste guests mitarbeiter employees follower followers fotos photos
    bilder buecher books songs quadratmeter qm umdrehungen sterne stars
""")
ENGLISH_FUNCTION_WORDS = words("""
    at on in for with from by of about after before around because but or so as if when while then
    the he she it they we you i his her their my our is was will would has had should can could
    there that which instead again too please sharp and to
""")
THE_USER = words("nutzer nutzers nutzerin benutzer user users")
MOVED = words("verschoben verlegt vorverlegt moved postponed rescheduled pushed")
# After these, "Morgen" is the morning.
BEFORE_MORNING = words("""
    TODAY YESTERDAY YESTERDAY2 TOMORROW TOMORROW2 W0 W1 W2 W3 W4 W5 W6 THIS NEXT LAST A am guten
    guter gutem jeden jeder jedem den der dem des zum vom im fruehen spaeten schoenen ganzen selben
    gegen pro
""")


def with_symbols(said: list[Word]) -> list[Token]:
    found: list[Token] = []
    for word in said:
        key = word.key.replace(" ", "") or "¶"
        symbols = _symbol(key).split()
        if key == "morgen" and found and _is_morning(word.text, found[-1]):
            symbols = ["MORNING"]
        found.extend(Token(symbol, key, word.text, word.start, word.end) for symbol in symbols)
    return found


def _is_morning(word: str, previous: Token) -> bool:
    if previous.key in ("der", "den", "dem"):  # "der Kurs, der morgen beginnt"
        return word[0].isupper()
    return previous.symbol in BEFORE_MORNING


@lru_cache(maxsize=20_000)
def _symbol(key: str) -> str:
    if symbol := SYMBOLS.get(key) or SYMBOLS.get(key.replace("-", "")):
        return symbol
    if match := re.fullmatch(r"([0-9]{1,2})(?:st|nd|rd|th|s?te[mnrs]?)", key):
        return f"#{match[1]}"
    if match := re.fullmatch(r"(q|h|kw|cw)([0-9]{1,2})", key):
        return f"{SYMBOLS.get(match[1], match[1])} {match[2]}"
    if (match := re.fullmatch(r"([a-z]{3,})([0-9]{1,4})", key)) and match[1] in MONTHS:
        return f"{SYMBOLS[match[1]]} {match[2]}"
    if match := re.fullmatch(r"([0-9]{1,2})h([0-5][0-9])", key):
        return f"{match[1]}:{match[2]} h"
    if (whole := key.removesuffix("einhalb")) != key and whole in NUMBERS:
        return f"{NUMBERS[whole]}.5"
    if match := re.fullmatch(r"(neunzehnhundert|zweitausend)(?:und)?(.*)", key):
        rest = NUMBERS.get(match[2] or "null", "")
        if rest.isdigit():
            return str((1900 if match[1] == "neunzehnhundert" else 2000) + int(rest))
    if re.fullmatch(r"[ap]\.m\.?|o['’]clock", key):
        return re.sub(r"\W", "", key)
    for part in (*DAY_PARTS, "wochenende", "woche"):
        # "Freitagabend", "Juniwoche"
        head = key.removesuffix(part)
        if head != key and len(head) > 2:
            if head in WEEKDAYS and part in DAY_PARTS:
                return f"{SYMBOLS[head]} {'MORNING' if part == 'morgen' else SYMBOLS[part]}"
            if head in MONTHS and part not in DAY_PARTS:
                return f"{SYMBOLS[part]} im {SYMBOLS[head]}"
    return key
