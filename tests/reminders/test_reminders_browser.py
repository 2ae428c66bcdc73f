from datetime import timedelta

import pytest
from django.utils.timezone import localtime, now
from playwright.sync_api import expect

from novaberg_admin.models import Change
from tests import novaberg
from tests.novaberg import fresh


def test_working_down_the_list_by_key(tab):
    first, second, third, fourth = (
        novaberg.entry(f"Termin {days}", follow_up_at=now() - timedelta(days))
        for days in (5, 4, 3, 2)
    )
    page = tab.open("reminders/")
    press = page.keyboard.press
    press("j")
    press("d")
    expect(page.locator(".row:focus")).to_contain_text("Termin 4")
    assert fresh(first).follow_up_at is None

    press("t")
    page.get_by_label("Novaberg asks on").fill("3.7.2040 14 Uhr")
    expect(page.locator("#reading")).to_contain_text("Tuesday, 3 Jul 2040, 14:00")
    tab.settle()
    press("Enter")
    expect(page.locator(".row:focus")).to_contain_text("Termin 3")
    assert localtime(fresh(second).follow_up_at).isoformat() == "2040-07-03T14:00:00+02:00"

    for key in "xjxs":
        press(key)
    expect(page.locator("#overdue")).to_have_count(0)
    assert min(fresh(third).follow_up_at, fresh(fourth).follow_up_at) > now()
    press("u")
    expect(page.locator("#overdue")).to_contain_text("2")


@pytest.mark.parametrize("delay", [0, 0.5])
def test_one_gesture_changes_the_one_row_under_it(tab, delay):
    rows = [novaberg.entry(f"Termin {n}", follow_up_at=now() - timedelta(9 - n)) for n in range(4)]
    page = tab.open("reminders/")
    tab.delay(delay)

    def check(changes, title):
        expect(page.locator(".toast")).to_contain_text(title)
        expect(page.locator("[aria-labelledby=overdue]")).not_to_contain_text(title)
        tab.settle()
        assert Change.objects.count() == changes

    tab.double_click(page.get_by_role("button", name="Done").first)
    check(1, "Termin 0")
    tab.double_click(page.get_by_role("button", name="Snooze").first)
    check(2, "Termin 1")
    page.locator(".row", has_text="Termin 2").focus()
    tab.hold("d")
    check(3, "Termin 2")
    assert fresh(rows[3]).follow_up_at == rows[3].follow_up_at
