import pytest

from memory.entities.actions import add_alias, merge_entities, preview_merge
from memory.entities.finding import one_named
from memory.stores.models import Alias, Entity, Fact
from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Conflict, Forbidden, Invalid, Missing, Unavailable
from novaberg_admin.journal.models import Change
from novaberg_admin.journal.undo import redo, undo
from tests import novaberg as nb
from tests.world.state import state


@pytest.fixture
def anna(stores):
    return nb.entity("Anna")


@pytest.fixture
def other(stores):
    return nb.entity("Anna M.")


def test_a_memory_with_both_keeps_one_link_and_undo_brings_both_back(nova, anna, other):
    tom = nb.entity("Tom")
    node = nb.node(entity_ids=[other.pk, tom.pk, anna.pk])
    entry = nb.short_term(entitaet_ids=f"{anna.pk},{other.pk}")
    done = merge_entities(nova, anna.pk, [other.pk])
    assert nb.fresh(node).entity_ids == [anna.pk, tom.pk]
    assert entry["entitaet_ids"] == str(anna.pk)
    assert not nb.fresh(other).active
    assert one_named(nova, anna.pk).aliases == ["Anna M."]
    assert Alias.objects.get().merged_from_id == other.pk
    undo(nova, done.change_id)
    assert nb.fresh(node).entity_ids == [other.pk, tom.pk, anna.pk]
    assert entry["entitaet_ids"] == f"{anna.pk},{other.pk}"
    assert one_named(nova, anna.pk).aliases == []


def test_it_reaches_every_row_of_every_character(nova, curator, anna, other):
    nb.one_of_each(other)
    nb.one_of_each(other, character_id="aria")
    held = {"entity_ids": [other.pk]}
    hidden = [
        nb.node(active=False, **held),
        nb.entry(type="erinnerungs_anker", **held),
        nb.file(folder={"active": False}, **held),
    ]
    twin = nb.short_term(entitaet_ids=other.pk)
    nb.node(source_key=twin.key, **held)
    retired = nb.short_term(entitaet_ids=other.pk)
    curator.api("post", "retirements/", {"refs": [retired.ref]})
    about = nb.fact(nb.entity("Tom"), "hat_schwester", object_id=other.pk, active=False)
    edited = nb.short_term()
    nb.redis().hset(edited.key, "entitaet_ids", other.pk)
    newest = nb.short_term(entitaet_ids=other.pk, character_id="lyra", synced=False)
    before = state()

    previewed, _collisions = preview_merge(nova, anna.pk, [other.pk])
    assert state() == before
    done = merge_entities(nova, anna.pk, [other.pk])
    assert done.counts == previewed.counts
    for pair in ("meister/nova", "meister/aria"):
        assert curator.refs(pair, entity=other.pk) == []
        assert curator.refs(pair, entity=other.pk, state="retired") == []
    assert [nb.fresh(row).entity_ids for row in hidden] == [[anna.pk]] * 3
    assert {entry["entitaet_ids"] for entry in (twin, edited, newest)} == {str(anna.pk)}
    assert nb.fresh(about).object_id == anna.pk
    assert nb.redis().ttl(newest.key) > 0
    after = state()
    undo(nova, done.change_id)
    assert state() == before
    redo(nova, done.change_id)
    assert state() == after


def test_what_makes_no_sense_is_refused_and_changes_nothing(nova, anna, other):
    human, gone = nb.entity("Meister", type="user"), nb.entity("Alt", active=False)
    foreign = nb.entity("Anna", user_id="gast")
    nb.node(entity_ids=[anna.pk])
    for target, sources, refusal in [
        (anna, [anna], Invalid),
        (anna, [other, anna], Invalid),
        (anna, [], Invalid),
        (anna, [human], Invalid),
        (anna, [gone], Conflict),
        (gone, [anna], Conflict),
        (anna, [foreign], Missing),
        (foreign, [anna], Missing),
    ]:
        with pytest.raises(refusal):
            merge_entities(nova, target.pk, [source.pk for source in sources])
    assert not Change.objects.exists()


