from datetime import timedelta

from django.utils.timezone import localtime, now
from playwright.sync_api import expect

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
