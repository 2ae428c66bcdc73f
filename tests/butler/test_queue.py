import re
import time
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.timezone import now

from memory.butler.actions.decisions import later
from memory.butler.models import Decision
from memory.butler.queue import Queue
from novaberg_admin.database import fetch
from tests import novaberg as nb
from tests.people import signed_in

# The schema probe and the list of pairs renew themselves by the clock, so they aren't counted.
NAMES_A_STORE = re.compile(r'FROM "(lzg_knoten|entitaeten|timeline|butler_decision)"')


def queue(person, pair="meister/nova", **query):
    response = person.api("get", "queue/", query, pair)
    assert response.status_code == 200, response.content
    return [memory["ref"] for memory in response.json()["results"]]


def decide(person, decision, *refs, **extra):
    return person.api("post", "queue/decisions/", {"refs": refs, "decision": decision, **extra})


def test_it_lists_loose_memories_with_the_lasting_ones_first(curator):
    old = nb.node(written_at=now() - timedelta(days=3))
    note = nb.note()
    lasting, fleeting = nb.short_term(ttl=9000), nb.short_term(ttl=90)
    nb.node(themes=["Garten"]), nb.node(active=False), nb.node(character_id="aria")
    nb.knowledge(), nb.thing(), nb.entry()
    assert queue(curator) == [f"note:{note.pk}", f"lzg:{old.pk}", lasting.ref, fleeting.ref]


def test_a_heavy_memory_comes_before_a_newer_one_that_has_faded(curator):
    heavy = nb.node(written_at=now() - timedelta(days=200), decayed_weight=6)
    faded, broken = nb.node(decayed_weight=0.4), nb.node(decayed_weight=1e300)
    assert queue(curator) == [f"lzg:{node.pk}" for node in (broken, heavy, faded)]


@pytest.mark.parametrize("limit", [1, 2, 3, 4, 5])
def test_pages_give_each_memory_once(curator, limit):
    for _ in range(2):
        nb.short_term(), nb.node()
    seen, page = [], curator.api("get", "queue/", {"limit": limit}).json()
    while page["next"]:
        seen += [memory["ref"] for memory in page["results"]]
        page = curator.get(page["next"]).json()
    assert page["results"]
    assert seen + [memory["ref"] for memory in page["results"]] == queue(curator)


def test_a_list_that_shrinks_skips_nothing(curator):
    for _ in range(3):
        nb.short_term(), nb.node()
    everything, first = queue(curator), curator.api("get", "queue/", {"limit": 2}).json()
    decide(curator, "leave", *everything[:2])
    assert [one["ref"] for one in curator.get(first["next"]).json()["results"]] == everything[2:4]


@pytest.mark.slow
def test_the_count_follows_a_memory_that_returns_by_the_clock(nova):
    nb.node()
    later(nova, [f"lzg:{nb.node().pk}"])
    assert Queue(nova).latest_count().value == 1
    Decision.objects.update(later_until=now() + timedelta(seconds=0.4))
    Queue(nova).latest_count()
    time.sleep(0.4)
    assert Queue(nova).latest_count().value == 2


def test_missing_asks_for_one_axis_and_filters_narrow_it(curator):
    anna = nb.entity()
    themed, known = nb.node(themes=["Garten"]), nb.node(entity_ids=[anna.pk])
    assert queue(curator, missing="entity") == [f"lzg:{themed.pk}"]
    assert queue(curator, missing="time", entity=anna.pk) == [f"lzg:{known.pk}"]


def test_other_stores_have_queues_for_what_can_be_bound_there(curator):
    thing = nb.thing()
    rows = {"object": thing, "timeline": nb.entry(), "knowledge": nb.knowledge(), "file": nb.file()}
    nb.entry(type="erinnerungs_anker")
    for store, row in rows.items():
        assert queue(curator, store=store, missing="entity") == [f"{store}:{row.pk}"]
    prop = nb.prop(thing)
    assert queue(curator, store="property", missing="time") == [f"property:{prop.pk}"]
    assert queue(curator, store="property", missing="entity") == []


@pytest.mark.parametrize("decision", ["leave", "later"])
def test_a_decision_is_remembered_and_can_be_reversed(curator, decision):
    ref = f"lzg:{nb.node().pk}"
    change = decide(curator, decision, ref).json()["change"]
    assert (queue(curator), queue(curator, missing="time")) == ([], [])
    assert queue(curator, aside="true") == [ref]
    assert "Eine Erinnerung." in curator.page("changes/").text
    curator.api("post", f"changes/{change}/undo/")
    assert queue(curator) == [ref]
    decide(curator, decision, ref), decide(curator, "reopen", ref)
    assert queue(curator) == [ref]


def test_leaving_one_axis_keeps_the_others_open(curator):
    ref = f"lzg:{nb.node().pk}"
    decide(curator, "leave", ref, axes=["time"])
    assert queue(curator, missing="time") == []
    assert queue(curator, missing="entity") == queue(curator) == [ref]


def test_later_lasts_seven_days(curator):
    ref = f"lzg:{nb.node().pk}"
    decide(curator, "later", ref)
    assert (Decision.objects.get().later_until - now() + timedelta(minutes=5)).days == 7
    Decision.objects.update(later_until=now())
    assert queue(curator) == [ref]


def test_a_decision_outlasts_promotion(curator):
    entry = nb.short_term()
    decide(curator, "leave", entry.ref)
    node = nb.node(source_key=entry.key)
    nb.redis().delete(entry.key), nb.sync()
    assert queue(curator) == []
    decide(curator, "reopen", entry.ref)
    assert queue(curator) == [f"lzg:{node.pk}"]


def test_a_shared_note_is_decided_in_each_pair(curator):
    ref = f"note:{nb.note().pk}"
    decide(curator, "leave", ref)
    assert (queue(curator), queue(curator, "meister/aria")) == ([], [ref])


def test_a_refused_decision_changes_nothing(curator):
    own, foreign = f"lzg:{nb.node().pk}", f"lzg:{nb.node(character_id='aria').pk}"
    assert decide(curator, "leave", own, foreign).status_code == 404
    assert decide(curator, "leave", own, "kzg:1").status_code == 404
    assert decide(curator, "leave").json()["detail"] == "Select at least one memory."
    assert "decision" in decide(curator, "forget", own).json()
    assert "axes" in decide(curator, "leave", own, axes=["colour"]).json()
    assert decide(signed_in("viewer", "meister/nova:viewer"), "leave", own).status_code == 403
    assert curator.api("get", "queue/", {"cursor": "soon.x"}).status_code == 400
    assert not Decision.objects.exists()


def test_decisions_are_never_joined_however_stale_the_statistics(curator):
    decide(curator, "leave", f"lzg:{nb.node().pk}")
    with CaptureQueriesContext(connection) as captured:
        queue(curator)
    statement = [query["sql"] for query in captured if "d.identity" in query["sql"]][-1]
    plan = "\n".join(line for (line,) in fetch(f"EXPLAIN {statement}"))
    assert "butler_decision" in plan
    assert "Anti Join" not in plan
    assert "hashed SubPlan" in plan


def test_the_list_takes_the_same_queries_for_any_length(curator):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert curator.page("butler/list/").status_code == 200
        return sum(NAMES_A_STORE.search(query["sql"]) is not None for query in captured)

    nb.node(), nb.short_term(), queries()
    few = queries()
    for _ in range(20):
        nb.node()
    assert queries() == few == 1
