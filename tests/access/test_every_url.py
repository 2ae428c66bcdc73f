import re
from dataclasses import replace

import pytest
from django.test import Client

from memory.meaning.embedder import embed
from memory.stores import models
from novaberg_admin.models import Change
from tests import novaberg
from tests.people import signed_in
from tests.urls import populate, routes

PUBLIC = re.compile(r"healthz$|language/$|accounts/(login|link)/|admin/(login|logout)/$")
OCTOBERS_ROWS = re.compile(r"/(object|property):|/objects/\d")
WRITES = ["post", "put", "patch", "delete"]
SECRET = "Zwetschgendatschi"


def body(response):
    return response.getvalue().decode()


def is_turned_away(response):
    to_sign_in = response.status_code == 302 and "/login/" in response["Location"]
    return to_sign_in or response.status_code in (401, 403, 405)


@pytest.fixture
def world(stores):
    novaberg.node(character_id="aria")
    return populate(SECRET, shared=True)


def test_an_outsider_gets_nothing(world):
    outside = [route for route in routes() if "<name:" not in route and not PUBLIC.match(route)]
    plain = [url for route in outside if "(?P" not in route for url in world.filled(route)]
    urls = [*world.urls(per_route=1), *plain]
    assert len(urls) > 100
    outsider = Client()
    for url in urls:
        for method in "get", "post":
            assert is_turned_away(getattr(outsider, method)(url)), (method, url)


def test_another_pairs_curator_finds_nothing_there(world):
    stranger = signed_in("c", "meister/aria:curator", "gast/*:curator")
    for url in world.urls(per_route=1):
        for method in "get", "post", "patch", "delete":
            response = getattr(stranger, method)(url)
            assert response.status_code in (404, 405), (method, url)
            assert SECRET not in body(response), url


def test_a_viewer_reads_and_cannot_write(world):
    viewer, changes = signed_in("v", "meister/*:viewer"), Change.objects.count()
    read = set()
    for url in world.urls():
        response = viewer.get(url)
        assert response.status_code in (200, 302, 400, 403, 404, 405), url
        read |= {url} if SECRET in body(response) else set()
    for url in world.urls(per_route=1):
        for method in WRITES:
            assert getattr(viewer, method)(url).status_code in (403, 405), (method, url)
    assert len(read) > 30
    assert Change.objects.count() == changes


def test_no_trace_of_arias_memories_shows_in_nova_even_to_a_curator_of_both(curator):
    aria, nova = populate(SECRET, character_id="aria"), populate("Harmlos")
    [anna, _twin] = models.Entity.objects.order_by("pk")
    hidden = models.Node.objects.filter(character_id="aria").earliest("pk")
    stray = novaberg.node(
        entity_ids=[anna.pk], anchor_id=hidden.anchor_id, embedding=embed([SECRET], 1)[0].tolist()
    )
    for a, b in (stray, hidden), (hidden, stray):
        novaberg.insert(models.Edge, a_id=a.pk, b_id=b.pk, raw_weight=1, weight=1)
    novaberg.insert(
        models.TurnLink, turn_id="t1", short_term_key=stray.source_key, node_id=hidden.pk
    )
    nova.refs.append(f"lzg:{stray.pk}")
    for url in [*nova.urls(), *aria.urls(("meister", "nova"))]:
        response = curator.get(url)
        assert response.status_code < 500, url
        assert SECRET.lower() not in body(response).lower(), url
    for ref in aria.refs:
        assert curator.api("get", f"memories/{ref}/").status_code == 404
        assert curator.api("post", "retirements/", {"refs": [ref]}).status_code == 404
    assert curator.refs(q=SECRET) == curator.refs(theme=SECRET) == []
    assert curator.refs(timeline=hidden.anchor_id) == []
    assert curator.api("get", f"memories/lzg:{stray.pk}/").json()["timeline"] is None
    assert "belongs elsewhere" in curator.page("memories/").text


