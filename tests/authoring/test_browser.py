from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from memory.stores.models import Entity, Node, Pin
from novaberg_admin.access.grants import Access
from novaberg_admin.journal.models import Change
from tests import novaberg as nb
from tests.authoring.test_writing import known


def test_anna_has_moved_is_settled_on_the_demo_in_under_ten_actions(demo, tab):
    access = Access.of_operator("demo", "nova")
    page = tab.open("", pair="demo/nova")
    actions = [
        lambda: page.keyboard.press("/"),
        lambda: page.keyboard.type("Anna wohnt Leipzig\n"),
        lambda: page.get_by_role("link", name="Anna wohnt in Leipzig, in einem").first.click(),
        lambda: page.get_by_role("button", name="This is outdated").click(),
        lambda: page.get_by_label("What holds now?").last.fill("Anna wohnt jetzt in Freiburg."),
        lambda: page.get_by_role("button", name="Tick all of these").click(),
        lambda: tab.double_click(page.get_by_role("button", name="Replace")),
    ]
    for act in actions:
        act()
        page.wait_for_load_state()
    expect(page.locator(".succession")).to_contain_text("Anna wohnt jetzt in Freiburg.")
    active = Node.objects.of(access).filter(active=True)
    assert not active.filter(text__regex="Anna (wohnt|lebt mit Lena) in Leipzig|in Leipzig wohnt")
    assert active.filter(text__contains="aus Leipzig")
    assert active.filter(text__contains="nicht mehr in Leipzig")
    bound = active.get(text="Anna wohnt jetzt in Freiburg.").entity_ids
    names = set(Entity.objects.filter(pk__in=bound).values_list("name", flat=True))
    assert "Anna" in names <= {"Anna", "Freiburg"}


def test_adding_by_keyboard_keeps_its_draft_and_suggests_as_one_types(tab):
    anna, _tea = nb.entity("Anna"), known("Anna trinkt gern grünen Tee.")
    page = tab.open("changes/")
    page.keyboard.type("+Anna trinkt gern grünen Tee.")
    expect(page.get_by_text("She knows this already")).to_be_visible()
    assert Axe().run(page).violations_count == 0
    page.locator("#new-text").fill("Anna fährt am 3.6.2027 weg.")
    page.keyboard.press("Escape"), page.keyboard.press("+")
    expect(page.locator("#new-text")).to_have_value("Anna fährt am 3.6.2027 weg.")
    expect(page.locator(".suggested :checked + .chip")).to_have_text(["Anna", "3 Jun 2027"])
    page.keyboard.press("Control+Enter"), page.keyboard.press("Control+Enter")
    expect(page.locator(".toast")).to_contain_text("Added")
    node = Node.objects.latest("pk")
    assert (node.entity_ids, bool(node.anchor_id), Change.objects.count()) == ([anna.pk], True, 1)


def test_pinning_from_fading_and_weighing_on_the_page(tab):
    node, _entry = known("Hans spielt Schach."), nb.short_term("Hans mag Tee.")
    page = tab.open("emotions/fading/")
    for box in page.locator(".row > input").all():
        box.check()
    page.get_by_role("button", name="Pin", exact=True).click()
    tab.double_click(page.get_by_role("button", name="Apply"))
    expect(page.get_by_text("No long-term memory is fading.")).to_be_visible()
    assert (Pin.node_ids().count(), Change.objects.count()) == (2, 1)
    page = tab.open(f"memories/lzg:{node.pk}/")
    page.get_by_label("Weight").fill("7,5")
    page.keyboard.press("Enter")
    expect(page.locator("dl.facts")).to_contain_text("7.50")
    tab.double_click(page.get_by_role("button", name="Unpin"))
    expect(page.get_by_role("button", name="Pin", exact=True)).to_be_visible()
    assert (Pin.node_ids().count(), nb.fresh(node).weight) == (1, 7.5)
