"""Just enough of German and English verbs to tell whether a clause looks back."""

import re
from collections.abc import Iterator
from itertools import pairwise

from timeline.dates.phrases.lexicon import EDGE, Token, words

HAVE = words("hat habe hab hast haben habt")
BE = words("ist bin bist sind seid sei")
GERMAN_PRESENT = HAVE | BE
GERMAN_PRESENT |= words("""
    wird werde werden will wollen soll sollen sollte muss muessen kann koennen darf moechte moechten
    mag wuerde koennte muesste weiss fahren fliegen gehen kommen treffen fahre fliege gehe komme
""")
STRONG_PAST = re.compile(r"""
    (?:an|auf|aus|ab|ein|mit|vor|zu|um|zurueck|teil|statt|be|ge|ver|er|ent|unter|ueber)?
    (?:war|wurde|ging|kam|fuhr|flog|sah|gab|nahm|fand|stand|lief|blieb|schrieb|sprach|traf|ass|trank
      |las|sass|lag|fiel|hielt|liess|rief|schlief|trug|zog|gann|wann|lor|starb|half|bat|bot|brach
      |sang|schwamm|stieg|schloss|fing|hing|schien|warf|litt|ritt|schnitt|noss|gass|schied|lud|tat
      |trat|wuchs|wusch|schlug|sprang|riss|hiess|schah|warb|stritt|fror|sank|stahl|goss
      |wog|schob|hob|bog|roch|kroch|floh|wies|rieb|trieb|schrie|schwieg|griff|biss|strich|band|klang
      |zwang|galt|mass|frass|grub|schuf|riet|briet|schmolz|floss|schoss|empfahl|schwand)
    (?:e?n|st)?
""", re.VERBOSE)  # fmt: skip
NO_STRONG_PAST = words("beschlossen verloren wann")
WEAK_PAST = re.compile(r"[a-z]{2,}(?:[^aeiou]|[td]e|[fg]ne|eu|au)ten?")
NO_PAST = re.compile(r"""
    .*(?:sten?|moechten?|koennten?|muessten?|duerften?|sollten?|haetten?|arbeiten?|ichten?|warten?
      |halten?|starten?|achten|testen?|leisten?|ehrten?|annten|santen?|guten?|alten?|echten?)
    |bitten?|heute|hinten|unten|selten|mitten?|harten?|bunten?|lauten?|leuten?|retten?|ernten?
    |kompletten?|netten?|perfekten?|direkten?|ge.*
""", re.VERBOSE)  # fmt: skip
PAST_AFTER_ALL = words("""
    musste mussten wusste wussten reiste reisten passte verpasste loeste machten brachten dachten
    verbrachten lachten gehoerte erhielt gelang
""")
PARTICIPLE = re.compile(r"""
    [a-z]*ge[a-z]{2,}(?:t|en)|[a-z]+iert|getan
    |(?:an|auf|aus|ab|ein|mit|vor|zu|um)?(?:be|ver|er|ent|zer|emp|ueber|unter|wieder)[a-z]{2,}(?:t|en)
""", re.VERBOSE)  # fmt: skip
# With "sein", other participles tell of a state: "ist im Juni geplant".
PARTICIPLE_WITH_BE = re.compile(r"""
    .*(?:gewesen|worden|gangen|gefahren|geflogen|gekommen|storben|geboren|gezogen|passiert|laufen
      |blieben|gefallen|gereist|verreist|gewandert|gejoggt|geradelt|schwommen|stiegen|gestuerzt
      |gewacht|geschlafen|standen|treten|gekehrt|gelandet|gestartet|schienen|troffen|begegnet
      |geschehen|gebrochen|erkrankt|geklettert|gerannt|gesprungen|geritten|gerutscht|geplatzt
      |geschluepft|gewechselt|schwunden|gewachsen|gesunken|gescheitert|geraten|gesegelt
      |geknickt|gerastet|genickt|gestolpert|gekippt|gebrannt|gestossen|getaucht|gerueckt
      |gerissen|geflohen|gelungen|explodiert|eskaliert|verunglueckt|verzweifelt|erwacht|gebogen)
""", re.VERBOSE)  # fmt: skip
NO_GERMAN_VERB = words("""
    mit seit nicht jetzt erst fast oft gut selbst vielleicht zuletzt zuerst dort bereit weit laut
    statt meist sofort direkt zeit acht heut halt etwa spaet nacht samt sonst leicht recht
""")

PREPOSITIONS = words("wegen ueber mit fuer bei beim in im auf nach als wie ohne von vom zum zur")
NO_PARTICIPLE = words("bestimmt ueberhaupt insgesamt bereit")

# Words in the present tense that speak of what is over, if their complement is there too.
LOOKING_BACK = [
    {verb, word}
    for verbs, complements in {
        "erinnert": "sich",
        "sollte": "eigentlich",
        "erzaehlt berichtet schwaermt erholt muede erschoepft muskelkater begeistert": "von vom",
        "aergert enttaeuscht erleichtert": "ueber",
        "sauer wuetend traurig gekraenkt": "wegen ueber",
        "stolz": "auf",
        "bereut bedauert": "den die das dem",
        "sore tired exhausted recovering recovers": "from after",
        "proud": "of",
        "regrets": "the his her",
    }.items()
    for verb in verbs.split()
    for word in complements.split()
]
NAMED_TIME = re.compile("[MWS][0-9]+|WEEKEND")
# Where one of these stands, so does a verb.
SUBJECTS = words("ich wir er i we you they he she")

