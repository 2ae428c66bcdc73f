"""Every page in Chromium: no script error or accessibility violation, and it fits whole."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.people import signed_in
from tests.urls import populate, routes

OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
BROKEN_WORDS = """() => {
    const [broken, texts] = [[], document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT)];
    for (let text; (text = texts.nextNode()); ) {
        for (const word of text.data.matchAll(/\\p{L}{2,}/gu)) {
            const range = new Range();
            range.setStart(text, word.index);
            range.setEnd(text, word.index + word[0].length);
            if (range.getClientRects().length > 1) broken.push(`broken word: ${word[0]}`);
        }
    }
    return broken;
}"""
# Django's admin and the API browser bring pages of their own.
FOREIGN = ("admin/", "api/")


def whole_pages(world):
    """The first URL of each route that answers with a page rather than a fragment."""
    reader = signed_in("reader", superuser=True)
    for route in routes():
        if not route.startswith(FOREIGN):
            for url in world.filled(route, (world.user_id, world.character_id)):
                response = reader.get(url)
                if response.status_code == 200 and b"<!doctype html>" in response.getvalue()[:99]:
                    yield url
                    break


def violations(page):
    found = Axe().run(page).response["violations"]
    return [f"{rule['id']}: {rule['nodes'][0]['html'][:150]}" for rule in found]


@pytest.mark.parametrize(
    ("scheme", "width", "language"), [("light", 1280, "en"), ("dark", 375, "de")]
)
def test_every_page(tab, scheme, width, language):
    urls = list(whole_pages(populate("Anna zieht im Juni nach Freiburg.", shared=True)))
    page, faults = tab.page, {}
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    page.context.add_cookies(
        [{"name": "novaberg_admin_language", "value": language, "url": tab.site}]
    )
    for url in urls:
        page.goto(tab.site + url)
        tab.settle()
        found = violations(page) + page.evaluate(BROKEN_WORDS)
        if page.evaluate(OVERFLOW) > 0:
            found.append("too wide")
        if found:
            faults[url] = found
    assert len(urls) > 10
    assert faults == {}
