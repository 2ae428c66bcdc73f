"""Memories made by Novaberg herself, and larger stores written directly."""

import numpy as np

from memory.meaning.weights import damped
from memory.stores.models import Edge, Node
from memory.stores.sync import sync
from novaberg_admin.database import fetch
from tests import novaberg


def learn(real, text, **perceived):
    """A node by her own promotion."""
    key = real.remember(text, **perceived)
    real.promote()
    return Node.objects.get(source_key=key)


def learn_again(real, text):
    """A whole turn, since only that ties the new entry to the node that absorbs it."""
    real.say(text, salience=0.8, themes=["Anna"])
    real.promote()
    sync()


def post(real, path, data=None, method="post"):
    response = real.curator.api(method, path, data)
    assert response.status_code in (200, 201), response.content
    return response.json()


def correct(real, ref, text):
    return post(real, f"memories/{ref}/", {"text": text}, "patch")["change"]


def undo(real, change):
    return post(real, f"changes/{change}/undo/")["change"]


def pending(real):
    return real.curator.api("get", "pending/").json()["count"]


def crowd(random, count, entities, themes, anchors, topics):
    """Nodes of distinct weights, with random magnets, each near one of the topics' vectors."""
    noise = np.random.default_rng(random.randrange(2**32))
    nodes = []
    for number in range(count):
        raw = random.uniform(0.5, 4)
        vector = random.choice(topics) + noise.normal(0, random.uniform(0.01, 0.05), 768)
        nodes.append(
            novaberg.node(
                f"Erinnerung {number}",
                embedding=vector.astype("f4"),
                raw_weight=raw,
                weight=damped(raw),
                decayed_weight=damped(raw) * random.uniform(0.5, 1),
                entity_ids=random.sample(entities, random.choice([0, 0, 1, 1, 2])),
                themes=random.sample(themes, random.choice([0, 1, 2, 3])),
                anchor_id=random.choice([None, None, *anchors]),
            )
        )
    return nodes


def edges():
    """All stored edges by their ends, with weights rounded."""
    names = ["reasons", "shared_entity_ids", "shared_themes", "days_apart", "layers"]
    rows = Edge.objects.values_list("a", "b", "raw_weight", "weight", "similarity", *names)
    return {
        (a, b): (np.array([raw, weight, cosine or 0]), rest)
        for a, b, raw, weight, cosine, *rest in rows
    }


def strongest_weights(count):
    ranked = """SELECT knoten_a_id, (array_agg(gewicht_absolut ORDER BY gewicht_absolut DESC))[:%s]
        FROM lzg_kanten GROUP BY 1"""
    return dict(fetch(ranked, [count]))
