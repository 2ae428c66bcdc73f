"""A word's base forms, and whether it is an everyday one, by simplemma's dictionaries.

They know names too, so being listed proves nothing. But a name takes no ending except -s, and has
no twin in lower case.
"""

from functools import lru_cache

from novaberg_admin.language import endings
from novaberg_admin.language.folding import fold
from novaberg_admin.language.wordbook import lemma_of

_NEVER_ON_A_NAME = (*endings.PLURAL, "es")
_RESPELLINGS = {"ae": "ä", "oe": "ö", "ue": "ü", "ss": "ß"}


@lru_cache(maxsize=20_000)
def lemmas(key: str, english: bool = False) -> frozenset[str]:
    """The folded base forms of a folded word: "gehen" for "ging". None for an unknown word."""
    return frozenset(map(fold, spelled_lemmas(key, english)))


def spelled_lemmas(key: str, english: bool) -> set[str]:
    spellings = _spellings(key)
    forms = spellings | {spelling.capitalize() for spelling in spellings}
    return {lemma for form in forms if (lemma := lemma_of(form, english))}


@lru_cache(maxsize=4096)
def with_umlauts(word: str) -> str:
    """Gives "enthält" for "enthaelt". A word that is right as it is stays, such as "neue"."""
    for spelling in [word, *sorted(_spellings(word))]:
        if lemma_of(spelling) or lemma_of(spelling.capitalize()):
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
        return bool(lemma_of(f"{word.lower()}s", english)) and has_lower_twin(word, english)
    noun = word.capitalize()
    return has_lower_twin(word, english) or any(
        lemma_of(noun + ending) == noun for ending in _NEVER_ON_A_NAME
    )


def has_lower_twin(word: str, english: bool) -> bool:
    """As "Essen" has in the verb "essen"."""
    return lemma_of(word.lower(), english).islower()


def is_noun(word: str) -> bool:
    """Whether a capitalised German word is a plain noun, in any of its forms."""
    lemma = lemma_of(word) or word
    return lemma not in (word, word.removesuffix("s")) or is_everyday(lemma, english=False)
