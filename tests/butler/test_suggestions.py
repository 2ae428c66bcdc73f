from datetime import datetime
from io import StringIO

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory.butler.models import Decision
from memory.butler.queue import Queue
from memory.butler.suggestions.related import Related
from memory.stores import models
from novaberg_admin.journal.models import Change, PendingWrite
from novaberg_admin.web.paging import Paging
from tests import novaberg as nb
from tests.people import signed_in

WRITTEN = datetime.fromisoformat("2026-05-20T19:00+02:00")
TOMORROW_AT_TWO = datetime.fromisoformat("2026-05-21T14:00+02:00")


@pytest.fixture
def suggested(curator):
    def ask(memory, axis, field="name"):
        """Takes a reference, or the text of a new node. Marks what is sure with "!"."""
        if " " in memory:
            memory = f"lzg:{nb.node(memory, written_at=WRITTEN).pk}"
        response = curator.api("get", f"memories/{memory}/suggestions/")
        assert response.status_code == 200, response.content
        ask.last = response.json()[axis]
        return [f"{one[field]}{'!' if one['sure'] else ''}" for one in ask.last]

    return ask


def link(turn_id, node):
    nb.insert(models.TurnLink, turn_id=turn_id, short_term_key=node.source_key, node_id=node.pk)
    return node


def mention(thing, acute=True):
    words = dict.fromkeys(["topic", "subject", "goal", "manner", "origin"], "")
    situation = nb.insert(models.Situation, turn_id="t1", things=[], **words, **nb.PAIR)
    turn = {"situation_id": situation.pk, "object_id": thing.pk, "acute": acute}
    nb.insert(models.ObjectTurn, turn_id="t1", **turn)
    return thing


def test_an_entity_of_another_pair_leaves_no_trace(curator):
    anna = nb.entity("Anna")
    hidden = [nb.entity(name, summary="Geheim").pk for name in ("Anna", "Anna Vogt", "Katja")]
    nb.node(entity_ids=[anna.pk]), nb.node(entity_ids=hidden, character_id="aria")
    path = f"memories/lzg:{nb.node('Anna lacht mit Katja und Anna Vogt.').pk}/suggestions/"
    assert set(hidden) <= {one["id"] for one in curator.api("get", path).json()["entities"]}
    found = signed_in("ute", "meister/nova:curator").api("get", path).json()["entities"]
    assert [(one["id"], one["name"], one["sure"]) for one in found] == [
        (anna.pk, "Anna", True),
        (None, "Katja", False),
    ]


def test_names_aliases_and_new_names(suggested):
    anna, _hans = nb.entity("Anna"), nb.entity("Hans")
    nb.entity("Ulm", active=False), nb.entity("Katja", user_id="other")
    models.Alias.objects.create(user_id="meister", entity_id=anna.pk, name="Anni")
    text = "Annis Rad steht bei Hans, sagt Katja."
    assert suggested(text, "entities") == ["Anna!", "Hans!", "Katja"]
    assert suggested.last[2]["id"] is None
    assert [text[slice(*one["spans"][0])] for one in suggested.last] == ["Annis", "Hans", "Katja"]


def test_a_new_or_renamed_entity_is_known_at_once(suggested):
    assert suggested("Lumi blüht wieder.", "entities") == []
    lumi = nb.entity("Lumi")
    assert suggested("Lumi blüht wieder.", "entities") == ["Lumi!"]
    models.Entity.objects.filter(pk=lumi.pk).update(name="Lumo")
    assert suggested("Lumi blüht wieder.", "entities") == []


def test_namesakes_are_told_apart_without_another_pairs_memories(suggested):
    first, second = nb.entity("Tom", summary="Der Bruder"), nb.entity("Tom")
    nb.node("Tom aus dem Chor", entity_ids=[second.pk], written_at=WRITTEN)
    nb.node("Toms Geheimnis", entity_ids=[second.pk], character_id="aria")
    assert suggested("Tom ruft an.", "entities", "id") == [str(first.pk), str(second.pk)]
    assert "Der Bruder" in suggested.last[0]["reason"]
    assert "Tom aus dem Chor" in suggested.last[1]["reason"]


