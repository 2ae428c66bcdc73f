"""The magnets of related memories: those of the same turn, and the nearest neighbours."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from memory.conversations import log
from memory.conversations.origins import turn_ids
from memory.conversations.turns import Turn
from memory.meaning.neighbours import nearest
from memory.query.filters import Filters
from memory.query.memories import Memory
from memory.query.selection import Selection
from memory.stores.declared import LONG_TERM, OBJECTS, SHORT_TERM
from memory.stores.models import TurnLink
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Carrier
from novaberg_admin.database import fetch
from novaberg_admin.errors import Unavailable

NEIGHBOURS = 8
LEAST_SIMILARITY = 0.5
# Embedding models differ in their scale, so a neighbour is also measured against the nearest.
WIDEST_GAP = 0.15
MOST_TURNS = 200
Vote = TypeVar("Vote", bound=Hashable)
Handle = int | str
"""A node's id, or a memory's identity."""


class Magnets(NamedTuple):
    """Those of another memory."""

    identity: str
    entity_ids: list[int]
    anchor_id: int | None
    themes: list[str]


def votes(group: list[Magnets], of: Callable[[Magnets], Iterable[Vote]]) -> Counter[Vote]:
    """How many of the group have each value."""
    return Counter(value for other in group for value in dict.fromkeys(of(other)) if value)


class Related:
    """Of several memories at once, so that their turns are read together."""

    def __init__(self, access: Access, memories: Sequence[Memory]) -> None:
        self.access, self.memories = access, memories
        self._magnets: dict[Handle, Magnets] = {}

    def same_turn(self, memory: Memory) -> list[Magnets]:
        """The other memories of the turn that made this one, or of all turns of an object."""
        handles = (handle for turn in self._turns[memory.ref] for handle in self._members[turn])
        return self._others(memory, handles)

    def origin(self, memory: Memory) -> Turn | None:
        return next(map(self._origins.get, self._turns[memory.ref]), None)

    def neighbours(self, memory: Memory) -> list[Magnets]:
        """The nearest first."""
        try:
            found = nearest(self.access, memory, NEIGHBOURS)
        except Unavailable:  # Redis holds a short-term entry's embedding; the text still tells
            return []
        least = max(LEAST_SIMILARITY, found[0].similarity - WIDEST_GAP) if found else 1
        ids = [neighbour.node_id for neighbour in found if neighbour.similarity >= least]
        self._load(ids)
        return self._others(memory, ids)

    def _others(self, memory: Memory, handles: Iterable[Handle]) -> list[Magnets]:
        found = {one.identity: one for one in map(self._magnets.get, handles) if one}
        return [one for identity, one in found.items() if identity != memory.identity]

    @cached_property
    def _turns(self) -> dict[str, list[str]]:
        """By reference, the turn that made each memory, or all turns of an object."""
        turns = turn_ids(self.access, self.memories)
        return {
            m.ref: turns[m.ref][-MOST_TURNS:] if m.carrier is OBJECTS else turns[m.ref][:1]
            for m in self.memories
        }

    @cached_property
    def _origins(self) -> dict[str, Turn]:
        firsts = [ids[0] for ids in self._turns.values() if ids]
        rows = log.rows(self.access).filter(turn_id__in=firsts).reverse()
        return {turn.turn_id: turn for turn in log.turns(rows)}

    @cached_property
    def _members(self) -> dict[str, list[Handle]]:
        turns = {turn for some in self._turns.values() for turn in some}
        entries = SHORT_TERM.model.objects.of(self.access).filter(turn_id__in=turns)
        rows = list(entries.values_list("turn_id", "pk"))
        if TurnLink.installed():
            # Links have no pair. `_load` keeps what they lead to within this one.
            links = TurnLink.objects.filter(turn_id__in=turns).order_by("written_at")
            rows += links.values_list("turn_id", "short_term_key", "node_id")
        members: dict[str, list[Handle]] = defaultdict(list)
        for turn, *handles in rows:
            members[turn] += filter(None, handles)
        self._load([handle for some in members.values() for handle in some])
        return members

    def _load(self, handles: Collection[Handle]) -> None:
        if not (missing := set(handles) - self._magnets.keys()):
            return
        ids = [handle for handle in missing if isinstance(handle, int)]
        keys = [handle for handle in missing if isinstance(handle, str)]

        def wanted(carrier: Carrier) -> str | None:
            by_key = "identity = ANY(%(keys)s::text[])"
            if carrier is LONG_TERM:
                return f"id = ANY(%(ids)s::int[]) OR {by_key}"
            return by_key if carrier is SHORT_TERM and keys else None

        others = Selection(self.access, Filters(), wanted, {"ids": ids, "keys": keys})
        sql = others.rows("store, id, identity, entity_ids, anchor_id, themes")
        rows = fetch(sql, others.params) if sql else []
        for store, id_, identity, entity_ids, anchor_id, themes in rows:
            self._magnets[identity] = Magnets(identity, entity_ids or [], anchor_id, themes or [])
            if store == LONG_TERM.name:
                self._magnets[id_] = self._magnets[identity]
