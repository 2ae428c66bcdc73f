import json
from datetime import UTC, date, datetime, timedelta

import icalendar
import pytest
from dateutil.rrule import rrulestr
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.timezone import now

from novaberg_admin.models import Change
from tests import novaberg
from tests.jobs import held_back
from tests.timeline.clock import at, calendar, period
from timeline import actions
from timeline.models import Entry

CHOIR = "UID:chor|SUMMARY:Chor|DTSTART:20400604T190000|DURATION:PT1H|RRULE:FREQ=WEEKLY;COUNT=3"
DENTIST = "UID:zahn|SUMMARY:Zahnarzt|DTSTART:20400605T100000"
APPLE = "UID:hans|SUMMARY:Geburtstag Hans|DTSTART;VALUE=DATE:16040229|RRULE:FREQ=YEARLY"


def send(client, data, pair="meister/nova", status=200, **fields):
    file = SimpleUploadedFile("kalender.ics", data)
    response = client.post(f"/api/v1/pairs/{pair}/timeline/import/", {"file": file, **fields})
    assert response.status_code == status, response.content
    return response.json()


def numbers(answer):
    names = "created", "updated", "retired", "conflicts"
    return {name: answer[name] for name in names if answer[name]}


def active(character="nova"):
    return list(Entry.objects.filter(active=True, character_id=character).order_by("start", "pk"))


def exported(client):
    response = client.get(
        "/api/v1/pairs/meister/nova/timeline/export/", headers={"Accept": "text/calendar"}
    )
    return response.getvalue()


def test_an_import_is_one_change_that_can_be_undone_and_repeated(curator):
    data = calendar(CHOIR, DENTIST, "UID:x|SUMMARY:Kaputt")
    assert numbers(send(curator, data, dry_run="true")) == {"created": 4}
    assert not Entry.objects.exists()
    answer = send(curator, data)
    assert answer["skipped"] == [{"title": "Kaputt", "reason": "It has no start."}]
    assert (len(active()), Change.objects.count()) == (4, 1)
    assert send(curator, data)["change"] is None
    curator.api("post", f"changes/{answer['change']}/undo/")
    assert active() == []
    assert numbers(send(curator, data, type="erinnerung")) == {"created": 4}
    assert [row.themes for row in active()] == [["erinnerung"]] * Entry.objects.count()


def test_importing_again_follows_the_file(curator):
    send(curator, calendar(CHOIR, DENTIST))
    first, dentist, second, third = active()
    curator.api("patch", f"timeline/{dentist.pk}/", {"type": "deadline", "details": "Karte!"})
    later = CHOIR.replace("T19", "T20") + "|EXDATE:20400611T200000"
    answer = send(curator, calendar(later, DENTIST.replace("0605", "0606")))
    assert numbers(answer) == {"updated": 3, "retired": 1}
    assert active() == [first, dentist, third]
    moved = novaberg.fresh(dentist)
    assert (moved.type, moved.details) == ("deadline", "Karte!")
    assert moved.follow_up_at == at("2040-06-13T10:00")
    send(curator, calendar(CHOIR, f"{DENTIST}|STATUS:CANCELLED"))
    assert active() == [first, second, third]


def test_a_narrower_window_or_a_broken_event_retires_nothing(curator):
    send(curator, calendar(CHOIR, DENTIST))
    broken = calendar(CHOIR, DENTIST.replace("0605", "0635"))
    assert send(curator, broken, **{"from": "2040-06-10", "to": "2040-06-12"})["change"] is None


def test_what_a_person_retired_stays_retired(curator):
    send(curator, calendar(DENTIST))
    curator.api("delete", f"timeline/{active()[0].pk}/")
    [skipped] = send(curator, calendar(DENTIST))["skipped"]
    assert ("retired" in skipped["reason"], active()) == (True, [])


def test_an_event_with_a_new_uid_is_known_by_title_and_time_within_the_pair(curator):
    send(curator, calendar(DENTIST))
    assert numbers(send(curator, calendar(DENTIST.replace("UID:zahn", "UID:neu")))) == {}
    assert numbers(send(curator, calendar(DENTIST), pair="meister/aria")) == {"created": 1}


