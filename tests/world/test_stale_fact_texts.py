"""Fact texts as release 0.1.0 left them, which renamed and merged without them."""

from importlib import import_module

import pytest

from memory.entities import fact_texts
from memory.entities.actions import edit_entity, merge_entities
from memory.stores import copies
from novaberg_admin.database import fetch
from novaberg_admin.journal.actions import companions
from novaberg_admin.journal.undo import undo
from tests import novaberg as nb
from tests.jobs import catch_up


@pytest.fixture
def upgrade(stores):
    """Until it is called, texts don't follow."""
    present = companions.copy()
    companions.remove(fact_texts.follow_names)

    def run():
        companions[:] = present
        fetch(import_module("novaberg_admin.migrations.0003_copies_left_behind").MARK)
        catch_up(copies.catch_up)

    yield run
    companions[:] = present


def test_they_catch_up_in_every_pair_and_follow_the_undos(nova, upgrade):
    anna, annie, ulm = nb.entity("Anna"), nb.entity("Annie"), nb.entity("Ulm")
    facts = [
        nb.fact(annie, "hat_hobby", "Cello", character_id="aria"),
        nb.fact(anna, "wohnt_in", "Ulm", object_id=ulm.pk),
    ]
    changes = [
        merge_entities(nova, anna.pk, [annie.pk]),
        edit_entity(nova, anna.pk, name="Ute"),
        edit_entity(nova, ulm.pk, name="Kiel"),
    ]
    upgrade()
    assert [nb.fresh(f).text for f in facts] == ["Ute hat hobby Cello", "Ute wohnt in Kiel"]
    for done in reversed(changes):
        undo(nova, done.change_id)
    assert [nb.fresh(fact).text for fact in facts] == [fact.text for fact in facts]


def test_an_undone_rename_reaches_only_the_facts_that_took_the_other_name(nova, upgrade):
    anna = nb.entity("Anna")
    earlier = nb.fact(anna, text="Seit 2019 wohnt Anna in Ulm")
    renamed = edit_entity(nova, anna.pk, name="Ute")
    meanwhile = nb.fact(nb.fresh(anna), "hat_hobby", "Cello")
    undo(nova, renamed.change_id)
    upgrade()
    assert (nb.fresh(earlier).text, nb.fresh(meanwhile).text) == (
        earlier.text,
        "Anna hat hobby Cello",
    )
