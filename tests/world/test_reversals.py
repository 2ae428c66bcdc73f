"""Undo and redo pass the rules of entities, and a fact's text follows its parties."""

import pytest

from memory.binding.actions import Binding, bind
from memory.entities.actions import (
    create_entity,
    edit_entity,
    merge_entities,
    restore_entity,
    retire_entities,
    set_type,
)
from memory.entities.fact_texts import Renaming, renamed
from memory.stores.models import Entity, Fact
from novaberg_admin.errors import Conflict
from novaberg_admin.journal.undo import redo, undo
from tests import novaberg as nb
from tests.checks import assert_round_trip
from tests.world.state import state


@pytest.fixture
def anna(stores):
    return nb.entity("Anna", embedding=nb.vector(1))


def refused(revert, access, done, naming):
    before = state()
    with pytest.raises(Conflict, match=naming):
        revert(access, done.change_id)
    assert state() == before


@pytest.mark.parametrize("leaves", ["retired", "renamed", "merged"])
@pytest.mark.parametrize("comes", ["created", "by Novaberg", "renamed"])
def test_an_undo_makes_no_namesake(nova, anna, leaves, comes):
    tom, lena = nb.entity("Tom"), nb.entity("Lena")
    done = {
        "retired": lambda: retire_entities(nova, [anna.pk]),
        "renamed": lambda: edit_entity(nova, anna.pk, name="Anne"),
        "merged": lambda: merge_entities(nova, tom.pk, [anna.pk]),
    }[leaves]()
    {
        "created": lambda: create_entity(nova, "ANNA"),
        "by Novaberg": lambda: nb.entity("ANNA"),
        "renamed": lambda: edit_entity(nova, lena.pk, name="ANNA"),
    }[comes]()
    refused(undo, nova, done, "ANNA")


def test_a_redo_makes_no_namesake(nova):
    done = bind(nova, [f"lzg:{nb.node().pk}"], Binding(new_entities=["Paul"]))
    undo(nova, done.change_id)
    create_entity(nova, "Paul")
    refused(redo, nova, done, "Paul")


def test_namesakes_that_novaberg_made_come_back_as_they_were(nova, anna):
    second = nb.entity("Anna")
    assert_round_trip(nova, lambda: merge_entities(nova, anna.pk, [second.pk]), state)


def test_an_entity_that_another_was_merged_into_outlasts_the_undo_of_its_creation(nova):
    made = create_entity(nova, "Anna")
    merge_entities(nova, made.value, [nb.entity("Annie").pk])
    refused(undo, nova, made, None)


def test_a_merge_is_not_redone_once_its_source_is_used_or_its_target_is_gone(nova, anna):
    annie = nb.entity("Annie")
    done = merge_entities(nova, anna.pk, [annie.pk])
    undo(nova, done.change_id)
    retired = retire_entities(nova, [anna.pk])
    refused(redo, nova, done, "Anna")
    undo(nova, retired.change_id)
    nb.node(entity_ids=[annie.pk], character_id="aria")
    refused(redo, nova, done, "Annie")


def test_a_restored_entity_stays_once_it_is_bound(nova):
    old = nb.entity("Alt", active=False)
    done = restore_entity(nova, old.pk)
    bind(nova, [f"lzg:{nb.node().pk}"], Binding(add_entities=[old.pk]))
    refused(undo, nova, done, "Alt")


def test_no_edit_erases_the_embedding(nova, anna):
    set_type(nova, [anna.pk], "person")
    undo(nova, edit_entity(nova, anna.pk, name="Anne", summary="Töpfert").change_id)
    assert Entity.objects.filter(embedding__isnull=False).count() == 1


def test_facts_follow_a_rename_and_a_merge_in_every_pair(nova, anna):
    tom, annie = nb.entity("Tom"), nb.entity("Annie")
    facts = [
        nb.fact(anna, "heisst", "Anna Maria"),
        nb.fact(tom, "hat_schwester", "Anna", object_id=anna.pk, character_id="aria"),
        nb.fact(anna, text="ihr Wohnort: Ulm", active=False),
    ]

    def texts():
        return [nb.fresh(fact).text for fact in facts]

    assert_round_trip(nova, lambda: edit_entity(nova, anna.pk, name="Anna Berg"), texts)
    assert texts() == [
        "Anna Berg heisst Anna Maria",
        "Tom hat schwester Anna Berg",
        "Anna Berg wohnt in Ulm",
    ]
    assert_round_trip(nova, lambda: merge_entities(nova, annie.pk, [anna.pk]), texts)
    assert texts() == ["Annie heisst Anna Maria", "Tom hat schwester Annie", "Annie wohnt in Ulm"]


def test_a_fact_that_came_after_a_rename_follows_its_undo(nova, anna):
    done = edit_entity(nova, anna.pk, name="Anne")
    fact = nb.fact(nb.fresh(anna))
    undo(nova, done.change_id)
    assert nb.fresh(fact).text == "Anna wohnt in Ulm"
    redo(nova, done.change_id)
    assert nb.fresh(fact).text == "Anne wohnt in Ulm"


@pytest.mark.parametrize(
    ("text", "subject", "object", "expected"),
    [
        (
            "Jo wohnt seit 2019 in Ulm",
            ("Jo", "Jonas"),
            ("Ulm", "Ulm"),
            "Jonas wohnt seit 2019 in Ulm",
        ),
        ("Jo Berg wohnt in Ulm", ("Jo", "Jo Berg"), ("Ulm", "Ulm"), "Jo Berg wohnt in Ulm"),
        ("Jo Berg wohnt in Ulm", ("Jo Berg", "Jo"), ("Ulm", "Ulm"), "Jo wohnt in Ulm"),
        ("Ulm Jo wohnt in Ulm", ("Ulm Jo", "Ulm Jo"), ("Ulm", "Kiel"), "Ulm Jo wohnt in Kiel"),
        ("In Ulm wohnt Jo", ("Jo", "Jo"), ("Ulm", "Kiel"), "Jo wohnt in Kiel"),
    ],
)
def test_only_the_party_changes_in_a_text(text, subject, object, expected):
    fact = Fact(text=text, relation="wohnt_in")
    assert renamed(fact, Renaming(*subject), Renaming(*object)) == expected
