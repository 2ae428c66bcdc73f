import numpy as np
import pytest
from django.utils.timezone import now

from memory.authoring import withdrawals
from memory.authoring.halves import halves
from memory.authoring.offers import key_words
from memory.binding.actions import restore
from memory.binding.models import StandingOrder
from memory.health.checks import CHECKS
from memory.meaning import imitation
from memory.meaning.weights import damped
from memory.stores.models import Node
from novaberg_admin.access.grants import Access
from novaberg_admin.journal.models import Change, Item
from tests import novaberg as nb
from tests.jobs import catch_up
from tests.people import signed_in
from tests.stores.test_copies import redis_away
from timeline.dates.phrases import find_phrases
from timeline.models import Entry

OLD, NEW = "Anna wohnt in Leipzig.", "Anna wohnt in Hamburg."


def post(person, path, status=(200, 201), **data):
    response = person.api("post", path, data)
    assert response.status_code in status, response.content
    return response.json()


def known(text, **values):
    return nb.node(text, embedding=imitation.embed(text).tolist(), **values)


def vector_of(ref):
    return np.array(Node.objects.values_list("embedding", flat=True).get(pk=ref[4:]))


def test_a_new_memory_has_its_vector_and_magnets_and_the_journal_no_vector(curator):
    anna = nb.entity()
    made = post(
        curator,
        "memories/",
        text=f" {OLD} ",
        entities=[anna.pk],
        themes=["Wohnort"],
        timeline={"start": "3.6.2026"},
    )
    node = Node.objects.get()
    assert (made["text"], made["entities"], made["themes"]) == (OLD, [anna.pk], ["Wohnort"])
    assert node.anchor_id == Entry.objects.get().pk
    assert node.weight == node.decayed_weight == pytest.approx(damped(node.raw_weight))
    assert vector_of(made["ref"]) @ imitation.embed(OLD) == pytest.approx(1)
    assert not Item.objects.filter(after__has_key="embedding").exists()
    assert post(curator, "memories/", text=OLD)["known"] == [made["ref"]]


@pytest.mark.parametrize("way_back", ["redo", "restore"])
def test_an_undone_memory_is_near_nothing_until_it_is_back(curator, way_back):
    made = post(curator, "memories/", text=OLD)
    vector = vector_of(made["ref"])
    post(curator, f"changes/{made['change']}/undo/")
    assert (curator.refs(), vector_of(made["ref"]) @ vector) == ([], pytest.approx(-1))
    path = f"changes/{made['change']}/redo/" if way_back == "redo" else "restorations/"
    post(curator, path, refs=[made["ref"]])
    assert curator.refs() == [made["ref"]]
    assert (vector_of(made["ref"]) == vector).all()


def test_an_undone_memory_stays_near_nothing_when_its_embedding_is_renewed(curator):
    made = post(curator, "memories/", text=OLD)
    post(curator, f"changes/{made['change']}/undo/")
    Node.objects.update(embedding=imitation.embed(NEW).tolist())
    for _round in range(2):
        catch_up(withdrawals.keep_reversed)
        assert vector_of(made["ref"]) @ imitation.embed(NEW) == pytest.approx(-1)
    post(curator, "restorations/", refs=[made["ref"]])
    assert vector_of(made["ref"]) @ imitation.embed(NEW) == pytest.approx(1)


def test_a_shared_memory_has_no_successor_once_any_pair_restores_it(curator):
    ref = f"note:{nb.note().pk}"
    post(curator, "memories/", text=NEW, replaces=[ref])
    aria = Access.of_operator("meister", "aria")
    restore(aria, [ref])
    assert NEW not in curator.page(f"memories/{ref}/succession/").text


def test_a_memory_that_is_replaced_under_its_twins_name_is_not_called_known(curator):
    entry = nb.short_term(OLD)
    nb.promote(entry, keep_hash=True, embedding=imitation.embed(OLD).tolist())
    assert post(curator, "memories/", text=OLD, replaces=[entry.ref])["known"] == []


