"""Every refusal of the API is a sentence, and in German for a German reader."""

import pytest
from django.test import Client

from tests.people import signed_in
from tests.urls import populate

GERMAN = {"Accept-Language": "de"}
BAD_QUERIES = ["limit=x", "cursor=x", "from=x", "store=x", "order=x", "q=%00", "entity=-1"]
BAD_BODIES = ["{", "[]", "{}", '{"refs": ["x"], "ids": "x", "name": [], "text": 1.5e400}']


def requests_to(url):
    for query in BAD_QUERIES:
        yield "GET", f"{url}?{query}", "", "application/json"
    for method in "POST", "PATCH":
        for body in BAD_BODIES:
            yield method, url, body, "application/json"
        yield method, url, "x", "text/plain"


@pytest.mark.slow
def test_every_call_refuses_in_the_readers_language(stores):
    world, boss = populate("Harmlos", shared=True), signed_in("boss", superuser=True)
    calls = [url for url in world.urls(per_route=1) if url.startswith("/api/")]
    untranslated, refusals = {}, 0
    for url in calls:
        for request in requests_to(url.partition("?")[0]):
            if (english := boss.generic(*request)).status_code < 400:
                continue
            refusals += 1
            sentence = english.json()["detail"]
            if sentence == boss.generic(*request, headers=GERMAN).json()["detail"]:
                untranslated[sentence] = request
    assert refusals > 100
    assert untranslated == {}


@pytest.mark.parametrize("authorization", ["", "Token", "Token a b", "Token " + "a" * 64])
def test_a_wrong_token_is_refused_in_german(stores, authorization):
    stranger = Client(headers={"Authorization": authorization})
    english, german = (stranger.get("/api/v1/pairs/", headers=each) for each in ({}, GERMAN))
    assert english.json()["detail"] != german.json()["detail"]


@pytest.mark.parametrize("root", ["/p/", "/api/v1/pairs/"])
def test_a_stale_csrf_token_is_named(curator, root):
    stale = Client(enforce_csrf_checks=True, headers={"HX-Request": "true", **GERMAN})
    stale.cookies = curator.cookies
    refusal = stale.post(f"{root}meister/nova/changes/1/undo/")
    assert refusal.status_code == 403
    assert "CSRF-Token dieser Anfrage" in refusal.text
    assert "<html" not in refusal.text
