"""One pair's memory, filled as Novaberg fills it: short-term hashes and nodes."""

import math
from collections import deque
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from random import Random
from typing import Any, NamedTuple

from memory.demo.bulk import Bulk
from memory.demo.plan import Plan
from memory.demo.story import Story
from memory.demo.world import Calendar, Cast
from memory.meaning import imitation
from memory.meaning.sources import hash_text
from memory.meaning.weights import damped
from memory.stores import codec
from memory.stores.models import Node, TurnLink

LIFETIMES = [timedelta(7), timedelta(14), timedelta(30)]
SHORT_TERM_DAYS = 28
DECAY_PER_DAY, RETIRED_UNDER = 0.0015, 0.1
DIMENSION, KIND = "kontext", "episodisch"
USER, CHARACTER = "user", "assistant"
REINFORCEMENT, MOST_REINFORCED = 0.1, 20
TURNS_WITH_RECALL = 200


@dataclass
class Memory:
    text: str
    at: datetime
    observer: str = CHARACTER
    emotion: str = "neutral"
    arousal: float = 0.2
    style: str = "locker"
    turn_id: str = ""
    entity_ids: list[int] = field(default_factory=list)
    themes: list[str] = field(default_factory=list)
    anchor_id: int | None = None
    frequency: int = 0


class Prompt(NamedTuple):
    turn_id: str
    at: datetime
    text: str
    her_emotion: str


class Mind:
    def __init__(
        self, bulk: Bulk, plan: Plan, story: Story, cast: Cast, now: datetime, seed: int
    ) -> None:
        self.bulk, self.plan, self.story, self.cast, self.now = bulk, plan, story, cast, now
        self.random = Random(f"{seed} {plan.user_id} {plan.character_id}")
        self.calendar = Calendar(bulk, plan, story, cast, now)
        self.nodes = self.short_term = 0
        self.prompts: deque[Prompt] = deque(maxlen=TURNS_WITH_RECALL)

    def keep(self, memory: Memory, *, short: bool, long: bool) -> str:
        """Store it in either memory, or in both as twins, and return its short-term key."""
        number = int(memory.at.timestamp()) * 1000 + (self.nodes + self.short_term) % 1000
        key = codec.key_of(self.plan.user_id, self.plan.character_id, number)
        salience = round(self.random.uniform(0.93 if long else 0.4, 1), 2)
        if short:
            self._add_hash(key, memory, salience)
        node_id = self._add_node(key, memory, salience) if long else None
        if memory.turn_id:
            link = {"turn_id": memory.turn_id, "short_term_key": key, "node_id": node_id}
            self.bulk.add(TurnLink, **link, written_at=memory.at)
        return key

    def _add_hash(self, key: str, memory: Memory, salience: float) -> None:
        self.short_term += 1
        magnets = {name: getattr(memory, name) for name in ("entity_ids", "themes", "anchor_id")}
        encoded = codec.encode(magnets, dict.fromkeys(codec.FIELDS))
        embedding = imitation.embed(hash_text(memory.text, ", ".join(memory.themes)))
        as_in_a_node = {"dimension": DIMENSION, "kind": KIND, "speech_style": memory.style}
        as_in_a_node |= {"direction": "plateau", "frequency": "1"}
        fields: dict[str, Any] = {
            **self.plan.pair,
            **encoded,
            codec.TEXT: memory.text,
            codec.OBSERVER: memory.observer,
            codec.SALIENCE: salience,
            codec.WRITTEN: memory.at.timestamp(),
            **{str(Node.fields()[name].column): value for name, value in as_in_a_node.items()},
            "emotion": memory.emotion,
            "arousal": memory.arousal,
            "turn_id": memory.turn_id,
            "embedding": embedding.tobytes(),
        }
        ends = [memory.at + lifetime for lifetime in LIFETIMES]
        end = self.random.choice([end for end in ends if end > self.now + timedelta(hours=6)])
        self.bulk.redis.hset(key, mapping={n: v for n, v in fields.items() if v is not None})
        self.bulk.redis.expireat(key, end)

    def _add_node(self, key: str, memory: Memory, salience: float) -> int:
        self.nodes += 1
        age = self.now - memory.at
        # A few old memories have been reinforced again and again.
        frequency = memory.frequency or int(
            1 + min(self.random.expovariate(1) ** 2, MOST_REINFORCED) * min(age.days / 90, 1)
        )
        unused = age * self.random.random() if frequency > 1 else age
        raw_weight = salience + REINFORCEMENT * (frequency - 1)
        weight = damped(raw_weight)
        decayed = weight * math.exp(-DECAY_PER_DAY * unused.days)
        node = self.bulk.add(
            Node,
            **self.plan.pair,
            source_key=key,
            observer=memory.observer,
            text=memory.text,
            embedding=imitation.embed(memory.text),
            dimension=DIMENSION,
            kind=KIND,
            raw_weight=raw_weight,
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
        return int(node["id"])