def test_types_per_event_and_overlaps(curator):
    novaberg.entry(start=at("2040-06-11T19:30"), conflict_check=True)
    data = calendar(CHOIR, DENTIST)
    keys = {each["title"]: each["key"] for each in send(curator, data, dry_run=True)["events"]}
    answer = send(curator, data, types=json.dumps({keys["Zahnarzt"]: "ereignis"}))
    assert numbers(answer) == {"created": 4, "conflicts": 1}
    row = Entry.objects.get(type="ereignis")
    assert (row.title, row.binding, row.follow_up_at) == ("Zahnarzt", False, None)
    for wrong in {"type": "urlaub"}, {"types": '{"a": "erinnerungs_anker"}'}:
        assert wrong.keys() <= send(curator, data, status=400, **wrong).keys()


@pytest.mark.parametrize("names", [["termin"], ["ereignis", "termin"], ["jahrestag", "termin"]])
def test_past_events_get_no_follow_up(curator, names):
    data = calendar(f"SUMMARY:Gestern|DTSTART:{now() - timedelta(1):%Y%m%dT%H%M%SZ}")
    for name in names:
        send(curator, data, type=name)
    assert (active()[0].type, active()[0].follow_up_at) == ("termin", None)


def test_apples_birthday_without_a_year_falls_once_in_every_year_of_the_export(curator):
    send(curator, calendar(APPLE))
    [row] = active()
    assert (row.type, row.recurring, row.start.year > 2020) == ("geburtstag", True, True)
    assert send(curator, calendar(APPLE))["change"] is None
    [event] = icalendar.Calendar.from_ical(exported(curator)).events
    rule = rrulestr(event["RRULE"].to_ical().decode(), dtstart=event.start)
    days = [each.date() for each in rule[:5] if each.year > row.start.year]
    assert [(day + timedelta(1)).replace(year=2000) for day in days] == [date(2000, 3, 1)] * 4


PERIODS = [
    ("2040-06-04T10:00", "hour"),
    ("2040-06-04T10:00", "hour", "2040-06-04T12:00"),
    ("2026-10-25T02:30+01:00", "minute", "2026-10-25T02:45+01:00"),
    ("2040-08-04", "day", "2040-08-09"),
    ("2040-08-01", "month"),
    ("2040-01-01", "quarter", "2040-06-01"),
    ("2040-01-01", "year"),
]


def test_an_export_changes_nothing_here_and_arrives_whole_elsewhere(curator):
    for number, each in enumerate(period(*when) for when in PERIODS):
        values = {"start": each.start.isoformat(), "end": each.end and each.end.isoformat()}
        values |= {"type": "termin", "precision": each.precision, "recurring": number % 2 == 0}
        values |= {"title": f"{number}; a,b \\n", "details": "ä" * 90 + "\nEND:VEVENT\n x: C:\\N"}
        values |= {"conflict_check": number > 1, "allow_conflict": True}
        assert curator.api("post", "timeline/", values).status_code == 201
    assert numbers(send(curator, exported(curator), pair="meister/aria"))["created"] == 7

    def facts(row):
        return row.title, row.details, row.period, row.recurring, row.type, row.conflict_check

    assert [facts(row) for row in active("aria")] == [facts(row) for row in active()]

    odd = datetime(2040, 6, 4, 10, 11, 12, 13, UTC)
    novaberg.entry(" zwei\nZeilen ", type="urlaub", start=odd, precision="woche", details="a\r\nb ")
    novaberg.entry("", start=odd, end=odd + timedelta(seconds=5), precision="hour")
    novaberg.entry(type="geburtstag", start=at("1604-05-05"), precision="day")
    novaberg.entry(start=odd, precision="month")
    novaberg.entry(type="erinnerungs_anker")
    answer = send(curator, exported(curator))
    assert (answer["change"], answer["skipped"], answer["unchanged"]) == (None, [], 11)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"x" * (20 * 2**20 + 1), "20 MB"),
        (b"x" * (22 * 2**20), "20 MB"),
        (b"PK\x03\x04", "not a calendar"),
        (calendar("DTSTART:20400604|RRULE:FREQ=DAILY;COUNT=50001"), "50,000"),
    ],
    ids=["large", "announced", "zip", "many"],
)
def test_refusals(curator, data, cause):
    assert cause in send(curator, data, status=400)["file"][0]


