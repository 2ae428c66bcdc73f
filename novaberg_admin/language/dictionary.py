"""A word's base forms, and whether it is an everyday one, by simplemma's dictionaries.

They know names too, so being listed proves nothing. But a name takes no ending except -s, and has
no twin in lower case.
"""

from collections.abc import Mapping
from functools import cache, lru_cache
from threading import Lock

from novaberg_admin.language import endings
from novaberg_admin.language.folding import fold

_NEVER_ON_A_NAME = (*endings.PLURAL, "es")
_RESPELLINGS = {"ae": "ä", "oe": "ö", "ue": "ü", "ss": "ß"}

_loading = Lock()


def entries(english: bool = False) -> Mapping[str, str]:
    """Each listed form's lemma."""
    with _loading:
        return _loaded("en" if english else "de")


@cache
def _loaded(language: str) -> Mapping[str, str]:
    # The streamed form takes 25 MB for both languages, where the default takes 110 MB.
    from simplemma.strategies.dictionaries.stream_dictionary_factory import StreamDictionaryFactory

    return StreamDictionaryFactory().get_dictionary(language)


@lru_cache(maxsize=20_000)
def lemmas(key: str, english: bool = False) -> frozenset[str]:
    """The folded base forms of a folded word: "gehen" for "ging". None for an unknown word."""
    return frozenset(map(fold, spelled_lemmas(key, english)))


def spelled_lemmas(key: str, english: bool) -> set[str]:
    known, spellings = entries(english), _spellings(key)
    forms = spellings | {spelling.capitalize() for spelling in spellings}
    return {lemma for form in forms if (lemma := known.get(form))}


@lru_cache(maxsize=4096)
def with_umlauts(word: str) -> str:
    """Gives "enthält" for "enthaelt". A word that is right as it is stays, such as "neue"."""
    for spelling in [word, *sorted(_spellings(word))]:
        if entries().get(spelling) or entries().get(spelling.capitalize()):
            return spelling
    return word


def _spellings(key: str) -> set[str]:
    spellings = {key}
    for plain, letter in _RESPELLINGS.items():
        spellings |= {
            spelling.replace(plain, letter, count) for spelling in spellings for count in (1, -1)
        }
    return spellings


@lru_cache(maxsize=4096)
def is_everyday(word: str, english: bool) -> bool:
    if english:
        return f"{word.lower()}s" in entries(english) and has_lower_twin(word, english)
    known, noun = entries(), word.capitalize()
    return has_lower_twin(word, english) or any(
        known.get(noun + ending) == noun for ending in _NEVER_ON_A_NAME
    )


def has_lower_twin(word: str, english: bool) -> bool:
    """As "Essen" has in the verb "essen"."""
    return entries(english).get(word.lower(), "").islower()


def is_noun(word: str) -> bool:
    """Whether a capitalised German word is a plain noun, in any of its forms."""
    lemma = entries().get(word, word)
    return lemma not in (word, word.removesuffix("s")) or is_everyday(lemma, english=False)
