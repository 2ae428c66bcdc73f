"""An impatient curator on a slow line: one gesture is one change, and nothing typed is lost."""

from datetime import timedelta

from django.utils.timezone import now
from playwright.sync_api import expect

from memory.binding.actions import reword
from memory.stores.models import Entity
from novaberg_admin.models import Change
from tests.novaberg import entity, entry, fresh, node


def test_a_double_click_or_a_held_key_retires_once(tab):
    memory = node()
    page = tab.open(f"memories/lzg:{memory.pk}/")
    tab.double_click(page.get_by_role("button", name="Retire", exact=True), pause=0.4)
    assert (fresh(memory).active, Change.objects.count()) == (False, 1)
    tab.double_click(page.locator("#toasts").get_by_role("button", name="Undo"), pause=0.4)
    assert (fresh(memory).active, Change.objects.count()) == (True, 2)
    page.get_by_role("button", name="Retire", exact=True).focus()
    tab.hold("Enter")
    assert (fresh(memory).active, Change.objects.count()) == (False, 3)


def test_a_row_that_slides_into_place_is_left_alone(tab):
    due = [entry(f"Termin {n}", follow_up_at=now() - timedelta(hours=9 - n)) for n in range(6)]
    page = tab.open("reminders/")
    rows = page.locator(".worklist .row")
    tab.double_click(rows.first.get_by_role("button", name="Done"), pause=0.4)
    expect(rows).to_have_count(5)
    rows.first.focus()
    tab.hold("d")
    expect(rows).to_have_count(4)
    tab.delay()
    page.keyboard.type("ddjdju")
    expect(page.locator("#toasts").get_by_role("button", name="Redo")).to_be_visible(timeout=15_000)
    tab.settle()
    assert [fresh(row).follow_up_at is None for row in due] == [True] * 3 + [False] * 3
    expect(rows.filter(has_text="Termin 4")).to_be_focused()


def test_a_click_means_the_row_that_was_under_the_pointer_as_the_list_moved(tab):
    due = [entry(f"Termin {n}", follow_up_at=now() - timedelta(hours=9 - n)) for n in range(3)]
    page = tab.open("reminders/")
    done = page.locator(".worklist .row").get_by_role("button", name="Done")
    tab.delay()
    done.first.click()
    done.nth(1).hover()
    page.evaluate("requests.idle()")
    page.mouse.down(), page.mouse.up()
    tab.settle()
    assert [fresh(row).follow_up_at is None for row in due] == [True, True, False]


def test_slow_writes_all_happen_and_typing_ahead_lands_in_its_field(tab):
    entity("Bréval"), entity("Tomaten")
    memory = node(themes=["Regen", "Sonne", "Wind"])
    page = tab.open("memories/")
    tab.delay(0.3)
    page.keyboard.type("jeEva\nTom\n")
    expect(page.locator(".editor .chip.entity")).to_have_text(["Eva", "Tom"], timeout=10_000)
    page.get_by_label("Remove: Regen").click()
    page.get_by_label("Remove: Sonne").click()
    page.get_by_label("Add a theme").first.press_sequentially("Schneefall", delay=90)
    tab.settle()
    assert fresh(memory).themes == ["Wind"]
    assert Entity.objects.count() == 4
    expect(page.get_by_label("Add a theme").first).to_have_value("Schneefall")


def test_a_draft_outlasts_a_swap_and_escape_but_not_its_saving(tab):
    memory = node("Ana kommt")
    page = tab.open("memories/")
    page.keyboard.type("je")
    page.get_by_text("Correct the wording").click()
    wording = page.get_by_label("Text", exact=True)
    wording.fill("Anna kommt")
    page.get_by_label("Add a theme").first.fill("Besuch")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Remove: Besuch")).to_be_visible()
    wording.press("Escape")
    expect(wording).to_have_count(0)
    page.keyboard.press("e")
    expect(wording).to_have_value("Anna kommt")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".row-text")).to_have_text("Anna kommt")
    page.locator("#toasts").get_by_role("button", name="Undo").click()
    expect(wording).to_have_value("Ana kommt")
    assert fresh(memory).text == "Ana kommt"


def test_a_kept_draft_never_overwrites_a_colleague_unseen(tab, nova):
    memory = node("Ana kommt", themes=["Besuch"])
    page = tab.open(f"memories/lzg:{memory.pk}/")
    page.get_by_text("Correct the wording").click()
    page.get_by_label("Text", exact=True).fill("Anna kommt")
    reword(nova, f"lzg:{memory.pk}", "Ana kommt nicht")
    page.get_by_label("Remove: Besuch").click()
    tab.settle()
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".refusal")).to_contain_text("It now reads: Ana kommt nicht")
    page.get_by_role("button", name="Save").click()
    tab.settle()
    assert fresh(memory).text == "Anna kommt"


