from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.entities import spelling
from memory.entities.actions import mark_distinct, merge_entities
from memory.entities.duplicates import duplicates
from memory.entities.likeness import alike
from novaberg_admin.journal.undo import undo
from novaberg_admin.language.tokens import words as words_of
from tests import novaberg as nb


@pytest.mark.parametrize(
    ("one", "other", "reason"),
    [
        ("Müller", "Muller", "spelling"),
        ("Nova Berg", "Novaberg", "spelling"),
        ("Anna", "Annas", "genitive"),
        ("Anna", "Anna’s", "genitive"),
        ("Max Berg", "Max Bergs", "genitive"),
        ("Anna", "Annna", "typo"),
        ("Lena", "Lean", "typo"),
        ("Katharina", "Katarina", "typo"),
        ("Tom Meier", "Tom Meyer", "typo"),
        ("Anna", "Anna M.", "short"),
        ("Anna", "Anna Müller", "short"),
        ("Anna M.", "Anna Müller", "short"),
        ("A. Müller", "Anna Müller", "short"),
        ("Frau Müller", "Anna Müller", "short"),
        ("Müller, Anna", "Dr. Anna Müller", "short"),
        ("Nordlicht", "Nordlicht GmbH", "short"),
        ("Maria", "Mario", None),
        ("Martin", "Martina", None),
        ("Tom", "Tim", None),
        ("Lena", "Lina", None),
        ("Garten", "Karten", None),
        ("Garten", "Annas Garten", None),
        ("Anna", "Annas Garten", None),
        ("Anna Müller", "Tom Müller", None),
        ("Herr Müller", "Frau Müller", None),
        ("Oma Berg", "Opa Berg", None),
        ("Raum 101", "Raum 102", None),
        ("Python 3.11", "Python 31.1", None),
        ("C++", "C#", None),
        ("?", "!", None),
    ],
)
def test_names_that_are_alike(one, other, reason):
    for names in (one, other), (other, one):
        found = [why for *_pair, why in alike([words_of(name) for name in names])]
        assert next(iter(found), None) == reason


@given(st.sets(st.text("abc", min_size=1, max_size=6), max_size=20))
def test_blocking_finds_every_typo_that_comparing_all_words_would(words):
    pairs = combinations(sorted(words), 2)
    expected = {(a, b) for a, b in pairs if a[0] == b[0] and spelling._is_typo(a, b)}
    assert set(spelling.typos(words)) == expected


def test_namesakes_are_offered_until_marked_as_distinct(nova, aria):
    first, second, third = (nb.entity(name) for name in ("Jörg", "JÖRG", "Joerg"))
    nb.entity("Jörg", user_id="gast")
    nb.entity("Jörg", active=False)
    offered = [(first.pk, second.pk, "same"), (first.pk, third.pk, "spelling")]
    assert duplicates(nova) == offered
    done = mark_distinct(nova, second.pk, first.pk)
    assert duplicates(aria) == offered[1:]
    assert mark_distinct(nova, first.pk, second.pk).change is None
    undo(nova, done.change_id)
    assert duplicates(nova) == offered


def test_a_name_that_came_back_is_offered_for_its_entity(nova):
    anna, nickname = nb.entity("Anna"), nb.entity("Schwesterherz")
    merge_entities(nova, anna.pk, [nickname.pk])
    assert duplicates(nova) == []
    again = nb.entity("schwesterherz")
    assert duplicates(nova) == [(anna.pk, again.pk, "alias")]


def test_a_person_is_no_mistyped_place_and_the_user_comes_first(nova):
    nb.entity("Essen", type="ort")
    nb.entity("Esben", type="person")
    short, human = nb.entity("Jonas Berg"), nb.entity("Jonas", type="user")
    assert duplicates(nova) == [(human.pk, short.pk, "short")]


def test_a_hundred_namesakes_are_not_five_thousand_pairs(nova):
    for _ in range(100):
        nb.entity("Nachricht")
    assert len(duplicates(nova)) == 99


def test_the_list_counts_its_pairs_and_skips_none_when_it_shrinks(curator):
    for name in "Anna", "Tom", "Lena":
        nb.entity(name), nb.entity(name)
    assert "3 likely duplicates" in curator.page("entities/duplicates/").text
    seen, url = [], "/api/v1/pairs/meister/nova/entities/duplicates/?limit=1"
    while url:
        answer = curator.get(url).json()
        [pair], url = answer["results"], answer["next"]
        seen.append(pair["entities"][0]["name"])
        curator.api("post", "entities/distinct/", {"entities": [e["id"] for e in pair["entities"]]})
    assert seen == ["Anna", "Tom", "Lena"]
