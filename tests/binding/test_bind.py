from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections
from django.utils.timezone import localtime

from memory.binding.actions import Binding, bind
from memory.stores.models import Entity, Node
from novaberg_admin.database import fetch
from novaberg_admin.models import Change
from tests import novaberg
from tests.novaberg import entity, entry, fresh, node
from timeline.models import Entry

ACCEPTED = {
    "entity": {"lzg", "kzg", "note", "timeline", "knowledge", "file", "object"},
    "time": {"lzg", "kzg", "note", "knowledge", "file", "fact", "property"},
    "theme": {"lzg", "kzg", "note", "timeline"},
    "text": {"lzg", "kzg", "note"},
    "retire": {"lzg", "kzg", "note", "timeline", "fact", "knowledge", "property"},
}


def post(curator, refs, **magnets):
    return curator.api("post", "bindings/", {"refs": refs, **magnets})


@pytest.mark.parametrize("write", ACCEPTED)
def test_each_store_takes_just_its_writes(curator, write):
    anna, hans, appointment = entity(), entity("Hans"), entry()
    swap = {"add_entities": [hans.pk], "remove_entities": [anna.pk]}
    call, shows = {
        "entity": (lambda ref: post(curator, [ref], **swap), lambda m: m["entities"] == [hans.pk]),
        "time": (
            lambda ref: post(curator, [ref], timeline=appointment.pk),
            lambda m: m["timeline"] == appointment.pk,
        ),
        "theme": (
            lambda ref: post(curator, [ref], add_themes=["Garten"]),
            lambda m: m["themes"] == ["Garten"],
        ),
        "text": (
            lambda ref: curator.api("patch", f"memories/{ref}/", {"text": "Neu"}),
            lambda m: m["text"].endswith("Neu"),
        ),
        "retire": (
            lambda ref: curator.api("post", "retirements/", {"refs": [ref]}),
            lambda m: not m["active"],
        ),
    }[write]
    for store, ref in sorted(novaberg.one_of_each(anna).items(), reverse=True):
        accepted = store in ACCEPTED[write]
        assert call(ref).status_code == (200 if accepted else 400), store
        assert shows(curator.api("get", f"memories/{ref}/").json()) == accepted, store


def test_binding_writes_nothing_but_the_magnets(curator):
    memory, anna = node(embedding=novaberg.vector(1)), entity()
    others = """SELECT to_jsonb(n) - '{entitaet_ids,themen,timeline_id}'::text[], to_jsonb(e)
        FROM lzg_knoten n, entitaeten e"""
    before = fetch(others)
    magnets = {"add_entities": [anna.pk], "add_themes": ["Garten"], "timeline": entry().pk}
    assert post(curator, [f"lzg:{memory.pk}"], **magnets).json()["change"]
    assert fetch(others) == before


def test_a_theme_is_bound_in_its_commonest_spelling_and_removed_in_all(curator):
    node(themes=["Garten"]), node(themes=["Garten"])
    odd, bare = node(themes=["GARTEN", "Wetter"]), node()
    refs = [f"lzg:{odd.pk}", f"lzg:{bare.pk}"]
    post(curator, refs, add_themes=[" garten "])
    assert (fresh(odd).themes, fresh(bare).themes) == (["GARTEN", "Wetter"], ["Garten"])
    post(curator, refs, remove_themes=["garten"])
    assert (fresh(odd).themes, fresh(bare).themes) == (["Wetter"], [])


def test_an_anchor_is_reused_only_for_the_same_period(curator):
    def anchor(start, precision, **end):
        memory = node()
        post(
            curator, [f"lzg:{memory.pk}"], timeline={"start": start, "precision": precision, **end}
        )
        return Entry.objects.get(pk=fresh(memory).anchor_id)

    entry(start=(day := anchor("2026-06-01", "day")).start, precision="day")
    assert anchor("1.6.2026", "day") == anchor("2026-05-31T22:00:00Z", "day") == day
    month, span = anchor("2026-06-17", "month"), anchor("2026-06-01", "day", end="2026-06-03")
    assert len({day, month, span}) == 3
    assert (month.start, f"{localtime(span.end):%d. %H:%M}") == (day.start, "03. 23:59")
    assert (day.title, day.type, day.themes) == (
        "Erinnerungs-Anker 01.06.2026",
        "erinnerungs_anker",
        [],
    )
    assert (day.binding, day.remind, day.conflict_check, day.follow_up_at) == (
        False,
        False,
        False,
        None,
    )


def test_binding_to_a_moved_entry_stores_its_present_row(curator):
    memory, new = node(), entry()
    post(curator, [f"lzg:{memory.pk}"], timeline=entry(active=False, successor_id=new.pk).pk)
    assert fresh(memory).anchor_id == new.pk


def test_a_new_name_makes_one_entity_and_a_known_name_none(curator):
    ref = f"lzg:{node().pk}"
    post(curator, [ref], new_entities=["Jürgen  Müller", "JÜRGEN MÜLLER"])
    assert list(Entity.objects.values_list("name", "type")) == [("Jürgen Müller", "sonstiges")]
    assert fetch("SELECT suchtext @@ to_tsquery('german', 'Müller') FROM entitaeten") == [(True,)]
    entity("jürgen müller")
    assert post(curator, [ref], new_entities=["Jürgen Müller"]).status_code == 409


