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
LONGEST_COMPOUND = 40

_loading = Lock()


class Form(NamedTuple):
    key: str
    """Folded."""
    is_noun: bool


def forms(key: str) -> set[Form]:
    """Of a folded word. A compound takes the forms of its last part, and a name sheds its ending."""
    if known := {*_listed(key, english=False), *_listed(key, english=True)}:
        return known
    guessed = {Form(stem, is_noun=False) for stem, _ending in endings.stems(key)}
    for cut in range(endings.SHORTEST_STEM, min(len(key), LONGEST_COMPOUND) - SHORTEST_HEAD + 1):
        if heads := [form.key for form in _listed(key[cut:], english=False) if form.is_noun]:
            return guessed | {Form(key[:cut] + head, is_noun=True) for head in heads}
    return guessed


def preload() -> None:
    """Loading takes seconds, which a worker can spend before it is asked."""
    forms("wort")
    forms("word")


def _listed(key: str, english: bool) -> Iterator[Form]:
    lemma_of = dictionary.entries(english)
    for lemma in dictionary.lemmas(key, english):
        with _loading:
            bucket = _by_lemma(english)[hash(lemma.encode()) % BUCKETS]
        for spelling in [lemma, *bucket.decode().splitlines()]:
            if spelling == lemma or lemma_of.get(spelling) == lemma:
                yield Form(fold(spelling), is_noun=not english and lemma[0].isupper())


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