def test_rows_inserted_together_keep_their_own_ids_defaults_and_seconds(stores):
    early = at("1880-05-05")  # Berlin's clocks were 53 minutes and 28 seconds ahead.
    values = [{}, {"details": "a"}, {"precision": "year"}, {}]
    rows = [
        Entry(title=str(number), type="termin", start=early, **novaberg.PAIR, **own)
        for number, own in enumerate(values)
    ]
    Entry.insert(rows)
    assert [(r.title, r.start, r.details, r.precision) for r in map(novaberg.fresh, rows)] == [
        ("0", early, None, "day"),
        ("1", early, "a", "day"),
        ("2", early, None, "year"),
        ("3", early, None, "day"),
    ]


def test_queries_dont_grow_with_the_file(curator):
    send(curator, calendar(DENTIST))
    counts = []
    for size in 3, 300:
        data = calendar(
            *(f"UID:{size}-{n}|SUMMARY:{size}-{n}|DTSTART:20400604" for n in range(size))
        )
        with CaptureQueriesContext(connection) as captured:
            send(curator, data)
        counts.append(sum("pg_catalog" not in query["sql"] for query in captured))
    assert counts[1] <= counts[0] + 1


@pytest.mark.parametrize("imported_before", [False, True])
def test_a_yearly_event_with_an_end_is_one_birthday(curator, imported_before):
    data = calendar("UID:1|SUMMARY:Anna|DTSTART:20200603|RRULE:FREQ=YEARLY;UNTIL=20300603")
    if imported_before:
        assert numbers(send(curator, data)) == {"created": 11}
    send(curator, data, type="geburtstag", **{"from": "2026-01-01"})
    assert [(row.type, row.start) for row in active()] == [("geburtstag", at("2020-06-03"))]
    assert send(curator, data)["change"] is None


def test_a_dry_run_names_what_it_would_overwrite_and_what_is_cancelled(curator):
    send(curator, calendar(CHOIR, DENTIST))
    curator.api("patch", f"timeline/{active()[1].pk}/", {"title": "Zahnarzt mit Karte"})
    once = "UID:chor|RECURRENCE-ID:20400611T190000|SUMMARY:Chor|STATUS:CANCELLED"
    never = "UID:neu|SUMMARY:Kino|DTSTART:20400701|STATUS:CANCELLED"
    answer = send(curator, calendar(CHOIR, once, DENTIST, never), dry_run=True)
    overwrites = [each for event in answer["events"] for each in event["overwrites"]]
    assert [[o["when"], o["what"], o["before"], o["after"]] for o in overwrites] == [
        ["11 Jun 2040, 19:00–20:00", "Cancelled", "Chor", ""],
        ["5 Jun 2040, 10:00", "Title", "Zahnarzt mit Karte", "Zahnarzt"],
    ]
    assert [each["when"] for each in answer["cancelled"]] == ["11 Jun 2040", "1 Jul 2040"]


def test_an_undone_import_names_what_it_kept(curator):
    answer = send(curator, calendar(CHOIR, DENTIST))
    curator.api("patch", f"reminders/timeline:{active()[1].pk}/", {"follow_up_at": "2041-01-01"})
    undone = curator.api("post", f"changes/{answer['change']}/undo/")
    assert ([row.title for row in active()], "Zahnarzt" in undone.text) == (["Zahnarzt"], True)


def test_importing_again_leaves_a_birthday_on_its_next_date(curator, nova):
    data = calendar("UID:1|SUMMARY:Geburtstag|LOCATION:Ulm|DTSTART:19800603|RRULE:FREQ=YEARLY")
    send(curator, data)
    assert actions.advance(nova, [active()[0].pk]).change
    assert send(curator, data)["change"] is None


def test_the_page_follows_an_import_that_the_worker_has_yet_to_run(curator):
    form = {"file": SimpleUploadedFile("a.ics", calendar(DENTIST)), "save": "1"}
    with held_back() as runs:
        assert "<progress" in curator.page("timeline/import/", form, method="post").text
        assert active() == []
    outcome = f"timeline/import/{runs[0].pk}/"
    assert curator.page(outcome, pair="meister/aria").status_code == 404
    assert curator.page(outcome)["Location"].endswith("timeline/?on=2040-06-05")
