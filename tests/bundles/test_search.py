import re

import psycopg
import pytest
from django.conf import settings
from django.db.models import F
from hypothesis import given
from hypothesis import strategies as st

from memory.query import search, selection, terms
from memory.query.indexing import index_words
from memory.query.models import Progress, Words
from memory.query.shortlist import shortlist
from memory.stores.sync import sync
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
        ("Gemüsegarten", "In Gemüsegärten", "Gemüsegärten"),
        ("Garten", "In Kleingärten", "gärten"),
        ("Mail", "Per E-Mail", "Mail"),
        ("Anna", "Es war _Anna_", "Anna"),
        ("creme", "Cre\u0300me fraîche", "Cre\u0300me"),
    ],
)
def test_a_search_finds_and_marks(curator, query, text, marked):
    found = node(text)
    node("Etwas ganz anderes")
    assert curator.refs(q=query) == [f"lzg:{found.pk}"]
    index_words()
    assert re.findall("<mark>(.*?)</mark>", curator.page("memories/", {"q": query}).text) == [
        marked
    ]


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("Anna", "Dann kann der Mann"),
        ("Garten", "Das ist gar nicht wahr"),
        ("Haus", "Trockene Haut"),
        ("rufen", "In den Briefen"),
        ("gehören", "Sie hören zu"),
        ("23", "Seite 2-3"),
        ("Ulm", "Ihm war mulmig"),
        ("%", "Alles"),
        (".*", "Alles"),
        ("Anna Hans", "Nur Anna"),
    ],
)
def test_a_search_leaves_out(curator, query, text):
    node(text)
    assert curator.refs(q=query) == []


def test_one_box_finds_themes_and_titles(curator):
    node(themes=["Müllers Garten"])
    note = novaberg.note(name="Für Müller")
    hits = curator.page("hits/", {"q": "mueller"}).text
    assert "<mark>Müller" in hits
    assert curator.refs(q="mueller") == [f"note:{note.pk}"]


def test_a_long_text_is_cut_around_the_match():
    excerpt = search.highlighted("x " * 500 + "<Anna>" + " y" * 500, search.patterns("anna"), 100)
    assert "&lt;<mark>Anna</mark>&gt;" in excerpt
    assert len(excerpt) < 140


def test_any_query_finds_its_own_text_in_postgresql_and_python(stores):
    @given(st.text("aeouäöüßsAÄnm \\()[]{}.*+?^$|%_-'\"1é🙂½İ’Ω", min_size=1, max_size=12))
    def check(text):
        assert search.finder(text)(text)
        for pattern in search.patterns(text):
            assert fetch("SELECT %s ~* %s", [text, pattern]) == [(True,)]
        if asked := terms.tsquery(text):
            assert fetch("SELECT %s::tsvector @@ %s", [terms.terms(text), asked]) == [(True,)]

    check()


@pytest.mark.parametrize("word", ["m²", "CO₂", "İzmir", "½", "5µg", "Pro™", "ﬁnden", "Müller"])
def test_a_word_finds_the_very_text_that_it_was_copied_from(curator, word):
    node, entity = novaberg.node(f"Es geht um {word} hier."), novaberg.entity(f"Haus {word}")
    novaberg.node("Anderes")
    assert curator.refs(q=word) == [f"lzg:{node.pk}"]
    assert f"<mark>{word}</mark>" in curator.page("memories/", {"q": word}).text
    [found] = curator.api("get", "entities/", {"q": word}).json()["results"]
    assert found["id"] == entity.pk


KIN = [
    *("kaufen kaufte gekauft", "gehen ging gegangen", "essen aß", "denken dachte"),
    *("verlieren verloren", "stehen stand", "fahren gefahren fuhr", "brauchen gebraucht"),
    *("anrufen angerufen", "buy bought", "creme Crème", "izmir İzmir", "Lodz Łódź"),
    *("Email E-Mail", "Anna’s Anna's Annas Anna", "Sao São", "O'Brien O’Brien OBrien"),
]


def test_words_of_a_kind_find_each_other_with_and_without_the_index(curator):
    kinds = [{word: f"lzg:{node(f'Nur {word}.').pk}" for word in kind.split()} for kind in KIN]
    for _indexed in range(2):
        found = {word: set(curator.refs(q=word)) for kind in kinds for word in kind}
        assert found == {word: set(kind.values()) for kind in kinds for word in kind}
        index_words()


