from datetime import timedelta

from axe_playwright_python.sync_playwright import Axe
from django.utils.timezone import localdate
from playwright.sync_api import expect

from tests import novaberg
from tests.jobs import held_back
from tests.timeline.clock import calendar
from timeline.models import Entry


def test_a_curators_day(tab):
    novaberg.node()
    day = localdate() + timedelta(3)
    page = tab.open("timeline/")
    dialog, press = page.locator("#dialog"), page.keyboard.press

    def begin(title, when):
        tab.settle()
        press("n")
        dialog.get_by_label("Title").fill(title)
        dialog.get_by_label("When").fill(f"{day:%d.%m.%Y} {when}")
        expect(dialog.locator(".reading")).to_contain_text(f"{day:%A}")

    def row(title):
        return page.locator(".agenda .row", has=page.get_by_role("link", name=title))

    begin("Büro", "8-17 Uhr")
    dialog.get_by_label("Office day").check()
    expect(dialog).to_contain_text("Anything may overlap it.")
    press("Enter")
    expect(row("Büro")).to_contain_text("Office day")

    begin("Besprechung", "10:00-11:00")
    expect(dialog.get_by_role("button", name="Book anyway")).to_be_hidden()
    press("Enter")
    expect(row("Besprechung")).to_contain_text("Appointment")

    begin("Zahnarzt", "10:30-11:15")
    expect(dialog.locator("[data-conflicts]")).to_contain_text("Besprechung")
    press("Enter")
    expect(dialog).to_contain_text("Nothing was saved")
    assert Axe().run(page).violations_count == 0
    dialog.get_by_role("button", name="Book anyway").click()
    expect(row("Zahnarzt")).to_contain_text("Overlaps “Besprechung”")
    booked = Entry.objects.get(title="Zahnarzt")

    row("Zahnarzt").get_by_role("link").click()
    expect(page.locator("main")).to_contain_text("It overlaps")
    page.get_by_role("button", name="Edit or move").click()
    dialog.get_by_label("When").fill(f"{day:%d.%m.%Y} 15 Uhr")
    press("Tab")
    expect(dialog.get_by_label("Until")).to_have_value("15:45")
    press("Enter")
    expect(page.locator(".prose")).to_contain_text("15:00–15:45")
    expect(page.locator("aside")).to_contain_text("10:30–11:15")
    moved = Entry.objects.get(pk=booked.pk)
    assert moved.follow_up_at - booked.follow_up_at == timedelta(hours=4, minutes=30)

    tab.open("timeline/import/")
    data = calendar(
        f"UID:1|SUMMARY:Chor|DTSTART:{day:%Y%m%d}T190000|RRULE:FREQ=WEEKLY;COUNT=3",
        f"UID:2|SUMMARY:Annas Prüfung|DTSTART;VALUE=DATE:{day:%Y%m%d}",
        "UID:3|SUMMARY:Kaputt",
        f"UID:4|SUMMARY:Fern|DTSTART;TZID=Mond:{day:%Y%m%d}T060000",
    )
    file = {"name": "kalender.ics", "mimeType": "text/calendar", "buffer": data}
    with held_back():
        page.get_by_label("Calendar file").set_input_files(file)
        expect(page.locator("#preview")).to_contain_text("Waiting")
    expect(page.locator("#preview")).to_contain_text("It has no start.")
    assert Axe().run(page).violations_count == 0
    page.get_by_label("Read times in unknown zones as Europe/Berlin").check()
    expect(page.locator("#preview .summary")).to_contain_text("5 new")
    page.get_by_label("Type: Annas Prüfung").select_option(label="Someone's event")
    with held_back() as runs:
        page.get_by_role("button", name="Import", exact=True).dblclick()
        expect(page.locator("#preview")).to_contain_text("Waiting")
    assert len(runs) == 1
    expect(page.locator(".toast")).to_contain_text("5 new")
    expect(row("Chor")).to_have_count(3)
    expect(row("Annas Prüfung")).to_contain_text("Someone's event")

    tab.open("reminders/")
    page.locator(".row", has_text="Besprechung").get_by_role("button", name="Done").click()
    expect(page.locator(".toast")).to_contain_text("done")
    assert Entry.objects.get(title="Besprechung").follow_up_at is None
