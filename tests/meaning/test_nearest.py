import numpy as np
import pytest

from memory.meaning import nearest, node_bits, signatures, signed
from memory.meaning.estimates import MARGIN, Estimator
from memory.meaning.models import Signature
from memory.meaning.vectors import unit
from memory.query.filters import Filters
from memory.query.selection import Selection
from memory.stores import hashes
from memory.stores.declared import LONG_TERM
from memory.stores.models import Node
from memory.stores.sync import sync
from tests import novaberg

RANDOM = np.random.default_rng(1)
QUERY = unit(RANDOM.standard_normal(768))


def around(noise):
    return unit(QUERY + noise * unit(RANDOM.standard_normal(768))).tolist()


def node(noise, **values):
    return f"lzg:{novaberg.node(embedding=around(noise), **values).pk}"


def closest(access, limit=3, **filters):
    found = nearest.closest(Selection(access, Filters(**filters)), QUERY, limit)
    return [near.ref for near in found.matches]


def exactly(access, limit=3):
    found = nearest.exactly(access, LONG_TERM, QUERY, limit, Node.objects.of(access))
    return [near.ref for near, is_active in found if is_active]


@pytest.fixture(autouse=True)
def _short_lists(monkeypatch):
    monkeypatch.setattr(nearest, "SHORTLIST", 6)


def test_all_stores_compete_before_and_after_signing(nova):
    wanted = [
        node(0.2),
        novaberg.short_term(embedding=around(0.4)).ref,
        f"knowledge:{novaberg.knowledge(embedding=around(0.6)).pk}",
        f"file:{novaberg.file(embedding=around(0.8)).pk}",
        f"fact:{novaberg.fact(novaberg.entity(), embedding=around(1)).pk}",
    ]
    for _ in range(8):
        node(3)
        node(0.1, active=False)
        node(0.1, character_id="aria")
    novaberg.short_term(embedding=around(0.1), character_id="aria")
    novaberg.short_term(embedding=b"torn")
    novaberg.node(embedding=None)
    novaberg.node(embedding=novaberg.vector())
    assert closest(nova, 5) == wanted
    signatures.catch_up()
    assert closest(nova, 5) == wanted


def test_a_filter_finds_what_lies_beyond_the_shortlist(nova):
    for _ in range(14):
        node(0.2)
    far = node(3, themes=["Garten"])
    signatures.catch_up()
    assert closest(nova, theme=("Garten",)) == [far]


def test_new_rows_are_found_before_they_are_signed(nova):
    older = node(1)
    signatures.catch_up()
    added, entry = node(0.1), novaberg.short_term(embedding=around(0.5))
    assert closest(nova) == [added, entry.ref, older]
    assert exactly(nova) == [added, older]


def test_a_renewed_vector_is_found_at_once(nova):
    far, entry = novaberg.node(embedding=-QUERY), novaberg.short_term(embedding=around(9))
    for _ in range(8):
        node(1)
    signatures.catch_up()
    assert f"lzg:{far.pk}" not in closest(nova)
    Node.objects.filter(pk=far.pk).update(embedding=QUERY)
    novaberg.redis().hset(entry.key, "embedding", np.array(around(0.1), "<f4").tobytes())
    assert exactly(nova, 1) == [f"lzg:{far.pk}"]
    signatures.sign_again("lzg", str(far.pk))
    signatures.sign_again("kzg", entry.key)
    assert closest(nova, 2) == [f"lzg:{far.pk}", entry.ref]


def test_the_exact_search_tells_apart_what_half_precision_cannot(nova):
    for number in range(30):
        node(0.5 + RANDOM.random() / 1e4, active=number % 3 > 0)
    active = Node.objects.filter(active=True).values_list("pk", "embedding")
    ranked = sorted(active, key=lambda row: -np.array(row[1], float) @ QUERY)
    signatures.catch_up()
    assert exactly(nova) == [f"lzg:{pk}" for pk, _vector in ranked[:3]]


def test_bits_estimate_a_cosine_alike_in_this_process_and_in_the_database(nova):
    vectors = [around(noise) for noise in np.geomspace(0.6, 9, 20)]
    ids = [novaberg.node(embedding=vector).pk for vector in vectors]
    signatures.catch_up()
    here = signed.Signed(nova, LONG_TERM, QUERY)
    there = signed.Signed(nova, LONG_TERM, QUERY, within=Selection(nova, Filters()))
    for found in here, there:
        estimates = dict(zip(found.ids, found.estimates, strict=True))
        assert [estimates[pk] for pk in ids] == pytest.approx(vectors @ QUERY, abs=MARGIN)
    assert sorted(here.estimates) == pytest.approx(sorted(there.estimates), abs=1e-5)


def test_a_large_store_is_recalled_by_its_bits_as_by_a_scan(nova, monkeypatch):
    monkeypatch.setattr(signed, "ALL_COMPARED", 0)
    monkeypatch.setattr(node_bits, "BATCH", 10)
    for number in range(60):
        node(0.5 + RANDOM.random() / 20 if number % 4 == 0 else 9, active=number % 3 > 0)
    scanned = exactly(nova, 6)
    signatures.catch_up()
    # While this process reads its first bits, the rest, and none.
    assert [exactly(nova, 6) for _ in range(3)] == [scanned] * 3
    assert node_bits.of(nova).estimates(Estimator(QUERY))


def test_signed_entries_are_not_read_from_redis_and_vanish_with_their_hash(nova, monkeypatch):
    entry = novaberg.short_term(embedding=around(0.1))
    signatures.catch_up()
    monkeypatch.setattr(hashes, "embeddings", lambda keys: pytest.fail("It asked Redis."))
    assert closest(nova) == [entry.ref]
    novaberg.redis().delete(entry.key)
    sync()
    assert not Signature.objects.exists()


def test_deleted_nodes_take_no_place_on_the_shortlist(nova):
    for _ in range(8):
        node(0.1, text="gone")
    far = node(3)
    signatures.catch_up()
    assert closest(nova, 1) != [far]
    Node.objects.filter(text="gone")._raw_delete("default")
    signatures.catch_up()
    assert closest(nova) == closest(nova) == [far]


def test_a_node_that_left_the_pair_or_the_store_is_not_found_by_its_signature(nova):
    node(0.1)
    signatures.catch_up()
    Node.objects.update(character_id="aria")
    assert closest(nova) == exactly(nova) == []
    Node.objects.all()._raw_delete("default")
    signatures.catch_up()
    assert not Signature.objects.exists()
