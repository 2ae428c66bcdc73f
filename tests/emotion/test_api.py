import json
from datetime import timedelta
from pathlib import Path

import pytest

from tests import novaberg
from tests.emotion.talk import DISMISSAL, MINUTE, START, live, logged
from tests.people import signed_in

CASES = list(map(json.loads, Path(__file__).with_name("cases.jsonl").read_text().splitlines()))
KEY = "session:meister:nova:turns"


def replayed(person, pair="meister/nova", **query):
    response = person.api("get", "emotions/", query, pair)
    assert response.status_code == 200, response.content
    return response.json()


def assert_matches(turn, case, role):
    assert turn["weights"] == pytest.approx(case["weights"], abs=1e-5), case["name"]
    assert turn["arousals"] == pytest.approx(case["arousal"], abs=1e-5), case["name"]
    assert role == "assistant" or turn["direction"] == case["direction"], case["name"]


@pytest.mark.parametrize("role", ["user", "assistant"])
def test_the_reference_cases_live(curator, role):
    for case in CASES:
        novaberg.redis().delete(KEY)
        live(case["turns"], role)
        live([("wut", 1)], "user" if role == "assistant" else "assistant")
        turns = replayed(curator, role=role, source="live")["turns"]
        assert len(turns) == len(case["turns"])
        assert_matches(turns[-1], case, role)


@pytest.mark.parametrize(
    ("role", "field"), [("user", "user_emotion"), ("assistant", "nova_emotion")]
)
def test_the_reference_cases_in_the_log(curator, role, field):
    days = [START + timedelta(days=number) for number in range(len(CASES))]
    for case, day in zip(CASES, days, strict=True):
        logged(case["turns"], day, field=field)
    for case, day in zip(CASES, days, strict=True):
        whole = {"from": day.date(), "to": day.date()}
        assert_matches(replayed(curator, role=role, **whole)["turns"][-1], case, role)
        last = (day + (len(case["turns"]) - 1) * MINUTE).isoformat()
        [alone] = replayed(curator, role=role, **{"from": last, "to": last})["turns"]
        assert_matches(alone, case, role)


@pytest.mark.parametrize("source", ["log", "live"])
def test_pages_join_up_even_at_equal_times(curator, source):
    logged(DISMISSAL * 3, step=timedelta(0)) if source == "log" else live(DISMISSAL * 3)
    answer = replayed(curator, limit=4)
    turns = answer["turns"]
    while answer["next"]:
        answer = curator.get(answer["next"]).json()
        turns += answer["turns"]
    assert len(turns) == 15
    assert turns == replayed(curator, source=source)["turns"]


@pytest.mark.parametrize(("seconds", "expected"), [(0, {"wut", "freude"}), (1, {"freude"})])
def test_a_pause_of_more_than_four_hours_starts_afresh(curator, seconds, expected):
    logged([("wut", 0.9), ("freude", 0.5)], step=timedelta(hours=4, seconds=seconds))
    assert set(replayed(curator)["turns"][-1]["weights"]) == expected


def test_the_characters_own_impulse_is_no_user_turn_but_holds_the_conversation_open(curator):
    logged([("wut", 0.9), ("freude", 0.5)], step=timedelta(hours=6))
    felt = {"emotion": "stress", "arousal": 0.5}
    content = {"herkunft": "eigener_impuls", "user_emotion": felt, "nova_emotion": felt}
    novaberg.turn(content=content, written_at=START + timedelta(hours=3))
    answer = replayed(curator)
    assert [set(turn["weights"]) for turn in answer["turns"]] == [{"wut"}, {"wut", "freude"}]
    assert answer["skipped"] == []
    assert [turn["emotion"] for turn in replayed(curator, role="assistant")["turns"]] == ["stress"]


def test_days_are_local(curator):
    logged([("wut", 0.9)], START.replace(month=3, day=31, hour=22, minute=30))
    assert replayed(curator, to="2026-03-31")["turns"] == []
    [turn] = replayed(curator, **{"from": "01.04.2026", "to": "2026-04-01T00:30"})["turns"]
    assert turn["at"] == "2026-04-01T00:30:00+02:00"


