from playwright.sync_api import expect

from novaberg_admin.accounts import links, people
from tests import novaberg


def test_an_invited_curator_sets_a_password_and_makes_a_token(tab):
    novaberg.node()
    novaberg.node(character_id="aria")
    page = tab.page
    page.goto(f"{tab.site}/accounts/people/")
    page.get_by_label("Account name").fill("ida")
    page.get_by_label("Pair").select_option(label="meister / aria")
    page.get_by_role("button", name="Invite").click()
    link = page.get_by_label("Send this link to ida").input_value()
    row = page.locator(".row", has_text="ida")
    row.get_by_label("Pair").select_option(label="meister / nova")
    row.get_by_label("Role").select_option("viewer")
    row.get_by_role("button", name="Grant").click()
    expect(row.locator(".chip")).to_have_count(2)
    tab.settle()
    row.get_by_role("button", name="Revoke meister/aria:viewer").click()
    expect(row.locator(".chip")).to_have_text(["meister / nova · Viewer"])

    page.get_by_role("button", name="Sign out").click()
    page.goto(link)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_label("New password", exact=True).fill("lang genug zum Merken")
    page.get_by_label("New password confirmation").fill("lang genug zum Merken")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Your password is set.")).to_be_visible()
    assert "/p/meister/nova/" in page.url
    assert people.find("ida").check_password("lang genug zum Merken")

    page.get_by_role("link", name="ida", exact=True).click()
    page.get_by_role("link", name="API tokens").click()
    page.get_by_role("button", name="New token").click()
    expect(page.get_by_label("Copy your new token")).to_be_focused()
    page.reload()
    expect(page.get_by_role("button", name="Revoke")).to_have_count(1)


def test_the_api_browser_and_the_admin_work_under_the_policy(tab):
    node = novaberg.node("Anna mag Tee.")
    page = tab.page
    page.goto(f"{tab.site}/api/v1/docs/")
    page.locator("[data-path='/api/v1/pairs/']").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("meister")
    page.goto(f"{tab.site}/admin/stores/node/{node.pk}/change/")
    expect(page.get_by_text("Anna mag Tee.")).to_be_visible()
    page.goto(f"{tab.site}/admin/auth/user/{people.find('browser').pk}/change/")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("was changed successfully")).to_be_visible()


def test_a_role_that_was_chosen_for_one_person_is_not_offered_for_the_next(tab):
    novaberg.node()
    page = tab.page
    page.goto(f"{tab.site}/accounts/people/")
    for name in "ida", "udo":
        page.get_by_label("Account name").fill(name)
        page.get_by_label("Pair").first.select_option(label="meister / nova")
        page.get_by_label("Role").first.select_option("curator")
        page.get_by_role("button", name="Invite").click()
        expect(page.get_by_label(f"Send this link to {name}")).to_be_visible()
        expect(page.get_by_label("Role").first).to_have_value("viewer")
        expect(page.get_by_label("Account name")).to_have_value("")
    ida, udo = (page.locator(".row", has_text=name) for name in ("ida", "udo"))
    ida.get_by_label("Role").select_option("curator")
    udo.get_by_role("button", name="New link").click()
    tab.settle()
    expect(ida.get_by_label("Role")).to_have_value("curator")
    expect(udo.get_by_label("Role")).to_have_value("viewer")


def test_an_impatient_second_press_does_not_spend_an_invitation(tab):
    path = links.sign_in_path(people.create("ida"), links.INVITATION)
    page = tab.page
    page.goto(tab.site + path)
    tab.delay()
    page.get_by_role("button", name="Sign in").evaluate(
        "button => { button.click(); setTimeout(() => button.click(), 300) }"
    )
    expect(page.get_by_label("New password", exact=True)).to_be_visible()
