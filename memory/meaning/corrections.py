"""Whether a memory's old embedding will do for its new wording."""

from rapidfuzz import fuzz, process

from novaberg_admin.language.tokens import word_set

TYPO = 80
"""Two words that are this alike, in percent, count as one."""
MOST_WORDS_COMPARED = 200


def is_small(old: str, new: str) -> bool:
    """At most a third of the words have gone, and as few have come."""
    old_words, new_words = word_set(old), word_set(new)
    gone, come = list(old_words - new_words), list(new_words - old_words)
    respelled = 0
    if gone and come and len(gone) + len(come) <= MOST_WORDS_COMPARED:
        alike = process.cdist(gone, come, scorer=fuzz.ratio) >= TYPO
        respelled = int(min(alike.any(axis=0).sum(), alike.any(axis=1).sum()))
    changed = max(len(gone), len(come)) - respelled
    return 3 * changed <= max(len(old_words), len(new_words))