def test_a_text_without_names_or_nouns_gets_its_offers(curator):
    old = known("Der Nutzer schläft schlecht.")
    assert key_words(old.text) == []
    typed = curator.page("add/offers/", {"text": old.text}, method="post", htmx=True)
    assert "knows this already" in typed.text
    assert curator.page(f"add/?replaces=lzg:{old.pk}", htmx=True).status_code == 200


def test_a_memory_is_added_and_found_while_redis_is_away(curator, tmp_path):
    nb.short_term(OLD, embedding=imitation.embed(OLD).tolist())
    with redis_away(tmp_path):
        made = post(curator, "memories/", text="Dem Nutzer wurde gekündigt.")
        found = curator.api("get", "search/", {"q": "Jobverlust"}).json()
    assert [each["ref"] for each in found["results"]] == [made["ref"]]


def test_an_undone_memory_doesnt_discredit_the_model(curator):
    for text in OLD, NEW, "Hans spielt Schach.":
        post(curator, f"changes/{post(curator, 'memories/', text=text)['change']}/undo/")
    assert post(curator, "memories/", text=OLD)["known"] == []


def test_a_successor_inherits_and_the_pages_link_to_each_other(curator):
    anna, city = nb.entity(), nb.entity("Leipzig")
    heavy = known(OLD, entity_ids=[anna.pk], themes=["Wohnort"], weight=6.5)
    entry = nb.short_term("Anna lebt in Leipzig.", entitaet_ids=city.pk, themen="wohnort, Stadt")
    olds = [f"lzg:{heavy.pk}", entry.ref]
    post(curator, "pins/", refs=olds[:1])
    made = post(curator, "memories/", text=NEW, replaces=olds)
    assert (made["entities"], made["themes"]) == ([anna.pk], ["Wohnort", "Stadt"])
    assert (made["weight"], made["pinned"]) == (6.5, True)
    assert curator.refs() == [made["ref"]]
    assert {order.reason for order in StandingOrder.objects.all()} == {"outdated"}
    links = curator.page(f"memories/{made['ref']}/succession/").text
    for old in olds:
        assert f"/{old}/" in links
        assert NEW in curator.page(f"memories/{old}/succession/").text
    assert (
        "replaced already" in post(curator, "memories/", [409], text=NEW, replaces=olds)["detail"]
    )
    post(curator, f"changes/{made['change']}/undo/")
    assert set(curator.refs()) == set(olds)
    assert curator.api("get", f"memories/{olds[0]}/").json()["pinned"]
    assert NEW not in curator.page(f"memories/{olds[0]}/succession/").text
    post(curator, f"changes/{made['change']}/redo/")
    assert curator.refs() == [made["ref"]]
    post(curator, "restorations/", refs=olds[:1])
    assert NEW not in curator.page(f"memories/{olds[0]}/succession/").text


def test_the_parts_keep_all_but_text_and_time(curator):
    anna, entry = nb.entity(), nb.entry()
    values = {"entity_ids": [anna.pk], "themes": ["Reise"], "observer": "assistant", "weight": 2.0}
    whole = known("Beides.", anchor_id=entry.pk, emotion="freude", **values)
    parts = [{"text": "Hin.", "timeline": entry.pk}, {"text": "Zurück."}]
    made = post(curator, f"memories/lzg:{whole.pk}/split/", parts=parts)
    nodes = [Node.objects.get(pk=ref[4:]) for ref in made["refs"]]
    assert [(n.text, n.anchor_id) for n in nodes] == [("Hin.", entry.pk), ("Zurück.", None)]
    for name in *values, "written_at", "emotion":
        assert [getattr(node, name) for node in nodes] == [getattr(whole, name)] * 2
    post(curator, f"memories/lzg:{whole.pk}/split/", [409], parts=parts)
    post(curator, f"changes/{made['change']}/undo/")
    assert curator.refs(store="lzg") == [f"lzg:{whole.pk}"]