def test_a_curator_of_one_character_learns_nothing_of_another(anna, other):
    for who, place in (anna, "Ulm"), (other, "Kiel"):
        nb.fact(who, value=place, single_valued=True, character_id="aria")
    narrow = Access("meister", "nova", "kim", {"nova": "curator"})
    for attempt in merge_entities, preview_merge:
        with pytest.raises(Forbidden):
            attempt(narrow, anna.pk, [other.pk])


def test_it_asks_which_single_valued_fact_stays(nova, anna, other):
    ulm = nb.fact(anna, value="Ulm", single_valued=True)
    kiel = nb.fact(other, value="Kiel", single_valued=True)
    elsewhere = nb.fact(other, value="Bonn", single_valued=True, character_id="aria")
    before = state()
    for keep in [], [ulm.pk, kiel.pk]:
        with pytest.raises(Conflict) as refused:
            merge_entities(nova, anna.pk, [other.pk], keep)
    [collision] = refused.value.extra["collisions"]
    assert [fact["id"] for fact in collision["facts"]] == [kiel.pk, ulm.pk]
    for stays in ulm, kiel:
        done = merge_entities(nova, anna.pk, [other.pk], [stays.pk])
        assert set(Fact.objects.filter(active=True, subject_id=anna.pk)) == {stays, elsewhere}
        undo(nova, done.change_id)
        assert state() == before


def test_facts_that_agree_need_no_question(nova, anna, other):
    nb.fact(anna, value="Ulm", single_valued=True)
    nb.fact(other, value="ulm", single_valued=True)
    merge_entities(nova, anna.pk, [other.pk])
    assert Fact.objects.filter(active=True).count() == 1


def test_the_target_inherits_aliases_and_what_it_lacks(nova):
    target = nb.entity("Anna", summary="Die Schwester")
    source = nb.entity("Anni", type="person", summary="Unbekannt")
    add_alias(nova, source.pk, "Ännchen")
    merge_entities(nova, target.pk, [source.pk, source.pk])
    merged = Entity.objects.get(pk=target.pk)
    assert (merged.type, merged.summary) == ("person", "Die Schwester")
    assert one_named(nova, target.pk).aliases == ["Ännchen", "Anni"]


def test_undo_spares_a_twin_that_never_had_the_link(nova, anna, other):
    entry = nb.short_term(entitaet_ids=other.pk)
    node = nb.node(source_key=entry.key, entity_ids=[anna.pk])
    undo(nova, merge_entities(nova, anna.pk, [other.pk]).change_id)
    assert (entry["entitaet_ids"], nb.fresh(node).entity_ids) == (str(other.pk), [anna.pk])


def test_it_waits_for_a_redis_that_is_down_but_needs_none(nova, anna, other, settings, tmp_path):
    node = nb.node(entity_ids=[other.pk])
    settings.REDIS_URL = f"unix://{tmp_path}/absent.sock"
    with pytest.raises(Unavailable):
        merge_entities(nova, anna.pk, [other.pk])
    assert nb.fresh(node).entity_ids == [other.pk]
    settings.REDIS_URL = ""
    merge_entities(nova, anna.pk, [other.pk])
    assert nb.fresh(node).entity_ids == [anna.pk]


def test_the_preview_warns_of_a_fact_between_the_two(curator, anna, other):
    def preview():
        both = {"entities": [anna.pk, other.pk]}
        return curator.page("entities/merge/", both, method="post", htmx=True).text

    assert "may not be the same" not in preview()
    nb.fact(anna, "hat_tochter", object_id=other.pk)
    assert "may not be the same" in preview()


def test_a_link_opens_the_dialog_with_its_question(curator, anna, other):
    for who, place in (anna, "Ulm"), (other, "Kiel"):
        nb.fact(who, value=place, single_valued=True)
    asked = {"entities": [anna.pk, other.pk], "target": other.pk, "confirmed": ""}
    assert "Anna M. lives in Kiel" in curator.page("entities/merge/", asked, htmx=True).text
    assert not Change.objects.exists()
