import json
from datetime import datetime, time, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.timezone import localdate, localtime, now

from memory.reminders.listing import due_count
from tests import novaberg
from tests.novaberg import fresh
from tests.people import signed_in
from timeline.models import Entry
from timeline.periods import day_start, on_clock


def in_days(days, hour=9):
    return on_clock(localdate() + timedelta(days), time(hour))


def listed(person, **query):
    results = person.api("get", "reminders/", query).json()["results"]
    return [(each["text"], each["group"]) for each in results]


def patch(person, ref, value):
    return person.api("patch", f"reminders/{ref}/", {"follow_up_at": value})


def press(person, do, *refs, **more):
    data = {"do": do, "refs": refs, **more}
    return person.page("reminders/change/", data, method="post", htmx=True)


def test_four_tables_in_five_groups(curator, nova):
    anna = novaberg.entity(follow_up_at=in_days(30))
    novaberg.fact(anna, follow_up_at=in_days(3))
    novaberg.note(follow_up_at=in_days(0))
    novaberg.entry("Gestern", start=in_days(-8), follow_up_at=in_days(-1))
    novaberg.entry("Im Herbst", start=in_days(-90), follow_up_at=in_days(5))
    novaberg.entry("Mit Absicht", start=in_days(-90), follow_up_at=in_days(40))
    novaberg.entry("Abgesagt", follow_up_at=in_days(1), active=False)
    novaberg.entry("Ohne")
    novaberg.entry("Bei Aria", follow_up_at=in_days(1), character_id="aria")
    assert listed(curator) == [
        ("Im Herbst", "long-past"),
        ("Gestern", "overdue"),
        ("Einkauf: Milch kaufen", "today"),
        ("Anna wohnt in Ulm", "week"),
        ("Anna", "later"),
        ("Mit Absicht", "later"),
    ]
    assert due_count(nova) == 3
    assert "3 due" in curator.page("reminders/").text
    assert b"Bei Aria" not in curator.page("reminders/").content


def test_an_archived_note_that_still_reminds_comes_first(curator):
    note = novaberg.note(status="archiviert", follow_up_at=in_days(2))
    assert listed(curator) == [("Einkauf: Milch kaufen", "long-past")]
    assert patch(curator, f"note:{note.pk}", None).status_code == 200
    assert listed(curator) == []


def test_a_birthday_is_long_past_only_by_its_last_occurrence(curator):
    def birthday(title, days, follow_up):
        start = day_start((localdate() + timedelta(days)).replace(year=1980))
        novaberg.entry(
            title, type="geburtstag", precision="day", start=start, follow_up_at=follow_up
        )

    birthday("Eben erst", -4, in_days(3))
    birthday("Vor Monaten", -100, in_days(3))
    assert listed(curator) == [("Vor Monaten", "long-past"), ("Eben erst", "week")]


def test_done_empties_the_date_alone_and_can_be_undone(curator):
    entry = novaberg.entry(follow_up_at=in_days(-2))
    answer = patch(curator, f"timeline:{entry.pk}", None).json()
    assert (answer["follow_up_at"], answer["text"]) == (None, "Zahnarzt")
    assert (fresh(entry).follow_up_at, fresh(entry).last_touched) == (None, entry.last_touched)
    assert patch(curator, f"timeline:{entry.pk}", None).json()["change"] is None
    curator.api("post", f"changes/{answer['change']}/undo/")
    assert fresh(entry).follow_up_at == entry.follow_up_at


@pytest.mark.parametrize(("kind", "recurring"), [("geburtstag", False), ("erinnerung", True)])
def test_done_moves_a_yearly_entry_behind_its_next_occurrence(curator, kind, recurring):
    born = (localdate() - timedelta(30)).replace(year=1980, day=10)
    entry = novaberg.entry(
        type=kind, recurring=recurring, precision="day", start=day_start(born), follow_up_at=now()
    )
    patch(curator, f"timeline:{entry.pk}", None)
    moved = localtime(fresh(entry).follow_up_at)
    assert (moved.month, moved.day) == (born.month, 17)
    assert 300 < (moved - now()).days < 366


def test_a_date_is_local_and_must_lie_ahead(curator):
    note = novaberg.note()
    ref, year = f"note:{note.pk}", now().year + 1
    for typed in f"{year}-07-03T14:00", f"3.7.{year} 14 Uhr", f"{year}-07-03T12:00:00Z":
        assert patch(curator, ref, typed).json()["follow_up_at"] == f"{year}-07-03T14:00:00+02:00"
    for wrong in (
        "2020-01-01",
        "31.2.2040",
        "2040-03-25T02:30",
        "2040-10-28T02:30",
        "",
        "0001-01-01",
    ):
        answer = patch(curator, ref, wrong)
        assert (answer.status_code, "follow_up_at" in answer.json()) == (400, True), wrong
    assert fresh(note).follow_up_at == datetime.fromisoformat(f"{year}-07-03T12:00Z")