def test_a_dialog_takes_what_is_typed_ahead_and_keeps_it_until_it_is_cancelled(tab):
    node()
    page = tab.open("entities/")
    tab.delay(0.3)
    name = page.locator("#dialog [name=name]")
    page.keyboard.type("nGisela")
    expect(name).to_have_value("Gisela")
    page.keyboard.press("Escape")
    page.keyboard.press("n")
    tab.settle()
    expect(name).to_have_value("Gisela")
    page.get_by_role("button", name="Cancel").click()
    tab.hold("n")
    expect(name).to_have_value("")
    page.keyboard.type("Paul\n\n")
    expect(page.locator(".toast")).to_contain_text("Undo")
    assert [paul.name for paul in Entity.objects.all()] == ["Paul"]


def test_failed_writes_stay_on_screen_and_can_be_tried_again(tab):
    memory = node(themes=["Regen", "Sonne", "Wind"])
    page = tab.open(f"memories/lzg:{memory.pk}/")
    tab.cut_network()
    for theme in ("Regen", "Sonne"):
        page.get_by_label(f"Remove: {theme}").click()
        tab.settle()
    tab.cut_network(False)
    page.get_by_label("Remove: Wind").click()
    expect(page.get_by_label("Remove: Wind")).to_have_count(0)
    page.locator(".toast.error").get_by_role("button", name="Try again").click()
    expect(page.locator(".editor .chip.theme")).to_have_count(0)
    expect(page.locator(".toast.error")).to_have_count(0)
    assert (fresh(memory).themes, Change.objects.count()) == ([], 3)


def test_a_refused_filter_says_why_beside_its_field_until_it_is_mended(tab):
    node()
    page = tab.open("memories/")
    page.locator("summary", has_text="Filter").click()
    page.get_by_label("Time from").fill("2026-06-03")
    page.get_by_label("Time until").fill("2026-06-01")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".field .refusal")).to_be_visible()
    assert page.url.endswith("/memories/")
    page.get_by_label("Time until").fill("2026-06-04")
    expect(page.locator(".refusal")).to_have_count(0)
    page.get_by_role("button", name="Apply").click()
    page.wait_for_url("**to=2026-06-04*")


def test_the_browser_asks_before_unsaved_text_is_left_behind(tab):
    page, questions = tab.open(f"memories/lzg:{node('Ana kommt').pk}/"), []
    page.on("dialog", lambda dialog: (questions.append(dialog.type), dialog.dismiss()))
    away = page.locator("#sidebar").get_by_role("link", name="Timeline")
    page.get_by_text("Correct the wording").click()
    page.get_by_label("Text", exact=True).fill("Anna kommt")
    away.click(no_wait_after=True)
    tab.settle()
    expect(page.get_by_label("Text", exact=True)).to_have_value("Anna kommt")
    page.get_by_role("button", name="Save").click()
    tab.settle()
    away.click()
    page.wait_for_url("**/timeline/**")
    assert questions == ["beforeunload"]


def test_keys_behind_a_failed_request_are_shown(tab):
    node()
    page, waiting = tab.open("entities/"), []
    page.route("**/new/", lambda route: waiting.append(route))
    page.keyboard.type("nGisela")
    tab.until(lambda: waiting)
    waiting[0].abort()
    expect(page.locator(".toast.error", has_text="no effect")).to_contain_text("Gisela")


def test_a_write_gets_through_after_signing_in_again_in_another_tab(tab):
    memory = node(themes=["Regen"])
    page = tab.open(f"memories/lzg:{memory.pk}/")
    page.context.add_cookies([{"name": "novaberg_admin_csrf", "value": "n" * 32, "url": tab.site}])
    page.get_by_label("Remove: Regen").click()
    tab.settle()
    assert fresh(memory).themes == []


def test_on_a_phone_a_toast_lies_over_no_content_and_no_control(tab):
    entry("Zahnarzt mit Anna in Freiburg", follow_up_at=now() - timedelta(hours=1))
    tab.page.set_viewport_size({"width": 375, "height": 640})
    page = tab.open("reminders/")
    page.get_by_role("button", name="Done").first.click()
    tab.settle()
    toast, main = (page.locator(part).bounding_box() for part in ("#toasts .toast", "main"))
    assert toast["y"] + toast["height"] <= main["y"]
    for control in map(page.locator, ("#menu", ".switcher", ".top .search")):
        box = control.bounding_box()
        assert box["x"] + box["width"] <= toast["x"]


def test_a_double_click_on_undo_in_the_journal_undoes_once(tab, nova):
    memory = node("Ana kommt")
    reword(nova, f"lzg:{memory.pk}", "Anna kommt")
    page = tab.open("changes/")
    tab.double_click(page.locator("main").get_by_role("button", name="Undo"), pause=0.4)
    assert (fresh(memory).text, Change.objects.count()) == ("Ana kommt", 2)
    expect(page.locator(".toast.error")).to_have_count(0)
