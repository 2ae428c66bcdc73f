from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.binding.actions import Binding, bind, retire, reword
from memory.stores.models import Entity, Node
from novaberg_admin.errors import Conflict
from novaberg_admin.journal.undo import redo, undo
from novaberg_admin.journal.values import replay
from tests import novaberg
from tests.novaberg import entity, entry, fresh, node, short_term
from tests.people import signed_in
from timeline.models import Entry
from timeline.periods import Period

JUNE = Period.checked(date(2026, 6, 1), "month")


def change(access, row, **binding):
    ref = getattr(row, "ref", None) or f"lzg:{row.pk}"
    return bind(access, [ref], Binding(**binding)).change_id


def test_the_journal_says_who_when_before_and_after(curator):
    memory = node("Alt")
    made = curator.api("patch", f"memories/lzg:{memory.pk}/", {"text": "Neu"}).json()["change"]
    [listed] = curator.api("get", "changes/").json()["results"]
    assert (listed["id"], listed["actor"], listed["counts"]) == (made, "curator", {"lzg": 1})
    [item] = curator.api("get", f"changes/{made}/items/").json()["results"]
    assert (item["before"], item["after"]) == ({"text": "Alt"}, {"text": "Neu"})
    for path in "changes/", f"changes/{made}/", f"memories/lzg:{memory.pk}/history/":
        assert ">Alt</del>" in curator.page(path).text


def test_undo_and_redo_alternate(curator):
    memory = node(themes=["B", "A", "B"])
    made = curator.api("post", "bindings/", {"refs": [f"lzg:{memory.pk}"], "remove_themes": ["B"]})
    first = made.json()["change"]
    for _round in range(2):
        undone = curator.api("post", f"changes/{first}/undo/").json()["change"]
        assert fresh(memory).themes == ["B", "A", "B"]
        assert curator.api("get", f"changes/{first}/").json()["undone"]
        assert curator.api("post", f"changes/{first}/undo/").status_code == 409
        curator.api("post", f"changes/{undone}/undo/")
        assert fresh(memory).themes == ["A"]
        assert curator.api("post", f"changes/{first}/redo/").status_code == 409


def test_undo_keeps_unrelated_later_changes_of_ours_and_novabergs(nova):
    anna, hans, memory = entity(), entity("Hans"), node()
    first = change(nova, memory, add_entities=[anna.pk], add_themes=["Garten"])
    change(nova, memory, add_entities=[hans.pk], time=JUNE)
    Node.objects.update(themes=["Garten", "Wetter"], weight=5)
    undo(nova, first)
    memory = fresh(memory)
    assert (memory.entity_ids, memory.themes, memory.weight) == ([hans.pk], ["Wetter"], 5)
    assert memory.anchor_id


def test_undo_refuses_to_overwrite_a_later_change_until_that_is_undone(nova):
    memory = node()
    first = change(nova, memory, add_themes=["Garten"])
    later = [
        change(nova, memory, remove_themes=["Garten"]),
        change(nova, memory, add_themes=["Garten"]),
    ]
    with pytest.raises(Conflict, match=r"later change.*themes"):
        undo(nova, first)
    for made in *reversed(later), first:
        undo(nova, made)
    assert fresh(memory).themes == []


def test_undo_refuses_to_overwrite_novaberg_and_then_changes_nothing(nova):
    memory, hashed = node(), short_term()
    made = bind(nova, [f"lzg:{memory.pk}", hashed.ref], Binding(add_themes=["A"], time=JUNE))
    Node.objects.update(anchor_id=entry().pk)
    with pytest.raises(Conflict, match=r"Novaberg.*time"):
        undo(nova, made.change_id)
    assert (fresh(memory).themes, hashed["themen"]) == (["A"], "A")


def test_undoing_a_creation_retires_the_row_unless_it_has_come_into_use(nova):
    first = change(nova, node(), new_entities=["Hans"], time=JUNE)
    undo(nova, first)
    assert not Entity.objects.get().active
    assert not Entry.objects.get().active
    redo(nova, first)
    short_term(entitaet_ids=Entity.objects.get().pk, character_id="aria")
    node(anchor_id=Entry.objects.get().pk)
    undo(nova, first)
    assert Entity.objects.get().active
    assert Entry.objects.get().active


def test_a_curator_of_one_pair_can_undo_the_entity_that_they_created(stores):
    memory, curator = node(), signed_in("c", "meister/nova:curator")
    node(character_id="aria")
    made = curator.api(
        "post", "bindings/", {"refs": [f"lzg:{memory.pk}"], "new_entities": ["Hans"]}
    )
    assert curator.api("post", f"changes/{made.json()['change']}/undo/").status_code == 200
    assert not Entity.objects.get().active


@pytest.mark.parametrize("keep_hash", [False, True])
def test_undo_follows_a_promotion(nova, keep_hash):
    hashed = short_term()
    made = change(nova, hashed, add_themes=["Garten"], time=JUNE)
    promoted = novaberg.promote(hashed, keep_hash)
    undo(nova, made)
    assert (fresh(promoted).themes, fresh(promoted).anchor_id) == ([], None)
    assert (hashed["themen"], hashed["timeline_id"]) == ("" if keep_hash else None, None)


def test_undo_brings_no_expired_entry_back(nova):
    hashed = short_term()
    made = change(nova, hashed, add_themes=["Garten"])
    novaberg.redis().delete(hashed.key)
    with pytest.raises(Conflict, match="expired"):
        undo(nova, made)
    assert novaberg.redis().dbsize() == 0


