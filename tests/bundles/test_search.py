import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.query import search
from novaberg_admin.database import fetch
from tests import novaberg
from tests.novaberg import node


@pytest.mark.parametrize(
    ("query", "text", "marked"),
    [
        ("Mueller", "Besuch bei Müller", "Müller"),
        ("müller", "Herr MUELLER kommt", "MUELLER"),
        ("Müllers", "Frau Müller", "Müller"),
        ("Häuser", "Das Haus am See", "Haus"),
        ("haus", "In den Häusern", "Häusern"),
        ("Tomaten", "Eine Tomate ist reif", "Tomate"),
        ("Anna", "Annas Fahrrad", "Annas"),
        ("Annas", "Anna kommt", "Anna"),
        ("gärten", "Der Garten blüht", "Garten"),
        ("garten", "Im Kleingarten", "garten"),
        ("strasse", "Die Straße", "Straße"),
        ("wandern", "Er wanderte lange", "wanderte"),
        ("Freundinnen", "Ihre Freundin", "Freundin"),
        ("kaufen", "Sie hat Brot gekauft", "gekauft"),
        ("gekauft", "Sie kauft Brot", "kauft"),
        ("Ergebnisse", "Ein Ergebnis", "Ergebnis"),
        ("walked", "She is walking", "walking"),
        ("Apfel", "Drei Äpfel", "Äpfel"),
        ("Baumhaus", "Zwei Baumhäuser", "Baumhäuser"),
        ("Mütter", "Ihre Mutter", "Mutter"),
        ("cafe", "Im Café", "Café"),
        ("Müller", "Mu\u0308ller", "Mu\u0308ller"),
        ("100%", "Zu 100% sicher", "100%"),
        ("c++", "Er lernt C++", "C++"),
    ],
)
def test_a_search_finds_and_marks(curator, query, text, marked):
    found = node(text)
    node("Etwas ganz anderes")
    assert curator.refs(q=query) == [f"lzg:{found.pk}"]
    assert re.findall("<mark>(.*?)</mark>", curator.page("memories/", {"q": query}).text) == [
        marked
    ]


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("Anna", "Dann kann der Mann"),
        ("Garten", "Das ist gar nicht wahr"),
        ("Haus", "Trockene Haut"),
        ("Ulm", "Ihm war mulmig"),
        ("%", "Alles"),
        (".*", "Alles"),
        ("Anna Hans", "Nur Anna"),
    ],
)
def test_a_search_leaves_out(curator, query, text):
    node(text)
    assert curator.refs(q=query) == []


def test_one_box_finds_entities_themes_and_titles(curator):
    novaberg.entity("Anna Müller")
    node(themes=["Müllers Garten"])
    note = novaberg.note(name="Für Müller")
    hits = curator.page("hits/", {"q": "mueller"}).text
    assert "Anna <mark>Müller</mark>" in hits
    assert "<mark>Müller</mark>s Garten" in hits
    assert curator.refs(q="mueller") == [f"note:{note.pk}"]


def test_a_long_text_is_cut_around_the_match():
    excerpt = search.highlighted("x " * 500 + "<Anna>" + " y" * 500, search.patterns("anna"), 100)
    assert "&lt;<mark>Anna</mark>&gt;" in excerpt
    assert len(excerpt) < 140


def test_any_query_finds_its_own_text_in_postgresql_and_python(stores):
    @given(st.text("aeouäöüßsAÄnm \\()[]{}.*+?^$|%_-'\"1é🙂", min_size=1, max_size=12))
    def check(text):
        assert search.finder(text)(text)
        for pattern in search.patterns(text):
            assert fetch("SELECT %s ~* %s", [text, pattern]) == [(True,)]

    check()


@pytest.mark.parametrize("word", ["m²", "CO₂", "İzmir", "½", "5µg", "Pro™", "ﬁnden", "Müller"])
def test_a_word_finds_the_very_text_that_it_was_copied_from(curator, word):
    node, entity = novaberg.node(f"Es geht um {word} hier."), novaberg.entity(f"Haus {word}")
    novaberg.node("Anderes")
    assert curator.refs(q=word) == [f"lzg:{node.pk}"]
    assert f"<mark>{word}</mark>" in curator.page("memories/", {"q": word}).text
    [found] = curator.api("get", "entities/", {"q": word}).json()["results"]
    assert found["id"] == entity.pk
