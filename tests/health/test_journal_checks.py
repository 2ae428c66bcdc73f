"""What only the journal can tell: bindings and retirements that didn't last."""

import pytest

from memory.binding.actions import Binding, bind, restore, retire
from memory.entities.actions import merge_entities
from memory.stores.models import Node, TurnLink
from memory.stores.sync import sync
from novaberg_admin.journal.undo import undo
from tests import novaberg
from tests.health.checking import counts, findings, repair
from tests.novaberg import fresh


def promote(entry, **values):
    novaberg.redis().delete(entry.key)
    sync()
    return novaberg.node(source_key=entry.key, **values)


def absorb(entry, node):
    novaberg.redis().delete(entry.key)
    sync()
    novaberg.insert(TurnLink, turn_id="t1", short_term_key=entry.key, node_id=node.pk)


@pytest.fixture
def bound(nova):
    """A short-term entry that a curator has bound on all three axes."""
    entry = novaberg.short_term(themen="Wetter, Alltag")
    entry.anna, entry.day = novaberg.entity().pk, novaberg.entry(type="ereignis").pk
    binding = Binding([entry.anna], add_themes=["Garten"], remove_themes=["wetter"], time=entry.day)
    entry.change = bind(nova, [entry.ref], binding).change_id
    return entry


def magnets(node):
    return fresh(node).entity_ids, fresh(node).anchor_id, fresh(node).themes


def test_what_promotion_dropped_is_bound_again(curator, bound):
    assert counts(curator) == {}
    node = promote(bound, themes=["Wetter", "Alltag"])
    [finding] = findings(curator, "lost-bindings")
    assert all(part in finding["problem"] for part in ("+ Anna", "+ Garten", "− Wetter"))
    repair(curator, "lost-bindings")
    assert magnets(node) == ([bound.anna], bound.day, ["Alltag", "Garten"])
    assert counts(curator) == {}


def test_a_faithful_promotion_is_no_finding(curator, bound):
    promote(bound, entity_ids=[bound.anna], anchor_id=bound.day, themes=["GARTEN"])
    assert counts(curator) == {}


def test_a_later_decision_on_the_node_stands(curator, nova, bound):
    node = promote(bound, entity_ids=[bound.anna], anchor_id=bound.day, themes=["Garten"])
    other = novaberg.entry(type="ereignis").pk
    binding = Binding(remove_entities=[bound.anna], remove_themes=["Garten"], time=other)
    bind(nova, [f"lzg:{node.pk}"], binding)
    assert counts(curator) == {}


def test_an_undone_binding_is_not_missed(curator, nova, bound):
    undo(nova, bound.change)
    promote(bound, themes=["Wetter"])
    assert counts(curator) == {}


def test_a_similar_node_is_offered_and_loses_nothing(curator, bound):
    node = novaberg.node(themes=["Wetter"])
    absorb(bound, node)
    [finding] = findings(curator, "lost-bindings")
    assert (finding["ref"], finding["certain"]) == (f"lzg:{node.pk}", False)
    assert repair(curator, "lost-bindings")["change"] is None
    repair(curator, "lost-bindings", findings=[finding["id"]])
    assert magnets(node) == ([bound.anna], bound.day, ["Wetter", "Garten"])
    assert counts(curator) == {}


def test_a_node_of_another_pair_is_never_offered(curator, bound):
    absorb(bound, novaberg.node(character_id="aria"))
    assert counts(curator) == counts(curator, "meister/aria") == {}


def test_a_merge_is_followed_and_is_no_binding_itself(curator, nova, bound):
    novabergs_own = novaberg.short_term(entitaet_ids=bound.anna)
    survivor = novaberg.entity("Frau Berg")
    merge_entities(nova, survivor.pk, [bound.anna])
    absorb(novabergs_own, novaberg.node())
    node = promote(bound)
    assert counts(curator) == {"lost-bindings": 1}
    repair(curator, "lost-bindings")
    assert fresh(node).entity_ids == [survivor.pk]


def test_a_revived_memory_is_retired_again(curator, nova):
    revived, restored, undone, still_retired = (novaberg.node() for _ in range(4))
    retire(nova, [f"lzg:{node.pk}" for node in (revived, restored, still_retired)])
    restore(nova, [f"lzg:{restored.pk}"])
    undo(nova, retire(nova, [f"lzg:{undone.pk}"]).change_id)
    assert counts(curator) == {}
    Node.objects.filter(pk=revived.pk).update(active=True)
    assert counts(curator) == {"returned-retired": 1}
    repair(curator, "returned-retired")
    assert (fresh(revived).active, counts(curator)) == (False, {})


def test_a_retired_entry_that_became_a_node_anyway(curator, nova):
    entry = novaberg.short_term()
    retire(nova, [entry.ref])
    node = novaberg.node(source_key=entry.key)
    assert counts(curator) == {"returned-retired": 1}
    repair(curator, "returned-retired")
    restore(nova, [f"lzg:{node.pk}"])
    assert (fresh(node).active, counts(curator)) == (True, {})