def test_retiring_an_entry_loses_none_of_its_memories(curator, nova):
    appointment = entry()
    refs = {f"lzg:{node(anchor_id=appointment.pk).pk}" for _copy in range(3)}
    made = retire(nova, [f"timeline:{appointment.pk}"])
    assert set(curator.refs()) == refs
    undo(nova, made.change_id)
    assert set(curator.refs(timeline=appointment.pk, store="lzg")) == refs


def test_a_shared_notes_changes_show_only_to_those_granted_every_character(nova):
    node(), node(character_id="aria")
    made = reword(nova, f"note:{novaberg.note().pk}", "Geheim").change_id
    partial = signed_in("a", "meister/nova:curator")
    mixed = signed_in("b", "meister/nova:curator", "meister/aria:viewer", "meister/*:viewer")
    assert partial.api("get", "changes/").json()["results"] == []
    assert partial.api("post", f"changes/{made}/undo/").status_code == 404
    assert len(mixed.api("get", "changes/", pair="meister/aria").json()["results"]) == 1
    assert mixed.api("post", f"changes/{made}/undo/").status_code == 403


@given(*[st.lists(st.integers(0, 6), max_size=5)] * 3)
def test_an_edit_to_a_list_carries_over_as_its_added_and_removed_values(current, before, after):
    came, went = set(after) - set(before), set(before) - set(after)
    assert set(replay(current, before, after)) == (set(current) | came) - went
    assert replay(after, after, before) == before


@pytest.mark.parametrize(
    ("stored", "typed"), [(" Blumen", "blumen"), ("Blumen\n", "blumen"), ("a, b", "a\uff0c b")]
)
def test_a_spelling_that_a_hash_cannot_hold_is_not_reused(curator, stored, typed):
    node(themes=[stored])
    hashed = short_term(themen="Garten")
    for path, data in [
        ("bindings/", {"refs": [hashed.ref], "add_themes": [typed]}),
        ("themes/merge/", {"sources": ["Garten"], "target": typed}),
    ]:
        made = curator.api("post", path, data).json()["change"]
        assert curator.api("post", f"changes/{made}/undo/").status_code == 200
        assert hashed["themen"] == "Garten"


def test_undoing_a_fact_retires_what_was_made_for_it(curator, nova):
    memory = node()
    dated = change(nova, memory, time=JUNE)
    said = {"subject": "Hans", "relation": "wohnt_in", "object": "Köln"}
    made = curator.api("post", "facts/", {"memory": f"lzg:{memory.pk}", **said}).json()["change"]
    undo(nova, made)
    undo(nova, dated)
    assert not Entity.objects.filter(active=True)
    assert not Entry.objects.filter(active=True)
    redo(nova, made)
    assert Entity.objects.filter(active=True).count() == 2


def move(old, **values):
    copy = entry(old.title, entity_ids=fresh(old).entity_ids, **values)
    Entry.objects.filter(pk=old.pk).update(active=False, successor_id=copy.pk)
    return copy


def test_undo_follows_an_entry_that_novaberg_has_moved(nova):
    first, anna = entry(), entity()
    made = bind(nova, [f"timeline:{first.pk}"], Binding(add_entities=[anna.pk])).change_id
    last = move(move(first))
    undo(nova, made)
    assert (fresh(last).entity_ids, fresh(last).active) == ([], True)
    redo(nova, made)
    assert fresh(last).entity_ids == [anna.pk]


def test_undo_leaves_a_copy_that_was_there_before(curator):
    anna, other = entity(), entity("Anna M.")
    copy = move(entry(entity_ids=[other.pk]))
    Entry.objects.filter(pk=copy.pk).update(entity_ids=[anna.pk])
    made = curator.api("post", f"entities/{anna.pk}/merge/", {"sources": [other.pk]}).json()
    assert curator.api("post", f"changes/{made['change']}/undo/").status_code == 200
    assert fresh(copy).entity_ids == [anna.pk]


@pytest.mark.parametrize("broken", ["", "None"])
@pytest.mark.parametrize("clears", [True, False])
def test_a_time_replaces_a_broken_anchor_field(nova, broken, clears):
    hashed, time = short_term(timeline_id=broken), None if clears else entry().pk
    made = change(nova, hashed, time=time)
    assert hashed["timeline_id"] == (time and str(time))
    undo(nova, made)
    assert hashed["timeline_id"] == broken


def test_undo_puts_no_broken_field_over_a_later_anchor(nova):
    hashed, later = short_term(timeline_id=""), entry()
    cleared = change(nova, hashed, time=None)
    change(nova, hashed, time=later.pk)
    with pytest.raises(Conflict, match="later change"):
        undo(nova, cleared)
    assert hashed["timeline_id"] == str(later.pk)


def test_undo_brings_back_no_link_to_an_entity_merged_since(curator, nova):
    anna, other = entity(), entity("Anna M.")
    memory = node(entity_ids=[other.pk])
    unbound = change(nova, memory, remove_entities=[other.pk])
    merged = curator.api("post", f"entities/{anna.pk}/merge/", {"sources": [other.pk]}).json()
    with pytest.raises(Conflict, match="retired or merged"):
        undo(nova, unbound)
    assert fresh(memory).entity_ids == []
    undo(nova, merged["change"])
    undo(nova, unbound)
    assert fresh(memory).entity_ids == [other.pk]
