from io import StringIO

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client

from novaberg_admin.accounts import people
from novaberg_admin.errors import Invalid, Missing
from tests import novaberg


def run(*arguments):
    output = StringIO()
    call_command(*arguments, stdout=output, stderr=output)
    return output.getvalue()


def test_adduser_creates_and_then_updates(stores):
    novaberg.node()
    assert run("adduser", "ida", "--grant", "meister/nova:viewer") == "ida: meister/nova:viewer\n"
    again = run("adduser", "Ida", "--grant", "meister/nova:Curator", "--grant", "meister/*:viewer")
    assert again == "ida: meister/*:viewer, meister/nova:curator\n"
    assert not User.objects.get().has_usable_password()


def test_adduser_points_out_a_pair_that_does_not_exist(stores):
    assert "no memories of @a:b.org/nova" in run("adduser", "ida", "--grant=@a:b.org/nova:viewer")


@pytest.mark.parametrize(
    "arguments",
    [
        ["ida", "--grant=meister/nova"],
        ["ida", "--grant=meister:curator"],
        ["ida", "--grant=meister/:curator"],
        ["ida", "--grant=meister/nova:owner"],
        ["ida", f"--grant={'m' * 300}/nova:viewer"],
        ["two words"],
        [""],
    ],
)
def test_adduser_refuses_and_leaves_nothing(stores, arguments):
    with pytest.raises(Invalid):
        run("adduser", *arguments)
    assert not User.objects.exists()


def test_token_and_loginlink_print_only_that(stores):
    run("adduser", "ida", "--grant=meister/nova:viewer")
    token, link = run("token", "ida").rstrip("\n"), run("loginlink", "ida").rstrip("\n")
    pairs = Client(headers={"Authorization": f"Token {token}"}).get("/api/v1/pairs/").json()
    assert [pair["role"] for pair in pairs["results"]] == ["viewer"]
    assert Client().post(link).url == "/accounts/password/"


@pytest.mark.parametrize("name", ["token", "loginlink"])
def test_an_unknown_account_is_named(stores, name):
    with pytest.raises(Missing, match="no account “ida”"):
        run(name, "ida")


def test_the_first_superuser_is_never_an_existing_curator(stores):
    curator = people.create("admin")
    first = people.superuser_without_password()
    assert (first.username, novaberg.fresh(curator).is_superuser) == ("admin2", False)
    assert people.superuser_without_password() == first
    first.set_password("lang genug zum Merken")
    first.save()
    assert people.superuser_without_password() is None
