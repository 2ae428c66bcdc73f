from playwright.sync_api import expect

from memory.stores.models import LogRow, TurnLink
from tests import novaberg
from tests.emotion.talk import logged


def test_from_a_memory_to_its_turn_an_edit_in_place_the_chart_and_back(tab):
    ids = logged([("freude", 0.5)] * 70)
    node, turn_id = novaberg.node("Anna wohnt in Ulm."), LogRow.objects.get(pk=ids[60]).turn_id
    novaberg.insert(TurnLink, turn_id=turn_id, short_term_key=node.source_key, node_id=node.pk)
    page = tab.open(f"memories/lzg:{node.pk}/")
    page.get_by_role("link", name="In its conversation").click()
    turn = page.locator(".exchange:target")
    expect(turn).to_contain_text("Satz 60")
    expect(turn).to_be_in_viewport()

    turn.get_by_role("button", name="Edit").click()
    turn.locator(".picker.theme input").fill("Umzug")
    page.keyboard.press("Enter")
    expect(turn.locator(".row-meta .chip.theme")).to_have_text("Umzug")
    assert novaberg.fresh(node).themes == ["Umzug"]

    turn.get_by_role("link", name="Emotions").click()
    expect(page.locator(".turn")).to_contain_text("Satz 60")
    page.get_by_role("link", name="In its conversation").click()
    expect(turn).to_contain_text("Satz 60")

    page.get_by_role("link", name="All conversations").click()
    page.get_by_role("searchbox", name="Search what was said").fill("Antwort 33")
    page.keyboard.press("Enter")
    page.locator(".row a").click()
    expect(turn).to_contain_text("Satz 33")