def test_a_common_word_is_sure_only_with_the_turn_behind_it(suggested):
    essen = nb.entity("Essen")
    assert suggested("Er fährt nach Essen.", "entities") == ["Essen"]
    link("t1", nb.node(entity_ids=[essen.pk]))
    assert suggested(nb.short_term("Er mag Essen.", turn_id="t1").ref, "entities") == ["Essen!"]


def test_the_turn_and_the_neighbours_follow_the_text(suggested):
    anna, hans, ulm, secret = map(nb.entity, ["Anna", "Hans", "Ulm", "Geheim"])
    anchor = nb.entry()
    link("t1", nb.node(entity_ids=[hans.pk], anchor_id=anchor.pk))
    for _ in range(2):
        nb.node(entity_ids=[ulm.pk], themes=["Reisen"], embedding=nb.vector(1, 0.1))
    nb.node(entity_ids=[secret.pk], themes=["Fern"], embedding=nb.vector(0, 1))
    aria = {"character_id": "aria", "entity_ids": [secret.pk], "themes": ["Geheim"]}
    link("t1", nb.node(embedding=nb.vector(1), **aria))
    nb.short_term(character_id="aria", turn_id="t1", entitaet_ids=secret.pk)
    ref = nb.short_term("Anna lacht.", turn_id="t1", embedding=nb.vector(1)).ref
    assert suggested(ref, "entities") == [f"{anna.name}!", "Hans", "Ulm"]
    assert suggested(ref, "themes") == ["Reisen"]
    assert suggested(ref, "times", "timeline") == [str(anchor.pk)]


def test_a_time_is_local_and_counted_from_the_writing(suggested):
    assert suggested("Letzte Woche war er krank.", "times", "start") == [
        "2026-05-11T00:00:00+02:00!"
    ]
    [time] = suggested.last
    assert (time["end"], time["precision"]) == ("2026-05-17T23:59:00+02:00", "day")
    assert time["timeline"] is None


def test_a_matching_entry_comes_before_a_new_anchor(suggested):
    dentist = nb.entry("Zahnarzt", start=TOMORROW_AT_TWO)
    nb.entry("Zahnarzt", start=TOMORROW_AT_TWO, character_id="aria")
    for text in ("Morgen ist der Zahnarzttermin.", "Morgen um 14 Uhr wird gebohrt."):
        assert suggested(text, "times", "timeline") == [f"{dentist.pk}!", "None"]
    assert suggested("Morgen regnet es.", "times", "timeline") == ["None!", str(dentist.pk)]


def test_an_entry_is_also_found_by_its_title_and_a_birthday_in_any_year(suggested):
    nb.entity("Anna")
    cleaning = nb.entry("Zahnreinigung mit Anna", start=TOMORROW_AT_TWO)
    born = TOMORROW_AT_TWO.replace(year=1990, day=25, hour=0)
    birthday = nb.entry("Annas Geburtstag", type="geburtstag", start=born, precision="day")
    nb.entry("Geburtstag von Hans", type="geburtstag", start=born, precision="day")
    assert suggested("Ihm graut vor der Zahnreinigung.", "times", "timeline") == [str(cleaning.pk)]
    assert suggested("Anna mag Tee.", "times") == []
    text = "Anna hat am 25. Mai Geburtstag."
    assert suggested(text, "times", "timeline") == [f"{birthday.pk}!", "None"]


def test_an_anchor_that_exists_is_reused(suggested):
    day = TOMORROW_AT_TWO.replace(hour=0)
    nb.entry(type="erinnerungs_anker", start=day, precision="month")
    anchor = nb.entry(type="erinnerungs_anker", start=day, precision="day")
    assert suggested("Morgen regnet es.", "times", "timeline") == [f"{anchor.pk}!"]


