"""Novaberg's writes."""

import time

from django.db.models import F
from django.utils.timezone import now

from memory.meaning import imitation
from memory.stores.models import Entity, Node
from tests import novaberg

PAIR = {"user_id": "bench", "character_id": "nova"}


def take_a_turn(curator):
    """Log it, keep it, reinforce older nodes, touch an entity, and promote it. Gives the node."""
    text = f"{curator.some_question()} {curator.some_question()}."
    embedding = imitation.embed(text).tolist()
    novaberg.turn(f"turn {time.time()}", text, curator.some_text(), **PAIR)
    hashed = novaberg.short_term(text, ttl=60, synced=False, embedding=embedding, **PAIR)
    reinforce(curator)
    Entity.objects.filter(pk=curator.entity).update(last_touched=now())
    return novaberg.node(
        text, source_key=hashed.key, embedding=embedding, themes=["Garten"], **PAIR
    )


def reinforce(curator):
    nodes = Node.objects.filter(pk__in=curator.random.sample(curator.nodes, 10))
    nodes.update(weight=F("weight") + 0.01, frequency=F("frequency") + 1)
