"""All forms of a word: "ging" and "gegangen" for "gehen", and the other way round."""

from collections.abc import Iterator
from functools import cache
from threading import Lock
from typing import NamedTuple

from simplemma.strategies.dictionaries import dictionary_factory, frontcode

from novaberg_admin.language import dictionary, endings
from novaberg_admin.language.folding import fold

BUCKETS = 50_000
SHORTEST_HEAD = 4
SHORTEST_TWIN = 5
LONGEST_COMPOUND = 40

_loading = Lock()


class Form(NamedTuple):
    key: str
    """Folded."""
    is_noun: bool


def forms(key: str) -> set[Form]:
    """Of a folded word. A compound takes the forms of its last part, a name sheds its ending."""
    listed = {*_listed(key, english=False), *_listed(key, english=True)}
    if len({form.key for form in listed}) > 1:
        return listed
    shed = endings.stems(key, ["s"] if listed else endings.NOUN)
    guessed = listed | {Form(stem, is_noun=False) for stem, _ending in shed}
    for cut in range(endings.SHORTEST_STEM, min(len(key), LONGEST_COMPOUND) - SHORTEST_HEAD + 1):
        if heads := [form.key for form in _listed(key[cut:], english=False) if form.is_noun]:
            return guessed | {Form(key[:cut] + head, is_noun=True) for head in heads}
    return guessed


def preload() -> None:
    """Loading takes seconds, which a worker can spend before it is asked."""
    forms("wort")
    forms("word")


def _listed(key: str, english: bool) -> Iterator[Form]:
    lemmas = dictionary.spelled_lemmas(key, english)
    if not english:
        lemmas |= {verb for lemma in lemmas for verb in _verbs_behind(lemma)}
    for lemma in lemmas:
        spellings = _spellings(lemma, english)
        if not english and lemma.islower():
            spellings |= {twin for twin in _near(spellings) if lemma in _verbs_behind(twin)}
        yield from (Form(fold(each), not english and lemma[0].isupper()) for each in spellings)


def _spellings(lemma: str, english: bool) -> set[str]:
    with _loading:
        bucket = _by_lemma(english)[hash(lemma.encode()) % BUCKETS]
    lemma_of = dictionary.entries(english)
    return {lemma, *(form for form in bucket.decode().splitlines() if lemma_of.get(form) == lemma)}


def _verbs_behind(word: str) -> set[str]:
    """The dictionary gives a word one lemma, so "verloren" and "stand" have lost their verbs."""
    lemma_of = dictionary.entries()
    is_infinitive = f"{word}d" in lemma_of
    if (
        len(word) < SHORTEST_TWIN
        or not word.islower()
        or lemma_of.get(word) != word
        or is_infinitive
    ):
        return set()
    kin = (f"{word}est", f"{word.removesuffix('en')}st", word.removeprefix("ge"))
    return {lemma for each in kin if (lemma := lemma_of.get(each, "")).endswith("n")} - {word}


def _near(forms: set[str]) -> set[str]:
    """Where to look for such a word, from the forms that its verb has kept."""
    bare = {form.removesuffix("st").removesuffix("e") for form in forms}
    return {near for form in bare | forms for near in (form, f"{form}en", f"ge{form}")} - forms


@cache
def _by_lemma(english: bool) -> list[bytearray]:
    """The dictionary the other way round, as lines in buckets: a tenth of the size of a dict.

    simplemma's public ways to read all entries take 110 MB or 20 seconds, so we use its decoder.
    """
    data = dictionary_factory._read_decompressed("en" if english else "de")
    _is_reversed, _count, start = frontcode._read_header(data)
    buckets = [bytearray() for _ in range(BUCKETS)]
    for _position, form, lemma in frontcode._iter_records(data, start):
        if form != lemma:
            buckets[hash(lemma) % BUCKETS] += form + b"\n"
    return buckets
