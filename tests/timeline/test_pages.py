import re
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.timezone import now

from tests import novaberg
from tests.novaberg import fresh
from tests.timeline.clock import at, calendar
from timeline.models import Entry

BOOKED = {"binding": True, "remind": True, "conflict_check": True}


def day(title, start, precision="day", **values):
    return novaberg.entry(title, start=at(start), precision=precision, **BOOKED | values)


def opened(client, entry):
    """The editor's fields, as a browser would send them untouched."""
    return fields(client.page(f"timeline/{entry.pk}/edit/", htmx=True))


def fields(response):
    hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', response.text)
    form = {name: unescape(value) for name, value in hidden}
    return form | {name.removeprefix("was_"): value for name, value in form.items()}


def save(client, entry, form):
    return client.page(f"timeline/{entry.pk}/edit/", form, method="post", htmx=True)


def test_the_month_shows_each_entry_where_it_belongs(curator):
    day("Ferien", "2040-06-29", end=at("2040-07-03T23:59"))
    day("Hans", "1980-07-10", type="geburtstag")
    day("Umzug", "2040-07-01", "quarter")
    day("Vorher", "2040-06-01", "month")
    day("Anker", "2040-07-05", type="erinnerungs_anker")
    day("Nachts", "2040-07-20T22:00", "minute", end=at("2040-07-21T00:00"))
    above, grid = curator.page("timeline/month/", {"on": "Juli 2040"}).text.split('class="month"')
    shown = re.findall(r'title="(\w+) ·', grid)
    assert shown == ["Ferien"] * 5 + ["Hans", "Nachts"]
    assert "Umzug · Q3 2040" in above
    assert "Vorher" not in above
    assert "Anchor · " in curator.page("timeline/month/", {"on": "2040-07", "anchors": 1}).text


def test_the_agenda_filters_and_flags(curator):
    held = day("Zahnarzt", "2040-06-04")
    novaberg.node(anchor_id=held.pk)
    day("Seltsam", "2040-06-05", type="urlaub", binding=False)
    day("Widerspruch", "2040-06-06", type="ereignis")

    def agenda(**query):
        text = curator.page("timeline/", {"on": "2040", **query}).text
        return text, re.findall(r'class="row-body[^>]*>(\w+)', text)

    text, titles = agenda()
    assert titles == ["Zahnarzt", "Seltsam", "Widerspruch"]
    assert all(words in text for words in ("1 memory", "Unknown type", "contradict"))
    assert agenda(type="termin")[1] == ["Zahnarzt"]
    assert agenda(flag="binding")[1] == ["Zahnarzt", "Widerspruch"]
    assert "has no day 31" in agenda(on="31.6.2040")[0]


@pytest.mark.parametrize("view", ["", "month/", "year/"])
def test_views_take_a_constant_number_of_queries_at_any_date(curator, view):
    counts = []
    for number in 1, 1, 20:
        for n in range(number):
            day("Termin", f"2040-06-{n + 1:02}", "month" if n % 2 == 0 else "day")
        with CaptureQueriesContext(connection) as captured:
            curator.page(f"timeline/{view}", {"on": "2040-06-01"})
        counts.append(len(captured))
    assert counts[2] <= counts[1]
    for edge in "1000-01-01", "2999-12-31":
        assert curator.page(f"timeline/{view}", {"on": edge}).status_code == 200


def test_an_entrys_page_shows_where_it_was_moved_from(curator):
    entry = day("Zahnarzt", "2040-06-05")
    old = day("Zahnarzt", "2040-06-04", active=False, successor_id=entry.pk)
    curator.api("patch", f"timeline/{entry.pk}/", {"start": "2040-06-06"})
    history = curator.page(f"timeline/{entry.pk}/").text.partition("Moved from")[2]
    assert re.findall(r"\d Jun 2040", history) == ["5 Jun 2040", "4 Jun 2040"]
    assert "6 Jun 2040" in curator.page(f"timeline/{old.pk}/").text

    Entry.objects.filter(pk=entry.pk).update(character_id="aria")
    text = curator.page(f"timeline/{old.pk}/").text
    assert ("belongs elsewhere" in text, "6 Jun 2040" in text) == (True, False)


def test_an_untouched_form_changes_nothing(curator):
    entry = day("a\nb", "2026-10-25T02:30:15+01:00", "minute", details="x\r\ny")
    assert "Nothing had to change" in save(curator, entry, opened(curator, entry))["HX-Trigger"]


def test_a_stale_form_says_so_and_then_applies_only_its_own_changes(curator):
    entry = day("Zahnarzt", "2040-06-04")
    form = opened(curator, entry) | {"title": "Meins"}
    Entry.objects.update(start=at("2040-06-09"))
    refused = save(curator, entry, form)
    assert "changed this entry meanwhile" in refused.text
    assert ('value="Meins"' in refused.text, fresh(entry).title) == (True, "Zahnarzt")
    save(curator, entry, fields(refused) | {"title": "Meins"})
    assert (fresh(entry).title, fresh(entry).start) == ("Meins", at("2040-06-09"))


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"start": "29.3.2026 2:30"}, "the clocks skip"),
        ({"start": "25.10.2026 2:30"}, "exists twice"),
        ({"start": "31.6."}, "has no day 31"),
        ({"end": "1.6.2040"}, "before the start"),
        ({"title": ""}, "must not be empty"),
        ({"type": "urlaub"}, "must be one of"),
    ],
)
def test_the_form_names_what_is_wrong(curator, typed, message):
    entry = day("Zahnarzt", "2040-06-04")
    assert message in save(curator, entry, opened(curator, entry) | typed).text
    assert (fresh(entry).title, fresh(entry).period) == (entry.title, entry.period)


