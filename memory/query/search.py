"""What a search finds, as patterns that PostgreSQL and Python read alike, ignoring case."""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from functools import cache, lru_cache
from html import escape
from itertools import groupby
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe

from novaberg_admin.language.folding import fold
from novaberg_admin.language.inflection import forms
from novaberg_admin.text import shortened

LONGEST_QUERY = 200
SHORTEST_INSIDE = 5
"""From this length on a word is found within compounds too, such as Garten in Kleingarten."""
SHORTEST_VERB_INSIDE = 7
"""For the other forms of a verb, or "rufen" would find "Briefen"."""
EXCERPT_REACH = 1500

_AROUND_A_WORD = "\"'„“”‚‘’«».,;:!?()[]…*_"
_JOINER = re.compile(r"(?<=[^\W\d_])[-‐'`]+(?=[^\W\d_])")
# Between two letters: a hyphen, an apostrophe, or a loose accent other than an umlaut's dots.
_GAP = "[-‐‑'’‘ʼ`´\u00ad\u0300-\u0307\u0309-\u036f]*"
_LETTER = re.compile("ae|oe|ue|ss|.", re.DOTALL)
_ACCENTED = [*map(chr, range(0xB2, 0x180)), *"șțςẞ₂"]
_PLAIN_GAP = "[-'`´\u00ad]*"
_RARE = "\u0100-\u036f‐‑’‘ẞ₂"
_ANY_RARE = re.compile(f"[{_RARE}]")
_RARE_IN_A_CLASS = re.compile(rf"(?<=[^\[{_RARE}])[{_RARE}]+(?=\])")
_START, _END = r"(?:\m|_)", r"(?:\M|_)"


class Word(NamedTuple):
    """One word of a query."""

    typed: str
    plain: str
    """Folded, and joined: "email" for "E-Mail". It is found at the start of a longer word too."""
    whole: set[str]
    """Its other forms, which are found as whole words."""
    heads: set[str]
    """Those that are also found at the end of a compound."""

    @property
    def pattern(self) -> str:
        is_inside = len(self.plain) >= SHORTEST_INSIDE and self.plain.isalnum()
        start = "" if is_inside or not self.plain[:1].isalnum() else _START
        ways = []
        if self.whole:
            ways.append(_START + _any_of(self.whole) + _END)
        if self.heads:
            ways.append(_any_of(self.heads) + _END)
        ways.append(start + _loosely(self.plain))
        if is_exotic(self.typed):
            ways.append(_literally(self.typed))
        return _either(ways)

    @property
    def verbatim(self) -> str:
        """A pattern for this very word, in no other form and within no longer one."""
        start = _START if self.plain[:1].isalnum() else ""
        return start + spelled(self.typed) + (_END if self.plain[-1:].isalnum() else "")


def words(query: str) -> list[Word]:
    """All of them must be found."""
    typed = (word.strip(_AROUND_A_WORD) or word for word in query.split())
    return list(map(_word, dict.fromkeys(typed)))


@lru_cache(maxsize=64)
def patterns(query: str, verbatim: bool = False) -> tuple[str, ...]:
    r"""One for each word. They use PostgreSQL's \m and \M."""
    return tuple(word.verbatim if verbatim else word.pattern for word in words(query))


def spelled(text: str) -> str:
    """A pattern for this very text, whatever its accents, hyphens and spelling of umlauts."""
    text = " ".join(text.split())
    loose = _loosely(_plain(text))
    return _either([loose, _literally(text)]) if is_exotic(text) else loose


def is_exotic(text: str) -> bool:
    """Whether folding changes it in a way that the patterns don't know of, as with ½ or ™."""
    if text.isascii():
        return False
    is_known = re.fullmatch(_loosely(_plain(text)), text, re.IGNORECASE)
    return not is_known or not unicodedata.is_normalized("NFKC", text)


def finder(query: str) -> Callable[[str], bool]:
    """Whether a text holds all of the query's words."""
    matchers = cache(lambda is_rare: [_matcher((each,), is_rare) for each in patterns(query)])
    return lambda text: all(matcher.search(text) for matcher in matchers(_is_rare(text)))


