from datetime import timedelta
from statistics import median

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.utils.timezone import now
from playwright.sync_api import expect

from memory.butler.models import Decision
from memory.butler.queue import Queue
from memory.stores import models
from novaberg_admin.access.grants import Access
from novaberg_admin.journal.models import Change
from tests import novaberg as nb
from timeline.models import Entry


def nodes(*texts):
    """In the order of the queue."""
    return [nb.node(text, written_at=now() - timedelta(seconds=n)) for n, text in enumerate(texts)]


def shows(page, text):
    expect(page.locator(".question .prose")).to_have_text(text)


def saved(page):
    page.evaluate("requests.idle()")


@pytest.fixture
def deck(tab):
    def open_it(query=""):
        page = tab.open(f"butler/{query}")
        page.wait_for_load_state("networkidle")
        return page

    return open_it


def test_twenty_demo_cards_are_cleared_by_keyboard_alone(demo, tab):
    queue = Queue(Access.of_operator("demo", "nova"))
    before, presses = queue.count(), []
    page = tab.open("butler/", pair="demo/nova")
    for _ in range(20):
        card = page.locator(".question")
        ref = card.get_attribute("data-ref")
        if card.locator("input:checked").count():
            keys = ["Enter"]
        else:
            keys = ["1", "Enter"] if card.locator(".option").count() else ["l"]
        for key in keys:
            page.keyboard.press(key)
        presses.append(len(keys))
        expect(card).not_to_have_attribute("data-ref", ref)
    saved(page)
    expect(page.locator("[data-done]")).to_have_text("20")
    expect(page.locator("#count-tab-loose")).to_have_text(str(before - 20))
    assert queue.count() == before - 20
    assert median(presses) <= 2
    assert Axe().run(page).violations_count == 0


def test_all_three_axes_by_picker_are_one_change(deck):
    hans, (node, _next) = nb.entity("Hans"), nodes("Er war da.", "Zweite")
    page = deck()
    for key, typed in ("e", "hans"), ("t", "3.6.2026"), ("h", "Besuch"):
        page.keyboard.press(key)
        page.keyboard.type(typed)
        page.keyboard.press("Enter")
        expect(page.locator(".question"), typed).to_be_focused()
    shows(page, "Er war da.")
    assert not Change.objects.exists()
    page.keyboard.press("Enter")
    shows(page, "Zweite"), saved(page)
    node = nb.fresh(node)
    assert (node.entity_ids, node.themes) == ([hans.pk], ["Besuch"])
    assert Entry.objects.get(pk=node.anchor_id).period.label == "3 Jun 2026"
    assert Change.objects.count() == 1


def test_fast_keys_reach_their_own_cards_while_the_server_lags(deck):
    people = [nb.entity(name) for name in ("Anna", "Hans", "Katja", "Timo")]
    rows = nodes(*(f"{person.name} lacht." for person in people))
    page, held = deck(), []
    page.route("**/answer/", lambda route: held.append(route))
    for key in ("Enter", "l", "Enter", "s", "Enter", "1", "l"):
        page.keyboard.press(key)
    expect(page.get_by_text("That was the last card.")).to_be_visible()
    page.unroute("**/answer/")
    saved(page)
    assert [nb.fresh(row).entity_ids for row in rows] == [[people[0].pk], [], [people[2].pk], []]
    decided = {d.identity: d.left_entity for d in Decision.objects.all()}
    assert decided == {rows[1].source_key: True, rows[3].source_key: False}


def test_keys_typed_before_a_card_has_arrived_wait_for_it(tab):
    _first, second, _third = nodes("Erste", "Zweite", "Dritte")
    held = []
    tab.page.route("**/butler/cards/?*", lambda route: held.append(route))
    page = tab.open("butler/")
    page.keyboard.type("neElsa\n\n")
    tab.until(lambda: held)
    held[0].continue_()
    shows(page, "Dritte"), saved(page)
    assert nb.fresh(second).entity_ids == [models.Entity.objects.get(name="Elsa").pk]
    expect(page.locator("#dialog")).to_be_hidden()


