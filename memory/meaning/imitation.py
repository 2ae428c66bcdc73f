"""The demo's stand-in for a language model: texts lie close if they share words or a topic."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from zlib import crc32

import numpy as np

from memory.meaning.vectors import Vector, unit
from memory.stores.models.columns import DIMENSIONS
from novaberg_admin.language.tokens import words

_SOURCE = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
_LEXICON = tomllib.loads(_SOURCE)
_FILLERS = frozenset(_LEXICON["fillers"].split())
NAME = f"imitation {crc32(_SOURCE.encode()):08x}"
"""A demo that was embedded under another name is converted."""
STEM, WORDS_PER_TOPIC = 5, 16
COMMON, TOPICAL, VERBAL = 0.5, 0.55, 0.67
"""As with the real model, unrelated texts have a cosine near 0.26, and paraphrases near 0.8."""


def embed(text: str) -> Vector:
    telling = _telling(text)
    verbal = unit(_sum(sorted({word[:STEM] for word in telling})))
    topics = _sum([topic for word in telling for topic in _topics(word)])
    # A long text is also about what no topic covers, so a stray cue doesn't decide its meaning.
    topical = unit(topics + len(telling) / WORDS_PER_TOPIC * verbal[::-1])
    return unit(COMMON * _direction("") + TOPICAL * topical + VERBAL * verbal)


def are_related(first: str, second: str) -> bool:
    """Among many texts, some lie close by chance, though they share no word and no topic."""
    return not _features(first).isdisjoint(_features(second))


def _features(text: str) -> set[str]:
    return {feature for word in _telling(text) for feature in (word[:STEM], *_topics(word))}


def _telling(text: str) -> list[str]:
    return [word for word in words(text) if word not in _FILLERS]


@lru_cache(maxsize=20_000)
def _topics(word: str) -> list[str]:
    return [f"#{topic}" for topic, cues in _cues().items() if cues.search(word)]


def _sum(names: list[str]) -> Vector:
    return sum(map(_direction, names), np.zeros(DIMENSIONS, np.float32))


@lru_cache(maxsize=4096)
def _direction(name: str) -> Vector:
    # RandomState promises the same numbers in every version of numpy.
    return unit(np.random.RandomState(crc32(name.encode())).standard_normal(DIMENSIONS))


@cache
def _cues() -> dict[str, re.Pattern[str]]:
    return {name: re.compile("|".join(cues.split())) for name, cues in _LEXICON["topics"].items()}
