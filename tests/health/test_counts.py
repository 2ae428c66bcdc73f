"""The demo's defects, and the same counts wherever they are shown."""

from io import StringIO

from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory.demo.defects import PLANTED, TEXTS
from memory.health import report
from novaberg_admin import cache
from tests import novaberg
from tests.health.checking import counts, findings, repair
from tests.people import signed_in


def doctor(pair):
    call_command("doctor", stdout=(output := StringIO()))
    lines = [line.split() for line in output.getvalue().splitlines() if f" {pair} " in line]
    return {check: int(count) for _level, _pair, check, count in lines if int(count)}


def test_the_demos_defects_are_found_and_the_repairable_ones_repaired(demo):
    admin, pair = signed_in("admin", superuser=True), "demo/nova"
    found = counts(admin, pair)
    assert found == doctor(pair)
    assert found.pop("duplicate-entities") >= len(TEXTS["duplicates"])
    assert found == PLANTED
    named = {finding["text"] for finding in findings(admin, "duplicate-entities", pair)}
    assert all({name, original} & named for name, original, _text in TEXTS["duplicates"])
    assert counts(admin, "demo/aria").keys() == {"duplicate-entities"}

    for result in admin.api("get", "health/", pair=pair).json()["results"]:
        if result["repairable"]:
            assert repair(admin, result["check"], pair)["repaired"] == result["certain"]
    left = counts(admin, pair)
    del left["duplicate-entities"]
    # These take a decision: a lost time, an unknown type, and an entry that never expires.
    assert left == {"lost-anchors": 3, "timeline-flags": 1, "broken-short-term": 1}


def test_a_costly_total_waits_for_no_change_but_follows_a_repair(curator, nova, monkeypatch):
    monkeypatch.setattr(cache, "CHEAP_SECONDS", 0)
    monkeypatch.setattr(cache, "PAUSE_PER_COST", 10**6)
    node = novaberg.node(entity_ids=[987654321])
    assert report.total(nova) == 1
    curator.api("post", "bindings/", {"refs": [f"lzg:{node.pk}"], "add_themes": ["Garten"]})
    with CaptureQueriesContext(connection) as queries:
        assert report.total(nova) == 1
    assert not [query for query in queries if "UNION ALL (SELECT store" in query["sql"]]
    repair(curator, "dangling-entities")
    assert report.total(nova) == 0


def test_a_page_of_findings_takes_no_query_per_row(curator):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert curator.page("health/dangling-entities/").status_code == 200
        return sum("lzg_knoten" in q["sql"] and "RECURSIVE" not in q["sql"] for q in captured)

    novaberg.node(entity_ids=[987654321])
    few = queries()
    for _ in range(20):
        novaberg.node(entity_ids=[987654321])
    assert queries() == few