def test_what_is_written_gives_health_nothing_to_find(curator, nova):
    entry, old = nb.short_term("Hans mag Tee.", embedding=nb.vector(1)), known(OLD)
    made = post(curator, "memories/", text=NEW, replaces=[f"lzg:{old.pk}"])
    post(curator, f"memories/{made['ref']}/split/", parts=[{"text": "Hin."}, {"text": "Her."}])
    post(curator, f"changes/{post(curator, 'pins/', refs=[entry.ref])['change']}/undo/")
    assert [name for name, check in CHECKS.items() if list(check.find(nova))] == []


def test_bad_input_names_its_field_and_writes_nothing(curator):
    own, foreign = f"lzg:{nb.node().pk}", f"lzg:{nb.node(character_id='aria').pk}"
    note, split = f"note:{nb.note().pk}", f"memories/{own}/split/"
    for path, data, status, field in [
        ("memories/", {"text": " "}, 400, "text"),
        ("memories/", {"text": "a" * 10_001}, 400, "text"),
        ("memories/", {"text": NEW, "themes": ["a, b"]}, 400, "themes"),
        ("memories/", {"text": NEW, "entities": [nb.entity(user_id="x").pk]}, 400, "detail"),
        ("memories/", {"text": NEW, "replaces": ["Anna"]}, 400, "replaces"),
        ("memories/", {"text": NEW, "replaces": [own, foreign]}, 404, "detail"),
        (split, {"parts": [{"text": "a"}]}, 400, "parts"),
        (split, {"parts": [{"text": "a"}, {"text": "a "}]}, 400, "parts"),
        (split, {"parts": [{"text": "a"}, 7]}, 400, "detail"),
        (split, {"parts": [{"text": "a"}, {"text": "b", "timeline": 99999}]}, 400, "timeline"),
        (f"memories/{note}/split/", {"parts": [{"text": "a"}, {"text": "b"}]}, 400, "detail"),
        ("pins/", {"refs": [own, note]}, 400, "refs"),
        ("pins/", {"refs": [foreign]}, 404, "refs"),
        ("unpins/", {"refs": [foreign]}, 404, "refs"),
        ("weights/", {"refs": [note], "weight": 3}, 400, "refs"),
        *(
            ("weights/", {"refs": [own], "weight": w}, 400, "weight")
            for w in (0.1, 11, "nan", True)
        ),
    ]:
        assert field in post(curator, path, [status], **data), (path, data)
    post(signed_in("reader", "meister/nova:viewer"), "memories/", [403], text=NEW)
    assert (Change.objects.count(), Node.objects.count()) == (0, 2)


def test_the_dialog_offers_by_words_what_has_no_vector_and_nothing_of_another_pair(curator):
    old, repeat = known(OLD), nb.node("Seit Jahren lebt Anna in Leipzig.")
    secret = known(OLD, character_id="aria")
    offered = curator.page(f"add/?replaces=lzg:{old.pk}", htmx=True).text
    assert f'"lzg:{repeat.pk}"' in offered
    assert f'"lzg:{secret.pk}"' not in offered
    typed = curator.page("add/offers/", {"text": OLD}, method="post", htmx=True).text
    assert "knows this already" in typed
    assert curator.page("add/", {"text": OLD}, method="post", htmx=True).status_code == 409


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("Gestern kam er, und morgen geht er.", "Gestern kam er.", "Morgen geht er."),
        ("Er kam am 3. Mai. Er geht am 9. Mai.", "Er kam am 3. Mai.", "Er geht am 9. Mai."),
        (
            "Am 3.6. kam Anna und Hans; morgen geht er",
            "Am 3.6. kam Anna und Hans.",
            "Morgen geht er",
        ),
        ("He came yesterday but leaves tomorrow.", "He came yesterday.", "Leaves tomorrow."),
        ("Er kommt nächsten Freitag.", "Er kommt nächsten Freitag.", "Er kommt nächsten Freitag."),
    ],
)
def test_a_text_is_cut_between_its_times(text, first, second):
    assert [half.text for half in halves(text, find_phrases(text, now()))] == [first, second]
