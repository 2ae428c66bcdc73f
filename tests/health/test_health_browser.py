from playwright.sync_api import expect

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
