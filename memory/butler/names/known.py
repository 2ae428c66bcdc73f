"""Mentions of known entities, and how far the words alone can be trusted."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from memory.butler.names import vocabulary
from memory.butler.names.index import Index, Match, longest
from memory.butler.names.words import Words
from novaberg_admin.language.dictionary import has_lower_twin, is_everyday, is_noun
from novaberg_admin.language.tokens import WORD, Token, key_of
from timeline.dates.phrases.lexicon import THE_USER

MAX_NAMESAKES = 5
BARE_VOWELS = str.maketrans("äöüÄÖÜøØłŁ", "aouAOUoOlL")
# What people leave out: "Die" Ärzte, Frankfurt "am Main", Node"."js, Goethestr"aße".
DISPENSABLE = re.compile(
    r"^(?:der|die|das|the) | (?:am|an der|im) \w+$| \(.*\)$| (?:gmbh|ag|e\. ?v\.|inc\.?|ltd\.?)$"
    r"|(?<=\w)[.'’-](?=\w)|(?<=str)a(?:ß|ss)e\b",
    re.IGNORECASE,
)


class Doubt(Enum):
    SHARED = auto()  # the name fits several entities
    COMMON = auto()  # it is well known as an everyday word
    NOUN = auto()  # it may be one, by its article or by the dictionary
    SIMILAR = auto()  # the text has another form or a longer name: "Berliner", "Anna-Lena"
    PART = auto()  # the text has only a part of the name


class Mention(NamedTuple):
    ids: tuple[int, ...]
    span: tuple[int, int]
    doubt: Doubt | None


class KnownNames:
    def __init__(self, names: Iterable[tuple[str, int]]) -> None:
        """Takes each name and each alias, with its entity's id."""
        names = list(names)
        self._whole = Index(names)
        self._variants = Index((one, id_) for name, id_ in names for one in _variants(name))
        self._parts = Index((part, id_) for name, id_ in names for part in _parts(name))

    def mentions(
        self, words: Words, visible: Callable[[set[int]], Collection[int]] = set
    ) -> list[Mention]:
        """Only the ids that `visible` keeps count, so that a hidden entity leaves no trace."""
        matches = [list(index.find(words)) for index in (self._whole, self._variants, self._parts)]
        seen = visible({id_ for some in matches for match in some for id_ in match.values})
        whole, variants, parts = (longest(_only(seen, some)) for some in matches)
        whole = [match for match in whole if not _is_grammar(words, match)]
        found = [_mention(words, match, _doubt(words, match)) for match in whole]
        taken = {index for match in whole for index in match.covered}
        for loose, doubt in ((variants, Doubt.SIMILAR), (parts, Doubt.PART)):
            for match in loose:
                written_as_name = words[match.first].capital or not words.cased
                plain = match.ending in ("", "s") and not taken.issuperset(match.covered)
                fits = plain and written_as_name and len(match.values) <= MAX_NAMESAKES
                if fits and not _is_grammar(words, match):
                    found.append(_mention(words, match, doubt))
        return found


def _only(ids: Collection[int], matches: list[Match[int]]) -> Iterator[Match[int]]:
    for match in matches:
        if values := tuple(id_ for id_ in match.values if id_ in ids):
            yield match._replace(values=values)


def _variants(name: str) -> set[str]:
    """Looser spellings, which may just as well be other words: "Wurzburg", "Ärzte"."""
    bare = name if name.isascii() else name.translate(BARE_VOWELS)
    return {bare, DISPENSABLE.sub("", name)} - {name}


def _parts(name: str) -> Iterator[str]:
    """The first name and the surname of what looks like a person's name."""
    parts = [part for part in WORD.findall(name) if key_of(part) not in vocabulary.BEFORE_A_NAME]
    if name not in parts and 1 <= len(parts) <= 3 and all(part[0].isupper() for part in parts):
        person = key_of(parts[0]) in vocabulary.FIRST_NAMES
        for part in {parts[0], parts[-1 if person else 0]}:
            if len(part) > 2 and not vocabulary.is_common(key_of(part)):
                yield part


def _mention(words: Words, match: Match[int], doubt: Doubt | None) -> Mention:
    return Mention(match.values, (words[match.first].start, words[match.last].end), doubt)


def _is_grammar(words: Words, match: Match[int]) -> bool:
    """Someone called Will is not meant by every "will"."""
    word = words[match.first]
    if match.first != match.last:
        return False
    if word.key in THE_USER or (match.ending and word.key in vocabulary.FUNCTION_WORDS):
        return True
    inflected = words.cased and match.ending not in ("", "s")
    return not word.capital and (word.key in vocabulary.FUNCTION_WORDS or inflected)


def _doubt(words: Words, match: Match[int]) -> Doubt | None:
    if len(match.values) > 1:
        return Doubt.SHARED
    word, following = words[match.last], words[match.last + 1]
    single = match.first == match.last
    if single and (
        vocabulary.is_common(word.key)
        or vocabulary.is_common(word.key.removesuffix(match.ending))
        or (words.cased and word.text.islower() and not _is_first_name(words, word))
        or len(word.key) < 2
        or word.key.isdigit()
    ):
        return Doubt.COMMON
    # "Andreas" is more often a man than something of Andrea's.
    other_name = match.ending == "s" and word.key in vocabulary.FIRST_NAMES
    hyphenated = "-" in (following.gap, words[match.first].gap)
    if match.ending not in ("", "s") or other_name or hyphenated or _in_longer_name(words, match):
        return Doubt.SIMILAR
    if match.last == match.first + 1 and words[match.first].key in vocabulary.ARTICLES:
        plain = is_everyday(word.text, english=True) if words.english else is_noun(word.text)
        return Doubt.NOUN if plain else None  # "Die Ärzte"
    # Before a first name, "die" is a pronoun or just colloquial.
    if not single or word.key.removesuffix(match.ending) in vocabulary.FIRST_NAMES:
        return None
    # "Am Bodensee" and "die USA" are names, but "ein" or "mein" comes before a plain noun.
    counted = words.before(match.first).key in vocabulary.DETERMINERS - vocabulary.ARTICLES
    name = word.text[: len(word.text) - len(match.ending)]
    return Doubt.NOUN if counted or is_everyday(name, words.english) else None


def _is_first_name(words: Words, word: Token) -> bool:
    """A short one in lower case may be an abbreviation, as "max." is."""
    listed = len(word.key) > 3 and word.key in vocabulary.FIRST_NAMES
    return listed and not has_lower_twin(word.text, words.english)


def _in_longer_name(words: Words, match: Match[int]) -> bool:
    following, previous = words[match.last + 1], words.before(match.first)
    if (
        previous.key in vocabulary.FIRST_NAMES
        and words[match.first].key not in vocabulary.FIRST_NAMES
    ):
        return words.english or words.opens_sentence(match.first - 1)
    if match.ending or not (following.capital and words.joins(match.last + 1)):
        return False
    # German capitalises every noun, but only one phrase can stand before the verb.
    genitive = words[match.last].key.endswith(("s", "x", "z")) and not words.english
    opening = words.opens_sentence(match.first) and not genitive
    in_english = words.english and not vocabulary.is_common(following.key)
    if following.key in vocabulary.SURNAMES or in_english or (opening and not words.english):
        return True
    # "Max Planck": after a first name stands a word that is neither a noun nor someone else.
    names = vocabulary.FIRST_NAMES
    unknown = following.key not in names and not vocabulary.is_common(following.key)
    return words[match.last].key in names and unknown and not is_noun(following.text)
