import json
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.conversations import excerpts, index, reading, signs
from memory.conversations.models import IndexedTurn
from memory.stores.models import LogRow, TurnLink
from novaberg_admin.database import fetch
from novaberg_admin.web import slots
from novaberg_admin.web.paging import Paging
from tests import novaberg
from tests.checks import assert_steady_queries
from tests.emotion.talk import MINUTE, START, logged
from tests.people import signed_in

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
CALM = ("neutral", 0.2)


def get(person, path, **query):
    response = person.api("get", path, query)
    assert response.status_code == 200, response.content
    return response.json()


def lengths(person, **query):
    return [each["length"] for each in get(person, "conversations/", **query)["results"]]


def say(role, text, at, **more):
    item = {"rolle": role, "inhalt": text, "zeit": at.timestamp(), **more}
    novaberg.redis().rpush("session:meister:nova:turns", json.dumps(item))


def recall(turn_id, ids, **values):
    row = {"source": "memory", "node": "enricher", "kind": "switch", **novaberg.PAIR}
    content = {"lzg_resonanz_ids": ids}
    novaberg.insert(LogRow, **row | {"turn_id": turn_id, "content": content} | values)


def test_a_pause_of_more_than_four_hours_divides_conversations(curator):
    first = logged([CALM] * 3, step=4 * HOUR)
    second = logged([CALM] * 2, START + 12 * HOUR + timedelta(seconds=1))
    logged([CALM], START + 10 * HOUR, character_id="aria")
    logged([CALM], START + 10 * HOUR, user_id=None, character_id=None)
    listed = get(curator, "conversations/")["results"]
    assert [(each["id"], each["length"]) for each in listed] == [(second[0], 2), (first[0], 3)]
    assert (listed[1]["began"], listed[1]["ended"]) == (
        "2026-06-01T12:00:00+02:00",
        "2026-06-01T20:00:00+02:00",
    )
    assert lengths(curator, until="1.6.2026") == [3]
    assert "Monday" in curator.page("conversations/").text


@pytest.mark.slow
@settings(max_examples=15)
@given(st.lists(st.integers(0, 40) | st.none(), max_size=10))
def test_the_index_follows_rows_that_come_in_any_order_or_go(nova, monkeypatch, hours):
    monkeypatch.setattr(index, "PLACED_AT_ONCE", 3)
    monkeypatch.setattr(index, "LOOKBACK", 2)
    LogRow.objects.all().delete()
    for step, hour in enumerate(hours):
        if hour is None:
            LogRow.objects.filter(pk__in=LogRow.objects.order_by("pk").values("pk")[:1]).delete()
        else:
            logged([CALM], START + hour * HOUR)
        if step % 3 == 0:
            index.catch_up(nova)
    index.review()
    expected, previous = [], None
    for at in LogRow.objects.order_by("written_at").values_list("written_at", flat=True):
        if not previous or at - previous > 4 * HOUR:
            expected.insert(0, 0)
        expected[0], previous = expected[0] + 1, at
    assert [each.length for each in reading.conversations(nova, Paging()).items] == expected


def test_deleted_turns_leave_no_trace_even_far_back(curator, monkeypatch):
    monkeypatch.setattr(index, "LOOKBACK", 1)
    old = logged([CALM] * 2, text="Geheimnis")
    logged([CALM] * 3, START + DAY)
    assert len(get(curator, "turns/", q="Geheimnis")["results"]) == 2
    LogRow.objects.filter(pk__in=old).delete()
    assert get(curator, "turns/", q="Geheimnis")["results"] == []
    assert lengths(curator) == [3]
    assert IndexedTurn.objects.count() == 3


def test_a_turn_has_its_words_origin_and_own_memories(curator):
    made, known, theirs = novaberg.node(), novaberg.node(), novaberg.node(character_id="aria")
    asked = novaberg.turn("t1", "Wie geht es Anna?", "Gut.", written_at=START)
    impulse = {"herkunft": "eigener_impuls"}
    novaberg.turn("t2", "ihr Gedanke", "Übrigens …", impulse, written_at=START + MINUTE)
    novaberg.turn("t3", written_at=START + 2 * MINUTE)
    for node in made, theirs:
        novaberg.insert(TurnLink, turn_id="t1", short_term_key=node.source_key, node_id=node.pk)
    fresh = novaberg.short_term(turn_id="t1")
    recall("t1", [known.pk, theirs.pk, 987654321, "x", 2**40])
    by_entity = {"source": "erinnerungsanker", "node": "erinnerungsanker", "kind": "berechnung"}
    recall("t1", None, **by_entity, content={"knoten_neu_ids": [made.pk, known.pk]})
    recall("t2", [], user_id=None, character_id=None)
    recall("t3", [known.pk], character_id="aria")
    recall("t3", None, content={"lzg_anzahl": 3})

    first, second, third = get(curator, f"conversations/{asked.pk}/")["turns"]
    assert (first["user"], first["character"]) == ("Wie geht es Anna?", "Gut.")
    assert first["made"] == [f"lzg:{made.pk}", fresh.ref]
    assert first["recalled"] == [f"lzg:{known.pk}", f"lzg:{made.pk}"]
    assert [turn["origin"] for turn in (first, second)] == ["user", "impulse"]
    assert (second["user"], second["recalled"], third["recalled"]) == ("", [], None)
    assert get(curator, "turns/", q="Gedanke")["results"] == []