def test_an_object_takes_one_entity_and_records_the_curator(curator):
    anna, hans, bike = entity(), entity("Hans"), novaberg.thing()
    post(curator, [f"object:{bike.pk}"], add_entities=[anna.pk])
    assert post(curator, [f"object:{bike.pk}"], add_entities=[hans.pk]).status_code == 409
    assert (fresh(bike).entity_id, fresh(bike).bound_by) == (anna.pk, "kurator")


def test_bad_input_is_named_and_changes_nothing(curator):
    memory = node()
    refs = [f"lzg:{memory.pk}"]
    for field, value in [
        ("add_entities", [entity(user_id="gast").pk]),
        ("add_entities", [entity(active=False).pk]),
        ("timeline", entry(character_id="aria").pk),
        ("timeline", entry(active=False).pk),
        ("timeline", {"start": "2026-02-30", "precision": "day"}),
        ("timeline", {"start": "2026-03-29T02:30", "precision": "minute"}),
        ("timeline", {"start": "2026-03-02", "precision": "week"}),
        ("timeline", True),
        ("add_themes", ["a\0b"]),
        ("add_themes", ["Haus, Hof"]),
        ("add_themes", [" "]),
        ("add_themes", ["x" * 201]),
        ("refs", [*refs, "Anna"]),
        ("refs", []),
        ("refs", refs * 10_001),
    ]:
        asked = {"refs": refs, "new_entities": ["Neu"], field: value}
        response = curator.api("post", "bindings/", asked)
        assert (response.status_code, field in response.json()) == (400, True), (field, value)
    assert (fresh(memory).entity_ids, Change.objects.count()) == ([], 0)
    assert not Entity.objects.filter(name="Neu").exists()


def test_repeating_a_binding_adds_no_journal_entry(curator):
    refs = [f"lzg:{node(themes=['Garten']).pk}"]
    assert post(curator, refs, add_themes=["Garten"]).json()["change"] is None


def test_curators_who_add_different_magnets_at_once_all_succeed(nova):
    memory, hashed = node(), novaberg.short_term()
    ids = [entity(f"E{number}").pk for number in range(6)]

    def add(pk):
        bind(nova, [f"lzg:{memory.pk}", hashed.ref], Binding([pk]))
        connections.close_all()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(add, ids))
    assert sorted(fresh(memory).entity_ids) == ids
    assert sorted(map(int, hashed["entitaet_ids"].split(","))) == ids


def test_retiring_sets_each_stores_own_marks_and_deletes_nothing(curator):
    note, fact = novaberg.note(), novaberg.fact(entity())
    refs = [f"note:{note.pk}", f"fact:{fact.pk}"]
    curator.api("post", "retirements/", {"refs": refs})
    assert (fresh(note).active, fresh(note).status) == (False, "archiviert")
    assert (fresh(fact).active, bool(fresh(fact).invalid_at)) == (False, True)
    assert curator.api("post", "retirements/", {"refs": refs}).json()["change"] is None
    curator.api("post", "restorations/", {"refs": refs})
    assert (set(curator.refs()), fresh(fact).invalid_at) == (set(refs), None)


def test_restoring_a_replaced_single_valued_fact_is_a_conflict(curator):
    anna = entity()
    old = novaberg.fact(anna, single_valued=True, active=False)
    novaberg.fact(anna, value="Bonn", single_valued=True)
    assert curator.api("post", "restorations/", {"refs": [f"fact:{old.pk}"]}).status_code == 409


def test_rewording_keeps_the_embedding_and_never_overwrites_unseen(curator):
    memory = node("Alt", embedding=novaberg.vector(1))
    path = f"memories/lzg:{memory.pk}/editor/"
    assert (
        curator.page(path, {"do": "reword", "was": "Alt", "text": "Neu"}, method="post").status_code
        == 200
    )
    assert (
        curator.page(
            path, {"do": "reword", "was": "Alt", "text": "Meins"}, method="post"
        ).status_code
        == 409
    )
    assert Node.objects.values_list("text", "embedding").get() == ("Neu", novaberg.vector(1))


def test_a_notes_text_can_be_sent_back_as_it_was_read(curator):
    path = f"memories/note:{novaberg.note().pk}/"
    text = curator.api("get", path).json()["text"]
    assert curator.api("patch", path, {"text": text}).json()["change"] is None


def test_a_note_that_begins_with_its_name_keeps_that_line(curator):
    note = novaberg.note("Einkauf\nMilch", name="Einkauf")
    form = {"do": "reword", "text": "Einkauf\nBrot"}
    curator.page(f"memories/note:{note.pk}/editor/", form, method="post")
    assert novaberg.fresh(note).text == "Einkauf\nBrot"
    read = curator.api("get", f"memories/note:{note.pk}/").json()
    assert read["shared"]
    assert curator.api("patch", f"memories/note:{note.pk}/", read).json()["change"] is None


def test_names_of_choices_may_be_typed_as_people_do(curator):
    ref = f"lzg:{novaberg.node(emotion='aerger').pk}"
    assert curator.refs(emotion="Ärger") == [ref]
    time = {"start": "2026-06-01", "precision": "Month"}
    assert curator.api("post", "bindings/", {"refs": [ref], "timeline": time}).status_code == 200
    said = {"memory": ref, "subject": "Anna", "relation": "Heißt", "value": "Anni"}
    assert curator.api("post", "facts/", said).json()["relation"] == "heisst"
