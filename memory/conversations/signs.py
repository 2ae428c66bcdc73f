"""Terms for what is no word, such as % or an emoji, so that the index can shortlist it too."""

import re

from memory.query import search

DISTINCT_TERMS = 4096
_SIGN = re.compile(r"[^\w\s]|_")


def terms(text: str) -> str:
    return " ".join(_terms(text))


def tsquery(query: str) -> str | None:
    """A word is found as it was typed or as it is folded, so either one's signs will do."""
    conditions = []
    for word in search.words(query):
        ways = [" & ".join(_terms(spelling)) for spelling in (word.typed, word.plain)]
        if all(ways) and not any(map(str.isalnum, word.typed + word.plain)):
            conditions.append(f"({' | '.join(ways)})")
    return " & ".join(conditions) or None


def _terms(text: str) -> set[str]:
    return {f"#{ord(sign) % DISTINCT_TERMS}" for sign in set(_SIGN.findall(text))}
