from playwright.sync_api import expect

from tests import novaberg
from tests.emotion.talk import DISMISSAL, logged


def test_the_counts_arrive_and_lead_to_their_memories_without_the_chart_library(tab):
    logged(DISMISSAL)
    novaberg.node("Ohne alles")
    novaberg.node("Mit Thema", themes=["Garten"])
    asked = []
    tab.page.on("request", lambda request: asked.append(request.url))
    page = tab.open("")
    expect(page.locator(".tile", has_text="Loose memories").locator("b")).to_have_text("1")
    expect(page.locator(".tile", has_text="To review").locator("b")).to_have_text("0")
    expect(page.locator(".mood rect")).to_have_count(5)
    assert not any("overview/bound" in url for url in asked)
    page.get_by_text("How much is bound").click()
    page.locator("a.share.theme", has_text="50%").click()
    expect(page.locator(".row-text")).to_have_text(["Ohne alles"])
    assert not any("plotly" in url for url in asked)
