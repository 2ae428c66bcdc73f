import re
from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import chain
from math import exp
from random import Random
from statistics import median

import numpy as np
import orjson
import pytest
from django.utils import timezone

from memory.butler.queue import Queue
from memory.butler.suggestions import suggest
from memory.butler.suggestions.evidence import Evidence
from memory.butler.suggestions.knowledge import Knowledge
from memory.conversations.recollections import logged
from memory.demo import defects, load_demo
from memory.demo.load import generating, write_demo
from memory.demo.plan import DEMO, STORIES
from memory.demo.story import Story, Teller
from memory.meaning import imitation
from memory.meaning.sources import HASHES, SOURCES
from memory.meaning.vectors import hash_vector, stored_vectors
from memory.meaning.weights import damped
from memory.query import lookup
from memory.review import queues
from memory.review.examining import examine
from memory.stores import hashes
from memory.stores.models import Edge, Entity, LogRow, Node, ShortTermEntry, TurnLink
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Conflict
from novaberg_admin.mirror import mirrors
from novaberg_admin.web.paging import Paging
from tests import novaberg
from timeline.models import Entry
from timeline.periods import Precision

SMALL = STORIES[1]
PAIR = DEMO[0].pair
MATTERS = {"sache": "das Üben", "nebensache": "die Pause"}
GISTS = {
    "Jobverlust": "gekündigt",
    "Haustier krank": "Bruno hinkt",
    "Geldsorgen": "Nachzahlung|Gehalt|Nebenkosten",
    "Schlafprobleme": "Nacht wach",
    "Musikunterricht": "Frau Sommer|Cello",
    "trip abroad": "Norwegen|Lissabon",
}


def share(rows, holds):
    return sum(map(bool, map(holds, rows))) / len(rows)


