"""Without a `*` grant, an account sees the entities that its pairs use or that it created."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.timezone import now

from memory.entities.actions import add_alias, create_entity, mark_distinct, merge_entities
from memory.stores.models import Entity
from tests import novaberg as nb
from tests.people import signed_in
from tests.urls import populate

SECRET = "Zwetschgendatschi"


@pytest.fixture
def kim(stores):
    return signed_in("kim", "meister/nova:curator")


@pytest.fixture
def hidden(stores):
    entity = nb.entity(SECRET, summary=f"{SECRET}rezept", follow_up_at=now() - timedelta(days=1))
    nb.one_of_each(entity, character_id="aria")
    return entity


def names(person, pair="meister/nova", **query):
    return {each["name"] for each in person.api("get", "entities/", query, pair).json()["results"]}


@pytest.mark.slow
def test_no_url_shows_a_trace_of_a_hidden_entity_even_after_another_account_saw_it(
    kim, hidden, nova
):
    world = populate("Harmlos")
    anna = Entity.objects.get(name="Anna")
    add_alias(nova, hidden.pk, "Harmlos")
    lookalike, returned = nb.entity(f"Anna {SECRET}"), nb.entity(f"{SECRET}s")
    merge_entities(nova, hidden.pk, [returned.pk])
    nb.entity(f"{SECRET}s")
    mark_distinct(nova, anna.pk, hidden.pk)
    made = create_entity(nova, f"{SECRET} Zwei")
    world.refs, world.ids = world.refs[:3], [anna.pk, hidden.pk, returned.pk, made.change_id]
    typed = ["hits/?q=zwet", "options/?axis=entity&typed=zwet", "entities/?q=zwet"]
    typed += [f"{page}/?entity={hidden.pk}" for page in ("memories", "export", "facets")]
    typed += [f"entities/merge/?entities={anna.pk}&entities={lookalike.pk}"]
    wide = signed_in("wide", "meister/nova:curator", "meister/aria:viewer")
    assert SECRET in names(wide)
    for url in [*world.urls(), *(f"/p/meister/nova/{path}" for path in typed)]:
        wide.get(url).getvalue()
        response = kim.get(url)
        assert response.status_code < 500, url
        assert SECRET.lower() not in response.getvalue().decode().lower(), url


def test_a_guessed_id_is_answered_like_one_that_nobody_has(kim, hidden):
    ref, absent = f"lzg:{nb.node().pk}", hidden.pk + 1000

    def answers(pk):
        fact = {"memory": ref, "subject": pk, "relation": "hat_hobby", "value": "Schach"}
        responses = [
            kim.api("get", f"entities/{pk}/"),
            kim.api("patch", f"entities/{pk}/", {"name": "Tom"}),
            kim.api("get", f"entities/{pk}/mentions/"),
            kim.api("post", f"entities/{pk}/forget/", {}),
            kim.api("post", "bindings/", {"refs": [ref], "add_entities": [pk]}),
            kim.api("post", "facts/", fact),
            kim.api("patch", f"reminders/entity:{pk}/", {"follow_up_at": None}),
        ]
        return [(each.status_code, each.text.replace(str(pk), "?")) for each in responses]

    assert answers(hidden.pk) == answers(absent)
    assert all(status in (400, 403, 404) for status, _text in answers(hidden.pk))


def test_each_store_of_each_granted_pair_shows_its_entities_and_shared_notes_do_not(kim):
    anna, tom = nb.entity("Anna"), nb.entity("Tom")
    nb.note(entity_ids=[anna.pk])
    nb.node(entity_ids=[tom.pk], character_id="aria")
    assert names(kim) == set()
    nb.node(entity_ids=[nb.entity("lzg").pk], active=False)
    nb.short_term(entitaet_ids=nb.entity("kzg").pk)
    nb.entry(entity_ids=[nb.entity("timeline").pk])
    nb.fact(nb.entity("subject"), object_id=nb.entity("object").pk)
    nb.thing(entity_id=nb.entity("thing").pk)
    nb.knowledge(entity_ids=[nb.entity("knowledge").pk])
    nb.file(entity_ids=[nb.entity("file").pk])
    used = {"lzg", "kzg", "timeline", "subject", "object", "thing", "knowledge", "file"}
    assert names(kim) == used
    assert names(signed_in("both", "meister/nova:viewer", "meister/aria:viewer")) == {*used, "Tom"}
    assert names(signed_in("all", "meister/*:viewer")) == {*used, "Tom", "Anna"}


def test_an_account_sees_what_it_created_and_its_colleague_does_not(kim):
    assert kim.api("post", "entities/", {"name": "Paul"}).status_code == 201
    assert names(kim) == {"Paul"}
    assert names(signed_in("lou", "meister/nova:curator")) == set()


def test_a_name_typed_in_full_reuses_the_entity_until_the_link_goes(kim, hidden):
    refused = kim.api("post", "entities/", {"name": SECRET.lower()})
    assert (refused.status_code, "existing" in refused.json()) == (409, False)
    node, twin = nb.node(), nb.entity(f"{SECRET}s")
    nb.node(entity_ids=[twin.pk])
    refs = [f"lzg:{node.pk}"]
    kim.api("post", "bindings/", {"refs": refs, "new_entities": [SECRET.lower()]})
    assert nb.fresh(node).entity_ids == [hidden.pk]
    assert len(kim.api("get", "entities/duplicates/").json()["results"]) == 1
    kim.api("post", "bindings/", {"refs": refs, "remove_entities": [hidden.pk]})
    assert names(kim) == {twin.name}
    assert kim.api("get", "entities/duplicates/").json()["results"] == []


def test_only_a_curator_of_all_characters_takes_back_an_alias_or_a_distinction(kim, nova):
    anna, other = nb.entity("Anna"), nb.entity("Annas")
    nb.node(entity_ids=[anna.pk, other.pk])
    for done in add_alias(nova, anna.pk, "Anni"), mark_distinct(nova, anna.pk, other.pk):
        assert kim.api("post", f"changes/{done.change_id}/undo/").status_code == 403


def test_a_list_of_memories_never_pays_for_the_check(kim):
    nb.node(entity_ids=[nb.entity().pk])
    with CaptureQueriesContext(connection) as captured:
        assert "Anna" in kim.page("memories/").text
    assert not any("unnest(entity_ids)" in query["sql"] for query in captured)