@pytest.mark.parametrize("read_at_once", [1, 200])
def test_the_turns_in_which_a_node_was_recalled(nova, aria, monkeypatch, read_at_once):
    monkeypatch.setattr(index, "READ_AT_ONCE", read_at_once)
    node, ids = novaberg.node(), logged([CALM] * 3)
    for row in LogRow.objects.filter(pk__in=ids[1:]):
        recall(row.turn_id, [node.pk])
    times, page = reading.recalling(nova, node.pk, Paging(limit=1))
    assert (times, [hit.turn.id for hit in page.items]) == (2, [ids[2]])
    assert reading.recalling(aria, node.pk, Paging())[0] == 0


def test_only_a_turn_whose_log_is_silent_offers_a_replay(curator, monkeypatch):
    monkeypatch.setitem(slots.templates, "turn-replay", ["components/turn.html"])
    ids = logged([CALM] * 2)
    recall(LogRow.objects.get(pk=ids[0]).turn_id, [])
    page = curator.page(f"conversations/{ids[0]}/").text
    assert (page.count("Satz 0"), page.count("Satz 1")) == (1, 2)


def test_the_live_conversation_is_shown_once_with_what_the_log_lacks(curator):
    logged([CALM], START - DAY)
    say("user", "ja", START)
    [running, _past] = get(curator, "conversations/")["results"]
    assert (running["id"], running["live"], running["length"]) == (0, True, 1)
    assert get(curator, "conversations/0/")["turns"][0]["user"] == "ja"

    say("assistant", "Schön.", START + MINUTE)
    row = novaberg.turn("t1", "ja", "Schön.", written_at=START + MINUTE)
    say("user", "ja", START + 2 * MINUTE)
    say("assistant", "Noch etwas:", START + 3 * MINUTE, herkunft="eigener_impuls")
    novaberg.redis().rpush("session:meister:nova:turns", "{")
    [running, past] = get(curator, "conversations/")["results"]
    assert (running["id"], running["live"], past["live"]) == (row.pk, True, False)
    for which in 0, row.pk:
        turns = get(curator, f"conversations/{which}/")["turns"]
        assert [(t["id"], t["user"], t["character"], t["origin"]) for t in turns] == [
            (row.pk, "ja", "Schön.", "user"),
            (None, "ja", "", "user"),
            (None, "", "Noch etwas:", "impulse"),
        ]
        assert curator.page(f"conversations/{which}/").text.count("not in the log yet") == 2
    assert [hit["id"] for hit in get(curator, "turns/", q="ja")["results"]] == [None, row.pk]
    assert "Noch" in curator.page("conversations/", {"q": "etwas"}).text


def test_pages_of_a_transcript_join_up_and_any_turn_opens_its_own(curator):
    ids = logged([CALM] * 23, step=timedelta(0))
    answer, seen = {"next": f"/api/v1/pairs/meister/nova/conversations/{ids[0]}/?limit=5"}, []
    while answer["next"]:
        answer = curator.get(answer["next"]).json()
        seen += [turn["id"] for turn in answer["turns"]]
    assert seen == ids
    for limit in 1, 5, 50:
        for pk in ids[1], ids[11], ids[-1]:
            answer = get(curator, f"conversations/{pk}/", limit=limit)
            assert (answer["id"], answer["length"]) == (ids[0], 23)
            assert pk in [turn["id"] for turn in answer["turns"]]
            assert bool(answer["previous"]) == (answer["turns"][0]["id"] != ids[0])


