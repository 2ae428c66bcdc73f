"""Words that look like the name of someone or somewhere that has no entity yet."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from memory.butler.names import vocabulary
from memory.butler.names.words import Words
from memory.stores.models import EntityType
from novaberg_admin.language.dictionary import is_everyday
from timeline.dates.phrases.lexicon import MEASURES

# German nouns are capitalised like names, but these endings give many of them away.
NOUN_ENDING = re.compile(
    r".{3,}(?:ung|heit|keit|schaft|tion|taet|nis|ismus|tum|ment|ik|ie|enz|anz|chen|zeit|tag|abend)"
    r"(?:en|n|e|s|se)?"
)
PLACE_LEADS = ("in", "nach", "aus")
PERSON_LEADS = ("mit", "bei", "von")


class NewName(NamedTuple):
    name: str
    type: str
    span: tuple[int, int]


def new_names(words: Words, known: Iterable[tuple[int, int]]) -> list[NewName]:
    """`known` holds the spans that have a meaning already."""
    taken = {offset for start, end in known for offset in range(start, end)}
    found: dict[str, NewName] = {}
    index = 0
    while index < len(words.all):
        last = index
        if words[index].start not in taken and (kind := _kind(words, index)):
            while last - index < 2 and _extends(words, index, last + 1):
                last += 1
            start, end = words[index].start, words[last].end
            name = words.text[start:end]
            if _is_genitive(words[last].key):
                name = name[:-1]
            if words[last].start not in taken and len(name) <= 60:
                found.setdefault(name.lower(), NewName(name, kind, (start, end)))
        index = last + 1
    return list(found.values())


def _is_genitive(key: str) -> bool:
    names = vocabulary.FIRST_NAMES
    return key not in names and key.endswith("s") and key[:-1] in names


def _kind(words: Words, index: int) -> str | None:
    word, lead = words[index], words.before(index).key
    if not word.capital or len(word.key) < 2 or word.key in vocabulary.TITLES:
        return None
    # In "seiner Frau Blumen", "Frau" is no title.
    titled = lead in vocabulary.TITLES and words.before(index - 1).key not in vocabulary.DETERMINERS
    if titled and word.key not in vocabulary.FUNCTION_WORDS:
        return EntityType.PERSON
    if vocabulary.is_common(word.key) or word.key in MEASURES:
        return None
    if word.key in vocabulary.FIRST_NAMES or _is_genitive(word.key):
        return EntityType.ANIMAL if lead in vocabulary.ANIMALS else EntityType.PERSON
    if not words.english and NOUN_ENDING.fullmatch(word.key) and lead not in PLACE_LEADS:
        return None
    if lead in vocabulary.ANIMALS:
        return EntityType.ANIMAL
    if lead in vocabulary.RELATIONS:
        return EntityType.PERSON
    if lead in ("namens", "heisst", "named", "called"):
        return EntityType.OTHER
    if words.english:
        if words.opens_sentence(index):
            return None
        return EntityType.PLACE if lead == "in" else EntityType.OTHER
    if lead not in PLACE_LEADS + PERSON_LEADS or is_everyday(word.text, english=False):
        return None
    if lead in PLACE_LEADS:
        return (
            None if re.search("(?:ung|heit|keit|tion|isch)(?:en)?$", word.key) else EntityType.PLACE
        )
    # After "mit", a plural in the dative is far more common than a name in -n.
    return None if word.key.endswith(("en", "rn", "ln")) else EntityType.OTHER


def _extends(words: Words, first: int, index: int) -> bool:
    word = words[index]
    if not word.capital or _is_genitive(words[index - 1].key):
        return False
    if word.gap == "-":
        return word.key in vocabulary.FIRST_NAMES or words.english
    if not words.joins(index):
        return False
    if word.key in vocabulary.SURNAMES:
        return True
    return (words.english or words.opens_sentence(first)) and not vocabulary.is_common(word.key)
