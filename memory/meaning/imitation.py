"""The demo's stand-in for a language model: texts lie close if they share words or a topic."""

import tomllib
from functools import cache, lru_cache
from pathlib import Path
from zlib import crc32

import numpy as np

from memory.meaning.vectors import Vector, unit
from memory.stores.models.columns import DIMENSIONS
from novaberg_admin.language.tokens import words

_LEXICON = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
NAME = f"imitation {crc32(_LEXICON.encode()):08x}"
"""A demo that was embedded under another name is converted."""
STEM = 5
COMMON, TOPICAL, VERBAL = 0.5, 0.55, 0.67
"""As with the real model, unrelated texts have a cosine near 0.26, and paraphrases near 0.8."""


def embed(text: str) -> Vector:
    fillers, topics = _lexicon()
    telling = [word for word in words(text) if word not in fillers]
    stems = {word[:STEM] for word in telling}
    about = [topic for word in telling for cue, topic in topics if word.startswith(cue)]
    parts = COMMON * _blend([""]) + TOPICAL * _blend(about) + VERBAL * _blend(sorted(stems))
    return unit(parts)


def _blend(names: list[str]) -> Vector:
    return unit(sum(map(_direction, names), np.zeros(DIMENSIONS, np.float32)))


@lru_cache(maxsize=2048)
def _direction(name: str) -> Vector:
    # RandomState promises the same numbers in every version of numpy.
    return unit(np.random.RandomState(crc32(name.encode())).standard_normal(DIMENSIONS))


@cache
def _lexicon() -> tuple[frozenset[str], list[tuple[str, str]]]:
    lexicon = tomllib.loads(_LEXICON)
    cues = [(cue, f"#{name}") for name, cues in lexicon["topics"].items() for cue in cues.split()]
    return frozenset(lexicon["fillers"].split()), cues
