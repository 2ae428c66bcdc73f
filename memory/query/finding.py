"""Themes by what was typed, for pickers and the search."""

from heapq import nsmallest

from memory.query import search
from memory.stores.vocabulary import Theme, vocabulary
from novaberg_admin.access.grants import Access
from novaberg_admin.language.folding import fold


def themes_named(access: Access, text: str, limit: int, inflected: bool = False) -> list[Theme]:
    """The closest first, and among those the most used."""
    typed, holds_words = fold(text), search.finder(text) if inflected else None
    found = [
        theme
        for theme in vocabulary(access).values()
        if theme.uses and (typed in theme.folded or (holds_words and holds_words(theme.name)))
    ]
    return nsmallest(
        limit, found, key=lambda t: (t.folded != typed, not t.folded.startswith(typed), -t.uses)
    )
