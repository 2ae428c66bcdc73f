import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests import novaberg
from tests.novaberg import fresh
from tests.timeline.calls import add, patch, post, titles, undo
from tests.timeline.clock import at, period
from timeline.models import Entry


def test_a_new_entry_gets_what_its_type_decides(curator):
    answer = add(curator, end="2040-06-04T11:00", details=" Raum 2 ")
    row = Entry.objects.get()
    assert (row.binding, row.remind, row.conflict_check) == (True, True, True)
    assert (row.themes, row.entity_ids, row.details) == (["termin"], [], "Raum 2")
    assert (row.precision, row.follow_up_at) == ("minute", at("2040-06-11T10:00"))
    assert (answer["start"], answer["id"]) == ("2040-06-04T10:00:00+02:00", row.pk)
    undo(curator, answer)
    assert titles(curator) == []


@pytest.mark.parametrize(
    ("values", "field"),
    [
        ({"type": "urlaub"}, "type"),
        ({"type": "erinnerungs_anker"}, "type"),
        ({"binding": False}, "binding"),
        ({"type": "deadline", "conflict_check": False}, "conflict_check"),
        ({"title": " "}, "title"),
        ({"start": "2026-03-29T02:30"}, "start"),
        ({"start": "2026-10-25T02:30"}, "start"),
        ({"start": "2040-02-30"}, "start"),
        ({"end": "2040-06-04T09:00"}, "end"),
        ({"precision": "day", "end": "2040-06-03"}, "end"),
        ({"follow_up_at": "2020-01-01"}, "follow_up_at"),
        ({"type": "ereignis", "follow_up_at": "2041-01-01"}, "follow_up_at"),
    ],
)
def test_refusals_name_the_field(curator, values, field):
    response = post(curator, **values)
    assert (response.status_code, field in response.json()) == (400, True)
    assert not Entry.objects.exists()


@pytest.mark.parametrize(
    ("values", "stored"),
    [
        ({"precision": "quarter"}, ("2040-04-01", "quarter")),
        ({"start": "Juni 2040"}, ("2040-06-01", "month")),
        ({"start": "2040-03-31T22:30Z", "precision": "day"}, ("2040-04-01", "day")),
        ({"start": "2040-06-04", "end": "2040-06-06"}, ("2040-06-04", "day", "2040-06-06")),
        ({"precision": "day", "end": "2040-06-04T10:00"}, ("2040-06-04", "day")),
    ],
)
def test_precisions(curator, values, stored):
    add(curator, **values)
    assert Entry.objects.get().period == period(*stored)


def test_novabergs_duplicates_are_warned_of(curator):
    first = add(curator, title="Zahnarzt mit Anna")
    add(curator, title="Essen mit Hans", start="2040-06-04T12:00")
    second = add(curator, title="ZAHNARZT", start="2040-06-04T15:00")
    assert [each["id"] for each in second["duplicates"]] == [first["id"]]


def test_moving_keeps_the_id_and_duration_and_takes_the_follow_up_along(curator):
    entry = add(curator, end="2040-06-04T11:30", follow_up_at="2040-06-06T10:00")
    moved = patch(curator, entry, start="2040-12-03T14:00").json()
    assert (moved["id"], moved["end"]) == (entry["id"], "2040-12-03T15:30:00+01:00")
    assert moved["follow_up_at"] == "2040-12-05T14:00:00+01:00"
    undo(curator, moved)
    assert curator.api("get", f"timeline/{entry['id']}/").json()["version"] == entry["version"]
    assert patch(curator, entry, start="2020-01-01T10:00").json()["follow_up_at"] is None


@pytest.mark.parametrize("pending", [None, "2039-01-01T10:00"])
def test_an_appointment_corrected_to_the_future_is_asked_about_a_week_later(curator, pending):
    row = novaberg.entry(start=at("2026-01-20T10:00"), follow_up_at=pending and at(pending))
    patch(curator, {"id": row.pk}, start="2040-01-20T10:00")
    assert fresh(row).follow_up_at == at("2040-01-27T10:00")


def test_a_cleared_follow_up_stays_cleared_when_a_coming_appointment_moves(curator):
    entry = add(curator, follow_up_at=None)
    moved = patch(curator, entry, start="15:00").json()
    assert (moved["start"], moved["follow_up_at"]) == ("2040-06-04T15:00:00+02:00", None)