def test_themes_keep_their_stored_spelling(suggested):
    for themes in (["Garten", "Rote Beete"], ["Garten"], ["garten", "Essen", "Nutzer"]):
        nb.node(themes=themes)
    nb.node(themes=["Kohl"], character_id="aria")
    text = "Der Nutzer will im GARTEN Kohl und rote Beete essen."
    assert suggested(text, "themes") == ["Garten!", "Rote Beete"]


def test_what_is_bound_is_not_offered_and_never_replaced_by_default(suggested):
    anna = nb.entity("Anna")
    node = nb.node("Anna kam gestern.", entity_ids=[anna.pk], anchor_id=nb.entry().pk)
    assert suggested(f"lzg:{node.pk}", "entities") == []
    assert suggested(f"lzg:{node.pk}", "times", "precision") == ["day"]


def test_a_rejected_suggestion_does_not_return(curator, suggested):
    entry = nb.short_term("Katja kam gestern.")
    keys = [key for axis in ("entities", "times") for key in suggested(entry.ref, axis, "key")]
    body = {"ref": entry.ref, "keys": [key.rstrip("!") for key in keys]}
    start = suggested.last[0]["start"]
    change = curator.api("post", "queue/rejections/", body).json()["change"]
    assert "atja" not in str(list(Decision.objects.values()))
    nb.entry(type="erinnerungs_anker", start=start, precision="day")
    assert suggested(entry.ref, "entities") == suggested(entry.ref, "times") == []
    curator.api("post", f"changes/{change}/undo/")
    assert suggested(entry.ref, "entities") == ["Katja"]


def test_an_object_is_sure_of_the_one_fitting_entity_of_its_turns(suggested):
    lumi, anna, twin = nb.entity("Lumi"), nb.entity("Anna"), nb.entity("Lumi")
    thing = nb.thing("Lumi")
    ref = f"object:{thing.pk}"
    assert suggested(ref, "entities", "id") == [str(lumi.pk), str(twin.pk)]
    mention(thing)
    link("t1", nb.node(entity_ids=[anna.pk, twin.pk]))
    assert suggested(ref, "entities", "id") == [f"{twin.pk}!", str(lumi.pk), str(anna.pk)]
    link("t1", nb.node(entity_ids=[lumi.pk]))
    assert "!" not in "".join(suggested(ref, "entities"))


@pytest.mark.parametrize(("value", "acute"), [("blau", True), ("2019", True), ("Freitag", False)])
def test_a_property_is_not_sure_without_a_day_or_an_acute_object(suggested, value, acute):
    ref = f"property:{nb.prop(mention(nb.thing(), acute), value=value).pk}"
    link("t1", nb.node(anchor_id=(anchor := nb.entry()).pk))
    assert suggested(ref, "times", "timeline")[0] == str(anchor.pk)


@pytest.mark.parametrize("value", ["Freitag", "14 Uhr"])
def test_a_property_is_sure_of_the_only_anchor_of_its_turn(suggested, value):
    ref, anchor = f"property:{nb.prop(mention(nb.thing()), value=value).pk}", nb.entry()
    link("t1", nb.node(anchor_id=anchor.pk))
    assert suggested(ref, "times", "timeline")[0] == f"{anchor.pk}!"
    assert suggested(ref, "entities") == []
    link("t1", nb.node(anchor_id=nb.entry().pk))
    assert "!" not in "".join(suggested(ref, "times", "timeline"))


