import csv
import io
import json
import math
from collections import Counter
from datetime import timedelta
from itertools import groupby

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.timezone import now

from memory.emotion import daily_tallies
from memory.stores.emotions import EMOTIONS
from memory.stores.models import LogRow, TurnLink
from novaberg_admin import cache
from novaberg_admin.database import fetch
from tests import novaberg
from tests.emotion.talk import DISMISSAL, MINUTE, START, live, logged

HOUR, DAY = timedelta(hours=1), timedelta(days=1)


def table(person, path, name, **query):
    response = person.page(path, {**query, "csv": name})
    assert response.status_code == 200, response.content
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def column(rows, name):
    return [row[name] for row in rows]


@pytest.mark.parametrize("path", ["", "long-view/", "what-if/"])
def test_a_pair_without_turns_gets_an_empty_state(curator, path):
    assert "No conversations yet" in curator.page(f"emotions/{path}").text


def test_the_live_conversation_comes_first_and_leads_to_past_ones(curator):
    first, second = logged(DISMISSAL), logged([("hoffnung", 0.4)], START + DAY)
    assert curator.page("emotions/").context["conversation"].previous == first[-1]
    live([("wut", 0.9)], start=START + 2 * DAY)
    assert curator.page("emotions/").context["conversation"].previous == second[0]
    assert column(table(curator, "emotions/", "weights"), "Emotion") == ["Rage"]
    assert len(table(curator, "emotions/", "weights", around=first[2])) == 5
    assert column(table(curator, "emotions/", "weights", day="2.6.2026"), "Emotion") == ["Hope"]


def test_a_picked_turn_shows_its_words_echoes_and_own_memories(curator):
    ids = logged(DISMISSAL)
    turn_id = LogRow.objects.get(pk=ids[2]).turn_id
    for node in novaberg.node("Gekündigt"), novaberg.node("Geheim", character_id="aria"):
        novaberg.insert(TurnLink, turn_id=turn_id, short_term_key=node.source_key, node_id=node.pk)
    novaberg.short_term("Frisch", turn_id=turn_id)
    live(DISMISSAL)
    for query in {"turn": ids[2]}, {"source": "live", "turn": 2}:
        page = curator.page("emotions/", query)
        assert all(word in page.text for word in ("Satz 2", "Antwort 2", "Gekündigt", "Frisch"))
        assert "Geheim" not in page.text
        adds = [echo.contribution for echo in page.context["picked"].echoes]
        assert adds == pytest.approx([2.048, 0.129967, 0.118372], abs=1e-5)


def test_another_pairs_turn_is_absent(curator):
    [theirs] = logged([("wut", 0.9)], character_id="aria")
    assert curator.page("emotions/", {"turn": theirs}).status_code == 404


def test_a_part_of_a_long_conversation_weighs_as_the_whole_does(curator):
    ids = logged([(EMOTIONS[n % 7].name, n % 10 / 10) for n in range(450)])
    page = curator.page("emotions/", {"turn": ids[300]})
    assert page.context["conversation"].is_cut
    whole = curator.api("get", "emotions/").json()["turns"]
    first = table(curator, "emotions/", "weights", turn=ids[300])[0]
    assert float(first["Joy"]) == whole[151]["weights"]["freude"]


def test_words_stay_text_in_the_figure_and_the_csv(curator):
    logged([("=1+1", 0.5), ("<a href='x'>y</a>", 0.5)], text="<b>fett</b>")
    figure = json.loads(curator.page("emotions/").context["charts"]["weights"].figure)
    labels = " ".join(figure["data"][-1]["hovertext"])
    assert "&lt;b&gt;fett" in labels
    assert "<" not in labels.replace("<br>", "")
    [first, _second] = table(curator, "emotions/", "weights")
    assert first["Emotion"] == "'=1+1"
    assert "'=1+1" in first


