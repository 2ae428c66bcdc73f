import pytest

from memory.binding.actions import Binding, bind, retire
from memory.entities.actions import merge_entities
from novaberg_admin.journal.undo import undo
from tests import novaberg
from tests.checks import assert_steady_queries
from tests.novaberg import node
from tests.people import signed_in


def test_a_title_says_what_happened_and_counts_twins_once(nova):
    twin = novaberg.promote(novaberg.short_term("Anna kocht"), keep_hash=True)
    refs = [f"lzg:{twin.pk}", f"lzg:{node().pk}"]
    bound = bind(nova, refs, Binding(new_entities=["Anna"], add_themes=["Essen"]))
    unbound = bind(nova, refs[:1], Binding(remove_themes=["Essen"]))
    assert bound.headline(nova) == "Bound 2 memories"
    assert unbound.headline(nova) == "Unbound a memory: “Anna kocht”"
    assert undo(nova, unbound.change_id).headline(nova) == "Undone: Unbound a memory: “Anna kocht”"


def test_a_merge_names_its_survivor_even_after_that_is_merged_in_turn(curator, nova):
    anni, anna, full = (novaberg.entity(name).pk for name in ("Anni", "Anna", "Anna Berg"))
    assert merge_entities(nova, anna, [anni]).headline(nova) == "Merged Anni into Anna"
    merge_entities(nova, full, [anna])
    titles = [row.title for row in curator.page("changes/").context["entries"]]
    assert titles == ["Merged Anna into Anna Berg", "Merged Anni into Anna"]


def test_the_list_neither_shows_nor_counts_bookkeeping(curator, nova):
    retire(nova, [f"lzg:{node().pk}" for _ in range(4)], "false")
    retire(nova, [f"lzg:{node().pk}"], "false")
    one, four = curator.page("changes/").context["entries"]
    assert ([line.store for line in one.lines], one.counts) == (["Long-term"], [])
    assert four.counts == [("Long-term", 4)]
    [whole] = curator.page(f"changes/{four.change.pk}/").context["entries"]
    assert [line.caption.text for line in whole.lines].count("It is false") == 1


def test_captions_have_no_markdown_and_facts_are_sentences(curator, nova):
    note = novaberg.note("## Aufgaben\n- Schild", name="Fest")
    fact = novaberg.fact(novaberg.entity("Anna"), "hat_vater", "Hans")
    retire(nova, [f"note:{note.pk}", f"fact:{fact.pk}"])
    [entry] = curator.page("changes/").context["entries"]
    captions = {" ".join(line.caption.text.split()) for line in entry.lines}
    assert captions == {"Fest: Aufgaben – Schild", "Anna’s father is Hans"}


def test_a_title_counts_only_what_the_reader_may_see(nova):
    retire(nova, [f"lzg:{node().pk}", f"note:{novaberg.note().pk}"])
    assert "Retired a memory" in signed_in("a", "meister/nova:viewer").page("changes/").text


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"actor": "Curator"}, ["retired"]),
        ({"kind": "Bound"}, ["bound"]),
        ({"kind": "undo"}, ["undone"]),
        ({"memory": "100% anna"}, ["undone", "bound"]),
        ({"memory": "1_0"}, []),
        ({"memory": "hans", "actor": "operator"}, []),
        ({"memory": "kzg:5", "kind": ""}, ["undone", "bound"]),
        ({"memory": "lzg:0"}, []),
    ],
)
def test_the_journal_is_filtered(curator, nova, query, expected):
    hashed = novaberg.short_term("Anna gibt 100%", key="kzg:meister:nova:5")
    made = {"bound": bind(nova, [hashed.ref], Binding(add_themes=["Essen"])).change_id}
    novaberg.promote(hashed)
    retirement = curator.api("post", "retirements/", {"refs": [f"lzg:{node('Hans').pk}"]})
    made |= {"retired": retirement.json()["change"], "undone": undo(nova, made["bound"]).change_id}
    ids = [made[name] for name in expected]
    assert [row["id"] for row in curator.api("get", "changes/", query).json()["results"]] == ids
    assert [row.change.pk for row in curator.page("changes/", query).context["entries"]] == ids


def test_the_list_takes_no_more_queries_as_it_grows(curator, nova):
    def grow():
        retire(nova, [f"lzg:{node().pk}"], "false")

    assert_steady_queries(grow, lambda: curator.page("changes/"))
