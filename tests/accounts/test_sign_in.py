import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections
from django.test import Client

from novaberg_admin.accounts import links, people

PASSWORD = "lang genug zum Merken"
NEW = {"new_password1": "ein ganz anderes", "new_password2": "ein ganz anderes"}


@pytest.fixture
def ida(stores):
    account = people.create("ida")
    account.set_password(PASSWORD)
    account.save()
    return account


def is_signed_in(client):
    return client.get("/api/v1/pairs/").status_code == 200


def sign_in(client, password=PASSWORD, name="ida", **extra):
    return client.post("/accounts/login/", {"username": name, "password": password}, **extra)


def test_signing_in_and_out(ida, client):
    assert sign_in(client).url == "/"
    assert client.get("/accounts/logout/").status_code == 405
    assert is_signed_in(client)
    client.post("/accounts/logout/")
    assert not is_signed_in(client)


def test_five_failures_lock_the_account_but_not_its_link(ida, client):
    answers = [sign_in(client, "falsch", REMOTE_ADDR=f"127.0.0.{n}") for n in range(1, 6)]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 200, 429]
    assert sign_in(client).status_code == 429
    assert sign_in(client, "falsch", name="other").status_code == 200
    assert not is_signed_in(client)
    client.post(links.sign_in_path(ida))
    assert is_signed_in(client)


def test_a_link_works_once(ida, client):
    link = links.sign_in_path(ida)
    client.get(link, follow=True)
    assert is_signed_in(client)
    assert Client().post(link).status_code == 403


def test_only_the_newest_invitation_works_and_it_asks_for_a_password(ida, client):
    earlier = [links.sign_in_path(ida), links.sign_in_path(ida, links.INVITATION)]
    newest = links.sign_in_path(ida, links.INVITATION)
    forged = earlier[1].rpartition(".")[0] + "." + newest.rpartition(".")[2]
    assert [Client().post(link).status_code for link in [*earlier, forged]] == [403] * 3
    assert client.post(newest).url == "/accounts/password/"
    client.post("/accounts/password/", NEW)
    assert people.find("ida").check_password(NEW["new_password1"])


def test_a_name_is_accepted_and_locked_out_in_any_case(ida, client):
    sign_in(client, name=" IDA ")
    assert is_signed_in(client)
    answers = [sign_in(Client(), "falsch", name) for name in ("ida", "Ida", "iDa", "idA", "IDA")]
    assert answers[-1].status_code == 429


def test_of_several_requests_at_once_one_uses_the_link(ida):
    def use(link):
        try:
            return Client().post(link).status_code
        finally:
            connections.close_all()

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(use, [links.sign_in_path(ida)] * 4)) == [302, 403, 403, 403]


def test_previews_leave_a_link_alone(ida, client):
    client.get(links.sign_in_path(ida, links.INVITATION), follow=True)
    link = links.sign_in_path(ida)
    client.head(link, follow=True)
    client.get(link, follow=True, headers={"Sec-Purpose": "prefetch"})
    assert Client().get(Client().get(link).url).status_code == 200
    assert not is_signed_in(client)
    assert client.post(link).status_code == 302


@pytest.mark.parametrize(
    ("kind", "minutes", "status"),
    [
        ("sign-in", 14, 302),
        ("sign-in", 16, 403),
        ("invitation", 1439, 302),
        ("invitation", 1441, 403),
    ],
)
def test_links_expire(ida, client, monkeypatch, kind, minutes, status):
    with monkeypatch.context() as patch:
        then = time.time() - minutes * 60
        patch.setattr(time, "time", lambda: then)
        link = links.sign_in_path(ida, kind)
    assert client.post(link).status_code == status


def test_wrong_links_are_refused(ida, client):
    link = links.sign_in_path(ida)
    wrong = [link.replace("/link/", "/invitation/"), link[:-4], "/accounts/link/", f"{link}%00ä"]
    assert {client.post(path).status_code for path in wrong} == {403}
    ida.is_active = False
    ida.save()
    assert client.post(link).status_code == 403


def test_a_new_password_needs_the_old_one_unless_one_came_by_link(ida, client):
    sign_in(client)
    assert client.post("/accounts/password/", NEW).status_code == 200
    forgetful = Client()
    forgetful.post(links.sign_in_path(people.find("ida")))
    assert forgetful.post("/accounts/password/", dict.fromkeys(NEW, "password")).status_code == 200
    assert forgetful.post("/accounts/password/", NEW).status_code == 302
    assert (is_signed_in(forgetful), is_signed_in(client)) == (True, False)
    assert "old_password" in forgetful.get("/accounts/password/").text
    assert sign_in(client, NEW["new_password1"]).status_code == 302
