"""All that the stores hold of a person, in each of the pairs that the account is granted."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from django.db.models import Q

from memory.query import lookup
from memory.query.memories import Memory
from memory.stores.models import Entity, LogRow
from memory.world.mentions import Mentions
from novaberg_admin.access.grants import Access
from novaberg_admin.access.pairs import siblings
from novaberg_admin.carriers import RETIRE
from novaberg_admin.journal.draft import MOST_ROWS


class Trace(NamedTuple):
    pair: Access
    memory: Memory
    kept: bool

    @property
    def can_go(self) -> bool:
        return self.memory.carrier.accepts(RETIRE) and self.memory.carrier.can_edit(self.pair)

    @property
    def goes(self) -> bool:
        return self.can_go and not self.kept


def traces(access: Access, mentions: Mentions, keep: Collection[str]) -> Iterator[Trace]:
    """Rows that all characters share count once, in the open pair."""
    for pair in siblings(access):
        kept = {memory.ref for memory in lookup.memories(pair, keep)}
        for memory in mentions.concerning(pair).first(MOST_ROWS + 1):
            if pair == access or not memory.carrier.is_shared:
                yield Trace(pair, memory, memory.ref in kept)


def remains(
    access: Access, mentions: Mentions, found: Iterable[Trace], recorded: int
) -> dict[str, int]:
    """What forgetting leaves, by store. `recorded` is the number of rows that it changes."""
    left = Counter(trace.memory.store for trace in found if not trace.goes)
    entities = Entity.objects.of(access).filter(active=True).exclude(pk=mentions.entity.pk)
    left["entity"] = entities.filter(summary__iregex=mentions.exact).count()
    if mentions.entity.active and not access.can_write_shared:
        left["entity"] += 1
    turns = sum(_turns(pair, mentions) for pair in siblings(access))
    return {**+left, "turns": turns, "journal": recorded}


def _turns(access: Access, mentions: Mentions) -> int:
    def says(role: str) -> Q:
        said = f"content__{role}__iregex"
        return Q((said, mentions.loose), (said, mentions.exact))

    turns = LogRow.objects.of(access).filter(kind=LogRow.TURN)
    return turns.filter(says("user_prompt") | says("response")).count()