def test_flaws_are_counted_and_named(curator):
    live([("fernweh", 0.5), ("wut", None), ("", 0.5), (["wut"], 0.5)])
    undated = json.dumps({"rolle": "user", "emotion": "freude", "arousal": 0.5, "zeit": 1e30})
    novaberg.redis().rpush(KEY, b"\xff", "[]", "{", '{"rolle": []}', undated)
    answer = replayed(curator)
    assert [turn["emotion"] for turn in answer["turns"]] == ["fernweh", "wut", "freude"]
    assert {f["reason"]: f["count"] for f in answer["skipped"]} == {"malformed": 5, "no_emotion": 1}
    assert answer["assumed"] == [
        {"reason": "no_arousal", "name": None, "count": 1},
        {"reason": "unknown_emotion", "name": "fernweh", "count": 1},
    ]


def test_malformed_rows_and_keys_break_nothing(curator):
    row = {"source": "chat", "node": "ende", "kind": "turn_roh", "turn_id": "t", **novaberg.PAIR}
    for content in [[], "Text", {}, {"user_emotion": "wut"}, {"user_emotion": {"emotion": 7}}]:
        novaberg.insert(novaberg.models.LogRow, content=content, **row)
    novaberg.redis().set(KEY, "no list")
    assert replayed(curator, source="log")["skipped"][0]["count"] == 5
    assert replayed(curator, source="live")["skipped"][0]["count"] == 1
    for path in ["", "?source=log", "long-view/", "what-if/?source=log"]:
        assert "Malformed" in curator.page(f"emotions/{path}").text


def test_other_pairs_and_nobodys_rows_leave_no_trace(curator):
    logged(DISMISSAL, character_id="aria")
    logged(DISMISSAL, user_id=None, character_id=None)
    live(DISMISSAL, key="session:meister:aria:turns")
    assert (
        replayed(curator, source="log")["turns"] == replayed(curator, source="live")["turns"] == []
    )
    assert len(replayed(curator, "meister/aria")["turns"]) == 5


def test_a_key_that_two_pairs_can_spell_is_neithers(stores):
    person = signed_in("colon", "a:b/c:viewer")
    novaberg.node(user_id="a:b", character_id="c")
    live(DISMISSAL, key="session:a:b:c:turns")
    assert len(replayed(person, "a:b/c", source="live")["turns"]) == 5
    novaberg.node(user_id="a", character_id="b:c")
    assert replayed(person, "a:b/c", source="live")["turns"] == []


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ({"role": "cat"}, "role"),
        ({"source": "diary"}, "source"),
        ({"from": "soon"}, "from"),
        ({"from": "2026-03-29T02:30"}, "from"),
        ({"from": "2026-02-02", "to": "2026-02-01"}, "to"),
        ({"cursor": 99}, "cursor"),
    ],
)
def test_a_wrong_query_names_its_field(curator, query, field):
    response = curator.api("get", "emotions/", query)
    assert response.status_code == 400
    assert field in response.json()


@pytest.mark.parametrize("source", ["log", "live"])
def test_the_characters_direction_leaves_out_the_turn_that_it_is_shown_on(curator, source):
    for role, field in ("user", "user_emotion"), ("assistant", "nova_emotion"):
        logged(DISMISSAL * 3, field=field) if source == "log" else live(DISMISSAL * 3, role)
    users, hers = (
        [turn["direction"] for turn in replayed(curator, role=role, source=source)["turns"]]
        for role in ("user", "assistant")
    )
    assert hers == ["plateau", *users[:-1]] != users


def test_an_august_store_is_replayed_by_augusts_formula(curator, alter):
    logged([("wut", 0.2), ("wut", 0.2)])
    assert curator.page("emotions/").context["constants"].least_weight == 0.04
    alter(novaberg.BACK_TO_AUGUST)
    weights = [turn["weights"]["wut"] for turn in replayed(curator)["turns"]]
    # The sums are 1 and 1 + 0.15 * 0.825, of 2.5.
    assert weights == pytest.approx([0.7667, 0.8055], abs=1e-4)
    assert curator.page("emotions/").context["constants"].least_weight == 0.15
