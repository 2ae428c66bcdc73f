"""A text as clauses of words, each with the part that it plays."""

import re
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise
from sys import intern
from typing import NamedTuple

from memory.claims import lexicon
from novaberg_admin.language import dictionary, endings
from novaberg_admin.language.folding import fold, without_umlauts
from novaberg_admin.language.tokens import WORD, Token, tokens
from novaberg_admin.language.wordbook import lemma_of

USER = "nutzer"
LONGEST_TEXT = 4000
LONGEST_NAME = 10
LONGEST_FRAME = 10
STEM = 5

SENTENCE_END = re.compile(r"[.!?\n]")
_TOKEN = re.compile(rf"\d+(?:[.,:]\d+)+|{WORD.pattern}")
_BREAK = re.compile(r"[,;:.!?\n–—(]")
_THOUSANDS = re.compile(r"[.,](?=\d{3}\b)|:00$")
_YEAR_OR_DATE = re.compile(r"(19|20)\d\d|\d+\.\d+\.\d+")
_ABSTRACT = re.compile(r"\w{4}(ung|heit|keit|schaft|ion|taet|nis|ik|mus|enz|anz)(en)?$")
_PARTICIPLE = re.compile(r"(?:an|auf|aus|ein|um|ab|zu|mit)?ge\w{3,}(?:t|en)")
_PREFIX = re.compile(r"^(?:um|an|auf|aus|ein|mit|ge)(?=\w{4,}en$)")
_ENGLISH = frozenset(["the", "is", "and", "has", "of", "to", "his", "her", "with", "that", "not"])
_GERMAN = frozenset(["der", "die", "das", "ist", "und", "hat", "mit", "den", "ein", "eine", "im"])


class Kind(Enum):
    FILLER = auto()
    NEGATION = auto()
    NUMBER = auto()
    TIME = auto()
    NAME = auto()
    NOUN = auto()
    OTHER = auto()


class Word(NamedTuple):
    token: Token
    kind: Kind
    term: str
    """The same for all of its forms."""

    @property
    def key(self) -> str:
        return self.token.key

    @property
    def is_past(self) -> bool:
        if self.kind not in (Kind.OTHER, Kind.FILLER) or self.term in lexicon.WISHES:
            return False
        is_inflected = self.term != self.key and self.key.endswith(("te", "ten", "ed"))
        return self.key in lexicon.PAST or is_inflected or bool(_PARTICIPLE.fullmatch(self.key))


Clause = list[Word]


def clauses(text: str) -> list[Clause]:
    """Without an opening such as "Der Nutzer hat erzählt, dass"."""
    found = tokens(text[:LONGEST_TEXT], _TOKEN)
    english = _is_english(found)
    keys = ["", *(token.key for token in found), ""]
    words = [
        Word(token, *_in_context(token, keys[at], keys[at + 2], english))
        for at, token in enumerate(found)
    ]
    for at, (word, following) in enumerate(pairwise(words)):
        # In "seine Schwester Anna", only the name says who is meant.
        is_called = following.kind is Kind.NAME and following.token.gap == " "
        if word.term in lexicon.RELATIVES and is_called and following.term != USER:
            words[at] = word._replace(kind=Kind.FILLER)
    parted: list[Clause] = []
    for word in _without_frame(words):
        before = parted[-1][-1].key if parted else ""
        is_abbreviated = before.isdigit() or before in lexicon.TITLES
        if not parted or (_BREAK.search(word.token.gap) and not is_abbreviated):
            parted.append([])
        parted[-1].append(word)
    return list(map(_without_comparison, parted))


def _without_comparison(clause: Clause) -> Clause:
    """An aside such as "nicht größer als eine Stadt" neither denies nor affirms a size."""
    if len(clause) > 2 and clause[0].kind is Kind.NEGATION and clause[2].key in ("als", "than"):
        return [word._replace(kind=Kind.FILLER) for word in clause[:2]] + clause[2:]
    return clause


@lru_cache(maxsize=50_000)
def stem(term: str) -> str:
    """What related words share: "faszi" for "faszinieren" and "Faszination"."""
    plain = without_umlauts(_PREFIX.sub("", term))
    bare = [rest for rest, _ending in endings.stems(plain, ("en", "e", "n", "s"))]
    return intern((bare[0] if bare else plain)[:STEM])


def _is_english(found: list[Token]) -> bool:
    keys = {token.key for token in found}
    if balance := len(keys & _ENGLISH) - len(keys & _GERMAN):
        return balance > 0
    small = [token.key for token in found if not token.capital]
    return sum(bool(dictionary.lemmas(k, True)) - bool(dictionary.lemmas(k)) for k in small) > 0


