"""The conversation turn that a memory came from."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Q

from memory.query.memories import Memory
from memory.stores.declared import LONG_TERM, OBJECTS, PROPERTIES, SHORT_TERM
from memory.stores.models import LogRow, ObjectTurn, TurnLink
from novaberg_admin.access.grants import Access


@dataclass(frozen=True)
class Turn:
    turn_id: str
    at: datetime
    prompt: str
    """Empty where the character spoke first."""
    response: str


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


def origin(access: Access, memory: Memory) -> Turn | None:
    ids = turn_ids(access, [memory])[memory.ref][:1]
    row = (
        LogRow.objects.of(access)
        .filter(kind=LogRow.TURN, turn_id__in=ids)
        .order_by("written_at")
        .first()
    )
    return spoken(row) if row else None


def spoken(row: LogRow) -> Turn | None:
    if not isinstance(row.content, dict):
        return None
    spoke_first = row.content.get("herkunft") == LogRow.OWN_IMPULSE
    prompt = "" if spoke_first else _text(row.content.get("user_prompt"))
    return Turn(row.turn_id, row.written_at, prompt, _text(row.content.get("response")))


def _text(value: Any) -> str:
    return value if isinstance(value, str) else ""