def test_entries_that_never_remind_get_no_date(curator):
    anchor = novaberg.entry(type="erinnerungs_anker")
    retired = novaberg.entry(active=False)
    assert patch(curator, f"timeline:{anchor.pk}", "2040-01-01").status_code == 400
    assert patch(curator, f"timeline:{retired.pk}", "2040-01-01").status_code == 409


def test_snoozing_adds_a_week_to_the_later_of_its_date_and_today(curator):
    late, early = (novaberg.entry(follow_up_at=in_days(days)) for days in (-20, 3))
    press(curator, "snooze", f"timeline:{late.pk}", f"timeline:{early.pk}")
    assert [fresh(row).follow_up_at for row in (late, early)] == [in_days(7), in_days(10)]


def test_a_snoozed_long_past_row_leaves_until_its_date(curator, nova):
    entry = novaberg.entry(start=in_days(-90), follow_up_at=in_days(-1))
    toast = json.loads(press(curator, "snooze", f"timeline:{entry.pk}")["HX-Trigger"])["announce"]
    assert "Zahnarzt" in toast["text"]
    assert (listed(curator), due_count(nova)) == ([("Zahnarzt", "week")], 0)
    Entry.objects.update(follow_up_at=in_days(6))
    assert listed(curator) == [("Zahnarzt", "long-past")]


def test_a_bulk_snooze_names_the_row_that_is_done_by_now(curator):
    rows = novaberg.entry(follow_up_at=in_days(1)), novaberg.entry("Erledigt")
    answer = press(curator, "snooze", *(f"timeline:{row.pk}" for row in rows))
    assert ("Erledigt" in answer["HX-Trigger"], fresh(rows[0]).follow_up_at) == (True, in_days(8))


def test_a_bulk_change_is_all_or_nothing_and_stays_in_the_pair(curator):
    own = novaberg.note(follow_up_at=in_days(1))
    other = novaberg.entry(follow_up_at=in_days(1), character_id="aria")
    assert press(curator, "done", f"note:{own.pk}", f"timeline:{other.pk}").status_code == 404
    assert press(curator, "done").status_code == 400
    assert fresh(own).follow_up_at == fresh(other).follow_up_at == in_days(1)
    for ref in "lzg:1", "entity:9999999999", "entity:x":
        assert patch(curator, ref, None).status_code == 404


def test_shared_rows_need_all_characters(stores):
    anna = novaberg.entity(follow_up_at=in_days(1))
    hidden = novaberg.entity("Geheim", follow_up_at=in_days(1))
    novaberg.node(entity_ids=[anna.pk]), novaberg.node(entity_ids=[hidden.pk], character_id="aria")
    note = novaberg.note(follow_up_at=in_days(1))
    narrow = signed_in("narrow", "meister/nova:curator")
    assert listed(narrow) == [("Anna", "week")]
    assert patch(narrow, f"entity:{anna.pk}", None).status_code == 403
    assert patch(narrow, f"entity:{hidden.pk}", None).status_code == 404
    assert patch(narrow, f"note:{note.pk}", None).status_code == 404
    assert b'value="snooze"' not in narrow.page("reminders/").content.partition(b'id="bulk"')[0]
    viewer = signed_in("viewer", "meister/*:viewer")
    assert patch(viewer, f"note:{note.pk}", None).status_code == 403


def test_paging_skips_nothing_while_reminders_are_cleared(curator):
    entries = [novaberg.entry(follow_up_at=in_days(2)) for _ in range(5)]
    page = curator.api("get", "reminders/", {"limit": 2}).json()
    seen = []
    while True:
        for each in page["results"]:
            seen.append(each["ref"])
            patch(curator, each["ref"], None)
        if not page["next"]:
            break
        page = curator.get(page["next"]).json()
    assert seen == [f"timeline:{entry.pk}" for entry in entries]
    assert curator.api("get", "reminders/", {"cursor": "x"}).status_code == 400


def test_coming_up(curator):
    born = day_start((localdate() + timedelta(9)).replace(year=1980))
    novaberg.entry("Annas Geburtstag", type="geburtstag", precision="day", start=born)
    novaberg.entry("Zahnarzt", start=in_days(2))
    novaberg.note(due_at=in_days(5))
    novaberg.note(due_at=in_days(5), status="archiviert")
    novaberg.entry("Vorbei", start=in_days(-2))
    novaberg.entry("Fern", start=in_days(60))
    novaberg.entry("Anker", type="erinnerungs_anker", start=in_days(2))
    novaberg.entry("Bei Aria", start=in_days(2), character_id="aria")
    results = curator.api("get", "upcoming/").json()["results"]
    assert [each["text"] for each in results] == ["Zahnarzt", "Einkauf", "Annas Geburtstag"]


def test_the_page_takes_no_query_per_row(curator):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert curator.page("reminders/").status_code == 200
        return sum("wiedervorlage_am" in query["sql"] for query in captured)

    novaberg.entry(follow_up_at=in_days(1))
    few = queries()
    for _ in range(30):
        novaberg.entry(follow_up_at=in_days(1))
    assert queries() == few
    assert curator.page("reminders/", {"group": "week"}).content.count(b'class="row"') == 31