ENGLISH_PAST = words("""
    was were had did didn wasn weren hadn went came saw met got took made gave found left bought
    brought thought told said ran flew drove rode ate drank slept woke wrote spoke broke fell felt
    began became won lost paid sent spent sold built caught taught sang swam sat stood held kept
    heard knew grew threw wore forgot chose drew led hid stole sank fought been born gone done
    taken seen quit shook tore bit blew froze hung rang rose shot dug fed lent lit meant
    slid stuck struck swept understood withdrew dealt crept burnt learnt dreamt spilt overslept
    remembers recalls
""")
UNCHANGED_IN_PAST = words("hurt read put cut set hit cost let shut split burst")
ENGLISH_PRESENT = words("""
    is are am be has have does do will ll shall going gonna wants want needs need must should
    can could would may might let please plans plan m re
    get gets getting call remind book
""")
# Past forms that look ahead all the same: "is scheduled", "decided to go".
AHEAD = words("""
    scheduled planned booked expected supposed invited postponed rescheduled reserved excited
    worried interested closed married tired based
""")
REPORTS = words("said told mentioned announced confirmed learned heard wrote noted explained")
NO_ENGLISH_VERB = words("his this its as us yes perhaps always sometimes towards news plus series")
DETERMINERS = words("A the his her their my our your its some this of for with")


def has_german_verb(tokens: list[Token]) -> bool:
    return any(
        token.key in GERMAN_PRESENT
        or token.key in SUBJECTS
        or _is_preterite(token, following)
        or _is_present(token)
        for token, following in _with_next(tokens)
    )


def looks_back(keys: frozenset[str]) -> bool:
    return any(keys >= pair for pair in LOOKING_BACK)


def is_german_past(tokens: list[Token]) -> bool:
    keys = {token.key for token in tokens}
    for previous, (token, following) in zip([EDGE, *tokens], _with_next(tokens), strict=False):
        # After "Im Mai" stands the verb, even if a name follows it.
        if _is_preterite(token, following, second=bool(NAMED_TIME.fullmatch(previous.symbol))):
            return True
        # A participle closes its clause, or stands before the closing auxiliary.
        closing = not following.key.isalpha() or following.key in HAVE | BE | {"und", "worden"}
        closing |= following.key in PREPOSITIONS and bool(keys & (HAVE | BE))
        closing &= token.key not in NO_PARTICIPLE
        if closing and previous.key != "zu" and token.symbol.islower() and token.word.islower():
            if keys & HAVE and PARTICIPLE.fullmatch(token.key):
                return True
            auxiliary = keys & GERMAN_PRESENT
            if auxiliary <= BE and PARTICIPLE_WITH_BE.fullmatch(token.key):
                return bool(auxiliary) or "ge" in token.key
            if not auxiliary and re.fullmatch(r"[a-z]*ge[a-z]{3,}t", token.key):
                return True  # a note such as "Reifen am Montag gewechselt"
    return False


def _is_present(token: Token) -> bool:
    return (
        token.word.islower()
        and token.symbol.islower()
        and token.key.endswith("t")
        and token.key not in NO_GERMAN_VERB
        and not re.fullmatch(r"[a-z]*ge[a-z]{3,}t", token.key)
    )


def _is_preterite(token: Token, following: Token, *, second: bool = False) -> bool:
    key = token.key
    if key in ("war", "waren", "hatte", "hatten", "wurde", "wurden"):
        return True
    if not token.word.islower() or not token.symbol.islower():
        return False
    if key in PAST_AFTER_ALL or STRONG_PAST.fullmatch(key):
        return key not in NO_STRONG_PAST and not (key.startswith("ge") and key.endswith("en"))
    if not WEAK_PAST.fullmatch(key) or NO_PAST.fullmatch(key):
        return False
    # Before a noun, "-ten" is mostly an adjective's ending, and at the close an infinitive's.
    return key.endswith("te") or (following.key.isalpha() and (second or following.word.islower()))


def has_english_verb(tokens: list[Token]) -> bool:
    return any(_english_forms(tokens)) or any(token.key in SUBJECTS for token in tokens)


def is_english_past(tokens: list[Token]) -> bool:
    """The first plain verb decides. One that reports, or may be a plural, counts only alone."""
    forms = [form for form in _english_forms(tokens) if form]
    if "ahead" in forms:
        return False
    plain = [form for form in forms if form in ("past", "present")]
    return plain[0] == "past" if plain else forms[-1:] == ["report"]


def _english_forms(tokens: list[Token]) -> Iterator[str]:
    for previous, (token, following) in zip([EDGE, *tokens], _with_next(tokens), strict=False):
        key = token.key
        is_word = token.symbol.islower() and (token.word.islower() or previous is EDGE)
        if not is_word or previous.symbol in DETERMINERS:
            continue
        if key in ("will", "ll") or (key == "got" and previous.key in ("ve", "s", "has", "have")):
            yield "ahead"
        elif key in REPORTS:
            yield "report"
        elif (
            (key in ("has", "have", "ve") and _is_participle(following))
            or key in ENGLISH_PAST
            or re.fullmatch("[a-z]+[^e]ed", key)
        ) or (key in UNCHANGED_IN_PAST and _is_third_person(previous)):
            yield "past"
        elif key in ENGLISH_PRESENT:
            yield "present"
        elif re.fullmatch("[a-z]{2,}[^su]s", key) and key not in NO_ENGLISH_VERB:
            yield "present" if previous.key in ("he", "she", "it", "user") else "present or plural"


def _is_third_person(token: Token) -> bool:
    return token.key in ("he", "she", "it", "user") or (token.word.istitle() and token.key != "i")


def _is_participle(token: Token) -> bool:
    return token.key not in AHEAD and (token.key in ENGLISH_PAST or token.key.endswith("ed"))


def _with_next(tokens: list[Token]) -> list[tuple[Token, Token]]:
    return list(pairwise([*tokens, EDGE]))
