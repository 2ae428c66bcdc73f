"""From the first start to a bound memory, on a real server with its own stores."""

import re

from playwright.sync_api import expect

from tests.processes import SMALL_DEMO, Instance

THEME = "Durchgang"


def bind_the_first_card(page, pair_url, store):
    page.goto(f"{pair_url}butler/?store={store}")
    card = page.locator(".question")
    ref = card.get_attribute("data-ref")
    page.keyboard.type(f"eAnna\nt3.6.2015\nh{THEME}\n")
    expect(card.locator(".option", has_text=THEME)).to_be_visible()
    expect(card).to_be_focused()
    assert card.get_attribute("data-ref") == ref
    page.keyboard.press("Enter")
    expect(page.locator(".toast")).to_contain_text("Undo")
    assert ref.startswith(store)
    return ref


def test_a_new_curator_browses_binds_and_undoes(page, tmp_path):
    expect.set_options(timeout=15_000)
    with Instance(program=SMALL_DEMO, NOVABERG_ADMIN_HOME=str(tmp_path)) as server:
        page.goto(server.link)
        page.get_by_role("link", name="Not now").click()
        pair_url = page.url
        page.locator("#sidebar").get_by_role("link", name="Entities").click()
        page.get_by_role("link", name="Anna", exact=True).first.click()
        expect(page.get_by_role("heading", level=1)).to_have_text("Anna")
        anna_url = page.url
        theme = page.locator(".facet", has_text="Themes").get_by_role("link").first
        number = theme.locator(".count").inner_text()
        theme.click()
        expect(page.locator("#total")).to_have_text(re.compile(rf"^\s*{number} memor"))

        hashed, note = (bind_the_first_card(page, pair_url, store) for store in ("kzg", "note"))
        rows = page.locator("main .row")
        for bundle in (
            f"{anna_url}?theme={THEME}",
            f"{pair_url}memories/?from=2015-06-03&to=2015-06-03",
        ):
            page.goto(bundle)
            assert {row.get_attribute("data-ref") for row in rows.all()} == {hashed, note}

        page.locator("#sidebar").get_by_role("link", name="Journal").click()
        rows.first.get_by_role("button", name="Undo").dblclick()
        expect(page.locator(".toast")).to_contain_text("Undone")
        page.goto(f"{anna_url}?theme={THEME}")
        assert [row.get_attribute("data-ref") for row in rows.all()] == [hashed]
