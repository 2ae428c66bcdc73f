"""One pair's memory, filled as Novaberg fills it: short-term hashes, nodes and their edges."""

import math
from collections import defaultdict, deque
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from random import Random
from typing import Any

from memory.demo.bulk import Bulk
from memory.demo.plan import Plan
from memory.demo.story import Story
from memory.demo.world import Calendar, Cast
from memory.meaning import imitation
from memory.meaning.sources import hash_text
from memory.meaning.vectors import Vector
from memory.stores import codec
from memory.stores.models import Edge, Node, TurnLink

LIFETIMES = [timedelta(7), timedelta(14), timedelta(30)]
SHORT_TERM_DAYS = 28
DECAY_PER_DAY, RETIRED_UNDER = 0.0015, 0.1
DIMENSION, KIND = "kontext", "episodisch"


@dataclass
class Memory:
    text: str
    at: datetime
    topic: str = ""
    entity_ids: list[int] = field(default_factory=list)
    themes: list[str] = field(default_factory=list)
    anchor_id: int | None = None
    observer: str = "user"
    emotion: str = "neutral"
    arousal: float = 0.2
    style: str = "locker"
    turn_id: str = ""


class Mind:
    def __init__(
        self, bulk: Bulk, plan: Plan, story: Story, cast: Cast, now: datetime, seed: int
    ) -> None:
        self.bulk, self.plan, self.story, self.cast, self.now = bulk, plan, story, cast, now
        self.random = Random(f"{seed} {plan.user_id} {plan.character_id}")
        self.calendar = Calendar(bulk, plan, story, cast, now)
        self.nodes = self.short_term = 0
        self._recent: dict[str, deque[dict[str, Any]]] = defaultdict(
            lambda: deque(maxlen=4 * plan.edges_per_node)
        )

    def embedding(self, text: str) -> Vector | None:
        return imitation.embed(text) if self.plan.embeddings else None

    def keep(self, memory: Memory, *, short: bool, long: bool) -> str:
        """Store it in either memory, or in both as twins, and return its short-term key."""
        number = int(memory.at.timestamp()) * 1000 + (self.nodes + self.short_term) % 1000
        key = codec.key_of(self.plan.user_id, self.plan.character_id, number)
        embedding = self.embedding(memory.text)
        if short:
            self._add_hash(
                key, memory, self.embedding(hash_text(memory.text, ", ".join(memory.themes)))
            )
        node_id = self._add_node(key, memory, embedding) if long else None
        if memory.turn_id and self.plan.logs_turns:
            link = {"turn_id": memory.turn_id, "short_term_key": key, "node_id": node_id}
            self.bulk.add(TurnLink, **link, written_at=memory.at)
        return key

    def _add_hash(self, key: str, memory: Memory, embedding: Vector | None) -> None:
        self.short_term += 1
        magnets = {name: getattr(memory, name) for name in ("entity_ids", "themes", "anchor_id")}
        as_in_a_node = {"dimension": DIMENSION, "kind": KIND, "speech_style": memory.style}
        as_in_a_node |= {"direction": "plateau", "frequency": "1"}
        fields: dict[str, Any] = {
            **self.plan.pair,
            **codec.encode(magnets, dict.fromkeys(codec.FIELDS)),
            codec.TEXT: memory.text,
            codec.OBSERVER: memory.observer,
            codec.SALIENCE: round(self.random.uniform(0.3, 0.95), 2),
            codec.WRITTEN: memory.at.timestamp(),
            **{str(Node.fields()[name].column): value for name, value in as_in_a_node.items()},
            "emotion": memory.emotion,
            "arousal": memory.arousal,
            "turn_id": memory.turn_id,
            "embedding": None if embedding is None else embedding.tobytes(),
        }
        ends = [memory.at + lifetime for lifetime in LIFETIMES]
        end = self.random.choice([end for end in ends if end > self.now + timedelta(hours=6)])
        self.bulk.redis.hset(key, mapping={n: v for n, v in fields.items() if v is not None})
        self.bulk.redis.expireat(key, end)

    def _add_node(self, key: str, memory: Memory, embedding: Vector | None) -> int:
        self.nodes += 1
        age, frequency = self.now - memory.at, 1 + int(self.random.expovariate(1.2))
        unused = min(age, timedelta(400)) * (self.random.random() if frequency > 1 else 1)
        weight = 0.12 + memory.arousal * self.random.lognormvariate(0.3, 0.9)
        decayed = weight * math.exp(-DECAY_PER_DAY * unused.days)
        node = self.bulk.add(
            Node,
            **self.plan.pair,
            source_key=key,
            observer=memory.observer,
            text=memory.text,
            embedding=embedding,
            dimension=DIMENSION,
            kind=KIND,
            raw_weight=weight,
            weight=weight,
            decayed_weight=decayed,
            frequency=frequency,
            active=decayed >= RETIRED_UNDER,
            written_at=memory.at,
            promoted_at=memory.at,
            reinforced_at=self.now - unused,
            themes=memory.themes,
            entity_ids=memory.entity_ids,
            anchor_id=memory.anchor_id,
            emotion=memory.emotion,
            arousal=memory.arousal,
            speech_style=memory.style,
        )
        recent = self._recent[memory.topic]
        for other in self.random.sample(list(recent), min(len(recent), self.plan.edges_per_node)):
            self._add_edge(node, other)
        recent.append(node)
        return int(node["id"])

    def _add_edge(self, a: dict[str, Any], b: dict[str, Any]) -> None:
        entity_ids = [each for each in a["entity_ids"] if each in b["entity_ids"]]
        themes = [each for each in a["themes"] if each in b["themes"]]
        similarity = float(a["embedding"] @ b["embedding"])
        reasons = ["embedding"] + ["entitaet"] * bool(entity_ids) + ["themen"] * bool(themes)
        weight = similarity * (1 + len(reasons)) / 4
        self.bulk.add(
            Edge,
            a_id=a["id"],
            b_id=b["id"],
            raw_weight=weight,
            weight=weight,
            written_at=a["written_at"],
            reasons=reasons,
            shared_entity_ids=entity_ids,
            shared_themes=themes,
            similarity=similarity,
            layers=len(reasons),
        )
