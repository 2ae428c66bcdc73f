import re
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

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
    shown = re.findall(r"(\w+)</span></a>", grid.replace("</span></a><button", ""))
    assert shown == ["Ferien"] * 5 + ["Hans", "Nachts"]
    assert "<span>Umzug</span><small>Q3 2040" in above
    assert "Vorher" not in above
    assert "<span>Anchor" in curator.page("timeline/month/", {"on": "2040-07", "anchors": 1}).text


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

    first = re.search(r'name="(type-\w+)"', send())[1]
    assert f'type="hidden" name="{first}" value="ereignis"' in send(page=2, **{first: "ereignis"})
    send(save=1, **{first: "ereignis"})
    assert Entry.objects.get(type="ereignis").title == "Tag 0"


def test_a_follow_up_typed_back_to_its_old_date_stays_there(curator):
    entry = day("Zahnarzt", "2040-06-04", follow_up_at=at("2040-06-11"))
    form = opened(curator, entry) | {"start": "5.6.2040", "was_follow_up_at": "12 Jun 2040, 00:00"}
    save(curator, entry, form)
    assert (fresh(entry).start, fresh(entry).follow_up_at) == (at("2040-06-05"), at("2040-06-11"))
