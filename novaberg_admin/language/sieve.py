"""Of tens of thousands of names, the few that a text may hold. It takes milliseconds."""

import re
from collections.abc import Iterable, Sequence

_BARE = {"ä": "a", "ö": "o", "ü": "u", "ß": "ss", "e": ""}
_UNUSUAL = re.compile(r"[^a-z0-9 \0]")
_ANY = "?"


def sifted(names: Sequence[str], words: Iterable[str]) -> list[int]:
    """The positions of at least those names that have one of these folded words.

    An umlaut may be spelled out or left bare. A name with an accent or a sign always passes.
    """
    wanted = {_ANY, *map(_skeleton, words)}
    # All at once, as folding each would take ten times as long.
    skeletons = _UNUSUAL.sub(f" {_ANY} ", _skeleton("\0".join(names).lower())).split("\0")
    return [
        position
        for position, skeleton in enumerate(skeletons if names else ())
        if skeleton in wanted or (" " in skeleton and not wanted.isdisjoint(skeleton.split(" ")))
    ]


def _skeleton(text: str) -> str:
    for letter, bare in _BARE.items():
        text = text.replace(letter, bare)
    return text
