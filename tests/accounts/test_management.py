from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils.timezone import now
from knox.models import AuthToken

from novaberg_admin import probe
from novaberg_admin.accounts import people
from novaberg_admin.database import fetch
from novaberg_admin.mirror import mirrors
from tests import novaberg
from tests.people import signed_in


@pytest.fixture
def superuser(stores):
    return signed_in("root", superuser=True)


def test_a_token_is_shown_once_and_only_its_owner_revokes_it(curator):
    token = curator.post("/accounts/tokens/", {"create": ""}).context["created"]
    script = Client(headers={"Authorization": f"Token {token}"})
    assert token not in curator.get("/accounts/tokens/").text
    assert token not in str(list(AuthToken.objects.values()))
    revocation = {"revoke": AuthToken.objects.get().token_key}
    signed_in("other").post("/accounts/tokens/", revocation)
    assert script.get("/api/v1/pairs/").status_code == 200
    curator.post("/accounts/tokens/", revocation)
    assert script.get("/api/v1/pairs/").status_code == 401


def test_only_a_superuser_manages_people(curator):
    assert curator.post("/accounts/people/", {"name": "ida", "invite": "true"}).status_code == 403
    assert curator.get("/admin/stores/node/", follow=True).status_code == 403
    assert Client().get("/admin/", follow=True).redirect_chain[-1][0].startswith("/accounts/login/")
    assert not people.find("ida")


@pytest.mark.parametrize(
    "step",
    [{"name": "ROOT"}, {"name": "two words"}, {"name": "i\0a"}, {"name": "ida", "pair": "x"}, {}],
)
def test_a_refused_invitation_leaves_no_account(superuser, step):
    assert superuser.post("/accounts/people/", step | {"invite": "true"}).status_code == 400
    assert User.objects.count() == 1


def admin_url(model, view, *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{view}", args=args)


def test_the_admin_adds_an_account_with_a_password(superuser):
    password = "ein langer Satz 7"
    typed = {"username": "kim", "password1": password, "password2": password}
    superuser.post(admin_url(User, "add"), typed)
    assert User.objects.get(username="kim").check_password(password)


def test_the_admin_calls_tokens_by_our_name(superuser):
    page = superuser.get(admin_url(AuthToken, "changelist")).text
    assert "Select API token" in page
    assert ">Knox<" not in page


def test_every_mirrored_table_can_be_read_without_embeddings_and_not_written(superuser):
    novaberg.one_of_each(novaberg.entity())
    with CaptureQueriesContext(connection) as queries:
        for model in mirrors():
            assert superuser.get(admin_url(model, "changelist"), {"o": "1"}).status_code == 200
            assert superuser.get(admin_url(model, "add")).status_code == 403
            for pk in model.objects.values_list("pk", flat=True)[:1]:
                assert superuser.get(admin_url(model, "change", pk)).status_code == 200
                assert superuser.post(admin_url(model, "change", pk)).status_code == 403
                assert superuser.post(admin_url(model, "delete", pk)).status_code == 403
    assert not [query for query in queries if 'embedding"' in query["sql"]]


def test_the_tables_follow_an_older_schema(superuser):
    entry = novaberg.entry("Zahnarzt <b>")
    renames = ["timeline RENAME {}nachfolger_id TO {}nachfolger_id", "{}fakten RENAME TO {}fakten"]
    try:
        for rename in renames:
            fetch(f"ALTER TABLE {rename.format('', 'no_')}")
        probe.forget()
        for view in (
            admin_url(type(entry), "changelist"),
            admin_url(type(entry), "change", entry.pk),
        ):
            page = superuser.get(view).text
            assert "Zahnarzt &lt;b&gt;" in page
            assert "achfolger" not in page
        assert "/stores/fact/" not in superuser.get("/admin/").text
    finally:
        for rename in renames:
            fetch(f"ALTER TABLE {rename.format('no_', '')}")


def test_only_a_live_token_of_an_active_account_counts(curator):
    def status(token):
        return Client(headers={"Authorization": f"Token {token}"}).get("/api/v1/pairs/").status_code

    live, expired = (AuthToken.objects.create(curator.account, timedelta(n))[1] for n in (1, -1))
    assert [status(each) for each in (live, expired, live[:-1], "\xff\xfe")] == [200, 401, 401, 401]
    User.objects.update(is_active=False)
    assert status(live) == 401


def test_an_expired_session_is_signed_out(curator):
    assert curator.page("memories/").status_code == 200
    Session.objects.update(expire_date=now())
    assert curator.page("memories/").status_code == 302
