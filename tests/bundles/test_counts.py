"""A count is fresh or marked as being renewed, and it equals the page that it links to."""

import itertools
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from threading import Event
from urllib.parse import urlsplit

import psycopg
import pytest
from django.conf import settings
from django.db import connection, transaction
from django.http import QueryDict
from django.test.utils import CaptureQueriesContext

from memory.binding.actions import Binding, bind
from memory.health.checks import edges
from memory.query import facets
from memory.query.filters import Filters
from memory.query.selection import Selection
from memory.review import queues
from memory.review.examining import examine
from memory.stores.models import Node
from memory.stores.vocabulary import last_vocabulary
from novaberg_admin import cache
from novaberg_admin.database import fetch
from novaberg_admin.web.paging import Paging
from tests import novaberg
from tests.novaberg import entity, entry, node, short_term
from tests.people import signed_in
from tests.processes import eventually


@pytest.fixture
def counted(monkeypatch):
    """Grows with each count of facets."""
    count, made = facets._count, []
    monkeypatch.setattr(facets, "_count", lambda *asked: made.append(asked) or count(*asked))
    return made


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(cache, "SMALL_STORE", 0)
    monkeypatch.setattr(cache, "REST", 0)
    monkeypatch.setattr(cache, "SHORTEST_TRUST", 0)
    cache.forget_all()


def settled(person, path):
    return eventually(lambda: "load delay" not in (page := person.page(path).text) and page)


def total(person):
    return person.api("get", "facets/").json()["total"]


def test_nothing_is_counted_again_while_no_memory_changes(curator, counted):
    node(), short_term()
    assert total(curator) == 2
    signed_in("another", "meister/nova:viewer").page("")
    novaberg.turn()
    counted.clear()
    assert (total(curator), counted) == (2, [])


def test_every_kind_of_write_is_noticed(curator, large):
    node(), novaberg.file()
    for sql, left in [
        ("UPDATE lzg_knoten SET aktiv = false", 1),
        ("UPDATE lzg_knoten SET aktiv = true", 2),
        ("UPDATE dateien_wurzeln SET aktiv = false", 1),
        ("DELETE FROM lzg_knoten", 0),
    ]:
        total(curator)
        fetch(sql)
        assert total(curator) == left


def test_a_write_that_commits_late_is_noticed(curator):
    node()
    with psycopg.connect(settings.POSTGRES_URL) as other:
        other.execute("UPDATE lzg_knoten SET aktiv = false")
        node()
        assert total(curator) == 2
    assert total(curator) == 1


def test_an_expiry_is_noticed_with_no_write(curator, nova):
    short_term()
    fetch("UPDATE stores_shorttermentry SET expires_at = now() + interval '0.4 s'")
    assert facets.facets(nova, Filters()).total == 1
    time.sleep(0.4)
    assert facets.facets(nova, Filters()).total == 0


def test_a_count_within_a_change_that_is_rolled_back_is_not_kept(nova):
    node()
    with transaction.atomic():
        node()
        assert facets.facets(nova, Filters()).total == 2
        transaction.set_rollback(True)
    assert facets.facets(nova, Filters()).total == 1


def test_a_large_stores_page_shows_the_last_count_marked_and_asks_again(curator, large):
    node()
    assert "1 memory" in settled(curator, "facets/")
    node()
    stale = curator.page("facets/").text
    assert "1 memory" in stale
    assert "counting again" in stale
    assert 'hx-get="/p/meister/nova/facets/"' in stale
    assert "2 memories" in settled(curator, "facets/")


def test_a_large_stores_first_count_holds_up_no_page(curator, large, monkeypatch):
    node(entity_ids=[404])
    count, free = facets._count, Event()
    monkeypatch.setattr(facets, "_count", lambda *asked: free.wait(60) and count(*asked))
    monkeypatch.setattr(edges, "stale", lambda *asked: free.wait(60) and {})
    try:
        for path in "facets/", "counts/", "health/", "overview/findings/":
            page = curator.page(path).text
            assert "load delay" in page
            assert "Every check passes" not in page
    finally:
        free.set()
    assert "1 memory" in settled(curator, "facets/")
    assert "1 finding" in settled(curator, "health/")


def test_a_request_scans_no_large_table_to_tell_whether_it_has_changed(nova, large):
    node()
    cache.latest("meister", "key", int, [Node])
    node()
    with CaptureQueriesContext(connection) as queries:
        assert cache.latest("meister", "key", int, [Node]).renewing
    assert not [query for query in queries if "FROM lzg_knoten" in query["sql"]]


def test_a_count_rests_and_meanwhile_only_a_curators_change_marks_it(nova, large, monkeypatch):
    monkeypatch.setattr(cache, "REST", 10**6)
    numbers = itertools.count(1)

    def counted():
        return cache.latest("meister", "resting", lambda: next(numbers), [Node])

    node()
    assert counted() == (1, False)
    node()
    eventually(lambda: counted() == (2, False))
    ref = f"lzg:{node().pk}"
    assert counted() == (2, False)
    bind(nova, [ref], Binding(add_themes=["Garten"]))
    for _ in range(5):
        assert counted() == (2, True)
        time.sleep(0.03)


def test_requests_that_want_one_count_at_once_share_it(nova):
    made = []

    def count():
        made.append(time.sleep(0.1))

    def ask(_number):
        with closing(connection):
            cache.remember("meister", "shared", count, [Node])

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(ask, range(3)))
    assert len(made) == 1


