"""All forms of a word: "ging" and "gegangen" for "gehen", and the other way round."""

from collections.abc import Iterator
from typing import NamedTuple

from novaberg_admin.language import dictionary, endings
from novaberg_admin.language.folding import fold
from novaberg_admin.language.wordbook import forms_of, lemma_of

SHORTEST_HEAD = 4
SHORTEST_TWIN = 5
LONGEST_COMPOUND = 40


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


def _listed(key: str, english: bool) -> Iterator[Form]:
    lemmas = dictionary.spelled_lemmas(key, english)
    if not english:
        lemmas |= {verb for lemma in lemmas for verb in _verbs_behind(lemma)}
    for lemma in lemmas:
        spellings = {lemma, *forms_of(lemma, english)}
        if not english and lemma.islower():
            spellings |= {twin for twin in _near(spellings) if lemma in _verbs_behind(twin)}
        yield from (Form(fold(each), not english and lemma[0].isupper()) for each in spellings)


def _verbs_behind(word: str) -> set[str]:
    """The dictionary gives a word one lemma, so "verloren" and "stand" have lost their verbs."""
    if len(word) < SHORTEST_TWIN or not word.islower() or lemma_of(word) != word:
        return set()
    if lemma_of(f"{word}d"):  # Only an infinitive has this participle.
        return set()
    kin = (f"{word}est", f"{word.removesuffix('en')}st", word.removeprefix("ge"))
    return {lemma for each in kin if (lemma := lemma_of(each)).endswith("n")} - {word}


def _near(forms: set[str]) -> set[str]:
    """Where to look for such a word, from the forms that its verb has kept."""
    bare = {form.removesuffix("st").removesuffix("e") for form in forms}
    return {near for form in bare | forms for near in (form, f"{form}en", f"ge{form}")} - forms