@pytest.mark.parametrize("when", ["4.-9.8.2040", "Q3 2040", "4.8.2040 14-16 Uhr", "4.8.2040 0:00"])
def test_sending_an_entry_back_changes_nothing(curator, when):
    entry = add(curator, start=when)
    assert patch(curator, entry, **entry).json()["change"] is None
    assert patch(curator, entry, start=entry["start"]).json()["change"] is None


@pytest.mark.parametrize(
    ("start", "values", "precision", "end"),
    [
        ("2040-06-04", {"end": "2040-06-04T15:00"}, "minute", "2040-06-04T15:00"),
        ("2040-06-04", {"start": "5.6.2040 0:00-12:00"}, "minute", "2040-06-05T12:00"),
        ("2040-06-04", {"end": "2040-06-06T23:59"}, "day", "2040-06-06T23:59"),
        ("Juni 2040", {"end": "2040-07-15"}, "day", "2040-07-15T23:59"),
        ("Juni 2040", {"end": "2040-07-31"}, "month", "2040-07-31T23:59"),
    ],
)
def test_a_new_end_is_never_rounded_to_the_old_precision(curator, start, values, precision, end):
    answer = patch(curator, add(curator, start=start), **values).json()
    assert (answer["precision"], at(answer["end"])) == (precision, at(end))


def test_another_type_brings_its_flags_theme_and_follow_up(curator):
    entry = add(curator, conflict_check=False)
    event = patch(curator, entry, type="ereignis").json()
    assert (event["binding"], event["remind"], event["follow_up_at"]) == (False, False, None)
    assert Entry.objects.get().themes == ["ereignis"]
    back = patch(curator, entry, type="termin").json()
    assert (back["conflict_check"], back["follow_up_at"]) == (True, entry["follow_up_at"])


def test_a_stale_version_is_refused(curator):
    entry = add(curator)
    Entry.objects.update(title="Von Novaberg")
    assert patch(curator, entry, title="Meins", version=entry["version"]).status_code == 409
    assert titles(curator) == ["Von Novaberg"]


def test_anchors_and_unknown_types_are_read_but_not_written(curator):
    anchor = novaberg.entry("Anker", type="erinnerungs_anker")
    odd = novaberg.entry("Seltsam", type="urlaub")
    assert (titles(curator), titles(curator, anchors=True)) == (["Seltsam"], ["Anker", "Seltsam"])
    assert patch(curator, {"id": anchor.pk}, type="termin").status_code == 400
    assert patch(curator, {"id": odd.pk}, title="Neu").status_code == 400
    assert patch(curator, {"id": odd.pk}, type="ereignis").status_code == 200


def test_retiring_counts_the_memories_and_loses_none(curator):
    entry = add(curator)
    nodes = [novaberg.node(anchor_id=entry["id"]) for _ in range(3)]
    answer = curator.api("delete", f"timeline/{entry['id']}/").json()
    assert (answer["memories"], titles(curator)) == (3, [])
    assert len(curator.refs(store="lzg")) == 3
    undo(curator, answer)
    assert {fresh(node).anchor_id for node in nodes} == {entry["id"]}
    assert curator.api("get", f"timeline/{entry['id']}/").json()["memories"] == 3


@pytest.mark.parametrize("start", ["29.2.", "1604-02-29"])
def test_a_birthday_without_a_year_starts_recently_and_falls_in_every_year(curator, start):
    entry = add(curator, type="geburtstag", title="Hans", start=start)
    row = Entry.objects.get()
    assert entry["recurring"]
    assert row.written_at.year - 4 < row.period.start.year <= row.written_at.year
    assert (row.follow_up_at - row.written_at).days < 374
    assert titles(curator, **{"from": "2041-02-28", "to": "2041-02-28"}) == ["Hans"]
    assert titles(curator, **{"from": "2040-02-28", "to": "2040-02-28"}) == []


def test_the_list_pages_by_cursor_in_a_constant_number_of_queries(curator):
    rows = [novaberg.entry(str(n), start=at(f"2040-06-0{n // 3 + 1}")) for n in range(20)]
    url, seen, queries = "/api/v1/pairs/meister/nova/timeline/?limit=2", [], []
    curator.get(url)
    for asked in url, url + "0":
        with CaptureQueriesContext(connection) as captured:
            curator.get(asked)
        queries.append(len(captured))
    while url:
        page = curator.get(url).json()
        url, seen = page["next"], seen + [each["id"] for each in page["results"]]
    assert seen == [row.pk for row in rows]
    assert queries[0] == queries[1]