@pytest.mark.parametrize("is_indexed", [False, True])
def test_what_was_said_is_found_by_its_words_in_the_pair_alone(curator, is_indexed):
    old = novaberg.turn("t1", "Wir kaufen Äpfel <b>", "Im Kleingarten?", written_at=START)
    new = novaberg.turn("t2", "Der Garten blüht.", "Schön ❤️ :-) 5 €", written_at=START + DAY)
    novaberg.turn("t3", "Garten", character_id="aria")
    if is_indexed:
        index.keep_up()

    def found(words):
        return [hit["conversation"] for hit in get(curator, "turns/", q=words)["results"]]

    assert found("garten") == [new.pk, old.pk]
    assert found("Apfel Garten") == [old.pk]
    assert found("❤️") == found("❤") == found("€") == found(":-)") == found("€ Garten") == [new.pk]
    assert found("?") == [old.pk]
    assert found("Birne") == found("100%") == found("'") == []
    page = curator.page("conversations/", {"q": "apfel"}).text
    assert "<mark>Äpfel</mark> &lt;b&gt;" in page
    assert f"conversations/{old.pk}/#turn-{old.pk}" in page
    assert curator.api("get", "turns/", {"q": " "}).json()["q"] == ["Type a word that was said."]


@pytest.mark.parametrize("time", ["infinity", "-infinity", "0001-01-01", "9999-12-31 23:59"])
def test_a_turn_at_an_impossible_time_stops_nothing(curator, time):
    [good, bad] = logged([("wut", 0.9)] * 2)
    fetch("UPDATE pipeline_log SET erstellt_am = %s WHERE id = %s", [time, bad])
    assert lengths(curator) == [1]
    for path in "", "emotions/", "emotions/long-view/?days=0", f"conversations/{good}/":
        assert curator.page(path).status_code == 200


def test_viewers_read_and_others_find_nothing(stores):
    [own], [theirs] = logged([CALM]), logged([CALM], character_id="aria")
    novaberg.short_term(turn_id=LogRow.objects.get(pk=own).turn_id)
    viewer = signed_in("viewer", "meister/nova:viewer")
    page = viewer.page(f"conversations/{own}/").text
    assert ("Ein Gedanke." in page, "data-edit" in page) == (True, False)
    for absent in theirs, 0, 10**30:
        assert viewer.api("get", f"conversations/{absent}/").status_code == 404


def test_pages_work_during_a_backlog_and_say_what_they_lack(curator, monkeypatch):
    monkeypatch.setattr(index, "PLACED_AT_ONCE", 4)
    monkeypatch.setattr(index, "LOOKBACK", 0)
    monkeypatch.setattr(index, "READER_SECONDS", 0)
    ids = logged([CALM] * 90)
    listed = get(curator, "conversations/")
    assert "still being indexed" in listed["notice"]
    assert [hit["id"] for hit in get(curator, "turns/", q="Satz 89")["results"]] == [ids[89]]
    assert "Satz 60" in curator.page(f"conversations/{ids[60]}/").text
    assert curator.api("get", f"conversations/{10**30}/").status_code == 404
    assert "still being indexed" in curator.page("conversations/").text
    assert curator.page("").status_code == 200
    while index.keep_up():
        pass
    snapshot = fetch("SELECT pg_current_snapshot()::text")
    assert (lengths(curator), index.keep_up()) == ([90], False)
    assert "notice" not in get(curator, "conversations/")
    assert fetch("SELECT pg_current_snapshot()::text") == snapshot


@pytest.mark.parametrize("path", ["conversations/", "conversations/{}/", "conversations/?q=Satz"])
def test_no_page_takes_a_query_per_turn(curator, path):
    [first], days = logged([CALM]), iter(range(1, 9))

    def grow():
        day = next(days)
        logged([CALM], START + day * DAY)
        novaberg.turn(f"t{day}", written_at=START + day * MINUTE)
        novaberg.short_term(turn_id=f"t{day}")
        recall(f"t{day}", [novaberg.node().pk])
        index.keep_up()

    assert_steady_queries(grow, lambda: curator.page(path.format(first)))


def test_a_search_without_a_letter_is_shortlisted_too(nova):
    logged([CALM] * 3)
    wanted = novaberg.turn("t1", "Zu 100 % 🎉")
    index.keep_up()
    shortlist = f"SELECT id FROM {IndexedTurn._meta.db_table} WHERE words @@ %s::tsquery"
    for query in "%", "🎉 %":
        assert fetch(shortlist, [signs.tsquery(query)]) == [(wanted.pk,)]


@pytest.mark.slow
@settings(max_examples=10)
@given(st.lists(st.integers(0, 30), min_size=1, max_size=8))
def test_the_emotion_pages_cut_conversations_as_the_transcripts_do(nova, hours):
    LogRow.objects.all().delete()
    for pk in [logged([CALM], START + hour * HOUR)[0] for hour in hours]:
        conversation, page = reading.transcript(nova, pk, Paging())
        excerpt = excerpts.past(nova, "user", pk, None)
        assert [turn.key for turn in excerpt.turns] == [turn.id for turn in page.items]
        assert excerpt.following == reading.neighbours(nova, conversation)[1]
