from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from memory.authoring.actions import add, embedded
from memory.binding.actions import Binding
from memory.stores.models import Node, Pin
from novaberg_admin.access.grants import Access
from novaberg_admin.journal.models import Change
from tests import novaberg as nb
from tests.authoring.test_writing import known

WORDINGS = [
    "Anna wohnt in Leipzig.",
    "Anna wohnt gern in Leipzig.",
    "In Leipzig wohnt Anna.",
]
STILL_TRUE = "Anna hat aus Leipzig ein Paket mit Büchern geschickt."


def test_anna_has_moved_is_settled_on_the_demo_in_under_ten_actions(demo, tab):
    access = Access.of_operator("demo", "nova")
    for wording in embedded([*WORDINGS, STILL_TRUE]):
        add(access, wording, Binding())
    page = tab.open("", pair="demo/nova")
    actions = [
        lambda: page.keyboard.press("/"),
        lambda: page.keyboard.type("Anna wohnt Leipzig\n"),
        lambda: page.get_by_role("link", name=WORDINGS[0], exact=True).first.click(),
        lambda: page.get_by_role("button", name="This is outdated").click(),
        lambda: page.get_by_label("What holds now?").last.fill("Anna wohnt jetzt in Hamburg."),
        lambda: page.get_by_role("button", name="Tick all of these").click(),
        lambda: tab.double_click(page.get_by_role("button", name="Replace")),
    ]
    for act in actions:
        act()
        page.wait_for_load_state()
    expect(page.locator(".succession")).to_contain_text("Anna wohnt jetzt in Hamburg.")
    active = Node.objects.of(access).filter(active=True)
    assert not active.filter(text__regex=r"Anna wohnt .*in Leipzig|Leipzig wohnt Anna")
    assert active.filter(text=STILL_TRUE)
    assert active.filter(text="Anna wohnt jetzt in Hamburg.").count() == 1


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