def test_shared_notes_show_nowhere_to_a_curator_of_one_character(stores):
    world = populate("Harmlos")
    novaberg.node(character_id="aria")
    anna = models.Entity.objects.get()
    magnets = {"entity_ids": [anna.pk], "themes": [SECRET]}
    for values in magnets, {}:
        note = novaberg.note(SECRET, follow_up_at=anna.written_at, due_at=anna.written_at, **values)
        world.refs.append(f"note:{note.pk}")
    partial = signed_in("c", "meister/nova:curator")
    for url in world.urls():
        assert SECRET not in body(partial.get(url)), url
    assert "shared" in signed_in("d", "meister/*:viewer").page("memories/", {"store": "note"}).text


def statuses(person, urls):
    answers = {url: person.get(url) for url in urls}
    for response in answers.values():
        body(response)
    return {url: response.status_code for url, response in answers.items()}


def test_every_page_works_on_the_august_schema(alter):
    world, curator = populate(SECRET, shared=True), signed_in("c", "meister/*:curator")
    working = [url for url, status in statuses(curator, world.urls()).items() if status == 200]
    alter(novaberg.BACK_TO_AUGUST)
    failing = {url: status for url, status in statuses(curator, working).items() if status != 200}
    assert len(working) > 100
    assert failing == {url: 404 for url in working if OCTOBERS_ROWS.search(url)}


def test_every_page_works_in_an_empty_pair(world):
    curator = signed_in("c", "meister/*:curator", "leer/*:curator", "leer/nova:curator")
    without_rows = replace(world, refs=[], ids=[])
    expected = statuses(curator, without_rows.urls())
    found = statuses(curator, without_rows.urls(("leer", "nova")))
    assert list(expected.values()).count(200) > 50
    assert found == {url.replace("meister", "leer"): status for url, status in expected.items()}
    for url in world.urls(("leer", "nova"), per_route=1):
        response = curator.get(url)
        assert response.status_code in (200, 302, 400, 403, 404, 405), url
        assert SECRET not in body(response), url


def test_a_write_by_cookie_needs_the_csrf_token(world):
    forged = Client(enforce_csrf_checks=True)
    forged.cookies = signed_in("c", "meister/*:curator").cookies
    for url in world.urls(per_route=1):
        assert forged.post(url).status_code == 403, url


def test_pages_allow_no_inline_or_evaluated_script_and_are_not_cached(world):
    curator = signed_in("c", "meister/*:curator")
    for url in world.urls(per_route=1):
        response = curator.get(url)
        directives = dict(
            d.strip().split(" ", 1) for d in response["Content-Security-Policy"].split(";")
        )
        assert directives.get("script-src", directives["default-src"]) == "'self'", url
        assert "no-store" in response["Cache-Control"], url


def test_read_only_mode_refuses_every_write(world, settings):
    settings.READ_ONLY = True
    boss = signed_in("boss", superuser=True)
    for url in world.urls(per_route=1):
        assert boss.post(url).status_code in (403, 405), url


def test_the_pairs_listed_are_those_granted(world):
    def pairs(client):
        results = client.get("/api/v1/pairs/").json()["results"]
        return [(pair["user_id"], pair["character_id"], pair["role"]) for pair in results]

    novaberg.node(user_id="gast")
    mixed = signed_in("m", "meister/*:viewer", "meister/nova:curator")
    assert pairs(mixed) == [("meister", "aria", "viewer"), ("meister", "nova", "curator")]
    assert len(pairs(signed_in("boss", superuser=True))) == 3
    assert pairs(signed_in("nobody")) == []
    assert mixed.api("get", "memories/", pair="meister/tippfehler").status_code == 404


def test_shared_notes_stay_closed_though_no_other_character_is_known(stores):
    novaberg.node()
    ref = f"note:{novaberg.note(SECRET).pk}"
    partial = signed_in("c", "meister/nova:curator")
    assert ref not in partial.refs()
    assert partial.api("patch", f"memories/{ref}/", {"text": "Neu"}).status_code == 404
