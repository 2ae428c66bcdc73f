from playwright.sync_api import expect

from memory.stores.models import Entity, Fact
from novaberg_admin.models import Change
from tests import novaberg as nb


def press(tab, *keys):
    for key in keys:
        tab.page.keyboard.press(key)
        tab.settle()


def test_duplicates_are_decided_by_keyboard(tab):
    nb.entity("Mark"), nb.entity("Mark")
    anna, other = nb.entity("Anna"), nb.entity("Anna M.")
    node = nb.node(entity_ids=[anna.pk, other.pk])
    nb.fact(anna, value="Ulm", single_valued=True)
    kiel = nb.fact(other, value="Kiel", single_valued=True)
    page = tab.open("entities/duplicates/")
    press(tab, "j", "n", "m")
    expect(page.locator("main .row")).to_have_count(1)
    page.get_by_role("button", name="Merge", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("Choose the one that stays")
    page.get_by_label("Anna M. lives in Kiel").check()
    page.locator(f"#target-{other.pk}").check()
    tab.settle()
    expect(page.get_by_label("Anna M. lives in Kiel")).to_be_checked()
    page.get_by_role("button", name="Merge", exact=True).click()
    expect(page.get_by_text("No two entities look alike.")).to_be_visible()
    assert nb.fresh(node).entity_ids == [other.pk]
    assert list(Fact.objects.filter(active=True)) == [kiel]
    press(tab, "u")
    expect(page.locator("main .row")).to_have_count(1)
    assert nb.fresh(node).entity_ids == [anna.pk, other.pk]


def test_an_entitys_page_edits_and_merges_it(tab):
    anna, nickname = nb.entity("Anna"), nb.entity("Schwesterherz")
    nb.node(entity_ids=[anna.pk])
    page = tab.open(f"entities/{nickname.pk}/")
    page.get_by_label("Add an alias").fill("Sis")
    press(tab, "Enter")
    page.get_by_role("button", name="Edit").click()
    page.get_by_label("Type", exact=False).select_option("person")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".page-head .badge")).to_have_text("Person")
    page.get_by_role("button", name="Merge…").click()
    expect(page.get_by_label("Add an entity")).to_be_focused()
    page.keyboard.type("Anna")
    press(tab, "Enter")
    page.get_by_role("button", name="Merge", exact=True).click()
    expect(page.locator("h1")).to_have_text("Anna")
    expect(page.locator(".names .chip")).to_have_text(["Sis", "Schwesterherz"])
    expect(page.locator(".toast")).to_contain_text(" into ")
    page.get_by_role("button", name="Remove: Sis").click()
    expect(page.locator(".names .chip")).to_have_text(["Schwesterherz"])


def test_the_index_creates_types_and_retires(tab):
    nb.node(entity_ids=[nb.entity("Nachricht").pk])
    page = tab.open("entities/")
    press(tab, "n")
    page.keyboard.type("Ulm")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Ulm")
    tab.open("entities/")
    page.get_by_label("Ulm").check()
    page.get_by_label("New type").select_option("ort")
    page.get_by_role("button", name="Set the type").click()
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".index")).to_contain_text("Place")
    page.get_by_label("Nachricht").check()
    page.get_by_role("button", name="Retire…").click()
    page.get_by_role("button", name="Retire", exact=True).click()
    expect(page.locator(".index li")).to_have_count(1)
    assert Entity.objects.get(active=True).name == "Ulm"


def test_themes_are_merged_renamed_and_removed(tab):
    nb.node(themes=["Garten"])
    node = nb.node(themes=["Garten", "Gärten", "Beete"])
    page = tab.open("themes/clusters/")
    press(tab, "j", "m")
    expect(page.locator("#dialog")).to_contain_text("Long-term 1")
    press(tab, "Enter")
    expect(page.get_by_text("No two themes look alike.")).to_be_visible()
    tab.open("memories/?theme=Beete")
    page.get_by_role("button", name="Merge…").click()
    page.get_by_label("Another theme or a new name").fill("Garten")
    press(tab, "Enter")
    page.locator("#dialog").get_by_role("button", name="Apply").click()
    expect(page.locator("h1")).to_have_text("Garten")
    tab.settle()
    page.get_by_role("button", name="Rename").click()
    page.get_by_label("Name", exact=True).fill("Mein Garten")
    press(tab, "Enter")
    expect(page.locator("#dialog-title")).to_have_text("Rename to “Mein Garten”")
    page.locator("#dialog").get_by_role("button", name="Apply").click()
    expect(page.locator("h1")).to_have_text("Mein Garten")
    assert nb.fresh(node).themes == ["Mein Garten"]
    tab.settle()
    page.get_by_role("button", name="Remove…").click()
    page.get_by_role("button", name="Remove", exact=True).click()
    expect(page.locator("h1")).to_have_text("Themes")
    assert nb.fresh(node).themes == []


def test_lists_are_worked_through_by_mouse_to_their_end(tab):
    pronoun = nb.entity("Er")
    nb.entity("er")
    facts = [nb.fact(pronoun, value=place) for place in ("Ulm", "Bonn")]
    page = tab.open("facts/")
    page.get_by_role("button", name="Retire").first.click()
    expect(page.locator("#flagged")).to_have_text("1 to review")
    assert [nb.fresh(fact).active for fact in facts] == [True, False]
    tab.open("entities/duplicates/")
    page.get_by_role("button", name="Not the same").click()
    expect(page.locator(".empty")).to_contain_text("No two entities look alike.")