def test_what_if_replays_with_other_constants(curator):
    logged(DISMISSAL)
    fifth = table(curator, "emotions/what-if/", "curves")[5]
    assert (fifth["Arousal 0.8"][:5], fifth["Position only"][:5]) == ("0.755", "0.616")
    fifth = table(curator, "emotions/what-if/", "curves", persistence=0)[5]
    assert fifth["Arousal 0.8"] == fifth["Position only"]
    last = table(curator, "emotions/what-if/", "replay", factor="2,5")[-1]
    assert float(last["Joy"]) < float(last["Joy, at present"])
    assert last["Joy, at present"] == table(curator, "emotions/", "weights")[-1]["Joy"]
    assert curator.page("emotions/what-if/", {"factor": "nan"}).status_code == 400


def test_the_long_view_counts_sectors_and_changes_of_direction(curator):
    ids = logged(DISMISSAL)
    logged([("stress", 0.4), ("stress", 0.7), ("stress", 0.9)], START + 2 * DAY)
    first, second = table(curator, "emotions/long-view/", "over-time")
    kinds = ["From", "Joy", "Fear", "Anger", "Neutral", "Crash", "Spiral"]
    assert [first[kind] for kind in kinds] == ["2026-06-01", "2", "1", "1", "1", "2", "0"]
    assert [second[kind] for kind in kinds] == ["2026-06-03", "0", "3", "0", "0", "0", "1"]
    assert f"turn={ids[4]}" in curator.page("emotions/long-view/").context["points"][-1][-1]
    assert len(table(curator, "emotions/long-view/", "over-time", to="2026-06-02")) == 1


def test_the_long_view_follows_new_late_and_deleted_rows(curator):
    def counted():
        cache.forget_all()
        daily_tallies._block.cache_clear()
        [row] = table(curator, "emotions/long-view/", "over-time")
        return row["Joy"], row["Anger"], row.get("Crash")

    [joy] = logged([("freude", 0.5)])
    assert counted() == counted() == ("1", "0", None)
    logged([("wut", 0.5)], START + MINUTE)
    assert counted() == ("1", "1", "1")
    logged([("freude", 0.5)], START - MINUTE)
    assert counted() == ("2", "1", "1")
    LogRow.objects.filter(pk__in=[joy]).delete()
    assert counted() == ("1", "1", "1")


def test_the_long_view_agrees_with_the_replay_across_its_blocks(curator):
    logged([(EMOTIONS[n * n % 17 % 16].name, n % 10 / 10) for n in range(480)], step=220 * MINUTE)
    turns = curator.api("get", "emotions/").json()["turns"]
    changes = Counter(direction for direction, _run in groupby(t["direction"] for t in turns))
    rows = table(curator, "emotions/long-view/", "over-time")
    for label, name in ("Crash", "absturz"), ("Spiral", "spirale"), ("Recovery", "erholung"):
        assert sum(map(int, column(rows, label))) == changes[name] > 0


@pytest.mark.slow
def test_years_of_turns_give_small_answers_and_few_queries(curator):
    logged([(EMOTIONS[n * n % 17 % 16].name, n % 10 / 10) for n in range(3000)], step=200 * MINUTE)
    assert len(curator.page("emotions/long-view/", {"days": 0}).content) < 500_000
    assert len(curator.api("get", "emotions/").content) < 500_000
    for path in "emotions/", "emotions/long-view/", "emotions/what-if/":
        with CaptureQueriesContext(connection) as queries:
            assert len(curator.page(path).content) < 500_000
        assert len(queries) < 22


def test_a_node_fades_from_its_reinforcement_to_its_retirement(curator):
    node = novaberg.node(weight=2.0, reinforced_at=START)
    rows = table(curator, f"memories/lzg:{node.pk}/fading/", "fading")
    assert rows[0] == {"Day": "2026-06-01", "Weight": "2.000000"}
    end = START + DAY * math.log(20) / 0.0015
    assert rows[-1] == {"Day": str(end.date()), "Weight": "0.100000"}


@pytest.mark.parametrize("weight", [0.0, -1.0, 0.05, 1e300, math.inf, math.nan])
def test_odd_weights_break_nothing(curator, weight):
    node = novaberg.node()
    type(node).objects.update(weight=weight)
    assert curator.page(f"memories/lzg:{node.pk}/fading/").status_code == 200
    assert curator.page("emotions/fading/").status_code == 200


