"""`make screenshots`: the pictures in the docs, taken from a fresh demo."""

import tempfile

from playwright.sync_api import expect, sync_playwright

from tests.processes import ROOT, Instance, chromium, eventually

PICTURES = ROOT / "docs" / "pictures"
FIRST_PASS_MS = 180_000
# Each picture's page, and the part of it that arrives last.
PAGES = {
    "overview": ("", ".tile"),
    "review": ("review/", ".members"),
    "butler": ("butler/", ".subject mark:visible"),
    "recall": ("recall/?q=Wo wohnt Anna?", ".explained"),
    "timeline": ("timeline/month/", "h1"),
    "emotions": ("emotions/what-if/", ".main-svg .scatterlayer .trace"),
}


def take_all(page, pair_url):
    def take(name, last):
        page.locator(last).first.wait_for()
        page.wait_for_load_state("networkidle")
        expect(page.locator(".htmx-request, [title='Counting…']")).to_have_count(
            0, timeout=FIRST_PASS_MS
        )
        page.screenshot(path=PICTURES / f"{name}.png")

    def has_found_repeats():
        page.goto(f"{pair_url}review/", wait_until="networkidle")
        return page.locator(".members").count()

    eventually(has_found_repeats, FIRST_PASS_MS / 1000)
    for name, (path, last) in PAGES.items():
        page.goto(pair_url + path, wait_until="networkidle")
        take(name, last)
    page.goto(f"{pair_url}entities/")
    page.get_by_role("link", name="Anna", exact=True).first.click()
    page.mouse.move(0, 0)
    take("bundle", ".facet")


def main():
    with (
        tempfile.TemporaryDirectory() as home,
        Instance(NOVABERG_ADMIN_HOME=home) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(**chromium())
        page = browser.new_page(viewport={"width": 1280, "height": 840}, locale="en-GB")
        page.goto(server.link)
        page.get_by_role("link", name="Not now").click()
        take_all(page, page.url)


if __name__ == "__main__":
    main()
