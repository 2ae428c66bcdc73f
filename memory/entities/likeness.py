"""Which names probably mean the same. A pure rule that looks names up and never scans them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from memory.entities.spelling import typos
from novaberg_admin.language.endings import GENITIVE, stems
from novaberg_admin.language.folding import without_umlauts
from novaberg_admin.language.tokens import word_set

Name = tuple[str, ...]
"""As `tokens.words` gives it."""

MOST_FULL_NAMES = 4
"""A short name that fits more than these says nothing about any of them."""
LONGEST_FULL_NAME = 3
TITLES = word_set(
    "dr prof herr frau oma opa tante onkel familie der die das mein meine unser unsere"
)
LEGAL_FORMS = word_set("gmbh ag kg ug ev inc ltd")


class Reason(TextChoices):
    """The surest first."""

    SAME = "same", _("The same name")
    ALIAS = "alias", _("One is an alias of the other")
    SPELLING = "spelling", _("Another spelling")
    GENITIVE = "genitive", _("A genitive")
    TYPO = "typo", _("A typo")
    SHORT = "short", _("A short and a full name")


def alike(names: Collection[Name]) -> Iterator[tuple[Name, Name, Reason]]:
    """Pairs of different names, the surest reasons first. `names` must be quick to look in."""
    yield from ((*pair, Reason.SPELLING) for pair in _sharing(names, _letters))
    for name in names:
        for stem, _ending in stems(name[-1], GENITIVE):
            if (base := (*name[:-1], stem)) in names:
                yield base, name, Reason.GENITIVE
    yield from ((*pair, Reason.TYPO) for pair in _mistyped(names))
    for name, other in _sharing(names, _core):
        # Herr Berg isn't Frau Berg.
        if set(name) <= set(other) or set(other) <= set(name):
            yield name, other, Reason.SHORT
    yield from ((*pair, Reason.SHORT) for pair in _shortened(names))


def _letters(name: Name) -> str:
    """Numbers keep their separators: 1.12 isn't 11.2."""
    return without_umlauts("".join(word if word.isalpha() else f"{word} " for word in name))


def _core(name: Name) -> Name:
    """Without titles, and in any order: Dr. Anna Berg is Berg, Anna."""
    return tuple(sorted(w for w in name if w not in TITLES and w not in LEGAL_FORMS)) or name


def _sharing(names: Collection[Name], key: Callable[[Name], object]) -> Iterator[tuple[Name, Name]]:
    first: dict[object, Name] = {}
    for name in names:
        if (other := first.setdefault(key(name), name)) != name:
            yield other, name


def _mistyped(names: Collection[Name]) -> Iterator[tuple[Name, Name]]:
    near = defaultdict(list)
    for word, other in typos({word for name in names for word in name}):
        near[word].append(other)
    for name in names:
        for position, word in enumerate(name):
            for other in near.get(word, ()):
                if (variant := (*name[:position], other, *name[position + 1 :])) in names:
                    yield name, variant


def _shortened(names: Collection[Name]) -> Iterator[tuple[Name, Name]]:
    full_names = defaultdict(list)
    for name in names:
        for short in _short_forms(name):
            if short != name and short in names:
                full_names[short].append(name)
    for short, fitting in full_names.items():
        is_telling = len(fitting) <= MOST_FULL_NAMES
        yield from ((full, short) for full in fitting if is_telling or len(full[-1]) == 1)


def _short_forms(name: Name) -> set[Name]:
    parts = [word for word in name if word not in TITLES]
    if not 2 <= len(parts) <= LONGEST_FULL_NAME or not "".join(parts).isalpha():
        return set()
    given, family = parts[0], parts[-1]
    forms: set[Name] = {(given,), (given, family[0]), (given[0], family), (given, family)}
    # In "Annas Garten" the last word is no family name.
    if not given.endswith("s"):
        forms |= {(family,), *((title, family) for title in ("herr", "frau", "dr"))}
    return forms
