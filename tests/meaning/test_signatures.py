import numpy as np
import pytest

from memory.meaning import signatures
from memory.stores.models import Node, Signature
from tests import novaberg

RANDOM = np.random.default_rng(1)
QUERY = RANDOM.standard_normal(768)


def near(noise, **values):
    return novaberg.node(embedding=QUERY + noise * RANDOM.standard_normal(768), **values).pk


def closest(access):
    return [pk for pk, _distance in signatures.closest(access, QUERY, 3)]


@pytest.fixture(autouse=True)
def _a_short_shortlist(monkeypatch):
    sql = signatures._SHORTLISTED.replace(f"node LIMIT {signatures.SHORTLIST}", "node LIMIT 4")
    assert sql != signatures._SHORTLISTED
    monkeypatch.setattr(signatures, "_SHORTLISTED", sql)


def test_signing_finds_what_the_exact_scan_finds(nova):
    wanted = [near(noise) for noise in (0.2, 0.5, 1, 3, 3, 3, 3, 3)][:3]
    for _ in range(5):
        near(0.1, active=False)
        near(0.1, character_id="aria")
    novaberg.node(embedding=None)
    assert closest(nova) == wanted
    assert signatures.sign_new()
    assert not signatures.sign_new()
    assert Signature.objects.count() == Node.objects.count()
    assert closest(nova) == wanted


def test_a_new_node_is_found_before_it_is_signed(nova):
    older = near(1)
    signatures.sign_new()
    assert [near(0.1), older] == closest(nova)


def test_the_sweep_follows_a_replaced_embedding(nova):
    ids = [near(1) for _ in range(6)] + [novaberg.node(embedding=-QUERY).pk]
    signatures.sign_new()
    Node.objects.filter(pk=ids[-1]).update(embedding=QUERY)
    signatures.sweep()
    signatures.sweep()
    assert closest(nova)[0] == ids[-1]


def test_a_node_that_changed_its_pair_is_not_found_by_its_old_signature(nova):
    near(0.1)
    signatures.sign_new()
    Node.objects.update(character_id="aria")
    assert closest(nova) == []
