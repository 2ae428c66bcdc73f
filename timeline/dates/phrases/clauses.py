"""A text's language, and for each clause its tense and whether it tells of a habit."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum

from timeline.dates.phrases import verbs
from timeline.dates.phrases.lexicon import Token, words


class Tense(Enum):
    PAST = -1
    UNKNOWN = 0
    FUTURE = 1  # also the present: "Am Freitag kommt Anna"


ENGLISH = words("""
    the and of to is are were be has have had on at for with from by it i he she they we you my his
    her this that next last ago today tomorrow yesterday tonight week weeks month months year years
    day days morning afternoon evening night pm until between before after since monday tuesday
    wednesday thursday friday saturday sunday january february march may june july october december
    a what how me back not ll user does do going can would about there our your hour hours
    minute minutes noon midnight quarter past weekend now mon tue wed thu fri sat sun oct dec
""")
GERMAN = words("""
    der die das den dem des und ist sind war hat hatte wird ein eine einen einem im um vom zum zur
    bis mit von fuer auf nach vor seit bei ich er sie wir nicht sich uhr heute morgen gestern woche
    wochen monat jahr tag tagen nutzer montag dienstag mittwoch donnerstag freitag samstag sonntag
    januar februar maerz mai juni juli oktober dezember zu
""")
CONJUNCTIONS = words("""
    , ( ) AND aber sondern denn oder dass weil nachdem bevor obwohl but or because that which who
    when while although
""")
HABITS = words("""
    jeden jede jedes jedem jeder taeglich woechentlich monatlich jaehrlich montags dienstags
    mittwochs donnerstags freitags samstags sonntags werktags wochentags every each daily weekly
    monthly yearly annually mondays tuesdays wednesdays thursdays fridays saturdays sundays weekdays
    weekends wochenends alljaehrlich allwoechentlich jeweils
    immer stets meist meistens oft haeufig manchmal selten nie niemals normalerweise
    regelmaessig gewoehnlich ueblicherweise grundsaetzlich traditionell geoeffnet always usually
    often sometimes never rarely normally typically regularly generally ritual routine
""")
TASTES = words("""
    gern gerne liebsten lieber mag liebt hasst bevorzugt bedeutet likes loves hates enjoys prefers
    dislikes favourite favorite
""")
PLANS = words("""
    will wollen moechte moechten plant planen geplant soll wird werden zieht beginnt heiratet faengt
    fliegt plans planning wants going ll hopes starts moves
""")
# What has long been so, or once was, comes round again too.
OVER_THE_YEARS = re.compile(
    r" (?:frueher|damals|used to|als (?:kind|student|studentin)|as a (?:child|kid|student)"
    r"|(?:seit|for) (?:\w+ )?(?:jahren|monaten|wochen|jeher|langem|years|months|ages)"
    r"|gerne?|angewoehnt|feste[nr]? termin|jahrelang|pflegte|gewohnheit|tradition|habit) "
)
WISHES = words("moechte wuerde haette will would d")


@dataclass(frozen=True, slots=True)
class Clause:
    first: int
    tense: Tense
    habitual: bool
    near_habit: bool  # its sentence tells of one, perhaps in another clause
    keys: frozenset[str]
    symbols: frozenset[str]


def is_english(keys: Iterable[str]) -> bool:
    """Whether folded words are more English than German."""
    return sum(_englishness(key) for key in keys) > 0


def _englishness(key: str) -> int:
    if key in GERMAN:
        return -2
    if key in ENGLISH:
        return 2
    if key in verbs.ENGLISH_PAST or key.endswith(("ed", "ing", "ly", "th", "ays")):
        return 1
    return -1 if key.endswith(("en", "ung", "cht", "te")) else 0


def clauses_of(tokens: list[Token], *, english: bool) -> list[Clause]:
    """The clause of each token."""
    has_verb = verbs.has_english_verb if english else verbs.has_german_verb
    is_past = verbs.is_english_past if english else verbs.is_german_past
    found: list[Clause] = []
    for sentence in _sentences(tokens):
        # A part without a verb of its own, as in a list, belongs to its neighbour.
        groups: list[list[Token]] = [[]]
        seen_verb = False
        for part in _parts(sentence):
            verb = has_verb(part) or any(token.key in ("dass", "that") for token in part[:1])
            if verb and seen_verb:
                groups.append([])
            groups[-1].extend(part)
            seen_verb |= verb
        said = [token.key for token in sentence]
        near_habit = not HABITS.isdisjoint(said) or bool(
            OVER_THE_YEARS.search(f" {' '.join(said)} ")
        )
        for group in groups:
            keys = frozenset(token.key for token in group)
            past = is_past(group) or verbs.looks_back(keys)
            tense = Tense.PAST if past else Tense.FUTURE if seen_verb else Tense.UNKNOWN
            symbols = frozenset(token.symbol for token in group)
            clause = Clause(len(found), tense, _is_habit(keys, tense), near_habit, keys, symbols)
            found.extend([clause] * len(group))
    return found


def _is_habit(keys: frozenset[str], tense: Tense) -> bool:
    if keys & HABITS and not keys >= {"noch", "immer"} and not keys >= {"auf", "jeden", "fall"}:
        return True
    if "man" in keys and tense is Tense.FUTURE and not keys & ENGLISH:
        return True  # "Tomaten pflanzt man im Mai"
    taste = bool(keys & TASTES) or any(key.startswith("lieblings") for key in keys)
    return taste and tense is not Tense.PAST and not keys & WISHES


def _sentences(tokens: list[Token]) -> Iterator[list[Token]]:
    start = 0
    for index, token in enumerate(tokens):
        # The dot of "3." or "Dr." ends no sentence.
        if token.symbol in ("!", "?", ";", "¶") or (
            token.symbol == "." and not ABBREVIATION.fullmatch(tokens[index - 1].key)
        ):
            yield tokens[start : index + 1]
            start = index + 1
    yield tokens[start:]


ABBREVIATION = re.compile(
    r"[0-9]{1,2}(\.[0-9]{1,2})?|\w|dr|mr|mrs|ms|st|prof|ca|bzw|nr|mo|di|mi|do|fr|sa"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|o[ck]t|nov|de[cz]"
)


def _parts(sentence: list[Token]) -> Iterator[list[Token]]:
    start = 0
    for index, token in enumerate(sentence):
        if token.symbol in CONJUNCTIONS and index > start:
            yield sentence[start:index]
            start = index
    yield sentence[start:]
