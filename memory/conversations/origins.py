"""From a memory to the turn that it came from, and from a turn to its memories."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.db.models import Q

from memory.conversations import log, recollections
from memory.conversations.turns import Turn
from memory.query import lookup
from memory.query.memories import Memory
from memory.stores import codec
from memory.stores.declared import LONG_TERM, OBJECTS, PROPERTIES, SHORT_TERM
from memory.stores.models import ObjectTurn, TurnLink
from novaberg_admin.access.grants import Access


class Remembered(NamedTuple):
    """A turn with its memories, as far as they still exist."""

    turn: Turn
    made: list[Memory]
    """Those that it reinforced too."""
    recalled: list[Memory] | None
    """None if the log doesn't say."""


def origins(access: Access, memories: Sequence[Memory]) -> dict[str, Turn]:
    """By reference, the turn that made a memory."""
    firsts = {ref: ids[0] for ref, ids in turn_ids(access, memories).items() if ids}
    turns = log.turns(log.rows(access).filter(turn_id__in=firsts.values()).reverse())
    by_id = {turn.turn_id: turn for turn in turns}
    return {ref: by_id[turn_id] for ref, turn_id in firsts.items() if turn_id in by_id}


def origin(access: Access, memory: Memory) -> Turn | None:
    return origins(access, [memory]).get(memory.ref)


def with_memories(access: Access, turns: Sequence[Turn]) -> list[Remembered]:
    ids = {turn.turn_id for turn in turns} - {""}
    made = _made(access, ids)
    recalled = {
        turn_id: [f"{LONG_TERM.name}:{pk}" for pk in nodes]
        for turn_id, nodes in recollections.logged(access, ids).items()
    }
    wanted = {ref for refs in [*made.values(), *recalled.values()] for ref in refs}
    found = lookup.by_ref(access, wanted)

    def existing(refs: list[str]) -> list[Memory]:
        return list({found[ref].ref: found[ref] for ref in refs if ref in found}.values())

    return [
        Remembered(
            turn,
            existing(made[turn.turn_id]),
            existing(recalled[turn.turn_id]) if turn.turn_id in recalled else None,
        )
        for turn in turns
    ]


def turn_ids(access: Access, memories: Sequence[Memory]) -> dict[str, list[str]]:
    """By reference, the turns that made or reinforced a memory, the one that made it first."""
    found: list[tuple[str, str]] = []
    for carrier in (SHORT_TERM, PROPERTIES):
        refs = {memory.key: memory.ref for memory in memories if memory.carrier is carrier}
        rows = carrier.model.objects.of(access).filter(pk__in=refs).values_list("pk", "turn_id")
        found += [(refs[str(key)], turn) for key, turn in rows]
    if TurnLink.installed():
        found += _linked(memories)
    objects = {memory.id: memory.ref for memory in memories if memory.carrier is OBJECTS}
    turns = ObjectTurn.objects.of(access).filter(object_id__in=objects).order_by("written_at")
    found += [(objects[id_], turn) for id_, turn in turns.values_list("object_id", "turn_id")]
    ids: dict[str, list[str]] = {memory.ref: [] for memory in memories}
    for ref, turn in dict.fromkeys(found):
        if turn:
            ids[ref].append(turn)
    return ids


def _linked(memories: Sequence[Memory]) -> list[tuple[str, str]]:
    """Links have no pair. These lead from memories that are the pair's own."""
    kept = [memory for memory in memories if memory.carrier in (SHORT_TERM, LONG_TERM)]
    nodes = {memory.id: memory.ref for memory in kept if memory.carrier is LONG_TERM}
    own = Q(short_term_key__in=[memory.identity for memory in kept]) | Q(node_id__in=nodes)
    rows = TurnLink.objects.filter(own).order_by("written_at")
    links = list(rows.values_list("short_term_key", "node_id", "turn_id"))
    made = [(m.ref, turn) for m in kept for key, _node, turn in links if key == m.identity]
    return made + [(nodes[node], turn) for _key, node, turn in links if node in nodes]


def _made(access: Access, turn_ids: Collection[str]) -> dict[str, list[str]]:
    """References by turn. Links have no pair, so only a look-up tells which are the pair's own."""
    refs: dict[str, list[str]] = defaultdict(list)
    if TurnLink.installed():
        links = TurnLink.objects.filter(turn_id__in=turn_ids).order_by("pk")
        for turn_id, key, node_id in links.values_list("turn_id", "short_term_key", "node_id"):
            number = int(key.rpartition(":")[2]) if codec.is_key(key) else 0
            if node_id:
                refs[turn_id].append(f"{LONG_TERM.name}:{node_id}")
            elif key == codec.key_of(access.user_id, access.character_id, number):
                refs[turn_id].append(f"{SHORT_TERM.name}:{number}")
    for carrier in SHORT_TERM, PROPERTIES:
        own = carrier.model.objects.of(access).filter(turn_id__in=turn_ids).order_by("id")
        for turn_id, number in own.values_list("turn_id", "id"):
            refs[turn_id].append(f"{carrier.name}:{number}")
    return refs
