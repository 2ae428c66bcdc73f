"""Whether a word is an everyday one, by simplemma's dictionaries.

They know names too, so being listed proves nothing. But a name takes no ending except -s, and has
no twin in lower case.
"""

from collections.abc import Mapping
from functools import cache, lru_cache

GERMAN_ENDINGS = ("n", "en", "e", "er", "es")


@cache
def _lemmas(language: str) -> Mapping[str, str]:
    # The streamed form takes 25 MB for both languages, where the default takes 110 MB.
    from simplemma.strategies.dictionaries.stream_dictionary_factory import StreamDictionaryFactory

    return StreamDictionaryFactory().get_dictionary(language)


@lru_cache(maxsize=4096)
def is_everyday(word: str, english: bool) -> bool:
    lower = word.lower()
    if english:
        lemmas = _lemmas("en")
        return f"{lower}s" in lemmas and lemmas.get(lower, "").islower()
    lemmas, noun = _lemmas("de"), word.capitalize()
    return lemmas.get(lower, "").islower() or any(
        lemmas.get(noun + ending) == noun for ending in GERMAN_ENDINGS
    )
