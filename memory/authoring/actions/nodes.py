"""Making a node as Novaberg's promotion would."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from uuid import uuid4

from django.utils.timezone import now

from memory.meaning.model_check import vouched_vectors
from memory.meaning.vectors import Vector
from memory.meaning.weights import damped, undamped
from memory.query.memories import Memory
from memory.stores import hashes
from memory.stores.declared import LONG_TERM, SHORT_TERM
from memory.stores.models import Node
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.values import Values

OLLAMA_SECONDS = 20
USUAL_SALIENCE = 0.98
NEW_WEIGHT = damped(USUAL_SALIENCE)
# What promotion copies from a hash. Each has the same name there as its column has.
_MANNER = (
    *("observer", "emotion", "dimension", "kind", "direction", "intentions"),
    *("mode", "speech_style", "relationship", "tone"),
)


class Wording(NamedTuple):
    text: str
    vector: Vector


def embedded(texts: Sequence[str]) -> list[Wording]:
    """It asks Ollama, so call it before the action."""
    return list(map(Wording, texts, vouched_vectors(texts, OLLAMA_SECONDS))) if texts else []


def make_node(draft: Draft, wording: Wording, weight: float = NEW_WEIGHT, **fields: Any) -> int:
    """Gives its id. The worker forms its edges."""
    usual = {"dimension": "kontext", "emotion": "neutral", "written_at": now()}
    node = Node(
        source_key=f"novaberg_admin:{uuid4()}",
        text=wording.text,
        embedding=wording.vector.tolist(),
        raw_weight=undamped(weight),
        weight=weight,
        decayed_weight=weight,
        **usual | fields,
    )
    draft.insert(LONG_TERM, [node])
    return node.pk


def manner_of(memory: Memory) -> Values:
    """When, by whom and in what mood it was said, for a node that is made of it."""
    stored: dict[str, Any] = {}
    if memory.carrier is LONG_TERM:
        stored = dict(Node.objects.values(*_MANNER).get(pk=memory.id))
    elif memory.carrier is SHORT_TERM:
        with hashes.connected() as client:
            names = [str(Node.fields()[name].column) for name in _MANNER]
            values: Any = client.hmget(memory.key, names)
        for name, value in zip(_MANNER, values, strict=True):
            text = (value or b"").decode(errors="replace").replace("\0", "")
            stored[name] = text[: Node.fields()[name].max_length] or None
    stored |= {"written_at": memory.written_at, "arousal": memory.arousal}
    return {name: value for name, value in stored.items() if value is not None}
