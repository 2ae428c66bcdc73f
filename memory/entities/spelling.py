"""How words resemble each other. Nothing here compares all words with all others."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import combinations

from rapidfuzz.distance import OSA

SHORTEST_WITH_SLIP = 4
SHORTEST_WITH_OTHER_LETTER = 5
LONGEST_WORD = 40
CROWD = 20
"""Where more words than this are alike, they are a series and no typos."""

_DOUBLED = re.compile(r"(.)\1+")


def typos(vocabulary: Collection[str]) -> Iterator[tuple[str, str]]:
    """The pairs of words that are one slip of the finger apart."""
    by_initial: dict[str, list[str]] = defaultdict(list)
    for word in vocabulary:
        if len(word) <= LONGEST_WORD and word.isalpha():
            by_initial[word[0]].append(word)
    for block in by_initial.values():
        yield from (pair for pair in sorted(_close_pairs(block)) if _is_typo(*pair))


def _close_pairs(block: list[str]) -> set[tuple[str, str]]:
    """Words that are one edit apart become equal when each loses one letter at most."""
    first: dict[str, str] = {word: word for word in block}
    shared: dict[str, set[str]] = defaultdict(set)
    for word in block:
        for position in range(1, len(word)):
            rest = word[:position] + word[position + 1 :]
            if (other := first.setdefault(rest, word)) is not word:
                shared[rest].update((word, other))
    groups = (sorted(group) for group in shared.values() if len(group) <= CROWD)
    return {pair for group in groups for pair in combinations(group, 2)}


def _is_typo(one: str, other: str) -> bool:
    longest = max(len(one), len(other))
    if longest < SHORTEST_WITH_SLIP or OSA.distance(one, other) != 1:
        return False
    if sorted(one) == sorted(other) or _DOUBLED.sub(r"\1", one) == _DOUBLED.sub(r"\1", other):
        return True
    # Another ending makes another word: Maria and Mario, Martin and Martina.
    return min(len(one), len(other)) >= SHORTEST_WITH_OTHER_LETTER and one[-1] == other[-1]