def _without_frame(words: list[Word]) -> list[Word]:
    """The first "er" or "she" after the opening stands for whoever told it."""
    opening = [word.key for word in words[:LONGEST_FRAME]]
    end = next((at for at, key in enumerate(opening) if key in ("dass", "that")), 0)
    teller = next((word for word in words[:end] if word.kind is Kind.NAME), None)
    if (
        not teller
        or teller.term not in lexicon.TELLERS
        or lexicon.TELLING.isdisjoint(opening[:end])
    ):
        return words
    if any(word.kind is Kind.NEGATION for word in words[:end]):
        return words
    told = words[end + 1 :]
    for at, word in enumerate(told[:2]):
        if word.key in lexicon.PRONOUNS:
            told[at] = word._replace(kind=Kind.NAME, term=teller.term)
    return told


def _in_context(token: Token, before: str, after: str, english: bool) -> tuple[Kind, str]:
    key = token.key
    kind, term = _alone(token.text, key, english)
    if before in lexicon.TITLES and token.capital and kind is not Kind.FILLER:
        return Kind.NAME, key.removesuffix("s")
    if kind is Kind.NEGATION and after in ("nur", "only", "just"):
        return Kind.FILLER, key
    if kind is Kind.NUMBER and (after in lexicon.MONTHS or before in lexicon.MONTHS):
        return Kind.TIME, term
    if kind is Kind.NUMBER and after in lexicon.CLOCK:
        return Kind.TIME, f"{term}h"
    if kind is Kind.NUMBER and before in ("vor", "in") and after in ("tagen", "days"):
        return Kind.TIME, f"{term} days"
    if key == "uhr" and not (before[:1].isdigit() or before in lexicon.NUMBERS):
        return Kind.NOUN, key
    if key == "morgen" and (before in lexicon.HABITUAL or _is_capital_within(token)):
        return Kind.OTHER, "morgens"
    if english and kind is Kind.NOUN and _is_capital_within(token):
        return Kind.NAME, key.removesuffix("s")
    if kind is Kind.OTHER and _is_capital_within(token):
        return Kind.NOUN, term
    return kind, term


def _is_capital_within(token: Token) -> bool:
    return token.capital and not _BREAK.search(token.gap)


@lru_cache(maxsize=50_000)
def _alone(text: str, key: str, english: bool) -> tuple[Kind, str]:
    if key in lexicon.USER:
        return Kind.NAME, USER
    if key in lexicon.NEGATIONS:
        return Kind.NEGATION, key
    if key in lexicon.FILLERS or key in lexicon.CLOCK:
        return Kind.FILLER, key
    if key[0:1].isdigit() or key in lexicon.NUMBERS:
        is_time = _YEAR_OR_DATE.fullmatch(key)
        number = lexicon.NUMBERS.get(key) or _THOUSANDS.sub("", key)
        return Kind.TIME if is_time else Kind.NUMBER, number
    if (relative := key.removesuffix("s")) in lexicon.RELATIVES or key in lexicon.RELATIVES:
        return Kind.NOUN, key if key in lexicon.RELATIVES else relative
    day = key.removesuffix("s")
    if key in lexicon.MONTHS or key in lexicon.DAYS or day in lexicon.WEEKDAYS:
        return Kind.TIME, day if day in lexicon.WEEKDAYS else key
    if text[0].isupper() and _is_name(text, key, english):
        return Kind.NAME, key.removesuffix("s")
    lemma = lemma_of(text, english) or lemma_of(text.lower(), english) or text
    term = lexicon.SYNONYMS.get(key) or lexicon.SYNONYMS.get(fold(lemma)) or fold(lemma)
    if term in lexicon.FILLERS:
        return Kind.FILLER, term
    is_noun = _is_english_noun(lemma) if english else text[0].isupper() and lemma[0].isupper()
    return Kind.NOUN if is_noun else Kind.OTHER, intern(term)


def _is_name(text: str, key: str, english: bool) -> bool:
    if key in lexicon.NAMES or key.removesuffix("s") in lexicon.NAMES:
        return True
    if english:
        return not dictionary.is_everyday(lemma_of(text.lower(), english) or text, english)
    is_plain = len(key) > LONGEST_NAME or _ABSTRACT.search(key)
    return not is_plain and not dictionary.is_noun(text)


def _is_english_noun(lemma: str) -> bool:
    """No spelling tells, so it is whatever has no form in -ing, or is capitalised."""
    verb = lemma.lower().removesuffix("e")
    return not lemma_of(f"{verb}ing", english=True) or lemma[0].isupper()
