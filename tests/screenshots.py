"""`make screenshots`: the pictures in the docs, taken from a fresh demo."""

import tempfile

from playwright.sync_api import sync_playwright

from tests.processes import ROOT, Instance, chromium

PICTURES = ROOT / "docs" / "pictures"
PAGES = {
    "overview": "",
    "butler": "butler/",
    "timeline": "timeline/month/",
    "emotions": "emotions/what-if/",
}


def main():
    with (
        tempfile.TemporaryDirectory() as home,
        Instance(NOVABERG_ADMIN_HOME=home) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(**chromium())
        page = browser.new_page(viewport={"width": 1280, "height": 800}, locale="en-GB")
        page.goto(server.link)
        page.get_by_role("link", name="Not now").click()
        pair_url = page.url

        def take(name):
            page.wait_for_load_state("networkidle")
            if name == "emotions":
                page.locator(".main-svg").first.wait_for()
                page.wait_for_timeout(1000)
            page.screenshot(path=PICTURES / f"{name}.png")

        for name, path in PAGES.items():
            page.goto(pair_url + path)
            take(name)
        page.goto(f"{pair_url}entities/")
        page.get_by_role("link", name="Anna", exact=True).first.click()
        take("bundle")


if __name__ == "__main__":
    main()
