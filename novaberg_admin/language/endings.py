"""German endings, for names and other words that no dictionary has."""

from collections.abc import Iterable, Iterator

SHORTEST_STEM = 3
GENITIVE = ("s", "es", "ns", "ens")
PLURAL = ("n", "en", "e", "er", "ern", "se", "nen")
NOUN = (*GENITIVE, *PLURAL)
ADJECTIVE = ("em", "en", "er", "es", "e")
VERB = ("e", "n", "t", "en", "et", "st", "te", "est", "ten", "ete", "eten")


def stems(word: str, endings: Iterable[str] = NOUN) -> Iterator[tuple[str, str]]:
    """Each way to read a folded word as a stem and an ending: "annas" as "anna" and "s"."""
    for ending in endings:
        if word.endswith(ending) and len(word) - len(ending) >= SHORTEST_STEM:
            yield word.removesuffix(ending), ending