def test_a_type_chosen_on_one_page_of_the_preview_outlasts_the_next(curator):
    data = calendar(*(f"UID:{n}|SUMMARY:Tag {n}|DTSTART:20400604" for n in range(101)))

    def send(**form):
        form["file"] = SimpleUploadedFile("a.ics", data)
        return curator.page("timeline/import/", form, method="post", htmx=True).text

    preview = send()
    first = re.search(r'name="(type-\w+)"', preview)[1]
    url, cursor = re.search(r'hx-post="(.+?)"\s+name="cursor"\s+value="(.+?)"', preview).groups()
    second = curator.post(url, {"cursor": cursor, first: "ereignis"}).text
    assert "Tag 100" in second
    assert f'type="hidden" name="{first}" value="ereignis"' in second
    send(save=1, **{first: "ereignis"})
    assert Entry.objects.get(type="ereignis").title == "Tag 0"


def test_a_follow_up_typed_back_to_its_old_date_stays_there(curator):
    entry = day("Zahnarzt", "2040-06-04", follow_up_at=at("2040-06-11"))
    form = opened(curator, entry) | {"start": "5.6.2040", "was_follow_up_at": "12 Jun 2040, 00:00"}
    save(curator, entry, form)
    assert (fresh(entry).start, fresh(entry).follow_up_at) == (at("2040-06-05"), at("2040-06-11"))


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ({"start": "15:00"}, "4 Jun 2040, 15:00–16:00"),
        ({"start": "11.2.2041"}, "11 Feb 2041, 10:00–11:00"),
        ({"start": "22:00", "end": "01:00"}, "4 Jun 2040, 22:00 – 5 Jun 2040, 01:00"),
        ({"start": "4 Jun 2040"}, "4 Jun 2040"),
        ({"start": "5.6.2040", "all_day": "on"}, "5 Jun 2040"),
    ],
)
def test_what_the_editor_isnt_told_stays(curator, typed, label):
    entry = day("Zahnarzt", "2040-06-04T10:00", "minute", end=at("2040-06-04T11:00"))
    save(curator, entry, opened(curator, entry) | typed)
    assert fresh(entry).period.label == label


@pytest.mark.parametrize(("typed", "start"), [("11.2.", "1980-02-11"), ("4.6.1979", "1979-06-04")])
def test_a_corrected_birthday_keeps_its_year_unless_one_is_typed(curator, typed, start):
    entry = day("Hans", "1980-06-04", type="geburtstag")
    save(curator, entry, opened(curator, entry) | {"start": typed})
    assert fresh(entry).start == at(start)


def test_booked_clashes_are_marked_though_a_filter_hides_the_other(curator):
    day("Zahnarzt", "2040-06-04T10:00", "hour")
    day("Steuer", "2040-06-04T10:30", "minute", type="deadline")
    day("Büro", "2040-06-04", conflict_check=False)
    day("Frei", "2040-06-05")
    for view in "", "month/":
        text = curator.page(f"timeline/{view}", {"on": "2040-06-01", "type": "termin"}).text
        assert set(re.findall(r"Overlaps “(\w+)”", text)) == {"Steuer"}


def test_the_agenda_skips_nothing_when_it_shrinks(curator):
    first, *_others = (day(f"Tag{n}", f"2040-06-0{n}") for n in (1, 2, 3))
    text = curator.page("timeline/", {"on": "2040", "limit": 1}).text
    Entry.objects.filter(pk=first.pk).update(active=False)
    following = unescape(re.search(r'href="(\?[^"]*cursor=[^"]*)"', text)[1])
    assert "Tag2" in curator.page(f"timeline/{following}").text


EDGES = ["infinity", "-infinity", "0001-01-01 00:00+00", "9999-12-31 23:59+00"]


@pytest.mark.slow
@pytest.mark.parametrize("column", ["event_time", "event_ende", "wiedervorlage_am", "created_at"])
def test_times_at_the_calendars_edges_break_no_page_and_no_change(curator, column):
    rows = [day("Rand", "2026-06-04", recurring=True, follow_up_at=now()) for _edge in EDGES]
    with connection.cursor() as cursor:
        for row, edge in zip(rows, EDGES, strict=True):
            cursor.execute(f"UPDATE timeline SET {column} = %s WHERE id = %s", [edge, row.pk])
    for path in "timeline/", "timeline/month/", "timeline/year/", "reminders/":
        assert curator.page(path).status_code == 200
    assert curator.page("timeline/export/").getvalue().count(b"SUMMARY:Rand") == len(rows)
    for path in "reminders/", "upcoming/", "timeline/?from=2026-01-01":
        assert curator.api("get", path).status_code == 200
    url = "/api/v1/pairs/meister/nova/timeline/?limit=1"
    for _row in rows:
        url = curator.get(url).json()["next"]
    assert url is None
    for row in rows:
        assert curator.page(f"timeline/{row.pk}/").status_code == 200
        for do in "snooze", "done":
            data = {"do": do, "refs": f"timeline:{row.pk}"}
            assert curator.page("reminders/change/", data, method="post").status_code == 204
        form = opened(curator, row) | {"start": "5.6.2040", "allow_conflict": "1"}
        assert save(curator, row, form).status_code in (204, 400)
        assert curator.page(f"timeline/{row.pk}/").status_code == 200