def test_evaluate_hides_the_magnets_and_writes_nothing(stores):
    anna, hans = nb.entity("Anna"), nb.entity("Hans")
    anchor = nb.entry(start=TOMORROW_AT_TWO)
    nb.node("Anna kommt morgen.", entity_ids=[anna.pk], anchor_id=anchor.pk, written_at=WRITTEN)
    nb.node("Anna mag Pilze.", entity_ids=[hans.pk], themes=["Pilze"], embedding=nb.vector(1))
    # What an interrupted change has left in Redis is for the server to take back.
    PendingWrite.objects.create(user_id="meister", table="kzg", edits={})
    before, out = list(models.Node.objects.values()), StringIO()
    call_command("evaluate", stdout=out)
    lines = [" ".join(line.split()) for line in out.getvalue().splitlines()]
    assert lines[2:5] == [
        "entity 2 50% (1/2) 50% (1/2) 50% (1/2)",
        "time 1 100% (1/1) 100% (1/1) 100% (1/1)",
        "theme 1 0% (0/1) 0% (0/1) -",
    ]
    assert list(models.Node.objects.values()) == before
    assert not Change.objects.exists()
    assert PendingWrite.objects.exists()


def test_a_theme_in_lower_case_counts_unless_it_is_another_word(suggested):
    nb.node("Davor", themes=["Quantenphysik", "vegan", "Essen"])
    text = "Sie essen vegan, und der Nutzer redet über quantenphysik."
    assert sorted(suggested(text, "themes")) == ["Quantenphysik", "vegan"]


def test_the_turns_of_many_memories_are_read_together(nova):
    anna = nb.entity("Anna")
    for number in range(12):
        link(
            f"t{number}",
            nb.node("Davor", entity_ids=[anna.pk] if number % 2 else [], themes=["Alt"]),
        )
        link(f"t{number}", nb.node(f"Lose {number}"))
    memories = Queue(nova).page(Paging(limit=12)).items
    related = Related(nova, memories)
    related.same_turn(memories[0])
    with CaptureQueriesContext(connection) as queries:
        found = {m.text: [other.entity_ids for other in related.same_turn(m)] for m in memories}
    assert found == {f"Lose {n}": [[anna.pk] if n % 2 else []] for n in range(12)}
    assert len(queries) == 0


MUSING = (
    "Nova hat herausgefunden, dass eine Wolke hundert Tonnen wiegt und doch mit der Zeit oben "
    "bleibt, weil sich das Gewicht verteilt. Für andere Lasten und für die Arbeit wäre das ein Weg."
)


@pytest.mark.parametrize(("agreeing", "mark"), [(0, ""), (1, ""), (2, "!")])
def test_a_word_in_a_long_text_is_a_sure_theme_only_if_several_neighbours_have_it(
    suggested, agreeing, mark
):
    for _ in range(3):
        nb.node(themes=["Zeit"], embedding=nb.vector(0, 1))
    for number in range(4 if agreeing else 0):
        nb.node(themes=["Zeit"] if number < agreeing else [], embedding=nb.vector(1, 0.1))
    musing = nb.node(MUSING, embedding=nb.vector(1))
    assert suggested(f"lzg:{musing.pk}", "themes") == [f"Zeit{mark}"]


@pytest.mark.parametrize(
    ("title", "text", "fits"),
    [
        ("Lastenrad", "Er trägt viele Lasten.", False),
        ("Lasten", "Er putzt das Lastenrad.", False),
        ("Bremsen am Lastenrad prüfen", MUSING, False),
        ("Agentur für Arbeit", MUSING, False),
        ("Agentur für Arbeit", f"{MUSING} Die Agentur hat geschrieben.", True),
        ("Cellostunde", "Er übt auf dem Cello.", True),
        ("Hüftoperation", "Ihm graut vor der Operation.", True),
        ("Halbmarathon mit Tobias", f"{MUSING} So auch beim Halbmarathon.", True),
    ],
)
def test_a_title_fits_by_its_meaning_and_not_by_a_stray_word(suggested, title, text, fits):
    nb.entry(title, start=TOMORROW_AT_TWO)
    assert bool(suggested(text, "times", "timeline")) == fits
