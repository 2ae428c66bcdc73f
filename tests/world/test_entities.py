import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory.entities.actions import add_alias
from memory.entities.finding import entities_named
from memory.entities.graph import MOST_PER_SIDE
from memory.stores.models import Entity
from novaberg_admin.database import fetch
from novaberg_admin.models import Change
from tests import novaberg as nb
from tests.people import signed_in
from tests.world.state import state, undone


@pytest.fixture
def anna(stores):
    return nb.entity("Anna", embedding=nb.vector(1))


def names(curator, **query):
    return [entity["name"] for entity in curator.api("get", "entities/", query).json()["results"]]


def test_creating_and_listing(curator, anna):
    nb.entity("Fremd", user_id="gast")
    nb.entity("Alt", active=False)
    made = curator.api("post", "entities/", {"name": " Ulm ", "type": "Ort", "summary": None})
    assert (made.status_code, made.json()["name"], made.json()["type"]) == (201, "Ulm", "ort")
    again = curator.api("post", "entities/", {"name": "ULM"})
    assert (again.status_code, again.json()["existing"]) == (409, made.json()["id"])
    assert names(curator) == ["Anna", "Ulm"]
    assert names(curator, type="ort") == names(curator, q="ul") == ["Ulm"]
    assert names(curator, active="false") == ["Alt"]
    first = curator.api("get", "entities/", {"limit": 1}).json()
    second = curator.get(first["next"]).json()
    assert ([e["name"] for e in second["results"]], second["next"]) == (["Ulm"], None)


def test_an_edit_refreshes_novabergs_search_and_keeps_the_old_name(curator, anna):
    edit = {"name": "Anna Berg", "type": "person", "summary": "Töpfert Schalen"}
    answer = curator.api("patch", f"entities/{anna.pk}/", edit).json()
    assert answer.items() >= {**edit, "aliases": ["Anna"]}.items()
    found = "SELECT suchtext @@ to_tsquery('german', 'Schale & Berg') FROM entitaeten"
    assert fetch(found) == [(True,)]
    undone(curator, answer)
    restored = curator.api("get", f"entities/{anna.pk}/").json()
    assert (restored["name"], restored["summary"], restored["aliases"]) == ("Anna", None, [])


def test_bad_edits_name_their_field(curator, anna):
    human = nb.entity("Meister", type="user")
    for who, edit, status, field in [
        (anna, {"name": "meister"}, 409, "name"),
        (anna, {"name": " "}, 400, "name"),
        (anna, {"name": "x" * 256}, 400, "name"),
        (anna, {"name": "Anne", "type": "user"}, 400, "type"),
        (human, {"type": "person"}, 400, "type"),
        (human, {"active": False}, 400, "entities"),
    ]:
        answer = curator.api("patch", f"entities/{who.pk}/", edit)
        assert (answer.status_code, field in answer.json()) == (status, True), edit
    assert curator.api("patch", f"entities/{human.pk}/", {"type": "user"}).json()["change"] is None
    assert not Change.objects.exists()


def test_every_change_to_an_entity_needs_all_characters(anna):
    other = nb.entity("Annas")
    nb.node(character_id="aria")
    narrow, both = (
        signed_in("kim", "meister/nova:curator", "meister/aria:viewer"),
        [anna.pk, other.pk],
    )
    for method, path, data in [
        ("patch", f"{anna.pk}/", {"name": "Anne"}),
        ("post", f"{anna.pk}/aliases/", {"name": "Anni"}),
        ("post", f"{anna.pk}/merge/", {"sources": [other.pk], "dry_run": True}),
        ("post", "types/", {"entities": both, "type": "ort"}),
        ("post", "retirements/", {"entities": both}),
        ("post", "distinct/", {"entities": both}),
    ]:
        assert narrow.api(method, f"entities/{path}", data).status_code == 403, path
    assert "Merge…" not in narrow.page(f"entities/{anna.pk}/").text
    assert narrow.api("post", "entities/", {"name": "Tom"}).status_code == 201


def test_aliases_find_the_entity(curator, anna):
    path = f"entities/{anna.pk}/aliases/"
    assert curator.api("post", path, {"name": "Nanni"}).json()["aliases"] == ["Nanni"]
    for known in "NANNI", "anna":
        assert curator.api("post", path, {"name": known}).json()["change"] is None
    assert names(curator, q="nanni") == ["Anna"]
    assert curator.api("delete", f"{path}?name=nanni").json()["aliases"] == []
    assert names(curator, q="nanni") == []


def test_the_type_in_bulk(curator, anna):
    order = {"entities": [anna.pk, nb.entity("Tom").pk], "type": "person"}
    previewed = curator.api("post", "entities/types/", {**order, "dry_run": True}).json()
    assert (previewed["change"], previewed["counts"]) == (None, {"entity": 2})
    assert names(curator, type="person") == []
    curator.api("post", "entities/types/", order)
    assert names(curator, type="person") == ["Anna", "Tom"]


