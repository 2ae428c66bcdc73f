from datetime import timedelta

import pytest
from django.utils.timezone import now

from memory.authoring.actions import pin, set_weight
from memory.authoring.actions.keeping import hold
from memory.stores.models import Node
from tests import novaberg as nb
from tests.authoring.test_writing import post
from tests.checks import assert_round_trip

WEIGHTS = ("raw_weight", "weight", "decayed_weight", "reinforced_at", "active")


@pytest.fixture
def faded(stores):
    return nb.node(weight=4, decayed_weight=2.2, reinforced_at=now() - timedelta(days=400))


def weights():
    return Node.objects.values(*WEIGHTS).get()


def test_a_weight_and_a_pin_are_undone_exactly(nova, faded):
    refs = [f"lzg:{faded.pk}"]
    assert_round_trip(nova, lambda: pin(nova, refs), weights)
    assert_round_trip(nova, lambda: set_weight(nova, refs, 7), weights)
    assert (pin(nova, refs).change, set_weight(nova, refs, 7).change) == (None, None)


def test_undoing_a_pin_takes_the_workers_renewals_back(curator, faded):
    before = weights()
    change = post(curator, "pins/", refs=[f"lzg:{faded.pk}"])["change"]
    Node.objects.update(decayed_weight=3.9)
    hold()
    assert weights()["decayed_weight"] == 4
    post(curator, f"changes/{change}/undo/")
    hold()
    assert weights() == before


def test_a_pin_revives_what_has_faded_but_not_what_a_curator_retired(curator, faded):
    refs = [f"lzg:{faded.pk}"]
    post(curator, "pins/", refs=refs)
    Node.objects.update(active=False, decayed_weight=0.05)
    hold()
    assert curator.refs() == refs
    change = post(curator, "retirements/", refs=refs)["change"]
    hold()
    assert curator.refs() == []
    post(curator, f"changes/{change}/undo/")
    assert curator.api("get", f"memories/{refs[0]}/").json()["pinned"]


def test_an_entry_is_a_short_term_memory_again_when_its_pin_is_undone(curator):
    entry = nb.short_term("Hans mag Tee.", salienz=0.5, dimension="werte", timeline_id=404)
    change = post(curator, "pins/", refs=[entry.ref])["change"]
    node = Node.objects.get()
    assert (node.source_key, node.dimension, node.anchor_id) == (entry.key, "werte", None)
    assert (node.raw_weight, curator.refs()) == (pytest.approx(0.5), [f"lzg:{node.pk}"])
    post(curator, f"changes/{change}/undo/")
    assert (curator.refs(), entry["inhalt"]) == ([entry.ref], "Hans mag Tee.")
    post(curator, f"changes/{change}/redo/")
    assert curator.refs() == [f"lzg:{node.pk}"]


@pytest.mark.parametrize("way_back", ["undo", "redo"])
def test_no_pin_returns_to_a_memory_that_has_been_retired_since(curator, faded, way_back):
    refs = [f"lzg:{faded.pk}"]
    change = post(curator, "pins/", refs=refs)["change"]
    if way_back == "undo":
        change = post(curator, "unpins/", refs=refs)["change"]
    else:
        post(curator, f"changes/{change}/undo/")
    post(curator, "retirements/", refs=refs)
    assert "Restore it first" in post(curator, f"changes/{change}/{way_back}/", [409])["detail"]
    hold()
    assert curator.refs() == []
