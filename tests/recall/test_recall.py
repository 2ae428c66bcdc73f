import math

import pytest

from memory.meaning import signatures
from memory.meaning.vectors import unit
from memory.recall import replay
from memory.stores.models import Edge, LogRow
from tests import novaberg
from tests.people import signed_in


def at(cosine):
    return novaberg.vector(cosine, math.sqrt(1 - cosine**2))


def node(cosine, weight=1.0, **values):
    return novaberg.node(embedding=at(cosine), decayed_weight=weight, **values)


def link(a, b, weight=1.0, **values):
    novaberg.insert(Edge, a_id=a.pk, b_id=b.pk, raw_weight=weight, weight=weight, **values)


def ref(row):
    return f"lzg:{row.pk}"


def recall(person, **asked):
    response = person.api("get", "recall/", {"q": "Frage", **asked})
    assert response.status_code == 200, response.content
    return response.json()


def refs(found):
    return [each["ref"] for each in found]


def misses(answer):
    return {each["ref"]: each["why"] for each in answer["near_misses"]}


@pytest.fixture(autouse=True)
def _every_question_has_one_vector(monkeypatch):
    monkeypatch.setattr(replay, "question_vector", lambda text: unit(at(1)))


@pytest.mark.parametrize("is_signed", [False, True])
def test_the_answer_with_its_paths_and_each_kind_of_miss(curator, is_signed):
    anna = novaberg.entity("Anna")
    first, second, third, fourth = node(0.9, 3), node(0.8, 2), node(0.7, 1), node(0.6, 9)
    retired, far, neighbour = node(0.95, active=False), node(0.39), node(0, 8)
    for _ in range(4):
        node(0.2)
    unlinked = node(-0.5, entity_ids=[anna.pk])
    link(first, neighbour, shared_entity_ids=[anna.pk])
    if is_signed:
        signatures.catch_up()
    answer = recall(curator, q="Wie geht es Annas Hund?")
    given = [(each["ref"], each["hop"], each["score"], each["via"]) for each in answer["long_term"]]
    assert given == [
        (ref(neighbour), 1, 6, [ref(first)]),
        (ref(first), 0, 3, []),
        (ref(second), 0, 2, []),
    ]
    assert answer["long_term"][0]["reason"] == "Hop 1, through Anna."
    assert misses(answer).items() >= {
        (ref(third), "outranked"),
        (ref(fourth), "fourth_seed"),
        (ref(retired), "retired"),
        (ref(far), "too_far"),
        (ref(unlinked), "no_association"),
    }
    assert answer["by_entity"][0]["nodes"] == [ref(unlinked)]
    assert refs(recall(curator, hops=0)["long_term"]) == [ref(first), ref(second), ref(third)]


def test_her_mood_counts_against_a_distant_emotion(curator):
    sad, glad = node(0.9, 1.2, emotion="traurigkeit"), node(0.8, 1, emotion="freude")
    assert refs(recall(curator)["long_term"]) == [ref(sad), ref(glad)]
    assert refs(recall(curator, emotion="Glück")["long_term"]) == [ref(glad), ref(sad)]


def test_short_term_entries_as_her_index_finds_them(curator):
    twin = novaberg.short_term(embedding=at(0.9))
    novaberg.promote(twin, keep_hash=True)
    near, far = novaberg.short_term(embedding=at(0.45)), novaberg.short_term(embedding=at(0.43))
    novaberg.short_term(embedding=at(0.9), timeline_id="")
    novaberg.short_term("", embedding=at(0.9))
    answer = recall(curator)
    assert refs(answer["short_term"]) == [twin.ref, near.ref]
    assert misses(answer) == {far.ref: "too_far"}
    curator.api("post", "retirements/", {"refs": [near.ref]})
    assert misses(recall(curator))[near.ref] == "retired"
    page = curator.page("recall/answer/", {"q": "Frage", "about": twin.ref}).text
    assert "Yes, she would recall it" in page
    assert "As its short-term twin" in page


def test_a_memory_that_is_asked_about_gets_its_verdict_however_far_it_is(curator):
    anna = novaberg.entity("Anna")
    for _ in range(9):
        node(0.9, entity_ids=[anna.pk])
    late, far, related = node(0.5), node(0.1), node(0.1, entity_ids=[anna.pk])
    for row, why in (late, "fourth_seed"), (far, "too_far"), (related, "no_association"):
        first = recall(curator, about=ref(row))["near_misses"][0]
        assert (first["ref"], first["why"]) == (ref(row), why)


def test_nothing_of_another_pair_shows_even_by_an_edge_or_a_name(stores):
    secret = novaberg.entity("Geheim")
    own, foreign = node(0.9), node(1, 9, character_id="aria", entity_ids=[secret.pk])
    link(own, foreign)
    novaberg.short_term(embedding=at(1), character_id="aria")
    signatures.catch_up()
    viewer = signed_in("viewer", "meister/nova:viewer")
    answer = recall(viewer, q="Geheim")
    assert refs(answer["long_term"]) == [ref(own)]
    assert answer["short_term"] == answer["near_misses"] == answer["by_entity"] == []
    for name in "like", "about":
        assert viewer.api("get", "recall/", {name: ref(foreign)}).status_code == 404


def test_without_an_embedder_it_starts_from_a_memory(curator, settings, monkeypatch):
    monkeypatch.undo()
    settings.EMBEDDED = False
    start = node(0.9)
    refused = curator.api("get", "recall/", {"q": "Frage"})
    assert (refused.status_code, "OLLAMA_GPU_URL" in refused.json()["detail"]) == (503, True)
    assert refs(recall(curator, q="", like=ref(start))["long_term"]) == [ref(start)]
    assert "Start from this memory" in curator.page("recall/").text


@pytest.mark.parametrize(
    ("field", "value"), [("q", " "), ("q", "x" * 2001), ("hops", 4), ("emotion", "hungrig")]
)
def test_bad_input_is_refused_by_its_field(curator, field, value):
    response = curator.api("get", "recall/", {"q": "Frage", field: value})
    assert (response.status_code, field in response.json()) == (400, True)


def test_an_answer_is_sent_again_only_once_it_differs(curator):
    row = node(0.9)
    asked = {"q": "Frage"}
    asked["seen"] = curator.page("recall/answer/", asked).context["mark"]
    assert curator.page("recall/answer/", asked).status_code == 204
    curator.api("post", "retirements/", {"refs": [ref(row)]})
    assert "Retired, so she passes it over." in curator.page("recall/answer/", asked).text


def test_the_log_says_how_often_and_an_older_turn_is_replayed(curator):
    row = node(0.9, text="Anna wohnt in Ulm.")
    older = novaberg.turn("t0", "Wo wohnt Anna?")
    novaberg.insert(
        LogRow,
        turn_id="t1",
        node="enricher",
        source="memory",
        kind="switch",
        content={"lzg_resonanz_ids": [row.pk]},
        **novaberg.PAIR,
    )
    novaberg.turn("t1", "Und sonst?")
    panel = curator.page(f"memories/{ref(row)}/recalled/").text
    assert "recalled it in 1 turn" in panel
    assert "Und sonst?" in panel
    assert curator.page(f"conversations/{older.pk}/").text.count("Replay what she would") == 1
    replayed = curator.page(f"recall/turns/{older.pk}/").text
    assert "A replay" in replayed
    assert "Anna wohnt in Ulm." in replayed
