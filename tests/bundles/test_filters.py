import unicodedata
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st

from memory.query import origin
from memory.stores.models import TurnLink
from novaberg_admin.database import fetch
from novaberg_admin.web.paging import Cursor
from tests import novaberg
from tests.novaberg import entity, entry, node, short_term
from tests.people import signed_in
from timeline.moves import chain_ends


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def lzg(*nodes):
    return {f"lzg:{row.pk}" for row in nodes}


def between(first, last):
    return {"from": first, "to": last, "store": "lzg"}


def test_an_entitys_bundle_spans_all_stores(curator):
    anna = entity()
    refs = novaberg.one_of_each(anna)
    novaberg.one_of_each(entity("Hans"))
    assert set(curator.refs(entity=anna.pk)) == set(refs.values())
    facets = curator.api("get", "facets/", {"entity": anna.pk}).json()
    assert {count["store"]: count["count"] for count in facets["stores"]} == dict.fromkeys(refs, 1)


def test_filters_combine(curator):
    anna, hans = entity(), entity("Hans")
    both = node(entity_ids=[anna.pk, hans.pk], themes=["Garten", "Wetter"], emotion="freude")
    one = node(entity_ids=[anna.pk], themes=["Garten"], observer="assistant")
    loose = node()
    assert set(curator.refs(entity=[anna.pk, hans.pk])) == lzg(both)
    assert set(curator.refs(theme=["garten", "WETTER"])) == lzg(both)
    assert set(curator.refs(entity=anna.pk, observer="assistant")) == lzg(one)
    assert set(curator.refs(emotion="Freude")) == lzg(both)
    assert set(curator.refs(missing="entity", theme="")) == lzg(loose)


def test_a_theme_is_one_in_every_case_normalisation_and_spacing(curator):
    spellings = [
        "Büro Umzug",
        "büro umzug",
        " BÜRO  UMZUG",
        unicodedata.normalize("NFD", "Büro Umzug"),
    ]
    nodes = [node(themes=[spelling]) for spelling in spellings] + [node(themes=spellings[:2])]
    nodes.append(node(themes=[spellings[0]]))
    node(themes=["Buro Umzug"], active=False)
    assert set(curator.refs(theme="bÜro umzug")) == lzg(*nodes)
    assert curator.api("get", "facets/").json()["themes"] == [{"name": "Büro Umzug", "count": 6}]


def test_days_are_local(curator):
    moment = utc("2026-03-31T22:30")
    late = node(anchor_id=entry(start=moment, type="erinnerungs_anker").pk, written_at=moment)
    assert set(curator.refs(**between("2026-04-01", "01.04.2026"))) == lzg(late)
    assert curator.refs(to="2026-03-31") == curator.refs(written_to="2026-03-31") == []
    assert set(curator.refs(written_from="2026-04-01", written_to="2026-04-01")) == lzg(late)
    facets = curator.api("get", "facets/").json()
    assert facets["anchor_months"] == facets["written_months"] == [{"month": "2026-04", "count": 1}]
    assert "1 Apr 2026, 00:30" in curator.page("memories/").text


def test_a_range_finds_every_anchor_whose_period_overlaps_it(curator):
    def anchored(start, precision, end=None):
        return node(anchor_id=entry(start=utc(start), precision=precision, end=end and utc(end)).pk)

    year, quarter = anchored("2025-12-31T23:00", "year"), anchored("2026-03-31T22:00", "quarter")
    span = anchored("2023-05-01T22:00", "day", "2026-06-10T21:59")
    anchored("2026-06-08T22:00", "day")
    assert set(curator.refs(**between("2026-06-10", "2026-06-10"))) == lzg(year, quarter, span)
    assert set(curator.refs(**between("2026-07-01", "9998-12-31"))) == lzg(year)
    months = curator.api("get", "facets/", {"store": "lzg"}).json()["anchor_months"]
    assert {"month": "2026-06", "count": 4} in months


def test_reads_follow_a_moved_entry(curator):
    last = entry(start=utc("2026-08-01T10:00"))
    middle = entry(start=utc("2026-07-01T10:00"), active=False, successor_id=last.pk)
    first = entry(start=utc("2026-06-01T10:00"), active=False, successor_id=middle.pk)
    memory, fact = node(anchor_id=first.pk), novaberg.fact(entity(), anchor_id=first.pk)
    assert set(curator.refs(timeline=last.pk)) == lzg(memory) | {
        f"timeline:{last.pk}",
        f"fact:{fact.pk}",
    }
    assert curator.refs(to="2026-07-31") == []
    assert curator.api("get", f"memories/lzg:{memory.pk}/").json()["timeline"] == last.pk
    assert curator.api("get", f"memories/fact:{fact.pk}/").json()["timeline"] == last.pk
    assert curator.refs(state="retired") == []


@given(st.dictionaries(st.integers(1, 12), st.integers(1, 12)))
def test_a_chain_ends_where_walking_it_does(successors):
    expected = {}
    for start in successors:
        row = start
        for _step in range(20):
            row = successors.get(row, row)
        if row not in successors:
            expected[start] = row
    assert chain_ends(successors) == expected


def test_null_repeated_and_dangling_ids_read_cleanly(curator):
    anna, foreign = entity(), entity("Geheim", user_id="gast")
    messy = node(entity_ids=[anna.pk, 999999, anna.pk, foreign.pk, None], themes=["A", None, "A"])
    note = novaberg.note()
    found = {m["ref"]: m for m in curator.api("get", "memories/").json()["results"]}
    assert (found[f"lzg:{messy.pk}"]["entities"], found[f"lzg:{messy.pk}"]["themes"]) == (
        [anna.pk],
        ["A"],
    )
    assert (found[f"note:{note.pk}"]["entities"], found[f"note:{note.pk}"]["themes"]) == ([], [])
    counted = curator.api("get", "facets/").json()["entities"]
    assert counted == [{"id": anna.pk, "name": "Anna", "count": 1}]


