import json
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import permutations

import numpy as np
import psycopg
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory.meaning import cosines, diagnosis, edges, imitation, routines, signatures
from memory.meaning.associations import STRONGEST
from memory.meaning.vectors import stored_vectors
from memory.stores.models import Edge, Node
from novaberg_admin.errors import Unavailable
from tests import novaberg
from tests.faults.test_beside_novaberg import in_thread
from tests.jobs import catch_up
from tests.stores.test_copies import redis_away


def embedded(text, **values):
    return novaberg.node(text, embedding=imitation.embed(text), **values)


def pending(curator, pair="meister/nova"):
    return curator.api("get", "pending/", pair=pair).json()["count"]


def correct(curator, node, text):
    assert curator.api("patch", f"memories/lzg:{node.pk}/", {"text": text}).status_code == 200


@pytest.fixture
def ollama(settings):
    """A server of the test's own, which answers with `answer(texts)`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status, body = server.answer(asked["input"])
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *details):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings.OLLAMA_GPU_URL = f"http://127.0.0.1:{server.server_port}"
        yield server
        server.shutdown()


def test_binding_many_to_one_entity_adds_only_the_strongest_and_stays_in_the_pair(curator):
    anna = novaberg.entity()
    nodes = [novaberg.node(weight=1 + number / 10) for number in range(30)]
    novaberg.node(character_id="aria", entity_ids=[anna.pk])
    binding = {"refs": [f"lzg:{node.pk}" for node in nodes], "add_entities": [anna.pk]}
    curator.api("post", "bindings/", binding)
    assert (pending(curator), pending(curator, "meister/aria")) == (30, 0)
    catch_up(routines.renew_edges)
    assert (
        Edge.objects.filter(b__character_id="nova").count()
        == Edge.objects.count()
        == 30 * STRONGEST
    )
    assert pending(curator) == 0


def test_edges_by_meaning_read_only_close_vectors_and_are_right_in_any_batches(nova, monkeypatch):
    def edges_after(renewed):
        Edge.objects.all()._raw_delete("default")
        edges.renew(nova, [node.pk for node in renewed])
        return set(Edge.objects.values_list("a_id", "b_id"))

    def reading(rows, ids):
        read.update(ids)
        return stored_vectors(rows, ids)

    far, read = novaberg.node(embedding=novaberg.vector(0, 1)), set()
    close = [novaberg.node(embedding=novaberg.vector(1, 0, n / 9)) for n in range(2)]
    signatures.catch_up()
    close.append(novaberg.node(embedding=novaberg.vector(1)))
    monkeypatch.setattr(cosines, "stored_vectors", reading)
    every = set(permutations([node.pk for node in close], 2))
    assert edges_after(close[:1]) == {ends for ends in every if close[0].pk in ends}
    assert far.pk not in read
    monkeypatch.setattr(cosines, "PAIRS_AT_ONCE", 8)
    assert edges_after([far, *close]) == every


def test_read_only_mode_writes_neither_vectors_nor_edges(curator, settings):
    node, _other = embedded("Anna mag Tee."), embedded("Der Hund hinkt.")
    correct(curator, node, "Der Hund hinkt sehr.")
    settings.READ_ONLY = True
    catch_up(routines.renew_embeddings, routines.renew_edges)
    assert pending(curator) == 1
    assert "read-only" in curator.page(f"memories/lzg:{node.pk}/status/").text


@pytest.mark.parametrize(
    ("vector", "cause"),
    [([1.0] * 384, "384 numbers"), ([0.0] * 768, "no embeddings"), ("x", "no embeddings")],
)
def test_what_is_no_vector_of_hers_is_never_written(curator, ollama, vector, cause):
    node = embedded("Anna mag Tee.")
    ollama.answer = lambda texts: (200, {"embeddings": [vector] * len(texts)})
    correct(curator, node, "Der Hund hinkt.")
    with pytest.raises(Unavailable, match=cause):
        routines.renew_embeddings()
    assert cause in next(diagnosis.examine()).text
    assert np.allclose(stored_vectors(Node.objects.all(), [node.pk]), imitation.embed(node.text))


def test_a_text_that_ollama_refuses_holds_up_no_other(curator, ollama):
    def answer(texts):
        if "Gift" in texts:
            return 500, {"error": "unsupported value"}
        return 200, {"embeddings": [imitation.embed(text).tolist() for text in texts]}

    ollama.answer = answer
    for text in ("Gift", "Der Hund hinkt.", "Die Miete steigt."):
        correct(curator, embedded("Anna mag Tee."), text)
    for _round in range(6):
        routines.renew_embeddings.run_and_record()
    catch_up(routines.renew_edges)
    assert pending(curator) == 1


@pytest.mark.parametrize("inactive", ["retired", "faded"])
def test_a_node_that_novaberg_revives_gets_its_edges_back(curator, inactive):
    sleeper, other = novaberg.node(), novaberg.node()
    refs = [f"lzg:{sleeper.pk}", f"lzg:{other.pk}"]
    curator.api("post", "bindings/", {"refs": refs, "add_themes": ["Garten"]})
    catch_up(routines.renew_edges)
    if inactive == "retired":
        curator.api("post", "retirements/", {"refs": refs[:1]})
    else:
        Node.objects.filter(pk=sleeper.pk).update(active=False)
        curator.api("post", "bindings/", {"refs": refs[1:], "add_themes": ["Hof"]})
    catch_up(routines.renew_edges)
    assert Edge.objects.count() == 0
    Node.objects.update(active=True)
    catch_up(routines.renew_edges)
    assert (Edge.objects.count(), pending(curator)) == (2, 0)


def test_an_infinite_weight_holds_up_no_other_node(curator):
    refs = [f"lzg:{novaberg.node().pk}" for _each in range(3)]
    Node.objects.filter(pk=refs[0].removeprefix("lzg:")).update(weight=float("inf"))
    curator.api("post", "bindings/", {"refs": refs, "add_themes": ["Garten"]})
    catch_up(routines.renew_edges)
    assert (Edge.objects.count(), pending(curator)) == (2, 0)


def test_a_nodes_vector_does_not_wait_for_redis(curator, tmp_path):
    curator.api("patch", f"memories/{novaberg.short_term().ref}/", {"text": "Die Miete steigt."})
    node = embedded("Anna mag Tee.")
    correct(curator, node, "Der Hund hinkt.")
    with redis_away(tmp_path):
        catch_up(routines.renew_embeddings)
    vector = stored_vectors(Node.objects.all(), [node.pk])
    assert np.allclose(vector, imitation.embed("Der Hund hinkt."))


def test_many_wrong_edges_of_one_node_go_in_several_transactions(curator, monkeypatch):
    refs = [f"lzg:{novaberg.node().pk}" for _each in range(10)]
    curator.api("post", "bindings/", {"refs": refs, "add_themes": ["Garten"]})
    catch_up(routines.renew_edges)
    curator.api("post", "retirements/", {"refs": refs[:1]})
    monkeypatch.setattr(edges, "WORK_AT_ONCE", 2)
    with CaptureQueriesContext(connection) as queries:
        catch_up(routines.renew_edges)
    deletions = [each["sql"] for each in queries if "DELETE FROM lzg_kanten" in each["sql"]]
    assert (max(sql.count(",") + 1 for sql in deletions) <= 4, Edge.objects.count()) == (True, 72)


def test_an_embedding_write_that_meets_a_lock_lets_go_of_the_node(curator, settings):
    node = embedded("Anna mag Tee.")
    correct(curator, node, "Der Hund hinkt.")
    with psycopg.connect(settings.POSTGRES_URL) as ours, ThreadPoolExecutor() as pool:
        ours.execute("SELECT FROM novaberg_admin.meaning_renewal FOR UPDATE")
        renewing = pool.submit(in_thread(routines.renew_embeddings))
        try:
            with psycopg.connect(settings.POSTGRES_URL, autocommit=True) as hers:
                hers.execute("SET lock_timeout = 200")
                for _reinforcement in range(20):
                    hers.execute("UPDATE lzg_knoten SET haeufigkeit = 2; SELECT pg_sleep(0.01)")
        finally:
            ours.rollback()
        assert renewing.result()
