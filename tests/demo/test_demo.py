import re
from dataclasses import replace
from datetime import date, datetime, timedelta
from random import Random

import numpy as np
import orjson
import pytest
from django.utils import timezone

from memory.demo import defects, load_demo
from memory.demo.load import generating
from memory.demo.plan import DEMO
from memory.demo.story import Story, Teller
from memory.stores import hashes
from memory.stores.models import Entity, LogRow, Node, ShortTermEntry, TurnLink
from novaberg_admin.errors import Conflict
from novaberg_admin.mirror import mirrors
from tests import novaberg
from timeline.models import Entry
from timeline.periods import Precision

SMALL = replace(DEMO[0], nodes=120, short_term=40, knowledge=5, files=3)


def share(rows, holds):
    return sum(map(bool, map(holds, rows))) / len(rows)


def test_the_demo_is_like_a_real_store(demo):
    assert [model for model in mirrors() if not model.objects.exists()] == []
    nodes = list(Node.objects.filter(**DEMO[0].pair))
    assert 0.22 < share(nodes, lambda node: node.entity_ids) < 0.30
    assert 0.03 < share(nodes, lambda node: node.anchor_id) < 0.08
    assert 0.89 < share(nodes, lambda node: node.themes) < 0.95
    assert len({node.text for node in nodes}) > 0.98 * len(nodes) > 1700
    assert max(node.written_at for node in nodes) < timezone.now()
    assert set(Entry.objects.values_list("precision", flat=True)) == set(Precision.values)

    entries = ShortTermEntry.objects.filter(**DEMO[0].pair)
    assert entries.count() > 800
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
    assert len(hashes.embeddings([entries.first().key])[0]) == 768 * 4

    dogs, stars = (
        np.array(Node.objects.filter(themes__contains=[theme]).values_list("embedding", flat=True))
        for theme in ("Hund", "Astronomie")
    )
    assert (dogs @ dogs.T).mean() > (dogs @ stars.T).mean() + 0.2

    load_demo()
    assert Node.objects.filter(**DEMO[0].pair).count() == len(nodes)


def generated(seed):
    novaberg.wipe()
    with generating([SMALL], seed):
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
    assert len(generated(1)) >= SMALL.nodes


@pytest.mark.parametrize("plan", DEMO, ids=lambda plan: plan.story)
def test_no_notation_is_left_in_a_sentence(plan):
    story, random = Story(plan.story, date(2027, 5, 3)), Random(1)
    lines = [line for scene in story["scenes"] for line in scene["turns"]]
    lines += [line for chapter in story["chapters"] for line in chapter["beats"]]
    for template in (text for line in lines * 10 for text in line[-3:]):
        sentence = Teller(story, random, story.today).tell(template)
        assert not re.search(r"[][{}|¦]|  | [,.]", f"{sentence.said}\n{sentence.remembered}")


def test_a_time_phrase_dates_its_sentence():
    story = Story("demo-nova", date(2027, 5, 3))
    told = [Teller(story, Random(seed), story.today).tell("{past}") for seed in range(200)]
    periods = {sentence.said: sentence.period for sentence in told}
    assert periods["gestern"] == (story.today - timedelta(1), "day")
    assert periods["am Freitag"] == (date(2027, 4, 30), "day")
    assert periods[""] is None
