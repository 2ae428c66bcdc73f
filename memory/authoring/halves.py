"""Where a text that speaks of two times may be cut. A curator has the last word on the wording."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from django.utils.text import capfirst

from timeline.dates.phrases import Phrase
from timeline.periods import Period

_AND = r"(?:und|aber|doch|sowie|and|but)\s+"
# The best first. After a digit, a full stop is a date's.
_SEAMS = [r"(?<=\D[.!?])\s+|\n+", r";\s*", rf",\s*{_AND}", rf"\s+{_AND}", r"(?<=\.)\s+|,\s+"]


class Half(NamedTuple):
    text: str
    period: Period | None


def two_times(phrases: Sequence[Phrase]) -> list[Phrase]:
    """The first two, in the text's order, or none. Two readings of the same words are one."""
    found: list[Phrase] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.spans[0][0]):
        if not found or found[-1].spans[-1][1] <= phrase.spans[0][0]:
            found.append(phrase)
    return found[:2] if len(found) > 1 else []


def halves(text: str, phrases: Sequence[Phrase]) -> tuple[Half, Half]:
    """Without a seam between the two times, each half is the whole text."""
    if not (times := two_times(phrases)):
        return Half(text, None), Half(text, None)
    first, second = times
    between = first.spans[-1][1], second.spans[0][0]
    for pattern in _SEAMS:
        if seams := list(re.compile(pattern).finditer(text, *between)):
            head, tail = text[: seams[-1].start()], text[seams[-1].end() :]
            head += "" if head.endswith((".", "!", "?")) else "."
            return Half(head, first.period), Half(capfirst(tail), second.period)
    return Half(text, first.period), Half(text, second.period)
