import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st

from memory.entities.magnets import replaced
from memory.world.themes.likeness import clusters
from novaberg_admin.database import fetch
from tests import novaberg as nb
from tests.people import signed_in
from tests.world.state import state, undone


def merge(curator, sources, target, **more):
    return curator.api("post", "themes/merge/", {"sources": sources, "target": target, **more})


def listed(curator, path="themes/", pair="meister/nova"):
    return curator.api("get", path, pair=pair).json()["results"]


def test_a_merge_reaches_every_spelling_and_row_of_the_pair_alone(curator):
    both = nb.node(themes=["GÄRTEN", "Rosen", "garten"])
    for _ in range(2):
        nb.node(themes=["Garten"])
    rows = [
        nb.node(themes=["Ga\u0308rten"], active=False),
        nb.note(themes=[" Gärten"]),
        nb.entry(themes=["Gärten"], type="erinnerungs_anker"),
    ]
    arias = nb.node(themes=["Gärten"], character_id="aria")
    newest = nb.short_term(themen="Regen, gärten", synced=False)
    before = state()
    previewed = merge(curator, ["Gärten"], "garten", dry_run=True).json()
    assert previewed["counts"] == {"lzg": 2, "kzg": 1, "note": 1, "timeline": 1}
    assert state() == before
    answer = merge(curator, ["Gärten"], "garten").json()
    assert (answer["counts"], answer["target"]) == (previewed["counts"], "Garten")
    assert nb.fresh(both).themes == ["Garten", "Rosen"]
    assert [nb.fresh(row).themes for row in rows] == [["Garten"]] * 3
    assert newest["themen"] == "Regen, Garten"
    assert nb.fresh(arias).themes == ["Gärten"]
    assert listed(curator)[0] == {"name": "Garten", "count": 5}
    undone(curator, answer)
    assert state() == before


def test_renaming_can_change_only_the_case(curator):
    node = nb.node(themes=["ki"])
    assert merge(curator, ["ki"], "KI").json()["target"] == "KI"
    assert nb.fresh(node).themes == ["KI"]
    assert listed(curator) == [{"name": "KI", "count": 1}]


def test_removing_keeps_the_memory_and_writes_to_its_twin(curator):
    twin = nb.short_term(themen="Wetter")
    node = nb.node(source_key=twin.key, themes=["Wetter"])
    curator.api("post", "themes/remove/", {"themes": ["wetter"]})
    assert (nb.fresh(node).themes, nb.fresh(node).active, twin["themen"]) == ([], True, "")


def test_bad_input_changes_nothing(curator):
    nb.node(themes=["Wetter"])
    before = state()
    for sources, target, field in [
        ([], "Klima", "sources"),
        ([" "], "Klima", "sources"),
        (["Wetter"], "", "target"),
        (["Wetter"], "Wind, Regen", "target"),
    ]:
        answer = merge(curator, sources, target)
        assert (answer.status_code, field in answer.json()) == (400, True)
    assert merge(curator, ["Unbekannt"], "Wetter").json()["change"] is None
    assert state() == before


def test_a_curator_of_one_character_leaves_shared_notes_alone(stores):
    nb.node(themes=["Wetter"])
    nb.node(character_id="aria")
    note = nb.note(themes=["Wetter"])
    answer = merge(signed_in("kim", "meister/nova:curator"), ["Wetter"], "Klima")
    assert answer.json()["counts"] == {"lzg": 1}
    assert nb.fresh(note).themes == ["Wetter"]


def test_a_cluster_that_was_kept_apart_returns_with_a_new_member(curator):
    for character in "nova", "aria":
        nb.node(themes=["Reise", "Reis"], character_id=character)
    assert len(listed(curator, "themes/clusters/")) == 1
    curator.api("post", "themes/distinct/", {"themes": ["reise", "Reis"]})
    assert listed(curator, "themes/clusters/") == []
    assert len(listed(curator, "themes/clusters/", "meister/aria")) == 1
    nb.node(themes=["Reises"])
    [cluster] = listed(curator, "themes/clusters/")
    assert len(cluster["themes"]) == 3