@pytest.mark.parametrize("path", ["themes/", "entities/", "time/?by=written"])
def test_a_large_stores_index_waits_for_no_count_and_claims_no_emptiness(
    curator, large, monkeypatch, path
):
    node(themes=["Garten"], entity_ids=[entity().pk])
    count, free = facets._count, Event()
    monkeypatch.setattr(facets, "_count", lambda *asked: free.wait(60) and count(*asked))
    try:
        page = curator.page(path).text
    finally:
        free.set()
    assert ("load delay" in page, 'class="empty"' in page) == (True, False)
    assert re.search(r'"count">1<|<b>1</b>', settled(curator, path))


def test_a_row_counts_once_for_a_theme_however_often_it_spells_it(nova):
    node(themes=["Garten", "garten", "Garten", "GARTEN ", "Haus", "haus"])
    node(themes=["garten", "Haus"]), node(themes=["GARTEN "]), node(themes=["garten"])
    assert facets.facet(nova, Filters(), "themes") == {"garten": 4, "Haus": 2}


def test_a_count_within_a_change_sees_that_change(nova):
    node()
    assert facets.facets(nova, Filters()).total == 1
    with transaction.atomic():
        node()
        assert facets.facets(nova, Filters()).total == 2


def test_one_facet_equals_its_part_of_all(nova):
    anchor = entry(type="erinnerungs_anker", precision="day")
    node(themes=["Garten", "garten"], entity_ids=[1, 1], anchor_id=anchor.pk, emotion="freude")
    short_term(themen="Garten, Haus", entitaet_ids="1,2")
    for name, counts in vars(facets.facets(nova, Filters())).items():
        assert counts
        assert facets.facet(nova, Filters(), name) == counts


def test_a_large_store_finds_a_spelling_that_came_since_its_themes_were_counted(curator, large):
    old, changed = node(themes=["Garten"]), node()
    assert curator.refs(theme="garten") == [f"lzg:{old.pk}"]
    fetch("UPDATE lzg_knoten SET themen = '{GARTEN}' WHERE id = %s", [changed.pk])
    short_term(themen="gArten")
    assert len(curator.refs(theme="garten")) == 3


def test_every_count_equals_the_page_of_its_link(curator, nova):
    anna, january = entity(), datetime(2026, 1, 17, 23, tzinfo=UTC)
    spans = [
        entry(start=january, type="erinnerungs_anker", precision="day"),
        entry(start=january + timedelta(days=5), type="erinnerungs_anker", precision="day"),
        entry(start=january - timedelta(days=17), type="erinnerungs_anker", precision="quarter"),
    ]
    for number, emotion in enumerate(["Ärger", "aerger", "freude ", "Freude", "seltsam", ""]):
        node(
            anchor_id=spans[number % 3].pk,
            written_at=january + timedelta(days=9 * number - 9),
            emotion=emotion,
            themes=["Garten", "garten "][: number % 3],
            entity_ids=[anna.pk] * (number % 3),
        )

    def opened(url):
        return Selection(nova, Filters.read(QueryDict(urlsplit(url).query))).count()

    for query in [
        {},
        {"from": "2026-01-18", "to": "2026-01-18"},
        {"from": "2026-01-20"},
        {"written_from": "2026-01-18", "written_to": "2026-02-10"},
        {"timeline": spans[2].pk, "theme": "garten"},
    ]:
        context = curator.page("facets/", query).context
        links = [link for links in context["groups"].values() for link in links]
        links += [bar.link for bar in context["bars"] if bar.link.url]
        assert len(links) > 3
        assert [opened(link.url) for link in links] == [link.number for link in links]
    for by in "anchor", "written":
        context = curator.page("time/", {"by": by, "month": "2026-01"}).context
        cells = [context["month"], *filter(None, context["days"]), context["years"][0][0]]
        assert [opened(cell.url) for cell in cells] == [cell.number for cell in cells]


def test_a_large_store_names_a_theme_as_it_is_spelled_now(nova, large):
    node(themes=["Garten"])
    assert facets.facet(nova, Filters(), "themes") == {"Garten": 1}
    fetch("UPDATE lzg_knoten SET themen = '{garten}'")
    assert facets.facet(nova, Filters(), "themes") == {"garten": 1}


@pytest.fixture
def resting(large, monkeypatch):
    """After its first renewal, a count is trusted for good."""
    monkeypatch.setattr(cache, "SHORTEST_TRUST", 10**6)


def test_a_spelling_that_came_while_the_themes_rest_is_found(curator, nova, resting):
    node(themes=["Garten"])
    last_vocabulary(nova)
    node(themes=["Haus"])
    eventually(lambda: "haus" in last_vocabulary(nova))
    node(themes=["GARTEN"])
    assert len(curator.refs(theme="garten")) == 2


def test_a_repeat_that_ended_while_the_queue_rests_is_not_shown(nova, resting):
    def cases():
        return queues.page(nova, queues.REPEATS, Paging()).items

    first, _second = node("Tobias spielt gern Schach."), node("Tobias spielt gerne Schach.")
    assert not cases()
    examine()
    eventually(cases)
    Node.objects.filter(pk=first.pk).update(text="Anna töpfert.")
    assert not cases()