def test_facts_are_reviewed_by_key_and_made_from_a_memory(tab):
    hans = nb.entity("Hans")
    junk, mood = nb.fact(nb.entity("Er")), nb.fact(hans, "ist", "gerade gut gelaunt")
    page = tab.open("facts/")
    press(tab, "j", "y", "r")
    expect(page.locator(f"#fact-{mood.pk}")).to_contain_text("kept")
    expect(page.locator(f"#fact-{junk.pk}")).to_contain_text("retired")
    node = nb.node("Hans arbeitet jetzt in Ulm.", entity_ids=[hans.pk])
    tab.open(f"memories/lzg:{node.pk}/")
    page.get_by_role("button", name="Make a fact").click()
    page.locator("[name=subject]").select_option(label="Hans")
    page.get_by_label("Relation").select_option("arbeitet_in")
    page.get_by_label("Someone or something else").fill("Ulm")
    press(tab, "Enter")
    expect(page.locator("#verdict")).to_have_text("Hans works in Ulm")
    page.get_by_role("button", name="Make the fact").click()
    expect(page.locator(".toast")).to_contain_text("Made a fact")
    assert Fact.objects.get(origin="mensch").text == "Hans arbeitet in Ulm"


def test_merge_just_after_choosing_who_stays_does_both_on_a_slow_line(tab):
    anna, other = nb.entity("Anna"), nb.entity("Annas")
    garden = nb.node(entity_ids=[anna.pk], themes=["Garten"])
    gardens = nb.node(themes=["Gärten"])
    page = tab.open("entities/duplicates/")
    press(tab, "j", "m")
    tab.delay(0.5)
    page.locator(f"#target-{other.pk}").check()
    tab.double_click(page.get_by_role("button", name="Merge", exact=True))
    expect(page.get_by_text("No two entities look alike.")).to_be_visible()
    assert (nb.fresh(garden).entity_ids, Change.objects.count()) == ([other.pk], 1)
    tab.delay(0)
    tab.open("memories/?theme=Garten")
    page.get_by_role("button", name="Merge…").click()
    page.get_by_label("Another theme or a new name").fill("Gärten")
    press(tab, "Enter")
    tab.delay(0.5)
    page.get_by_role("radio", name="Garten").check()
    page.locator("#dialog").get_by_role("button", name="Apply").click()
    expect(page.locator(".toast")).to_be_visible()
    assert [nb.fresh(node).themes for node in (garden, gardens)] == [["Garten"], ["Garten"]]


def test_a_held_key_or_a_double_click_decides_one_row_and_quick_keys_decide_each(tab):
    nb.node()
    for name in "Anna", "Tom", "Lena", "Paul":
        nb.entity(name), nb.entity(name)
    page = tab.open("entities/duplicates/")
    press(tab, "j")
    tab.hold("n")
    tab.double_click(page.get_by_role("button", name="Not the same").first)
    expect(page.locator("#pairs")).to_have_text("2 likely duplicates")
    assert Change.objects.count() == 2
    pronoun = nb.entity("Er")
    facts = [nb.fact(pronoun, value=f"Ort {number}") for number in range(4)]
    tab.open("facts/")
    press(tab, "j")
    tab.delay(0.5)
    tab.hold("r")
    page.keyboard.type("yr", delay=50)
    expect(page.locator("#flagged")).to_have_text("1 to review")
    assert [nb.fresh(fact).active for fact in facts] == [True, False, True, False]


def test_mentions_are_bound_and_a_person_is_forgotten(tab):
    anna = nb.entity("Anna")
    named, novel = nb.node("Anna hat Geburtstag."), nb.node("Im Roman stirbt Anna.")
    arias = nb.node("Anna ist krank.", character_id="aria")
    page = tab.open(f"entities/{anna.pk}/")
    page.get_by_role("link", name="2 more memories name Anna").click()
    page.locator(".row", has_text="Roman").get_by_role("checkbox").uncheck()
    tab.double_click(page.get_by_role("button", name="Bind the ticked"))
    expect(page.locator("main .row")).to_have_count(1)
    assert [nb.fresh(node).entity_ids for node in (named, novel)] == [[anna.pk], []]
    tab.open(f"entities/{anna.pk}/")
    page.get_by_role("link", name="Forget…").click()
    page.locator(".row", has_text="Roman").get_by_role("checkbox").uncheck()
    tab.double_click(page.get_by_role("button", name="Forget", exact=True))
    expect(page.get_by_text("2 memories have been retired as private.")).to_be_visible()
    expect(page.locator(".remains")).to_contain_text("Long-term 1")
    assert [nb.fresh(row).active for row in (anna, named, arias, novel)] == [False] * 3 + [True]
    press(tab, "u")
    expect(page.locator("main .row")).to_have_count(3)


def test_memories_come_first_on_a_phone(tab):
    anna = nb.entity("Anna", summary="Die Schwester")
    for number in range(8):
        friend = nb.entity(f"Gast {number}")
        nb.fact(anna, "hat_freund", friend.name, object_id=friend.pk)
    tab.page.set_viewport_size({"width": 375, "height": 667})
    page = tab.open(f"entities/{anna.pk}/")
    expect(page.locator("main .row").first).to_be_in_viewport()
    assert page.locator("main .row").first.bounding_box()["y"] < 300
    page.get_by_label("Actions").click()
    expect(page.get_by_role("link", name="Forget…")).to_be_visible()
    page.get_by_text("Names and connections").click()
    page.get_by_text("Connections", exact=True).click()
    expect(page.locator(".graph")).to_contain_text("Anna has a male friend: Gast 7")
