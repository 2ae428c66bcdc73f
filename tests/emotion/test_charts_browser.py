from datetime import timedelta

from playwright.sync_api import expect

from novaberg_admin.database import fetch
from tests import novaberg
from tests.emotion.talk import DISMISSAL, START, logged


def drawn(page, name):
    plot = page.locator(f".plot.{name}[data-state=drawn]")
    expect(plot.locator(".trace").first).to_be_attached(timeout=30_000)
    return plot


def point_at(page, element):
    box = element.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=2)
    expect(page.locator(".hovertext")).to_be_visible()


def test_picking_a_turn_by_mouse_and_by_key(tab):
    logged(DISMISSAL, text="<b>fett</b> <a href='/'>x</a>")
    page = tab.open("emotions/")
    point_at(page, drawn(page, "weights").locator(".bars .point").nth(2))
    expect(page.locator(".hovertext")).to_contain_text("<b>fett</b> <a href='/'>x</a> 2")
    page.mouse.down()
    page.mouse.up()
    expect(page.locator(".turn")).to_contain_text("Antwort 2")
    page.keyboard.press(",")
    expect(page.locator(".turn")).to_contain_text("Antwort 1")
    assert "turn=" in page.url
    page.get_by_text("Table", exact=True).click()
    expect(page.locator(".chart tbody tr")).to_have_count(5)

    joy = drawn(page, "weights").locator(".js-line").first
    expect(joy).to_have_css("stroke", "rgb(219, 164, 0)")
    page.emulate_media(color_scheme="dark")
    expect(joy).to_have_css("stroke", "rgb(242, 203, 78)")


def test_the_long_view_opens_a_conversation_and_sliders_replay_it(tab):
    logged(DISMISSAL)
    logged([("hoffnung", 0.5)], START + timedelta(days=9), text="Später")
    page = tab.open("emotions/long-view/")
    point_at(page, drawn(page, "over-time").locator(".scatterlayer .point").first)
    page.mouse.down()
    page.mouse.up()
    expect(page.locator(".turn")).to_contain_text("Satz 4")

    page.get_by_role("link", name="What if").click()
    drawn(page, "replay")
    fifth = "document.querySelector('.plot.curves').data?.[1].y[5].toFixed(3)"
    drawn(page, "curves")
    assert page.evaluate(fifth) == "0.755"
    page.locator("#persistence").press("Home")
    page.wait_for_url("**persistence=0*")
    expect(page.get_by_text("Back to the present constants")).to_be_visible()
    drawn(page, "curves")
    assert page.evaluate(fifth) == "0.616"


def test_a_bundle_loads_the_library_only_for_its_charts_and_a_memory_fades(tab):
    novaberg.node("Der Garten blüht.", emotion="freude")
    asked = []
    tab.page.on("request", lambda request: asked.append(request.url))
    page = tab.open("memories/")
    assert not any("plotly" in url for url in asked)
    page.keyboard.press("c")
    drawn(page, "wheel")
    drawn(page, "over-time")
    page.get_by_text("Der Garten blüht.").click()
    drawn(page, "fading")


def test_the_page_and_its_table_work_without_the_library(tab):
    logged(DISMISSAL)
    tab.page.route("**/plotly.min.js*", lambda route: route.abort())
    page = tab.open("emotions/")
    expect(page.locator(".plot[data-state=failed]")).to_be_visible()
    page.get_by_text("Table", exact=True).click()
    expect(page.locator(".chart tbody tr")).to_have_count(5)


def test_quick_steps_all_count_and_switching_side_keeps_the_turn_table_and_sliders(tab):
    ids = logged(DISMISSAL * 3)
    fetch("""UPDATE pipeline_log SET inhalt = inhalt || jsonb_build_object(
        'nova_emotion', inhalt -> 'user_emotion')""")
    page = tab.open(f"emotions/?turn={ids[0]}")
    drawn(page, "weights")
    page.get_by_text("Table", exact=True).click()
    for pause in 0, 0, 30, 60, 90, 120, 150, 0, 0:
        page.keyboard.press(".")
        page.wait_for_timeout(pause)
    expect(page.locator(".turn")).to_contain_text("Satz 9")
    tab.delay(0.5)
    page.keyboard.press(".")
    page.get_by_role("link", name="Character").click()
    expect(page.get_by_role("link", name="Character")).to_have_attribute("aria-current", "true")
    expect(page.locator(".turn")).to_contain_text("Satz 10")
    expect(page.locator(".chart tbody tr")).to_have_count(15)

    page.get_by_role("link", name="What if").click()
    page.locator("#persistence").press("Home")
    page.get_by_role("link", name="User").click()
    expect(page.get_by_role("link", name="User")).to_have_attribute("aria-current", "true")
    expect(page.locator("#persistence")).to_have_value("0")


def test_a_reversed_range_is_refused_beside_its_field(tab):
    logged(DISMISSAL)
    page = tab.open("emotions/long-view/")
    page.get_by_label("From", exact=True).fill("2026-06-02")
    page.get_by_label("Until").fill("2026-06-01")
    page.get_by_role("button", name="Go").click()
    expect(page.locator("form", has_text="The end lies before the start.")).to_be_visible()
    expect(page.get_by_label("From", exact=True)).to_have_value("2026-06-02")
