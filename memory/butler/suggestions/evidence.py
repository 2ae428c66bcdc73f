"""What there is to go on for one memory. Each part is looked up only when a source asks for it."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from itertools import islice
from typing import NamedTuple, TypeVar

from memory.bundles.filters import Filters
from memory.bundles.memories import Memory
from memory.bundles.neighbours import nearest
from memory.bundles.selection import Selection
from memory.bundles.turns import turn_ids
from memory.butler.names.known import Mention
from memory.butler.names.vocabulary import is_telling
from memory.butler.names.words import Words
from memory.butler.phrases import Phrase, find_phrases
from memory.butler.suggestions.knowledge import Knowledge
from memory.butler.suggestions.suggestion import Span
from memory.stores.declared import LONG_TERM, OBJECTS, SHORT_TERM
from memory.stores.models import TurnLink
from novaberg_admin.carriers import Carrier
from novaberg_admin.database import fetch
from novaberg_admin.errors import Unavailable

LONGEST_READ = 10_000
NEIGHBOURS = 8
LEAST_SIMILARITY = 0.5
# Embedding models differ in their scale, so a neighbour is also measured against the nearest.
WIDEST_GAP = 0.15
MOST_TURNS = 200
MOST_TELLING = 60
Vote = TypeVar("Vote", bound=Hashable)


class Magnets(NamedTuple):
    """Those of another memory."""

    entity_ids: list[int]
    anchor_id: int | None
    themes: list[str]


def votes(group: list[Magnets], of: Callable[[Magnets], Iterable[Vote]]) -> Counter[Vote]:
    """How many of the group have each value."""
    return Counter(value for other in group for value in dict.fromkeys(of(other)) if value)


class Evidence:
    def __init__(self, knowledge: Knowledge, memory: Memory) -> None:
        self.knowledge, self.access, self.memory = knowledge, knowledge.access, memory
        self.text = memory.full_text[:LONGEST_READ]

    def quote(self, *spans: Span) -> str:
        return " … ".join(" ".join(self.text[start:end].split())[:80] for start, end in spans[:3])

    @cached_property
    def words(self) -> Words:
        return Words(self.text)

    @cached_property
    def telling(self) -> dict[str, Span]:
        """The first words that could single out a title. In German, those are the nouns."""
        words = self.words
        nouns = (word for word in words.all if word.capital or words.english or not words.cased)
        found = {word.key: (word.start, word.end) for word in nouns if is_telling(word.key)}
        return dict(islice(found.items(), MOST_TELLING))

    @cached_property
    def mentions(self) -> list[Mention]:
        return self.knowledge.names.mentions(self.words)

    @cached_property
    def phrases(self) -> list[Phrase]:
        return find_phrases(self.text, self.memory.written_at)

    @cached_property
    def same_turn(self) -> list[Magnets]:
        """The other memories of the turn that made this one, or of all turns of an object."""
        turns = turn_ids(self.access, self.memory)
        turns = turns[-MOST_TURNS:] if self.memory.carrier is OBJECTS else turns[:1]
        if not turns:
            return []
        # Links have no pair. The selection below keeps what they lead to within this one.
        rows = TurnLink.objects.filter(turn_id__in=turns) if TurnLink.installed() else None
        links = [] if rows is None else list(rows.values_list("short_term_key", "node_id"))
        entries = SHORT_TERM.model.objects.of(self.access).filter(turn_id__in=turns)
        keys = [*(key for key, _node in links), *entries.values_list("pk", flat=True)]
        return list(self._magnets([node for _key, node in links if node], keys).values())

    @cached_property
    def neighbours(self) -> list[Magnets]:
        """The nearest first."""
        try:
            found = nearest(self.access, self.memory, NEIGHBOURS)
        except Unavailable:  # Redis holds a short-term entry's embedding; the text still tells
            return []
        least = max(LEAST_SIMILARITY, found[0].similarity - WIDEST_GAP) if found else 1
        ids = [neighbour.node_id for neighbour in found if neighbour.similarity >= least]
        magnets = self._magnets(ids, []) if ids else {}
        return [magnets[id_] for id_ in ids if id_ in magnets]

    def _magnets(self, node_ids: list[int], keys: list[str]) -> dict[int, Magnets]:
        def wanted(carrier: Carrier) -> str | None:
            by_key = "identity = ANY(%(keys)s::text[])"
            if carrier is LONG_TERM:
                return f"id = ANY(%(ids)s::int[]) OR {by_key}"
            return by_key if carrier is SHORT_TERM and keys else None

        others = Selection(self.access, Filters(), wanted, {"ids": node_ids, "keys": keys})
        sql = others.rows("identity, id, entity_ids, anchor_id, themes")
        rows = fetch(sql, others.params) if sql else []
        return {
            id_: Magnets(entity_ids or [], anchor_id, themes or [])
            for identity, id_, entity_ids, anchor_id, themes in rows
            if identity != self.memory.identity
        }
