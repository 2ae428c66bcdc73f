"""Search words as patterns that PostgreSQL and Python read alike."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from html import escape

from django.utils.safestring import SafeString, mark_safe

from novaberg_admin.language.folding import match_key

LONGEST_QUERY = 200
SHORTEST_INSIDE = 5
"""From this length on a word is found within compounds too, such as Garten in Kleingarten."""

_SPELLINGS = {
    **dict.fromkeys(["ä", "ae"], "(?:ä|ae|a\u0308)"),
    **dict.fromkeys(["ö", "oe"], "(?:ö|oe|o\u0308)"),
    **dict.fromkeys(["ü", "ue"], "(?:ü|ue|u\u0308)"),
    **dict.fromkeys(["ß", "ss"], "(?:ß|ss)"),
    "é": "[eé]",
}
# Each further spelling costs a trigram index some of its grip, so texts are searched with fewer.
_NAME_SPELLINGS = _SPELLINGS | {"e": "[eéèê]"}
# Inflection can give a stem's last a, o or u an umlaut: Haus, Häuser; Apfel, Äpfel.
_INFLECTED = {
    vowel: f"(?:{'|'.join(alike)})"
    for alike in (("a", "ä", "ae"), ("o", "ö", "oe"), ("u", "ü", "ue"))
    for vowel in alike
}
_LAST_VOWEL = re.compile(r"(.*?)(ae|oe|ue|[aouäöü])(u?[^aeiouäöü]*(?:e[lnr])?)")
_ENDING = "(?:e|ed|em|en|ens|er|ern|es|est|et|ing|n|nen|s|se|sen|ses|st|t|te|ten)?"
# The ways to read a word as a stem and an ending. The riskier the ending, the longer the stem.
_READINGS = [
    re.compile(reading)
    for reading in (
        r"(.{3,})(?:e|em|en|er|es)",
        r"(.{4,})(?:s|ens|ern|ed|ing)",
        r"(.{3,}[lr])n",
        r"(.{3,}in)nen",
        r"(.{2,}s)(?:se|sen|ses)",
        r"(.{5,}?)(?:t|te|ten|st)",
        r"ge(.{3,}?)(?:t|et)",
    )
]
_LETTERS = re.compile("ae|oe|ue|ss|.", re.DOTALL)


def spelled(text: str) -> str:
    """A pattern for this very text, however its umlauts are spelled."""
    return _or_as_typed(_pattern(match_key(text), _NAME_SPELLINGS), " ".join(text.split()))


def patterns(query: str) -> list[str]:
    r"""One for each word, all of which must be found. They use PostgreSQL's \m and \M."""
    words = (word.strip("\"'„“”.,;:!?()…") or word for word in query.split())
    found = (_or_as_typed(_word_pattern(match_key(word)), word) for word in words)
    return list(dict.fromkeys(found))


def core(pattern: str) -> str:
    """Without its word bounds and endings. It finds more, but a trigram index gets a grip on it."""
    return _with_bounds(pattern.replace(_ENDING, ""), "")


def finder(query: str) -> Callable[[str], bool]:
    """Whether a text holds all of the query's words."""
    matchers = [_matcher((pattern,)) for pattern in patterns(query)]
    return lambda text: all(matcher.search(text) for matcher in matchers)


def highlighted(text: str, found: Sequence[str], length: int) -> SafeString:
    """Up to `length` characters around the first match, as HTML with the matches marked."""
    if not found:
        return SafeString(escape(text if len(text) <= length else text[:length] + "…"))
    matcher = _matcher(tuple(found))
    first = matcher.search(text)
    start = first.start() - length // 4 if first and first.end() > length else 0
    excerpt = "…" * (start > 0) + text[start : start + length] + "…" * (len(text) > start + length)
    parts = [escape(part) for part in matcher.split(excerpt)]
    parts[1::2] = [f"<mark>{part}</mark>" for part in parts[1::2]]
    return mark_safe("".join(parts))


@lru_cache(maxsize=1024)
def _word_pattern(word: str) -> str:
    literal = re.sub("e$", "[eé]", _pattern(word, _SPELLINGS))
    if word[0].isalnum() and len(word) < SHORTEST_INSIDE:
        literal = rf"\m{literal}"
    if not word.isalpha() or len(word) < 3:
        return literal
    stems = [found[1] for reading in _READINGS if (found := reading.fullmatch(word))]
    # A last s or t may as well belong to the stem: Baumhaus, Baumhäuser.
    stems += [word] * (not stems or word.endswith(("s", "t")))
    stem = "|".join(map(_stem_pattern, dict.fromkeys(stems)))
    forms = [rf"\m(?:{stem}){_ENDING}\M", literal]
    if word.endswith(("en", "ln", "rn")):
        forms.append(rf"\mge(?:{stem})e?t\M")
    return f"(?:{'|'.join(forms)})"


def _stem_pattern(stem: str) -> str:
    if not (parts := _LAST_VOWEL.fullmatch(stem)):
        return _pattern(stem, _SPELLINGS)
    return _pattern(parts[1], _SPELLINGS) + _INFLECTED[parts[2]] + _pattern(parts[3], _SPELLINGS)


def _or_as_typed(pattern: str, text: str) -> str:
    """Normalising makes m² m2, and lowering İ adds a mark, but the stored text has neither."""
    key = match_key(text)
    is_plain = key == text.lower() and len(key) == len(text)
    return pattern if is_plain else f"(?:{pattern}|{_pattern(text, _SPELLINGS)})"


def _pattern(text: str, spellings: dict[str, str]) -> str:
    return "".join(spellings.get(part) or _escaped(part) for part in _LETTERS.findall(text))


def _escaped(character: str) -> str:
    return f"\\{character}" if character.isascii() and not character.isalnum() else character


@lru_cache(maxsize=64)
def _matcher(found: tuple[str, ...]) -> re.Pattern[str]:
    either = _with_bounds("|".join(found), r"\b")
    return re.compile(f"({either})", re.IGNORECASE)


def _with_bounds(pattern: str, bound: str) -> str:
    return re.sub(r"\\(.)", lambda found: bound if found[1] in "mM" else found[0], pattern)
