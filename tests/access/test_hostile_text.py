"""Whatever people have stored stays text on every page."""

from html.parser import HTMLParser

import pytest

from tests.people import signed_in
from tests.urls import populate

HOSTILE = (
    """"'><x-evil onclick=evil>{{ 7 }} %s %(a)s % * \\ ../ ?#&; =1+1 🙂 </script></textarea>"""
)
PAIR = ("a/b ?#%*[<x-evil>:~2F", "..")


class Markup(HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert tag != "x-evil"
        assert not any(
            name.startswith(("on", "hx-on")) or name == "style" for name, _ in attributes
        )
        assert tag != "script" or {"src", "type"} & dict(attributes).keys()


@pytest.mark.parametrize("text", [HOSTILE, HOSTILE + "lang " * 200_000], ids=["short", "1 MB"])
def test_stored_text_stays_text(stores, text):
    world = populate(text, text, *PAIR, shared=True)
    boss, shown = signed_in("<x-evil>", superuser=True), 0
    for url in world.urls():
        response = boss.get(url)
        assert response.status_code < 500, url
        body = response.getvalue().decode()
        if response.get("Content-Type", "").startswith("text/html"):
            Markup().feed(body)
            shown += "&lt;x-evil onclick" in body
    assert shown > 30


def test_typed_text_stays_text(stores):
    world, boss = populate("Harmlos"), signed_in("boss", superuser=True)
    names = ["q", "theme", "typed", "emotion", "name", "title", "section", "page"]
    for url in {url.partition("?")[0] for url in world.urls() if ":" not in url}:
        response = boss.get(url, {"axis": "entity", **dict.fromkeys(names, HOSTILE)})
        assert response.status_code < 500, url
        if response.get("Content-Type", "").startswith("text/html"):
            Markup().feed(response.text)