def test_what_goes_next_comes_first(curator):
    light = novaberg.node(weight=0.5)
    old = novaberg.node(weight=2.0, reinforced_at=now() - 1500 * DAY)
    novaberg.node(weight=0.2, active=False)
    novaberg.node(weight=0.2, character_id="aria")
    late, soon = novaberg.short_term(ttl=9000), novaberg.short_term(ttl=900)
    context = curator.page("emotions/fading/").context
    assert [row.ref for row in context["fading"]] == [f"lzg:{old.pk}", f"lzg:{light.pk}"]
    assert [row.ref for row in context["expiring"]] == [soon.ref, late.ref]


def test_a_bundles_emotions_by_month_and_sector(curator):
    eve = START.replace(month=3, day=31, hour=22, minute=30)
    for emotion, at in ("Angst", eve), ("stress", eve - 900 * DAY), ("seltsam", eve), ("", eve):
        novaberg.node(emotion=emotion, written_at=at, themes=["Arbeit"])
    novaberg.short_term(emotion="freude", themen="Arbeit", erstellt_am=eve.timestamp())
    novaberg.node(emotion="wut")
    novaberg.node(emotion="wut", themes=["Arbeit"], character_id="aria")
    wheel = table(curator, "emotions/bundle/", "wheel", theme="Arbeit")
    counts = {row["Sector"]: row["Memories"] for row in wheel if row["Memories"] != "0"}
    assert counts == {"Joy": "1", "Fear": "2", "No sector": "1"}
    last = table(curator, "emotions/bundle/", "over-time", theme="Arbeit")[-1]
    assert (last["From"], last["Fear"], last["Joy"]) == ("2026-04-01", "1", "1")
    assert "seltsam" in curator.page("emotions/bundle/", {"theme": "Arbeit"}).text


def test_before_the_live_conversation_comes_the_one_before_and_not_its_own_log(curator):
    before = logged(DISMISSAL, START - DAY)
    logged(DISMISSAL * 4, START - 15 * HOUR, step=HOUR)
    live(DISMISSAL)
    assert curator.page("emotions/").context["conversation"].previous == before[-1]


def test_the_strongest_lines_and_the_picked_one_are_drawn_and_the_rest_on_request(curator):
    ids = logged([(emotion.name, 0.9 - n / 10) for n, emotion in enumerate(EMOTIONS[:8])])

    def drawn(**query):
        chart = curator.page("emotions/", query).context["charts"]["weights"]
        return [key.label for key in chart.legend if "sector" in key.look], chart.undrawn

    strongest = ["Enthusiasm", "Joy", "Gratitude", "Contentment"]
    assert drawn(turn=ids[0]) == (strongest, 4)
    assert drawn() == ([*strongest, "Wonder"], 3)
    assert len(drawn(all_lines=1)[0]) == 8
    assert "Stress" in table(curator, "emotions/", "weights")[0]


def test_the_other_side_of_a_live_turn_is_its_answer_or_its_question(curator):
    for number in range(3):
        live([("wut", 0.5)], text=f"Frage {number}")
        live([("freude", 0.5)], "assistant", text=f"Antwort {number}")
    for role, key, text in ("assistant", 2, "Antwort 1"), ("user", 3, "Frage 1"):
        page = curator.page("emotions/", {"source": "live", "role": role, "turn": key})
        assert page.context["picked"].spoken.turn.text.startswith(text)


@pytest.mark.parametrize(
    "time", ["infinity", "-infinity", "0001-01-01", "9999-12-31", "9990-01-01"]
)
def test_a_node_at_an_impossible_time_stops_no_chart(curator, time):
    node = novaberg.node(emotion="wut", weight=9.0)
    novaberg.node(emotion="freude")
    sql = "UPDATE lzg_knoten SET verstaerkt_am = %s, kzg_erstellt_am = %s WHERE id = %s"
    fetch(sql, [time, time, node.pk])
    for path in "", "emotions/fading/", "emotions/bundle/", f"memories/lzg:{node.pk}/fading/":
        assert curator.page(path).status_code == 200
