from playwright.sync_api import expect

from tests import novaberg
from tests.novaberg import entity, fresh, node


def pick(scope, label, text):
    field = scope.get_by_label(label)
    field.fill(text)
    field.press("Enter")
    expect(scope.get_by_label(label)).to_have_value("")


def test_a_row_is_bound_on_all_axes_by_keyboard_and_undone(tab):
    anna, memory = entity("Anna Müller"), node("Sie kommt im Juni")
    page = tab.open("memories/")
    page.keyboard.press("j")
    page.keyboard.press("e")
    row = page.locator(".row")
    expect(row.get_by_label("Add an entity")).to_be_focused()
    pick(row, "Add an entity", "mueller")
    expect(row.get_by_label("Add an entity")).to_be_focused()
    pick(row, "Set the time", "Juni 2026")
    pick(row, "Add a theme", "Besuch")
    page.keyboard.press("Escape")
    expect(row.locator(".chip")).to_have_text(["Anna Müller", "June 2026", "Besuch"])
    page.keyboard.press("u")
    expect(row.locator(".chip")).to_have_text(["Anna Müller", "June 2026"])
    page.get_by_role("button", name="Redo").click()
    expect(row.locator(".chip")).to_have_count(3)
    assert (fresh(memory).entity_ids, fresh(memory).themes) == ([anna.pk], ["Besuch"])


def test_a_refusal_shows_and_keeps_what_was_typed(tab):
    page = tab.open(f"memories/lzg:{node().pk}/")
    page.get_by_label("Add a theme").fill("Haus, Hof")
    page.get_by_role("button", name="Haus, Hof").click()
    expect(page.locator(".picker.theme")).to_contain_text("can't hold a comma")
    expect(page.get_by_label("Add a theme")).to_have_value("Haus, Hof")


def test_a_memory_is_reworded_retired_found_and_restored(tab):
    page = tab.open(f"memories/lzg:{node('Ana kommt').pk}/")
    page.get_by_text("Correct the wording").click()
    page.get_by_label("Text", exact=True).fill("Anna kommt")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#wording .markdown")).to_have_text("Anna kommt")
    expect(page.locator(".journal del")).to_have_text("Ana kommt")
    page.get_by_role("button", name="Retire").click()
    expect(page.locator("#wording .badge")).to_have_text("retired")
    tab.open("memories/")
    page.locator("summary", has_text="Filter").click()
    page.get_by_label("Retired").check()
    page.get_by_role("button", name="Apply").click()
    assert page.url.endswith("/memories/?state=retired")
    page.get_by_role("button", name="Edit").click()
    page.locator(".editor").get_by_role("button", name="Restore").click()
    expect(page.locator(".retired")).to_have_count(0)


def test_all_matches_are_changed_after_a_preview(tab):
    for number in range(60):
        node(f"Regen {number}", themes=["Wetter"])
    novaberg.short_term(themen="Wetter"), node("Anderes")
    page = tab.open("memories/?theme=Wetter")
    expect(page.locator("#total")).to_have_text("61 memories")
    page.get_by_label("Select", exact=True).first.check()
    page.get_by_label("All matches").check()
    page.locator("main .more").scroll_into_view_if_needed()
    expect(page.locator("main .row :checked")).to_have_count(61)
    page.get_by_label("Select", exact=True).first.uncheck()
    expect(page.locator("#bulk")).to_contain_text("60 selected")
    page.get_by_label("Add a theme").fill("Klima")
    page.keyboard.press("Enter")
    expect(page.locator("#dialog")).to_contain_text("This applies to 60 memories.")
    tab.double_click(page.locator("#dialog").get_by_role("button", name="Apply"))
    expect(page.locator("#bulk")).to_be_hidden()
    expect(page.locator("main .row").first).not_to_contain_text("Klima")
    expect(page.locator("main .row").nth(1)).to_contain_text("Klima")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("main .row .chip", has_text="Klima")).to_have_count(0)
