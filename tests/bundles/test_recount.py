"""Facets that follow our changes must equal those that are counted anew."""

import time
from datetime import date
from random import Random

import pytest

from memory.query import facets as module
from memory.query.filters import Filters
from novaberg_admin import cache
from tests import novaberg


@pytest.fixture
def full_counts(monkeypatch):
    """Every count passes for costly. The list grows with each that isn't of touched rows alone."""
    count, made = module._count, []

    def noted(access, filters, overlay=None):
        made.extend([filters] * (overlay is None))
        return count(access, filters, overlay)

    monkeypatch.setattr(cache._Kept, "holds", lambda kept, snapshot: True)
    monkeypatch.setattr(module, "_count", noted)
    return made, count


def test_facets_follow_bindings_retirements_and_undo(curator, nova, full_counts):
    (made, count), random = full_counts, Random(3)
    anna, hans = novaberg.entity("Anna").pk, novaberg.entity("Hans").pk
    twin = novaberg.short_term(themen="Garten")
    nodes = [
        novaberg.node(themes=["Garten", "garten", "Garten"], entity_ids=[anna, anna]),
        novaberg.node(themes=["Wetter"]),
        novaberg.promote(twin, keep_hash=True),
    ]
    refs = [f"lzg:{node.pk}" for node in nodes] + [novaberg.short_term(entitaet_ids=hans).ref]
    others = [f"lzg:{novaberg.node(character_id='aria').pk}"]
    bundles = [
        Filters(),
        Filters(entity=(anna,)),
        Filters(theme=("garten",)),
        Filters(missing=("time",)),
        Filters(first=date(2026, 6, 1)),
        Filters(state="retired"),
    ]
    bindings = [
        {"add_entities": [anna], "remove_themes": ["Garten"]},
        {"remove_entities": [anna], "add_themes": ["Garten", "Reise"]},
        {"add_entities": [hans], "timeline": None},
        {"timeline": {"start": "2026-06-03", "precision": "day"}},
        {"timeline": {"start": "2026-04-01", "precision": "quarter"}},
    ]
    first = [module.facets(nova, filters) for filters in bundles]
    assert (first[0].themes["Garten"], first[0].entities[anna]) == (2, 1)

    for _ in range(12):
        refs.append(f"lzg:{novaberg.node(themes=['Reise']).pk}")
        for _change in range(random.randint(1, 3)):
            path = random.choice(["bindings/"] * 4 + ["retirements/", "restorations/"])
            data = {"refs": random.sample(refs, 2), **random.choice(bindings)}
            change = curator.api("post", path, data).json()["change"]
            if change and random.random() < 0.3:
                curator.api("post", f"changes/{change}/undo/")
        curator.api(
            "post", "bindings/", {"refs": others, **random.choice(bindings)}, "meister/aria"
        )
        assert [module.facets(nova, f) for f in bundles] == [count(nova, f) for f in bundles]
    assert made == bundles
    assert [module.facets(nova, filters) for filters in bundles] != first


def test_other_changes_are_counted_anew(curator, nova, full_counts):
    node, search = novaberg.node("Im Garten"), Filters(q="Garten")
    assert module.facets(nova, search).total == 1
    curator.api("patch", f"memories/lzg:{node.pk}/", {"text": "Im Wald"})
    assert module.facets(nova, search).total == 0


def test_a_respelled_theme_shows_and_binds_so_at_once(curator, nova, full_counts, monkeypatch):
    monkeypatch.setattr(cache, "CHEAP_SECONDS", 0)
    loose, *_ = novaberg.node(), novaberg.node(themes=["ki"]), novaberg.node(themes=["ki"])
    assert module.facets(nova, Filters()).themes == {"ki": 2}

    curator.api("post", "themes/merge/", {"sources": ["ki"], "target": "KI"})
    assert module.facets(nova, Filters()).themes == {"KI": 2}
    curator.api("post", "bindings/", {"refs": [f"lzg:{loose.pk}"], "add_themes": ["ki"]})
    assert novaberg.fresh(loose).themes == ["KI"]
    assert module.facets(nova, Filters()).themes == {"KI": 3}


@pytest.mark.parametrize(
    ("cost", "age", "holds"),
    [(0.01, 0, False), (0.3, 0, True), (0.3, 2.1, False), (2, 30, True), (2, 46, False)],
)
def test_how_long_a_count_outlasts_a_write_by_novaberg(cost, age, holds):
    assert cache._Kept(None, "then", None, time.monotonic() - age, cost).holds("now") is holds


def test_a_theme_that_novaberg_added_in_a_quiet_spell_is_found_at_first_try(curator):
    node = novaberg.node()
    assert curator.refs(theme="reise") == []
    for kept in cache._values.values():
        kept.cost, kept.made_at = 0.1, kept.made_at - 5
    type(node).objects.update(themes=["Reise"])
    assert curator.refs(theme="reise") == [f"lzg:{node.pk}"]