def test_a_held_key_and_a_double_click_answer_one_card_each(deck, tab):
    nodes("Erste", "Zweite", "Dritte", "Vierte")
    page = deck()
    tab.hold("l")
    shows(page, "Zweite")
    tab.double_click(page.get_by_role("button", name="Later"))
    shows(page, "Dritte"), saved(page)


def test_undo_goes_back_card_by_card_and_back_shows_what_was_bound(deck):
    nb.entity("Anna")
    first, _second, _third = nodes("Anna lacht.", "Zweite", "Dritte")
    page = deck()
    page.keyboard.press("Enter"), page.keyboard.press("b")
    expect(page.locator(".question a.chip")).to_have_text("Anna")
    for key in ("Enter", "l", "u", "u"):
        page.keyboard.press(key)
    shows(page, "Anna lacht."), saved(page)
    assert (nb.fresh(first).entity_ids, Decision.objects.get().left_entity) == ([], False)
    page.keyboard.press("Enter"), saved(page)
    page.locator(".toast").get_by_role("button", name="Undo").click()
    shows(page, "Anna lacht."), saved(page)
    assert nb.fresh(first).entity_ids == []


def test_what_is_unticked_or_rejected_does_not_return(deck):
    nb.entity("Anna")
    [node] = nodes("Anna traf Katja und Timo.")
    page = deck()
    for key in ("1", "Shift+Digit2", "Enter"):
        page.keyboard.press(key)
    saved(page)
    expect(deck().locator(".option .chip")).to_have_text(["Timo"])
    assert nb.fresh(node).entity_ids == []


def test_only_one_time_can_be_ticked(deck):
    nodes("Gestern kam er, und morgen geht er.")
    page = deck()
    page.keyboard.press("1"), page.locator(".option label").nth(1).click()
    expect(page.locator("[name=timeline]:checked")).to_have_count(1)


def test_a_failed_answer_comes_back_next_and_takes_no_card_away(deck):
    anna = nb.entity("Anna")
    nodes("Anna lacht.", "Zweite", "Dritte")
    page = deck()
    models.Entity.objects.filter(pk=anna.pk).update(active=False)
    page.keyboard.press("Enter"), saved(page)
    expect(page.locator("[data-unsaved]")).to_contain_text("retired")
    shows(page, "Zweite")
    page.keyboard.press("n")
    shows(page, "Anna lacht.")
    expect(page.locator("[data-unsaved]")).to_contain_text("retired")


def test_typing_ahead_of_a_slow_picker_reaches_the_right_fields(deck, tab):
    node, _next = nodes("Er war da.", "Zweite")
    page = deck()
    tab.delay(0.25)
    page.keyboard.type("eGisela\nhMusik\n\n")
    shows(page, "Zweite"), saved(page)
    gisela = models.Entity.objects.get()
    node = nb.fresh(node)
    assert (gisela.name, node.entity_ids, node.themes) == ("Gisela", [gisela.pk], ["Musik"])


def test_undo_without_a_network_says_so_and_can_be_tried_again(deck, tab):
    nodes("Erste", "Zweite")
    page = deck()
    page.keyboard.press("l"), saved(page)
    page.context.set_offline(True)
    page.keyboard.press("u")
    expect(page.get_by_text("wasn’t undone")).to_be_visible()
    shows(page, "Zweite")
    page.context.set_offline(False)
    page.keyboard.press("u")
    shows(page, "Erste")
    expect(page.get_by_text("wasn’t undone")).to_be_hidden()
    assert not Decision.objects.get().left_entity