@pytest.mark.parametrize(
    "group",
    [
        ["Garten", "Gärten", "Gartens"],
        ["Haus", "Häuser"],
        ["Töpfern", "Toepfern"],
        ["Reise", "Reisen"],
        ["Astronomie", "Astronmie"],
        ["Home-Office", "Homeoffice", "Home Office"],
        ["Geburtstag von Anna", "Annas Geburtstag"],
        ["Arbeit und Familie", "Familie & Arbeit"],
    ],
)
def test_near_duplicates_cluster(group):
    uses = {theme: 20 // 4**position for position, theme in enumerate(group)}
    assert clusters(uses | {"Wetter": 3}) == [group]


@pytest.mark.parametrize(
    "themes",
    [
        ["Reise", "Reife"],
        ["Garten", "Karten", "Gartenarbeit"],
        ["Wein", "Weiß"],
        ["C", "C++", "C#"],
        ["Urlaub 2025", "Urlaub 2026"],
        ["Termin 1.12.", "Termin 12.1.", "Termin 11.2."],
        ["Brief an Anna", "Brief von Anna"],
        ["die", "der", "?", "!"],
    ],
)
def test_different_themes_do_not(themes):
    assert clusters(dict.fromkeys(themes, 5)) == []


@given(st.dictionaries(st.text("aeünrs -", min_size=1, max_size=8), st.integers(1, 9)))
def test_no_theme_is_in_two_clusters_or_alone_in_one(uses):
    found = clusters(uses)
    members = [theme for group in found for theme in group]
    assert len(members) == len(set(members))
    assert all(len(group) > 1 and uses[group[0]] == max(map(uses.get, group)) for group in found)


@given(st.lists(st.integers(0, 5)), st.sets(st.integers(1, 5)))
def test_replacing_leaves_the_new_magnet_once_and_the_others_as_they_were(magnets, old):
    result = replaced(magnets, old, 0)
    assert [m for m in result if m] == [m for m in magnets if m and m not in old]
    assert result.count(0) == bool({0, *old} & set(magnets))


@pytest.mark.parametrize("way", ["add_themes", "target"])
def test_a_theme_that_was_picked_or_typed_is_merged_whichever_name_stays(curator, way):
    nodes = [nb.node(themes=[theme]) for theme in ("Garten", "Gärten")]
    dialog = curator.page("themes/merge/", {"themes": "Garten", way: "Gärten"}, method="post")
    themes = re.findall('name="themes" value="(.*?)"', dialog.text)
    chosen = {"themes": themes, "target": "Garten", "confirmed": ""}
    curator.page("themes/merge/", chosen, method="post")
    assert [nb.fresh(node).themes for node in nodes] == [["Garten"], ["Garten"]]


@pytest.mark.slow
def test_too_many_rows_are_refused_before_any_is_locked(curator):
    anna, other = nb.entity("Anna"), nb.entity("Annie")
    magnets = {"themes": ["Wetter"], "entity_ids": [other.pk]}
    nb.entry(**magnets)
    fetch(
        """INSERT INTO notizen (user_id, name, typ, text, themen, entitaet_ids)
        SELECT 'meister', n, 'notiz', n, '{Wetter}', ARRAY[%s] FROM generate_series(1, 10000) n""",
        [other.pk],
    )
    for path, order in [
        ("themes/merge/", {"sources": ["Wetter"], "target": "Klima", "dry_run": True}),
        ("themes/remove/", {"themes": ["Wetter"]}),
        (f"entities/{anna.pk}/merge/", {"sources": [other.pk]}),
        ("entities/retirements/", {"entities": [other.pk]}),
        (f"entities/{other.pk}/forget/", {}),
    ]:
        with CaptureQueriesContext(connection) as captured:
            answer = curator.api("post", path, order)
        assert (answer.status_code, "can take up to" in answer.text) == (400, True), path
        assert not any("UPDATE" in query["sql"] for query in captured), path
