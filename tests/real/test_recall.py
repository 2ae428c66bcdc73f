"""Our replay against Novaberg's own recall."""

import time
from random import Random
from statistics import median

import numpy as np
import pytest

from memory.meaning import signatures
from memory.stores.emotions import EMOTIONS
from memory.stores.models import Edge, Node, ShortTermEntry
from memory.stores.sync import sync
from novaberg_admin.database import fetch
from tests import novaberg

QUESTIONS = ["Wo wohnt Anna?", "Der Hund ist krank.", "Ich schlafe schlecht.", "Was kostet das?"]
MOODS = ["", "neutral", *(emotion.name for emotion in EMOTIONS)]
FELT = [*MOODS, "Freude ", "angst", "Ärger", "überrascht", "hungrig"]
REAL_SIZE, EDGES_EACH = 4600, 140


def scatter(real, random, count, spread):
    """Nodes around the questions, some retired and some another pair's. Many weights are equal."""
    noise = np.random.default_rng(random.randrange(2**32))
    topics = [np.array(real.embed(text)) for text in QUESTIONS]

    def vector():
        topic = random.choice(topics)
        return topic / np.linalg.norm(topic) + noise.normal(0, random.uniform(*spread), 768)

    Node.insert(
        [
            Node(
                source_key=f"scattered:{number}",
                user_id="meister",
                character_id="aria" if number % 20 == 0 else "nova",
                text=f"Erinnerung {number}",
                embedding=vector().astype("f4"),
                dimension="kontext",
                raw_weight=1,
                weight=1,
                decayed_weight=random.choice([3.9, 3.9, random.uniform(1, 9)]),
                emotion=random.choice(FELT),
                active=random.random() > 0.15,
                written_at="2026-08-01T12:00Z",
            )
            for number in range(count)
        ]
    )
    # The model is checked on the newest nodes, so those need true vectors.
    for text in QUESTIONS:
        novaberg.node(text, embedding=real.embed(text), character_id="aria")
    return vector


def associate(seed, each):
    fetch("SELECT setseed(%s)", [seed / 100])
    fetch(
        f"""WITH own AS (SELECT array_agg(id) ids FROM lzg_knoten WHERE character_id = 'nova')
        INSERT INTO {Edge._meta.db_table} (knoten_a_id, knoten_b_id, gewicht_roh, gewicht_absolut)
        SELECT a, b, 1, ceil(random() * 6) FROM (
            SELECT a, ids[ceil(random() * cardinality(ids))] b
            FROM own, unnest(ids) a, generate_series(1, %s)
        ) ends WHERE a <> b ON CONFLICT DO NOTHING""",
        [each],
    )
    fetch("ANALYZE lzg_knoten, lzg_kanten")


def ours(real, text, **options):
    response = real.curator.api("get", "recall/", {"q": text, **options})
    assert response.status_code == 200, response.content
    return response.json()


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_replay_equals_her_recall(real, seed):
    random = Random(seed)
    vector = scatter(real, random, 150, spread=(0.02 * seed + 0.015, 0.12))
    associate(seed, each=6)
    for number in range(70):
        novaberg.short_term(f"Gedanke {number}", embedding=list(vector()), synced=False)
    sync()
    texts = {f"kzg:{pk}": text for pk, text in ShortTermEntry.objects.values_list("id", "text")}
    hops_seen, entries_seen = set(), 0
    for round_ in range(24):
        if round_ == 8:
            signatures.catch_up()
        if round_ > 16:
            changed = Node.objects.filter(text=f"Erinnerung {random.randrange(150)}")
            changed.update(embedding=vector().astype("f4"))
        text = random.choice(QUESTIONS)
        options = {"hops": random.randrange(4), "emotion": random.choice(MOODS)}
        hers, replayed = real.recall(text, **options), ours(real, text, **options)
        assert [(each["ref"], each["hop"], each["score"]) for each in replayed["long_term"]] == [
            (f"lzg:{each['id']}", each["hop"], pytest.approx(each["score"]))
            for each in hers["long_term"]
        ]
        assert [texts[each["ref"]] for each in replayed["short_term"]] == hers["short_term"]
        hops_seen |= {each["hop"] for each in hers["long_term"]}
        entries_seen += len(hers["short_term"])
    assert hops_seen >= {0, 1}
    assert entries_seen


@pytest.mark.skipif("config.getoption('verbose') < 2", reason="A measurement: run with -vv -s.")
def test_report_the_speed_beside_hers(real):
    vector = scatter(real, Random(4), REAL_SIZE, spread=(0.03, 0.15))
    fetch("SET statement_timeout = 0")
    associate(4, EDGES_EACH)
    for number in range(1000):
        novaberg.short_term(f"Gedanke {number}", embedding=list(vector()), synced=False)
    sync()
    signatures.catch_up()

    def milliseconds(call, **options):
        times = []
        for text in QUESTIONS * 5:
            start = time.perf_counter()
            call(text, **options)
            times.append(1000 * (time.perf_counter() - start))
        return median(times)

    embedding = milliseconds(real.embed)
    for hops in 1, 3:
        assert ours(real, QUESTIONS[0], hops=hops)["long_term"]
        hers = milliseconds(real.recall, hops=hops) - embedding
        replayed = (
            milliseconds(lambda text, hops: ours(real, text, hops=hops), hops=hops) - embedding
        )
        print(f"{hops} hops: {replayed:.0f} ms by our API, {hers:.0f} ms by her functions")