def test_a_card_that_a_colleague_has_dated_returns_once_as_it_is(deck):
    [node], entry = nodes("Er kam gestern."), nb.entry("Zahnarzt")
    page = deck()
    page.keyboard.type("hBesuch\n")
    expect(page.locator("[name=add_themes]:checked")).to_have_count(1)
    models.Node.objects.update(anchor_id=entry.pk)
    page.keyboard.press("Enter")
    expect(page.locator(".question a.chip")).to_contain_text("Zahnarzt")
    page.keyboard.press("Enter"), saved(page)
    expect(page.get_by_text("That was the last card.")).to_be_visible()
    assert (nb.fresh(node).anchor_id, nb.fresh(node).themes) == (entry.pk, ["Besuch"])


def test_accept_all_and_putting_back_by_mouse(deck, tab):
    anna = nb.entity("Anna")
    first, second = nodes("Anna lacht.", "Anna singt.")
    page = deck()
    page.get_by_role("button", name="Accept all sure").click()
    page.locator("dialog").get_by_text("singt").click()
    assert Axe().run(page).violations_count == 0
    page.get_by_role("button", name="Bind the ticked rows").click()
    shows(page, "Anna singt.")
    assert (nb.fresh(first).entity_ids, nb.fresh(second).entity_ids) == ([anna.pk], [])
    page.get_by_role("button", name="Leave loose").click(), saved(page)
    page.get_by_role("link", name="Set aside").click()
    page.locator(".row > input").check()
    assert Axe().run(page).violations_count == 0
    page.get_by_role("button", name="Put back").click()
    expect(page.get_by_text("Nothing has been set aside here.")).to_be_visible()


def test_an_answer_in_words_joins_the_text_and_its_names_and_dates_are_bound(deck, tab):
    anna, (node, _next) = nb.entity("Anna"), nodes("Das Essen war gut", "Zweite")
    page = deck()
    tab.delay(0.2)
    page.keyboard.type("wmit Anna am 3.6.2026\n\n")
    shows(page, "Zweite"), saved(page)
    node = nb.fresh(node)
    assert (node.text, node.entity_ids) == ("Das Essen war gut. Mit Anna am 3.6.2026.", [anna.pk])
    assert Entry.objects.get(pk=node.anchor_id).period.label == "3 Jun 2026"
    assert Change.objects.count() == 1
    page.keyboard.press("u")
    expect(page.locator("[name=words]")).to_have_value("mit Anna am 3.6.2026")
    assert nb.fresh(node).text == "Das Essen war gut"


def test_a_card_is_corrected_retired_or_split_with_one_key(deck):
    wrong, junk, both = nodes("Er kam", "Zweite", "Am 3.6.2026 kam er, und am 9.6.2026 ging er.")
    page = deck()
    page.keyboard.type("c nicht.\n\nr")
    expect(page.get_by_text("speaks of two times")).to_be_visible(), saved(page)
    assert (nb.fresh(wrong).text, nb.fresh(junk).active) == ("Er kam nicht.", False)
    page.keyboard.press("p")
    expect(page.get_by_label("Part 2")).to_have_value("Am 9.6.2026 ging er.")
    assert Axe().run(page).violations_count == 0
    page.keyboard.press("Control+Enter")
    expect(page.locator(".toast")).to_contain_text("Split a memory")
    parts = models.Node.objects.filter(pk__gt=both.pk).order_by("pk")
    days = [Entry.objects.get(pk=part.anchor_id).period.label for part in parts]
    assert (days, nb.fresh(both).active) == (["3 Jun 2026", "9 Jun 2026"], False)


def test_a_correction_overwrites_no_colleagues_unseen(deck):
    [node] = nodes("Er kam")
    page = deck()
    page.keyboard.type("c nicht.\n")
    models.Node.objects.update(text="Sie kam")
    page.keyboard.press("Enter")
    expect(page.locator("[data-unsaved]")).to_contain_text("Sie kam")
    expect(page.locator("[name=text]")).to_have_value("Er kam nicht.")
    assert nb.fresh(node).text == "Sie kam"
