from playwright.sync_api import expect

from memory.meaning import imitation, routines
from memory.stores.models import TurnLink
from novaberg_admin.language import wordbook
from tests import novaberg
from tests.jobs import catch_up

PAIR = {"user_id": "demo", "character_id": "nova"}
FIRED = "Quirin wurde vom Chef entlassen."
WRONG = "Quirin wurde von der Kanzlei Zobel befördert."


def remembered(text):
    weights = dict.fromkeys(["raw_weight", "weight", "decayed_weight"], 10.0)
    return novaberg.node(text, embedding=imitation.embed(text), **weights, **PAIR)


def test_from_a_gist_to_a_wrong_memory_and_an_answer_that_changes(tab, demo):
    fired = remembered(FIRED)
    remembered(WRONG)
    novaberg.turn("quirin", "Wurde Quirin von der Kanzlei Zobel entlassen?", "Leider ja.", **PAIR)
    novaberg.insert(TurnLink, turn_id="quirin", short_term_key=fired.source_key, node_id=fired.pk)
    catch_up(routines.sign)
    wordbook.prepare()

    page = tab.open("memories/", "demo/nova")
    page.get_by_role("searchbox").fill("Jobverlust")
    page.keyboard.press("Enter")
    expect(page.locator("#by-meaning")).to_contain_text("only imitates meaning")
    page.locator("#by-meaning").get_by_role("link", name=FIRED).click()
    page.get_by_role("link", name="In its conversation").click()
    turn = page.locator(".exchange:target")
    turn.get_by_text("Replay what she would recall").click()
    expect(turn).to_contain_text(WRONG)
    turn.get_by_role("link", name="Open in Recall").click()

    given = page.locator("#long-term")
    row = given.locator(".row", has=page.locator(".row-text", has_text=WRONG))
    row.get_by_role("button", name="Edit").click()
    row.get_by_text("Correct the wording").click()
    row.get_by_role("textbox", name="Text").fill("Ottilie züchtet Kakteen.")
    row.get_by_role("button", name="Save").click()
    expect(page.locator("#waiting")).to_contain_text("haven’t reached her yet")
    expect(given).to_contain_text("Kakteen")

    catch_up(routines.renew_embeddings, routines.renew_edges)
    expect(given).not_to_contain_text("Kakteen")
    expect(given).to_contain_text(FIRED)
    expect(page.locator("#waiting")).to_be_hidden()