def highlighted(
    text: str, found: Sequence[str], length: int, tidy: Callable[[str], str] = str
) -> SafeString:
    """About `length` characters around the first match, as HTML with the matches marked."""
    if not found:
        return SafeString(escape(_around(tidy(text[:EXCERPT_REACH]), None, length)))
    matcher = _matcher(tuple(found), _is_rare(text))
    text = tidy(_around(text, matcher, max(length, EXCERPT_REACH)))
    parts = [escape(part) for part in matcher.split(_around(text, matcher, length))]
    parts[1::2] = [f"<mark>{part}</mark>" for part in parts[1::2]]
    return mark_safe("".join(parts))


def _around(text: str, matcher: re.Pattern[str] | None, length: int) -> str:
    if len(text) <= length:
        return text
    first = matcher.search(text) if matcher else None
    if not first or first.end() <= length or first.start() <= length // 4:
        return shortened(text, length)
    earliest = first.start() - length // 4
    start = max(earliest, text.find(" ", earliest, first.start()) + 1)
    return f"…{shortened(text[start:], length)}"


@lru_cache(maxsize=256)
def _word(typed: str) -> Word:
    word = Word(typed, _plain(typed), whole=set(), heads=set())
    for form in forms(word.plain) if word.plain.isalpha() else ():
        shortest = SHORTEST_INSIDE if form.is_noun else SHORTEST_VERB_INSIDE
        if not form.key.isalpha() or len(form.key) < 2:
            continue
        if len(word.plain) >= SHORTEST_INSIDE and len(form.key) >= shortest:
            word.heads.add(form.key)
        else:
            word.whole.add(form.key)
    return word


def _plain(text: str) -> str:
    """The text itself where folding leaves nothing, or makes whole words of single signs."""
    plain = _JOINER.sub("", fold(text))
    return plain if 0 < len(plain) <= 2 * len(text) + 2 else text


def _loosely(plain: str) -> str:
    letters = _LETTER.findall(plain)
    pattern = ""
    for letter, following in zip(letters, [*letters[1:], ""], strict=False):
        pattern += _spellings(letter, _GAP)
        if letter.isalpha() and following.isalpha():
            pattern += _GAP
    return pattern


def _any_of(keys: Collection[str]) -> str:
    """Words that begin alike share that part, as each branch slows the search."""
    branches = [
        _spellings(letter) + _any_of([key.removeprefix(letter) for key in alike])
        for letter, alike in groupby(
            sorted(filter(None, keys)), lambda key: _LETTER.findall(key)[0]
        )
    ]
    if branches and "" in keys:
        return f"(?:{'|'.join(branches)})?"
    return _either(branches)


@lru_cache(maxsize=512)
def _spellings(letter: str, gap: str = "") -> str:
    """For "e" also é and è, and for "ue" also ü."""
    accented = "".join(each for each in _ACCENTED if fold(each) == letter)
    if len(letter) == 1:
        return f"[{letter}{accented}]" if accented and letter.isalnum() else _literally(letter)
    dotted = [] if letter == "ss" else [f"{letter[0]}\u0308"]
    return _either([f"[{accented}]", gap.join(map(_spellings, letter)), *dotted])


def _either(ways: Sequence[str]) -> str:
    return f"(?:{'|'.join(ways)})" if len(ways) > 1 else "".join(ways)


def _literally(text: str) -> str:
    return "".join(f"\\{each}" if each.isascii() and not each.isalnum() else each for each in text)


def _is_rare(text: str) -> bool:
    return not text.isascii() and bool(_ANY_RARE.search(text))


@lru_cache(maxsize=64)
def _matcher(found: tuple[str, ...], knows_rare: bool) -> re.Pattern[str]:
    """For most texts, signs such as ł and ’ are left out, as they are slow to compile."""
    either = re.sub(r"\\(.)", lambda sign: r"\b" if sign[1] in "mM" else sign[0], "|".join(found))
    if not knows_rare:
        either = _RARE_IN_A_CLASS.sub("", either.replace(_GAP, _PLAIN_GAP))
    return re.compile(f"({either})", re.IGNORECASE)