def test_the_index_shortlists_whatever_the_patterns_find(stores):
    pieces = [
        "Haus",
        "häuser",
        "garten",
        "ging",
        "E",
        "mail",
        "é",
        "ß",
        "-",
        "'",
        "_",
        " ",
        "3",
        ".",
    ]
    words = st.lists(st.sampled_from(pieces), min_size=1, max_size=3).map("".join)

    @given(words, words, words, words)
    def check(before, query, after, other):
        text = before + query + after
        for asked in query, other:
            if search.finder(asked)(text) and (wanted := terms.tsquery(asked, "lz.")):
                indexed = terms.terms(text, "lz.")
                assert fetch("SELECT %s::tsvector @@ %s", [indexed, wanted]) == [(True,)]

    check()


def test_every_store_is_searched_by_its_shortlist(curator):
    novaberg.one_of_each(novaberg.entity())
    queries = ["Anna", "Zahnarzt", "Fahrrad", "rot", "Pulsare", "plan", "Milch", "Gedanke", "eine"]
    unindexed = [curator.refs(q=query) for query in queries]
    index_words()
    assert [curator.refs(q=query) for query in queries] == unindexed
    assert len({ref.partition(":")[0] for refs in unindexed for ref in refs}) == 9
    assert list(shortlist("Zeppelin").values()) == [[]] * 9


def test_what_novaberg_has_just_written_is_found_before_it_is_indexed(curator):
    changed, same = node("Ein Apfel"), node("Noch ein Apfel")
    index_words()
    assert len(curator.refs(q="Apfel")) == 2
    added = node("Zwei Birnen")
    fetch("UPDATE lzg_knoten SET inhalt = 'Eine Birne' WHERE id = %s", [changed.pk])
    for _indexed in range(2):
        assert set(curator.refs(q="Birne")) == {f"lzg:{added.pk}", f"lzg:{changed.pk}"}
        assert curator.refs(q="Apfel") == [f"lzg:{same.pk}"]
        index_words()
    assert shortlist("Apfel")["lzg"] == [same.pk]


def test_a_row_that_commits_after_the_pass_is_found(curator):
    late = node("Ein Apfel")
    with psycopg.connect(settings.POSTGRES_URL) as other:
        other.execute("UPDATE lzg_knoten SET inhalt = 'Eine Birne'")
        node("Anderes")
        index_words()
        assert curator.refs(q="Birne") == []
    assert curator.refs(q="Birne") == [f"lzg:{late.pk}"]


def test_an_index_restored_from_a_dump_is_checked_anew(curator):
    index_words()
    restored = node("Eine Birne")
    Progress.objects.update(horizon=F("horizon") + 1_000_000)
    assert curator.refs(q="Birne") == [f"lzg:{restored.pk}"]
    index_words()
    assert shortlist("Birne")["lzg"] == [restored.pk]


def test_words_vanish_with_their_memory(stores):
    entry, deleted = novaberg.short_term("Streng geheim"), node("Auch geheim")
    index_words()
    assert Words.objects.count() == 2
    novaberg.redis().delete(entry.key)
    sync()
    assert [words.number for words in Words.objects.all()] == [deleted.pk]
    fetch("DELETE FROM lzg_knoten")
    index_words()
    assert not Words.objects.exists()


def test_an_idle_round_writes_nothing(stores):
    node()
    index_words()
    before = fetch("SELECT pg_current_snapshot()")
    index_words()
    assert fetch("SELECT pg_current_snapshot()") == before


def test_a_text_with_too_many_words_and_a_dense_word_are_found(curator, monkeypatch):
    monkeypatch.setattr(terms, "MOST_TERMS", 5)
    monkeypatch.setattr(selection, "DENSE", 2)
    long = node("Birne und viele weitere Wörter")
    dense = [f"lzg:{node('Apfel').pk}" for _copy in range(4)]
    index_words()
    assert curator.refs(q="Birne") == [f"lzg:{long.pk}"]
    assert curator.refs(q="Apfel") == dense[::-1]


def test_a_search_that_finds_nothing_gives_advice(curator):
    page = curator.page("memories/", {"q": "Zeppelin", "store": "lzg"}).text
    for advice in "Try fewer words", "Search without the filters", "state=retired":
        assert advice in page