def test_the_demo_is_like_a_real_store(stores):
    """One test, because each would load the demo anew. Half its size shows the same."""
    half = replace(DEMO[0], nodes=DEMO[0].nodes // 2, short_term=DEMO[0].short_term // 2)
    write_demo([half, *DEMO[1:]])
    nodes = list(Node.objects.filter(**PAIR))
    check_nodes(nodes)
    check_edges(nodes)
    check_stores()
    check_vectors()
    check_meaning(nodes)
    check_recall()
    check_first_card()
    load_demo()
    assert Node.objects.filter(**PAIR).count() == len(nodes)


def check_nodes(nodes):
    hers = [node for node in nodes if node.observer == "assistant"]
    impulses = LogRow.objects.filter(content__herkunft=LogRow.OWN_IMPULSE).values("turn_id")
    own = set(TurnLink.objects.filter(turn_id__in=impulses).values_list("node_id", flat=True))
    assert 0.92 < len(hers) / len(nodes) < 0.96
    assert 0.29 < share(hers, lambda node: node.pk in own) < 0.4
    assert 280 < median(len(node.text) for node in nodes) < 320
    assert len({node.text for node in nodes}) == len(nodes) >= 1000
    assert any("**" in node.text for node in nodes)
    assert 3.8 < median(node.weight for node in nodes) < 4 < 6 < max(n.weight for n in nodes)
    for node in nodes:
        days = (timezone.now() - node.reinforced_at).days
        assert node.written_at <= node.reinforced_at < timezone.now()
        assert node.weight == pytest.approx(damped(node.raw_weight))
        assert node.decayed_weight == pytest.approx(node.weight * exp(-0.0015 * days), rel=0.002)


def check_edges(nodes):
    by_id = {node.pk: node for node in nodes}
    edges = Edge.objects.filter(a_id__in=by_id)
    assert 7 * len(nodes) < edges.count() <= 10 * len(nodes)
    assert len(set(edges.values_list("b_id", flat=True))) > 100
    sample = edges.filter(reasons__contains=["entitaet"])[:200]
    assert len(sample) == 200
    for edge in sample:
        a, b = by_id[edge.a_id].weight, by_id[edge.b_id].weight
        pull = abs(a - b) * (0.444 if a <= b else 0.703)
        assert edge.raw_weight == pytest.approx(min(a, b) + 0.1 * (edge.layers - 1) + pull)


def check_first_card():
    access = Access.of_operator(**PAIR)
    [first] = Queue(access).page(Paging(limit=1)).items
    found = suggest(Evidence(Knowledge(access, [first]), first))
    sure = {one.label for one in chain(*found.values()) if one.sure}
    assert sure >= {"Anna", "Frau Yilmaz"}
    assert all(found.values())


def check_vectors():
    for source in SOURCES.values():
        keys = [str(pk) for pk in source.model.objects.values_list("pk", flat=True)]
        for key, wording in source.wordings(keys[:: 1 + len(keys) // 50]).items():
            if source is HASHES:
                stored = hash_vector(key)
            else:
                [stored] = stored_vectors(source.model.objects.all(), [int(key)])
            assert stored @ imitation.embed(wording.text) > 0.9999, wording.text


def check_meaning(nodes):
    texts = {node.text for node in nodes}
    texts = sorted(
        texts.union(ShortTermEntry.objects.filter(**PAIR).values_list("text", flat=True))
    )
    vectors = np.array([imitation.embed(text) for text in texts])
    cosines = (vectors @ vectors.T)[np.triu_indices(len(texts), 1)]
    assert 0.24 < np.median(cosines) < 0.33
    assert (cosines > 0.82).sum() < 40, "Novaberg would take those for the same."
    pulsars = vectors[["Atomuhr" in text for text in texts]]
    assert 0.75 < np.median(pulsars @ pulsars.T) < 0.85
    for gist, words in GISTS.items():
        nearest = np.argsort(-(vectors @ imitation.embed(gist)))[:5]
        assert any(re.search(words, texts[at]) for at in nearest), gist


def check_recall():
    access = Access.of_operator(**PAIR)
    turns = LogRow.objects.filter(**PAIR, kind=LogRow.TURN).order_by("written_at")
    gift = turns.get(content__user_prompt__startswith="Ich will Anna etwas")
    recalled = logged(access, turns.values_list("turn_id", flat=True))
    assert turns.first().turn_id not in recalled
    assert turns.last().turn_id in recalled
    assert Node.objects.filter(pk__in=recalled[gift.turn_id], text__contains="in Leipzig").exists()
    written = dict(Node.objects.filter(**PAIR).values_list("pk", "written_at"))
    for turn in turns.filter(turn_id__in=recalled):
        assert len(recalled[turn.turn_id]) <= 3
        assert all(written[pk] < turn.written_at for pk in recalled[turn.turn_id])


def check_stores():
    assert [model for model in mirrors() if not model.objects.exists()] == []
    assert set(Entry.objects.values_list("precision", flat=True)) == set(Precision.values)
    entries = ShortTermEntry.objects.filter(**PAIR)
    assert entries.count() > 50
    assert Node.objects.filter(source_key__in=entries.values("key")).exists()
    assert entries.filter(expires_at=ShortTermEntry.NEVER).count() == 1
    assert Entity.objects.filter(user_id="demo", name="Anna").count() == 1
    for name, original, _text in defects.TEXTS["duplicates"]:
        assert Entity.objects.filter(user_id="demo", name__in=[name, original]).count() == 2

    assert not TurnLink.objects.exclude(turn_id__in=LogRow.objects.values("turn_id")).exists()
    with hashes.connected() as redis:
        session = map(orjson.loads, redis.lrange("session:demo:nova:turns", 0, -1))
        assert 0 < redis.ttl("session:demo:nova:turns") <= 4 * 3600
    arousals = [item["arousal"] for item in session if item["rolle"] == "user"]
    assert arousals[2:4] == [0.8, 0.2]


def test_the_review_offers_what_is_planted_and_nothing_else(demo):
    examine()
    access = Access.of_operator(**PAIR)
    planted = {
        ("place", "Anna"): 9,
        ("place", "Der Nutzer arbeitet"): 2,
        ("place", "Hans wurde"): 2,
        ("number", "Bruno ist"): 2,
        ("negation", "Svenja mag"): 2,
        ("repeat", "Atomuhr"): 7,
        ("repeat", "nach Freiburg"): 3,
        ("repeat", "Cello"): 2,
        ("repeat", "Kaffee"): 2,
    }
    for case in queues.of_groups(access):
        texts = [memory.text for memory in lookup.memories(access, list(chain(*case.sides)))]
        [key] = [(why, words) for why, words in planted if why == case.reason and words in texts[0]]
        assert all(key[1] in text for text in texts)
        assert len(texts) >= planted.pop(key)
    assert not planted


def generated(seed, plan=SMALL):
    novaberg.wipe()
    with generating([plan], seed):
        pass
    return list(Node.objects.order_by("id").values_list("text", "themes"))


def test_a_seed_decides_the_memories(stores):
    assert generated(1) == generated(1) != generated(2)


def test_an_interrupted_load_leaves_nothing(stores):
    with pytest.raises(KeyboardInterrupt), generating([SMALL], seed=1):
        raise KeyboardInterrupt
    assert not Entity.objects.exists()
    assert hashes.digests() == {}


def test_rows_can_be_added_after_a_load(stores):
    generated(1)
    last = Entity.objects.latest("id").pk
    Entity.insert([added := Entity(user_id="demo", name="Neu")])
    assert added.pk == last + 1


def test_an_attached_store_is_refused(stores, settings):
    settings.EMBEDDED = False
    with pytest.raises(Conflict):
        load_demo()
    assert not Entity.objects.exists()


@pytest.mark.parametrize("now", ["2027-03-28T00:30Z", "2027-10-31T01:30Z", "2028-02-29T22:59Z"])
def test_it_loads_on_awkward_days(stores, monkeypatch, now):
    monkeypatch.setattr(timezone, "now", lambda: datetime.fromisoformat(now))
    assert len(generated(1, replace(STORIES[0], knowledge=5, files=3))) > 150


@pytest.mark.parametrize("plan", DEMO, ids=lambda plan: plan.story)
def test_no_notation_is_left_in_a_sentence(plan):
    story, random = Story(plan.story, date(2027, 5, 3)), Random(1)
    lines = [line for scene in story["scenes"] for line in scene["turns"]]
    lines += [line for chapter in story["chapters"] for line in chapter["beats"]]
    lines += story["musings"] + story["moments"]
    lines += story.parts.get("phrases", {}).values()
    for template in (text for line in lines * 5 for text in line if isinstance(text, str)):
        sentence = Teller(story, random, story.today, dict(MATTERS)).tell(template)
        assert not re.search(r"[][{}¦]|\w\||  | [,.]", f"{sentence.said}\n{sentence.remembered}")


def test_a_time_phrase_dates_its_sentence():
    story = Story("demo-nova", date(2027, 5, 3))
    told = [Teller(story, Random(seed), story.today).tell("{past}") for seed in range(200)]
    periods = {sentence.said: sentence.period for sentence in told}
    assert periods["gestern"] == (story.today - timedelta(1), "day")
    assert periods["am Freitag"] == (date(2027, 4, 30), "day")
    assert periods[""] is None


def test_every_beat_has_matters_to_think_about():
    story = Story("demo-nova", date(2027, 5, 3))
    themes = {beat[1].split(", ")[0] for chapter in story["chapters"] for beat in chapter["beats"]}
    assert themes == story["matters"].keys()
