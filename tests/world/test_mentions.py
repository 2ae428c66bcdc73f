import pytest

from memory.binding.actions.orders import carry_out
from memory.binding.models import StandingOrder
from memory.query.indexing import index_words
from memory.stores.models import Node
from tests import novaberg as nb
from tests.checks import assert_steady_queries
from tests.jobs import catch_up
from tests.people import signed_in
from tests.stores.test_copies import absorbed_by
from tests.world.state import state, undone


@pytest.fixture
def anna(stores):
    return nb.entity("Anna")


def unlinked(person, entity):
    answer = person.api("get", f"entities/{entity.pk}/mentions/", {"limit": 500}).json()
    return {memory["text"] for memory in answer["results"]}


def forget(person, entity, **options):
    return person.api("post", f"entities/{entity.pk}/forget/", options)


def test_a_name_counts_as_a_word_of_its_own(curator, anna):
    curator.api("post", f"entities/{anna.pk}/aliases/", {"name": "Frau Müller"})
    nb.entity("Anna Karenina")
    named = {"Anna lacht.", "bei ANNA", "Annas Hund", "Anna’s dog", "**Anna**", "_Anna_", "- Anna"}
    named |= {"Frau Mueller kommt", "Anna liest Anna Karenina"}
    others = {
        "Johanna",
        "Annabell",
        "Anna-Lena",
        "Marie-Anna",
        "Anna Kareninas Ende",
        "Herr Müller",
    }
    for text in named | others:
        nb.node(text)
    nb.node("Anna ist gebunden", entity_ids=[anna.pk])
    nb.node("Anna ist stillgelegt", active=False)
    nb.node("Anna bei Aria", character_id="aria")
    nb.thing("Annas Rad", entity_id=nb.entity("Rad").pk)
    assert unlinked(curator, anna) == named
    assert f"{len(named)} more memories" in curator.page(f"entities/{anna.pk}/mentions/count/").text
    index_words()
    assert unlinked(curator, anna) == named


@pytest.mark.parametrize(
    "name",
    ["O’Neil", "E-Mail", "Dr. Groß", "3D", "C++", "A. (M.)", "50%", "[a-z]*", "İzmir", "\\m", "?"],
)
def test_a_name_is_text_and_no_pattern(curator, name):
    entity = nb.entity(name)
    nb.node(f"Über {name} gesprochen")
    nb.node("Etwas anderes")
    index_words()
    assert unlinked(curator, entity) == {f"Über {name} gesprochen"}
    assert "<mark>" in curator.page(f"entities/{entity.pk}/mentions/").text


def test_a_blank_name_names_nothing(curator):
    nb.node("Ein Satz. Noch einer.")
    assert unlinked(curator, nb.entity(" ")) == set()


def test_forgetting_reaches_every_store_and_character_and_says_what_remains(curator, anna):
    refs = nb.one_of_each(anna)
    nb.one_of_each(anna, character_id="aria")
    nb.node("Annas Geheimnis", character_id="aria")
    nb.node("Kuchen gebacken", themes=["Geburtstag von Anna"])
    nb.short_term("Anna rief an", synced=False)
    kept, other = nb.node("Anna und Tom", entity_ids=[anna.pk]), nb.node("Johanna")
    nb.entity("Tom", summary="Annas Bruder")
    nb.turn("t1", "Wo ist Anna?")
    nb.turn("t2", "Wo ist Johanna?")
    before, keep = state(), [f"lzg:{kept.pk}", refs["fact"]]
    previewed = forget(curator, anna, keep=keep, dry_run=True).json()
    assert state() == before
    answer = forget(curator, anna, keep=keep).json()
    assert (answer["counts"], answer["remains"]) == (previewed["counts"], previewed["remains"])
    assert answer["remains"] == {
        "lzg": 1,
        "fact": 1,
        "object": 2,
        "file": 2,
        "entity": 1,
        "turns": 1,
        "journal": sum(answer["counts"].values()),
    }
    assert set(curator.refs()) == {*keep, f"lzg:{other.pk}", refs["object"], refs["file"]}
    assert {ref.split(":")[0] for ref in curator.refs("meister/aria")} == {"object", "file"}
    assert (nb.fresh(anna).active, nb.fresh(kept).entity_ids) == (False, [])
    assert set(StandingOrder.objects.values_list("reason", "character_id")) == {
        ("private", "nova"),
        ("private", "aria"),
    }
    after = state()
    undone(curator, answer)
    assert state() == before
    assert curator.api("post", f"changes/{answer['change']}/redo/").status_code == 200
    assert state() == after


def test_a_curator_of_one_character_forgets_there_alone(anna):
    own = nb.node(entity_ids=[anna.pk])
    others = [nb.node("Anna", character_id=name) for name in ("aria", "lyra")] + [nb.note("Anna")]
    kim = signed_in("kim", "meister/nova:curator", "meister/aria:viewer")
    answer = forget(kim, anna).json()
    assert answer["counts"] == {"lzg": 1, "standing-order": 1}
    assert answer["remains"] == {"lzg": 1, "entity": 1, "turns": 0, "journal": 2}
    assert not nb.fresh(own).active
    assert all(nb.fresh(row).active for row in (anna, *others))


def test_a_kept_entry_stays_when_it_has_been_promoted_meanwhile(curator, anna):
    entry = nb.short_term("Anna rief an")
    node = nb.promote(entry)
    forget(curator, anna, keep=[entry.ref])
    assert nb.fresh(node).active


def test_what_had_faded_is_not_revived_once_the_person_is_forgotten(curator, anna):
    faded = nb.node("Annas Geheimnis", active=False)
    kept = nb.node("Annas Hund", active=False)
    entry = absorbed_by(kept, text="Anna hat einen Hund")
    answer = forget(curator, anna, keep=[entry.ref]).json()
    assert answer["remains"]["kzg"] == 1
    Node.objects.filter(pk=faded.pk).update(active=True)
    catch_up(carry_out)
    assert curator.refs() == [entry.ref]


def test_a_kept_entry_is_never_retired_along_with_its_node(curator, anna):
    node = nb.node("Anna hat einen Hund")
    entry = absorbed_by(node, text="Annas Hund heißt Bruno")
    refused = forget(curator, anna, keep=[entry.ref])
    assert (refused.status_code, "Bruno" in refused.json()["detail"]) == (409, True)
    forget(curator, anna, keep=[entry.ref, f"lzg:{node.pk}"])
    assert len(curator.refs()) == 2


def test_the_user_and_bad_input_are_refused(curator, anna):
    assert forget(curator, nb.entity("Meister", type="user")).status_code == 400
    for keep in ["Anna"], "lzg:1", [None]:
        answer = forget(curator, anna, keep=keep)
        assert (answer.status_code, "keep" in answer.json()) == (400, True), keep
    assert nb.fresh(anna).active


def test_the_preview_takes_as_many_queries_for_many_rows_as_for_few(curator, anna):
    def preview():
        assert (
            curator.page(f"entities/{anna.pk}/forget/", method="post", htmx=True).status_code == 200
        )

    assert_steady_queries(lambda: nb.one_of_each(anna), preview)
