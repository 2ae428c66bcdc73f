from datetime import timedelta

import numpy as np
import pytest
from django.db.models import F

from memory.authoring.actions.keeping import hold
from memory.binding.actions.orders import carry_out
from memory.meaning.routines import renew_edges
from memory.stores.models import Edge, Node
from memory.stores.sync import sync
from tests.novaberg import fresh
from tests.real.stories import learn, post, undo

OLD, NEW = "Meine Schwester Anna wohnt in Ulm.", "Meine Schwester Anna wohnt in Neu-Ulm."
QUESTION = "Wo wohnt meine Schwester Anna?"


def recalled(real, question=QUESTION):
    found = real.recall(question)
    return {node["text"] for node in found["long_term"]} | set(found["short_term"])


def hear(real, text):
    real.say(text, salience=0.8, themes=["Anna"])
    real.promote()
    sync()


def let_pass(days):
    Node.objects.update(reinforced_at=F("reinforced_at") - timedelta(days=days))


def test_she_recalls_an_added_memory_and_it_has_her_edges(real):
    other = learn(real, "Der Zahnarzttermin wurde verschoben.", themes=["Anna"])
    post(real, "memories/", {"text": OLD, "themes": ["Anna"]})
    renew_edges()
    assert OLD in real.say(QUESTION)
    assert Edge.objects.filter(a__text=OLD, b=other).exists()
    real.fail(status=500)
    refused = real.curator.api("post", "memories/", {"text": NEW})
    assert (refused.status_code, Node.objects.count()) == (503, 2)
    assert "Ollama" in refused.json()["detail"]


def test_an_undone_memory_isnt_revived_by_what_she_hears(real):
    assert np.dot(real.embed(OLD), real.embed(NEW)) >= 0.82
    undo(real, post(real, "memories/", {"text": OLD})["change"])
    learn(real, NEW)
    assert recalled(real) == {NEW}


def test_a_replacement_holds_whichever_of_the_two_she_hears_again(real):
    old = learn(real, OLD, themes=["Anna"])
    made = post(real, "memories/", {"text": NEW, "replaces": [f"lzg:{old.pk}"]})
    assert recalled(real) == {NEW}
    hear(real, NEW)
    assert (fresh(old).active, Node.objects.get(pk=made["ref"][4:]).frequency > 1) == (False, True)
    hear(real, OLD)
    assert fresh(old).active, "Novaberg didn't revive it."
    carry_out()
    assert (recalled(real), Node.objects.count()) == ({NEW}, 2)


def test_she_recalls_the_parts_and_not_the_whole(real):
    parts = ["Anna kommt am 3. Juni.", "Anna reist am 9. Juni ab."]
    whole = learn(real, "Anna kommt am 3. Juni und reist am 9. Juni ab.")
    post(real, f"memories/lzg:{whole.pk}/split/", {"parts": [{"text": text} for text in parts]})
    assert recalled(real, "Wann kommt Anna, und wann reist sie ab?") == set(parts)


def test_a_pin_outlasts_her_decay_and_her_reinforcement(real):
    pinned, other = learn(real, OLD), learn(real, "Der Zahnarzttermin wurde verschoben.")
    change = post(real, "pins/", {"refs": [f"lzg:{pinned.pk}"]})["change"]
    hear(real, OLD)
    reinforced = fresh(pinned).weight
    assert reinforced > pinned.weight
    for _year in range(8):
        let_pass(365), hold(), real.decay()
    assert fresh(pinned).decayed_weight == pytest.approx(reinforced, rel=1e-4)
    assert (fresh(other).active, pinned.pk in real.recalled_ids(QUESTION)) == (False, True)
    undo(real, change)
    assert fresh(pinned).weight == reinforced
    let_pass(365), hold(), real.decay()
    assert fresh(pinned).decayed_weight < 0.6 * reinforced


def test_a_weight_lasts_and_is_undone_after_her_daily_run(real):
    node = learn(real, OLD)
    let_pass(400), real.decay()
    faded, refs = fresh(node).decayed_weight, [f"lzg:{node.pk}"]
    change = post(real, "weights/", {"refs": refs, "weight": 8})["change"]
    real.decay()
    assert 7.999 < fresh(node).decayed_weight < 8
    undo(real, change)
    assert fresh(node).decayed_weight == pytest.approx(faded, rel=1e-4)
    post(real, "weights/", {"refs": refs, "weight": 8})
    hear(real, OLD), real.decay()
    assert 8 < fresh(node).decayed_weight < 8.3


def test_a_pinned_entry_becomes_the_node_that_she_would_have_made(real):
    key = real.remember(OLD, themes=["Wohnort", "Anna"], names=["Anna"], emotion="freude")
    sync()
    change = post(real, "pins/", {"refs": [f"kzg:{key.rpartition(':')[2]}"]})["change"]
    unlike = {"id", "promoted_at", "reinforced_at", "decayed_at"}
    names = [name for name in Node.fields() if name not in unlike]
    ours = Node.objects.values(*names).get()
    undo(real, change)
    real.promote()
    hers = Node.objects.values(*names).get(active=True)
    assert np.allclose(ours.pop("embedding"), hers.pop("embedding"), atol=1e-5)
    assert abs(ours.pop("written_at") - hers.pop("written_at")) < timedelta(seconds=1)
    assert ours == {n: pytest.approx(v) if isinstance(v, float) else v for n, v in hers.items()}


def test_her_own_promotion_of_a_pinned_entry_makes_no_second_node(real):
    key = real.remember(OLD)
    sync()
    post(real, "pins/", {"refs": [f"kzg:{key.rpartition(':')[2]}"]})
    real.promote()
    assert real.recalled_ids(QUESTION) == [Node.objects.get().pk]
