from playwright.sync_api import expect

from novaberg_admin import cache
from tests.novaberg import node


def test_a_count_that_is_being_renewed_renews_itself(tab, monkeypatch):
    monkeypatch.setattr(cache, "SMALL_STORE", 0)
    monkeypatch.setattr(cache, "SHORTEST_TRUST", 0)
    monkeypatch.setattr(cache, "REST", 0)
    node()
    page = tab.open("memories/")
    expect(page.locator("#total")).to_have_text("1 memory")
    node()
    with page.expect_response(lambda answer: "/facets/" in answer.url) as first:
        page.reload()
    assert "counting again" in first.value.text()
    expect(page.locator("#total")).to_have_text("2 memories")


def test_a_reversed_range_is_refused_beside_its_field(tab):
    node()
    page = tab.open("memories/")
    page.get_by_text("Filter", exact=True).click()
    page.get_by_label("Time from").fill("2026-05-05")
    page.get_by_label("Time until").fill("2026-05-01")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("label:has([name=to])")).to_contain_text("The end lies before the start.")
