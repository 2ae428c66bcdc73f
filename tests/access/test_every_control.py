"""No page offers an account a link or a button that would refuse it."""

import json
from html.parser import HTMLParser

import pytest

from memory.binding.actions import Binding, bind
from tests import novaberg
from tests.people import signed_in
from tests.urls import populate

HTMX = {"HX-Request": "true"}
METHODS = {"href": "get", "hx-get": "get", "hx-post": "post"}


class Controls(HTMLParser):
    """What a page asks for and what it sends, as (method, URL, values)."""

    def __init__(self, html):
        super().__init__()
        self.found, self.parts, self.of_form = set(), set(), set()
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        if "disabled" in attributes:
            return
        own = {
            (method, attributes[name].partition("#")[0], attributes.get("hx-vals", "{}"))
            for name, method in METHODS.items()
            if attributes.get(name, "").startswith("/p/")
        }
        if tag == "form":
            self.of_form = own
        else:
            self.found |= own | (self.of_form if tag in ("button", "textarea") else set())
        if attributes.get("hx-get", "").startswith("/p/"):
            self.parts.add(attributes["hx-get"])

    def handle_endtag(self, tag):
        if tag == "form":
            self.of_form = set()


def reachable(person, urls):
    """The controls of the whole pages and of the parts that those fetch, each with its page."""
    offered, parts = {}, set()
    for url in urls:
        if (html := person.get(url).getvalue().decode()).lstrip().startswith("<!doctype"):
            controls = Controls(html)
            offered |= dict.fromkeys(controls.found, url)
            parts |= controls.parts
    for url in parts:
        offered |= dict.fromkeys(Controls(person.get(url, headers=HTMX).text).found, url)
    return offered


@pytest.mark.slow
@pytest.mark.parametrize("grant", ["meister/*:viewer", "meister/nova:curator"])
def test_no_control_is_dead(nova, grant):
    world = populate("Anna zieht im Juni nach Freiburg.", shared=True)
    broken = novaberg.node(entity_ids=[987654321, novaberg.entity("Anne").pk], themes=["Gärten"])
    note = novaberg.note("Geteilt", themes=["Garten"])
    bind(nova, [f"lzg:{broken.pk}", f"note:{note.pk}"], Binding(add_themes=["Beet"]))
    person = signed_in("p", grant)
    offered = reachable(person, [url for url in world.urls() if url.startswith("/p/")])
    assert len(offered) > 50
    dead = {}
    for (method, url, values), page in sorted(offered.items()):
        status = getattr(person, method)(url, json.loads(values) or None, headers=HTMX).status_code
        if status == 403 or (status, method) == (404, "get"):
            dead[url] = page
    assert dead == {}
