"""The word lists of `lexicon.toml`."""

import tomllib
from pathlib import Path

_SOURCE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _listed(name: str) -> frozenset[str]:
    return frozenset(_SOURCE[name].split())


def _named(lists: dict[str, str]) -> dict[str, str]:
    return {word: name for name, words in lists.items() for word in words.split()}


FILLERS, USER, PRONOUNS = _listed("fillers"), _listed("user"), _listed("pronouns")
TITLES, TELLING, RELATIVES = _listed("titles"), _listed("telling"), _listed("relatives")
NEGATIONS, PAST, WISHES = _listed("negations"), _listed("past"), _listed("wishes")
ARTICLES, TOWARDS, ORIGINS = _listed("articles"), _listed("towards"), _listed("origins")
NAMES, NO_PLACES, REGIONS = _listed("names"), _listed("no_places"), _listed("regions")
MONTHS, WEEKDAYS, DAYS = _listed("months"), _listed("weekdays"), _listed("days")
HABITUAL, CLOCK, UNIQUE = _listed("habitual"), _listed("clock"), _listed("unique")
TELLERS, INDEFINITE, BEING = _listed("tellers"), _listed("indefinite"), _listed("being")
NUMBERS, WHEREABOUTS = _named(_SOURCE["numbers"]), _named(_SOURCE["whereabouts"])
SYNONYMS = _named({line.split()[0]: line for line in _SOURCE["synonyms"]})
OPPOSITES = frozenset(frozenset(line.split()) for line in _SOURCE["opposites"])
