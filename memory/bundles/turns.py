"""The conversation turn that a memory came from."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Q

from memory.bundles.memories import Memory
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


def turn_ids(access: Access, memory: Memory) -> list[str]:
    """The turns that made or reinforced the memory, the one that made it first."""
    carrier = memory.carrier
    ids: list[str] = []
    if carrier in (SHORT_TERM, PROPERTIES):
        ids += (
            carrier.model.objects.of(access).filter(pk=memory.key).values_list("turn_id", flat=True)
        )
    if carrier in (SHORT_TERM, LONG_TERM) and TurnLink.installed():
        # Links have no pair. These lead from a memory that is the pair's own.
        own = Q(short_term_key=memory.identity)
        links = TurnLink.objects.filter(own | Q(node_id=memory.id) if carrier is LONG_TERM else own)
        found = links.order_by("written_at").values_list("short_term_key", "turn_id")
        ids += [turn for key, turn in sorted(found, key=lambda link: link[0] != memory.identity)]
    if carrier is OBJECTS:
        turns = ObjectTurn.objects.of(access).filter(object_id=memory.id).order_by("written_at")
        ids += turns.values_list("turn_id", flat=True)
    return list(dict.fromkeys(filter(None, ids)))


def origin(access: Access, memory: Memory) -> Turn | None:
    ids = turn_ids(access, memory)[:1]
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