def test_retiring_junk_keeps_the_memories_and_is_undone_exactly(curator):
    junk = nb.entity("Nachricht")
    refs = nb.one_of_each(junk)
    nb.one_of_each(junk, character_id="aria")
    before = state()
    answer = curator.api("post", "entities/retirements/", {"entities": [junk.pk]}).json()
    assert curator.refs(entity=junk.pk) == curator.refs("meister/aria", entity=junk.pk) == []
    assert set(curator.refs()) >= set(refs.values()) - {refs["fact"]}
    assert curator.refs(state="retired") == [refs["fact"]]
    undone(curator, answer)
    assert state() == before


def test_restoring_a_merged_entity_takes_its_name_back(curator, anna):
    other = nb.entity("Anni")
    curator.api("post", f"entities/{anna.pk}/merge/", {"sources": [other.pk]})
    assert "Merged into" in curator.page(f"entities/{other.pk}/names/").text
    assert curator.api("patch", f"entities/{other.pk}/", {"active": True}).json()["active"]
    assert curator.api("get", f"entities/{anna.pk}/").json()["aliases"] == []


def test_a_merge_by_api_asks_about_collisions(curator, anna):
    other, path = nb.entity("Annas"), f"entities/{anna.pk}/merge/"
    ulm = nb.fact(anna, value="Ulm", single_valued=True)
    nb.fact(other, value="Kiel", single_valued=True)
    [pair] = curator.api("get", "entities/duplicates/").json()["results"]
    assert [entity["id"] for entity in pair["entities"]] == [anna.pk, other.pk]
    assert curator.api("post", path, {"sources": [anna.pk]}).status_code == 400
    dry = curator.api("post", path, {"sources": [other.pk], "dry_run": True}).json()
    assert (dry["change"], dry["counts"]) == (None, {"fact": 2, "alias": 1, "entity": 1})
    refused = curator.api("post", path, {"sources": [other.pk]})
    assert (refused.status_code, refused.json()["collisions"]) == (409, dry["collisions"])
    curator.api("post", path, {"sources": [other.pk], "keep_facts": [ulm.pk]})
    assert curator.refs(store="fact") == [f"fact:{ulm.pk}"]


def test_a_form_leaves_alone_what_was_stored_since_it_opened(curator, anna):
    Entity.objects.filter(pk=anna.pk).update(summary="Von Novaberg")
    was = {"was_name": "Anna", "was_summary": "", "name": "Anne", "summary": ""}
    curator.page(f"entities/{anna.pk}/edit/", was, method="post", htmx=True)
    assert (nb.fresh(anna).name, nb.fresh(anna).summary) == ("Anne", "Von Novaberg")


def test_the_graph_is_capped_says_so_and_stays_in_its_pair(curator, anna):
    friends = [nb.entity(f"Gast {number}") for number in range(MOST_PER_SIDE + 2)]
    nb.node(entity_ids=[anna.pk, friends[-1].pk])
    nb.node(entity_ids=[anna.pk, nb.entity("Geheim").pk], character_id="aria")
    nb.fact(anna, value="Geheim", character_id="aria")
    page = curator.page(f"entities/{anna.pk}/graph/").text
    assert friends[-1].name in page
    assert "most frequent" not in page
    for friend in friends:
        nb.fact(anna, "hat_freund", object_id=friend.pk)
    page = curator.page(f"entities/{anna.pk}/graph/").text
    assert "The newest 8 of 10 facts" in page
    assert "The 8 most frequent of 10 entities" in page
    assert page.count("<li>") == page.count("<path") == MOST_PER_SIDE
    assert f"entity={anna.pk}&amp;entity={friends[-1].pk}" in page
    assert "Geheim" not in page


def test_lists_and_merges_take_as_many_queries_for_many_rows_as_for_few(curator, anna):
    def queries(rows):
        source = nb.entity(f"Quelle {rows}")
        for _ in range(rows):
            nb.node(entity_ids=[source.pk])
            nb.fact(nb.entity("Er"))
            nb.prop(nb.thing(f"Ding {nb.entity('Ding').pk}", entity_id=source.pk))
        curator.page("entities/")
        with CaptureQueriesContext(connection) as captured:
            curator.api("post", f"entities/{anna.pk}/merge/", {"sources": [source.pk]})
            for path in "entities/", "entities/duplicates/", "facts/", "objects/":
                assert curator.api("get", path).json()["results"]
        return [
            q for q in captured if "novaberg_admin_change" in q["sql"] or "entitaet" in q["sql"]
        ]

    assert len(queries(12)) <= len(queries(2)) + 1


def test_an_empty_selection_or_name_is_refused_in_a_sentence(curator):
    for path, sentence in [
        ("entities/", "Give it a name."),
        ("entities/retirements/", "Select at least one entity."),
        ("themes/remove/", "Select at least one theme."),
    ]:
        assert curator.api("post", path, {}).json()["detail"] == sentence


def test_a_name_or_alias_typed_in_full_comes_first(nova):
    thomas = nb.entity("Thomas Berg")
    add_alias(nova, thomas.pk, "Tom")
    for name in "Atom", "Tomaten", "Onkel Tom":
        nb.entity(name)
    found = [entity.name for entity in entities_named(nova, "tom")]
    assert found == ["Thomas Berg", "Onkel Tom", "Tomaten", "Atom"]
