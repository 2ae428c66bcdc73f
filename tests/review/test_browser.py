from playwright.sync_api import expect

from memory.review.examining import examine
from memory.stores.models import Node
from novaberg_admin.journal.models import Change
from tests import novaberg
from tests.review.test_queues import MOVED


def active():
    return set(Node.objects.filter(active=True).values_list("text", flat=True))


def saved(tab):
    tab.page.evaluate("requests.idle()")


def test_a_group_is_folded_by_keyboard_once_however_long_the_key_is_held(tab):
    for text in *MOVED, "Tobias spielt gern Schach.", "Tobias spielt gerne Schach.":
        novaberg.node(text)
    examine()
    page = tab.open("review/")
    _first, second, third = page.locator(".wording").all_inner_texts()
    page.keyboard.press("Shift+Digit2")
    page.keyboard.press("3")
    expect(page.locator(".outcome")).to_contain_text("One is retired")
    tab.delay(0.3)
    tab.hold("Enter")
    saved(tab)
    assert active() & set(MOVED) == {second, third}
    assert Change.objects.count() == 1
    expect(page.locator(".page-head")).to_contain_text("1 to decide")
    page.keyboard.press("u")
    expect(page.locator(".wording")).to_have_count(3)
    assert active() >= set(MOVED)


def test_a_double_click_settles_one_contradiction(tab):
    for text in "Anna wohnt in Ulm.", "Anna wohnt in Kiel.", "Ole raucht.", "Ole raucht nicht.":
        novaberg.node(text)
    examine()
    page = tab.open("review/")
    expect(page.locator("mark")).to_have_text(["Ulm", "Kiel"])
    tab.double_click(page.get_by_role("button", name="Keep the newer"))
    saved(tab)
    assert active() == {"Anna wohnt in Kiel.", "Ole raucht.", "Ole raucht nicht."}
    page.keyboard.press("r")
    expect(page.locator("#dialog")).to_contain_text("Ole raucht nicht.")


def test_an_unticked_memory_outlives_its_side(tab):
    old = ["Anna wohnt in Ulm. Sie malt.", "Anna wohnt in Ulm. Sie singt."]
    for text in *old, "Anna lebt mit Lena in Ulm.", "Anna wohnt in Kiel.":
        novaberg.node(text)
    examine()
    page = tab.open("review/contradictions/")
    page.get_by_role("checkbox", name=old[0]).uncheck()
    page.keyboard.press("2")
    saved(tab)
    assert active() == {old[0], "Anna wohnt in Kiel."}
