from threading import Event

from playwright.sync_api import expect

from memory.entities.actions import merge_entities
from memory.health.checks import edges
from memory.stores.models import Edge
from novaberg_admin import cache
from tests import novaberg
from tests.novaberg import fresh


def test_previewing_repairing_undoing_and_deciding_by_key(tab):
    dangling = novaberg.node("Die Vermieterin hat gezahlt.", entity_ids=[987654321])
    cancelled = novaberg.entry(active=False)
    first, second = (novaberg.node(anchor_id=cancelled.pk) for _ in range(2))
    page = tab.open("health/")
    press, total = page.keyboard.press, page.locator("#count-health")
    expect(total).to_have_text("3")

    press("j")
    press("r")
    expect(page.get_by_role("dialog")).to_contain_text("Die Vermieterin hat gezahlt.")
    assert fresh(dangling).entity_ids == [987654321]
    tab.settle()
    press("Enter")
    expect(total).to_have_text("2")
    assert fresh(dangling).entity_ids == []
    press("u")
    expect(total).to_have_text("3")

    page.get_by_role("link", name="Memories whose time is gone", exact=True).click()
    expect(total).to_have_text("3")
    press("j")
    press("r")
    expect(total).to_have_text("2")
    press("l")
    expect(page.get_by_text("This check finds nothing.")).to_be_visible()
    assert {fresh(first).anchor_id, fresh(second).anchor_id} == {None, cancelled.pk}


def test_merging_again_asks_in_the_merge_dialog_which_fact_stays(tab, nova):
    anna, former = novaberg.entity("Anna"), novaberg.entity("Anni")
    merge_entities(nova, anna.pk, [former.pk])
    returned = novaberg.entity("Anni")
    for who, town in (anna, "Ulm"), (returned, "Bremen"):
        novaberg.fact(who, value=town, single_valued=True)
    page = tab.open("health/returned-aliases/")
    page.get_by_role("button", name="Merge again").click()
    dialog = page.get_by_role("dialog")
    page.set_viewport_size({"width": 375, "height": 400})
    dialog.get_by_role("button", name="Merge").click()
    expect(dialog.get_by_role("alert")).to_be_in_viewport()
    dialog.get_by_role("radio", name="Bremen").check()
    tab.settle()
    dialog.get_by_role("button", name="Merge").click()
    expect(page.get_by_text("This check finds nothing.")).to_be_visible()
    assert not fresh(returned).active


def test_a_double_click_or_a_held_key_repairs_one_finding_on_a_slow_line(tab):
    nodes = [novaberg.node(entity_ids=[987654321]) for _ in range(4)]
    page = tab.open("health/dangling-entities/")
    tab.delay(0.5)
    tab.double_click(page.get_by_role("button", name="Remove the link").first)
    expect(page.locator(".row")).to_have_count(3)
    page.locator(".row").first.focus()
    tab.hold("r")
    expect(page.locator(".row")).to_have_count(2)
    tab.settle()
    assert [bool(fresh(node).entity_ids) for node in nodes] == [False, False, True, True]


def test_the_page_does_not_wait_for_the_edges_of_a_large_store(tab, curator, monkeypatch):
    free, stale = Event(), edges.stale
    monkeypatch.setattr(cache, "SMALL_STORE", 0)
    monkeypatch.setattr(edges, "stale", lambda *asked: free.wait(30) and stale(*asked))
    a, b = novaberg.node(themes=["Regen"]), novaberg.node(themes=["Regen"])
    novaberg.insert(Edge, a_id=a.pk, b_id=b.pk, raw_weight=1, weight=1)
    first = curator.page("health/")
    assert (first.context["total"], "Every check passes" in first.text) == (0, False)
    page = tab.open("health/")
    expect(page.get_by_text("Still checking")).to_be_visible()
    free.set()
    expect(page.locator("#check-stale-edges")).to_be_visible()
    expect(page.locator(".page-head")).to_contain_text("1 finding")
    expect(page.get_by_text("Still checking")).to_have_count(0)


def test_the_list_of_stale_edges_arrives_later_and_shows_none_that_is_mended(
    tab, curator, monkeypatch
):
    free, stale = Event(), edges.stale
    monkeypatch.setattr(cache, "SMALL_STORE", 0)
    monkeypatch.setattr(
        edges, "stale", lambda *asked: (asked[1] or free.wait(30)) and stale(*asked)
    )
    a, b = novaberg.node(themes=["Regen"]), novaberg.node(themes=["Regen"])
    novaberg.insert(Edge, a_id=a.pk, b_id=b.pk, raw_weight=1, weight=1)
    page = tab.open("health/stale-edges/")
    expect(page.get_by_text("Still checking")).to_be_visible()
    free.set()
    expect(page.locator(".row")).to_have_count(1)
    free.clear()
    Edge.objects.update(shared_themes=["Regen"])
    assert not curator.page("health/stale-edges/").context["page"].items
    free.set()
