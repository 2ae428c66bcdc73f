from datetime import UTC, datetime, timedelta
from random import Random

import numpy as np
import pytest

from memory.meaning import stale_edges
from memory.meaning.routines import renew_edges
from memory.stores.models import Edge
from tests import novaberg
from tests.jobs import catch_up
from tests.real.stories import crowd, edges, learn, pending, post, strongest_weights, undo

QUESTIONS = ["Wie geht es dem Hund?", "Was wächst im Garten?", "Wann ist das Konzert?"]
THEMES = ["Garten", "Musik", "Hund", "Reise", "Arbeit", "Kochen", "Sterne"]


def recalled(real):
    return [
        [
            (node["hop"], round(node["score"], 6))
            for node in real.recall(text, hops=hops)["long_term"]
        ]
        for text in QUESTIONS
        for hops in (1, 3)
    ]


def change_something(real, random, nodes, entities, entries):
    refs = [f"lzg:{node.pk}" for node in random.sample(nodes, random.choice([1, 1, 3, 20]))]
    kind, *more = random.choice(
        [
            ("bindings/", {"refs": refs, "add_entities": [random.choice(entities)]}),
            ("bindings/", {"refs": refs, "remove_entities": [random.choice(entities)]}),
            ("bindings/", {"refs": refs, "add_themes": [random.choice(THEMES)]}),
            ("bindings/", {"refs": refs, "remove_themes": [random.choice(THEMES)]}),
            ("bindings/", {"refs": refs, "timeline": random.choice(entries)}),
            ("retirements/", {"refs": refs}),
            (f"timeline/{random.choice(entries)}/", {"start": "2026-03-20T10:00"}, "patch"),
        ]
    )
    body, *method = more
    response = real.curator.api(method[0] if method else "post", kind, body)
    assert response.status_code in (200, 409), response.content
    if (change := response.json().get("change")) and random.random() < 0.3:
        catch_up(renew_edges)
        undo(real, change)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_recall_equals_recall_after_her_own_rebuild(real, seed):
    random = Random(seed)
    entities = [novaberg.entity(name).pk for name in ("Anna", "Bruno", "Carla", "Doris")]
    start = datetime(2026, 3, 1, 23, tzinfo=UTC)
    entries = [
        novaberg.entry(
            f"Tag {day}", start=start + timedelta(day), precision=precision, type="ereignis"
        ).pk
        for day, precision in [(0, "day"), (9, "day"), (30, "day"), (1, "minute"), (8, "minute")]
    ]
    topics = [np.array(real.embed(text)) for text in QUESTIONS]
    nodes = crowd(random, 45, entities, THEMES, entries, topics)
    real.rebuild_edges()
    assert stale_edges.stale(real.access) == {}

    for _ in range(12):
        change_something(real, random, nodes, entities, entries)
        if random.random() < 0.7:
            catch_up(renew_edges)
    post(real, f"entities/{entities[0]}/merge/", {"sources": [entities[1]]})
    assert stale_edges.stale(real.access)
    catch_up(renew_edges)
    assert (pending(real), stale_edges.stale(real.access)) == (0, {})
    ours, our_strongest, our_recall = edges(), strongest_weights(10), recalled(real)

    real.rebuild_edges()
    hers = edges()
    for ends, (numbers, reasons) in ours.items():
        assert (numbers, reasons) == (pytest.approx(hers[ends][0], abs=1e-4), hers[ends][1])
    assert our_strongest == {
        source: pytest.approx(weights, abs=1e-4)
        for source, weights in strongest_weights(10).items()
    }
    assert all(our_recall)
    assert our_recall == recalled(real)


def test_a_binding_pulls_a_memory_in_and_unbinding_lets_it_go(real):
    cello = learn(real, "Anna spielt seit dem Winter Cello.", names=["Anna"], themes=["Musik"])
    tyres = learn(real, "Die Winterreifen liegen im Keller.", themes=["Auto"])
    question = "Welches Instrument spielt Anna?"
    assert real.recalled_ids(question) == [cello.pk]

    binding = {"refs": [f"lzg:{tyres.pk}"], "add_entities": cello.entity_ids}
    change = post(real, "bindings/", binding)["change"]
    catch_up()
    assert "Winterreifen" in real.say(question)

    undo(real, change)
    catch_up()
    assert real.recalled_ids(question) == [cello.pk]


def test_a_retired_nodes_edges_go_and_come_back_with_it(real):
    nodes = [
        learn(real, text, themes=["Alltag"])
        for text in (
            "Der Hund heißt Bruno.",
            "Die Miete steigt im Mai.",
            "Das Cello ist verstimmt.",
        )
    ]
    before = edges()
    change = post(real, "retirements/", {"refs": [f"lzg:{nodes[0].pk}"]})["change"]
    catch_up(renew_edges)
    assert Edge.objects.count() == 2
    undo(real, change)
    catch_up(renew_edges)
    assert edges().keys() == before.keys()