def test_what_counts_as_active(curator):
    archived = novaberg.note(status="archiviert")
    novaberg.file(folder={"active": False})
    assert curator.refs() == []
    assert curator.refs(state="retired") == [f"note:{archived.pk}"]


@pytest.mark.parametrize(("limit", "order"), [(1, "newest"), (5, "newest"), (2, "weight")])
def test_paging_meets_every_row_once_even_where_times_are_equal(curator, limit, order):
    moment, anna = utc("2026-05-01T10:00"), entity()
    for offset in 0, 0, 1:
        at = moment + timedelta(seconds=offset)
        node(written_at=at), novaberg.note(written_at=at), novaberg.fact(anna, written_at=at)
        short_term(erstellt_am=at.timestamp())
    seen, page = [], curator.api("get", "memories/", {"limit": limit, "order": order}).json()
    while True:
        seen += [memory["ref"] for memory in page["results"]]
        if not page["next"]:
            break
        page = curator.get(page["next"]).json()
    assert seen == curator.refs(order=order)
    assert len(seen) == 12


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ({"entity": "Anna"}, "entity"),
        ({"entity": 10**12}, "entity"),
        ({"from": "31.02.2026"}, "from"),
        ({"from": "2026-02-02", "to": "2026-02-01"}, "to"),
        ({"store": "alles"}, "store"),
        ({"q": "a\0b"}, "q"),
        ({"q": "a" * 201}, "q"),
        ({"limit": 501}, "limit"),
        ({"cursor": "'; --"}, "cursor"),
        ({"cursor": str(Cursor(["gestern", "lzg", 1]))}, "cursor"),
        ({"cursor": str(Cursor([1]))}, "cursor"),
        ({"from": "0001-01-01"}, "from"),
        ({"written_from": "2026-02-02", "written_to": "2026-02-01"}, "written_to"),
        ({"order": "size"}, "order"),
    ],
)
def test_a_wrong_filter_is_named(curator, query, field):
    response = curator.api("get", "memories/", query)
    assert (response.status_code, field in response.json()) == (400, True)
    assert curator.page("memories/", query).status_code == 400


@pytest.mark.parametrize(
    "path", ["/p/meister/nova/memories/", "/api/v1/pairs/meister/nova/memories/"]
)
def test_a_list_takes_a_constant_number_of_queries_and_counts_nothing(stores, path):
    curator = signed_in("c", "meister/*:curator")

    def queries():
        curator.get(path)
        with CaptureQueriesContext(connection) as captured:
            curator.get(path)
        return [query["sql"] for query in captured if "pg_attribute" not in query["sql"]]

    novaberg.one_of_each(entity(), entry())
    few = queries()
    for number in range(7):
        novaberg.one_of_each(entity(f"E{number}"), entry())
    assert len(queries()) == len(few) <= 9
    assert [sql for sql in few if "count(" in sql.lower() or '"embedding"' in sql] == []


def test_by_weight_the_heaviest_node_comes_first_and_other_stores_last(curator):
    light, heavy, broken = (node(decayed_weight=weight) for weight in (0.25, 3.9, 1))
    fetch("UPDATE lzg_knoten SET gewicht_decay = 'NaN' WHERE id = %s", [broken.pk])
    short_term()
    results = curator.api("get", "memories/", {"order": "weight"}).json()["results"]
    assert [memory["weight"] for memory in results] == [3.9, 0.25, None, None]
    assert [memory["ref"] for memory in results[:2]] == [f"lzg:{heavy.pk}", f"lzg:{light.pk}"]
    assert "weight 3.90" in curator.page("memories/", {"order": "weight"}).text


@pytest.mark.parametrize("few", [0, 10])
def test_origin_goes_by_the_turn_that_made_a_memory(curator, monkeypatch, few):
    monkeypatch.setattr(origin, "FEW_IMPULSES", few)
    novaberg.turn("own", content={"herkunft": "eigener_impuls"})
    novaberg.turn("said")
    novaberg.turn("said", content={"herkunft": "eigener_impuls"}, character_id="aria")
    own, answered, _unlogged = (node(observer="assistant") for _copy in range(3))
    told = node(observer="user")
    for turn, made in ("own", own), ("said", answered):
        novaberg.insert(TurnLink, turn_id=turn, short_term_key=made.source_key, node_id=made.pk)
    novaberg.insert(TurnLink, turn_id="own", short_term_key="later", node_id=answered.pk)
    thought = short_term(turn_id="own")
    assert set(curator.refs(origin="impulse")) == lzg(own) | {thought.ref}
    assert set(curator.refs(origin="user")) == lzg(answered, told)
    assert curator.api("get", "facets/", {"origin": "impulse"}).json()["total"] == 2
    assert curator.page("memories/", {"store": "lzg"}).text.count("Nova’s view") == 3


def test_an_entity_of_another_pair_has_no_name_in_a_filter_or_an_export(stores):
    secret = entity("Geheimrat")
    node(entity_ids=[secret.pk])
    narrow = signed_in("narrow", "meister/aria:viewer")
    for path in "memories/", "facets/", "filter/", "export/":
        answer = narrow.page(path, {"entity": secret.pk, "format": "md"}, pair="meister/aria")
        assert answer.status_code == 200
        assert "geheimrat" not in f"{answer.getvalue()}{answer.headers}".lower()
