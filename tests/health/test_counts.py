"""The demo's defects, and the same counts wherever they are shown."""

import re
from io import StringIO

from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory.demo.defects import PLANTED, TEXTS
from memory.health import report
from memory.health.checks import CHECKS
from memory.stores.sync import sync
from novaberg_admin.access.grants import Access
from tests import novaberg
from tests.health.checking import counts, findings, repair
from tests.people import signed_in


def doctor(pair):
    call_command("doctor", stdout=(output := StringIO()))
    lines = [line.split() for line in output.getvalue().splitlines() if f" {pair} " in line]
    return {check: int(count) for _level, _pair, check, count in lines if int(count)}


def test_the_demos_defects_are_found_and_the_repairable_ones_repaired(demo):
    admin, pair = signed_in("admin", superuser=True), "demo/nova"
    access = Access.of_operator("demo", "nova")
    found = counts(admin, pair)
    assert found == doctor(pair)
    sync()  # Without a server, doctor leaves no projection behind.
    assert found.pop("duplicate-entities") >= len(TEXTS["duplicates"])
    assert PLANTED.items() <= found.items()
    assert found.keys() - PLANTED.keys() <= {"unseen-yearly"}
    named = {finding["text"] for finding in findings(admin, "duplicate-entities", pair)}
    assert all({name, original} & named for name, original, _text in TEXTS["duplicates"])
    of_the_user = {"duplicate-entities", "returned-aliases", "impossible-times"}
    assert counts(admin, "demo/aria").keys() == of_the_user

    for name, check in CHECKS.items():
        if certain := sum(finding.certain for finding in report.open_findings(access, check)):
            assert repair(admin, name, pair)["repaired"] == certain
    left = counts(admin, pair)
    del left["duplicate-entities"], left["impossible-times"]
    # These take a decision: a lost time, an unknown type, and an entry that never expires.
    assert left == {"lost-anchors": 3, "timeline-flags": 1, "broken-short-term": 1}


def test_the_sidebars_total_is_that_of_the_page_whoever_writes(curator):
    def shown():
        [number] = re.findall(r'id="count-health".*?>\s*(\d*)', curator.page("counts/").text, re.S)
        return int(number or 0), curator.page("health/").context["total"]

    assert shown() == (0, 0)
    novaberg.node(entity_ids=[987654321])
    assert shown() == (1, 1)
    repair(curator, "dangling-entities")
    assert shown() == (0, 0)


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
