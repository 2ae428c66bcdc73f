from contextlib import contextmanager
from importlib import import_module

import pytest
from django.test import override_settings

from memory.binding.actions import Binding, bind, restore, retire, reword
from memory.meaning.routines import renew_edges
from memory.stores import models
from memory.stores.copies import catch_up
from memory.stores.declared import LONG_TERM
from memory.stores.overtaken import carry_on
from novaberg_admin.database import fetch
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.models import Change, Item
from novaberg_admin.journal.undo import undo
from tests import novaberg
from tests.checks import assert_round_trip
from tests.novaberg import fresh, redis, short_term


@contextmanager
def redis_away(tmp_path):
    with override_settings(REDIS_URL=f"unix://{tmp_path}/none.sock"):
        yield


def absorbed_by(node, **fields):
    hashed = short_term(**fields)
    novaberg.insert(models.TurnLink, turn_id="t1", short_term_key=hashed.key, node_id=node.pk)
    return hashed


def is_live(hashed):
    return bool(redis().exists(hashed.key))


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        ("Code\n9020", "Code\n9020"),
        ("Wort\n" * 21, " ".join(["Wort"] * 20) + "..."),
        ("x" * 300, "x" * 197 + "..."),
    ],
)
def test_a_notes_summary_and_search_text_follow_its_text(nova, text, summary):
    note = novaberg.note("Code 4711", summary="Der Code lautet 4711")
    made = reword(nova, f"note:{note.pk}", text)
    finds_old = "SELECT zusammenfassung, suchtext @@ to_tsquery('german', '4711') FROM notizen"
    assert fetch(finds_old) == [(summary, False)]
    undo(nova, made.change_id)
    assert fetch(finds_old) == [("Der Code lautet 4711", True)]


@pytest.mark.parametrize("aimed_at", ["hash", "node"])
def test_a_correction_reaches_both_twins(nova, aimed_at):
    hashed = short_term("Ulm")
    node = novaberg.promote(hashed, keep_hash=True)
    ref = hashed.ref if aimed_at == "hash" else f"lzg:{node.pk}"

    def texts():
        return fresh(node).text, hashed["inhalt"]

    done = assert_round_trip(nova, lambda: reword(nova, ref, "Bremen"), texts)
    assert (texts(), done.headline(nova)) == (("Bremen",) * 2, "Corrected a memory: “Bremen”")


def test_undoing_a_correction_follows_the_entry_into_its_node(nova):
    hashed = short_term("Ulm")
    made = reword(nova, hashed.ref, "Bremen")
    node = novaberg.promote(hashed)
    undo(nova, made.change_id)
    assert fresh(node).text == "Ulm"


@pytest.mark.parametrize("active", [True, False], ids=["active", "faded"])
def test_retiring_takes_along_the_pairs_entries_that_would_revive_the_node(nova, active):
    node = novaberg.node(active=active)
    own, foreign, promoted = (
        absorbed_by(node),
        absorbed_by(node, character_id="aria"),
        absorbed_by(node),
    )
    novaberg.promote(promoted, keep_hash=True)

    def live():
        return list(map(is_live, [own, foreign, promoted]))

    assert_round_trip(nova, lambda: retire(nova, [f"lzg:{node.pk}"]), live)
    assert live() == [False, True, True]


def test_restoring_leaves_an_entry_that_was_retired_for_itself(nova):
    node = novaberg.node()
    along, apart = absorbed_by(node), absorbed_by(node)
    retire(nova, [apart.ref])
    retire(nova, [f"lzg:{node.pk}"])
    restore(nova, [f"lzg:{node.pk}"])
    assert (is_live(along), is_live(apart)) == (True, False)


def test_twins_catch_up_with_what_changed_while_redis_was_away(nova, tmp_path):
    hashed = short_term("Ulm", themen="Alt, Nur hier")
    node = novaberg.promote(hashed, keep_hash=True, themes=["Alt"])
    ref, absorbed = f"lzg:{node.pk}", absorbed_by(node)
    with redis_away(tmp_path):
        changes = [
            bind(nova, [ref], Binding(add_themes=["Neu"], remove_themes=["Alt"])),
            reword(nova, ref, "Bremen"),
            retire(nova, [ref]),
        ]
        assert not catch_up()
    while catch_up():
        pass
    twin = models.ShortTermEntry.objects.get(key=hashed.key)
    assert (twin.text, twin.themes) == ("Bremen", ["Nur hier", "Neu"])
    assert not is_live(hashed)
    assert not is_live(absorbed)
    for done in reversed(changes):
        undo(nova, done.change_id)
    assert (hashed["inhalt"], hashed["themen"], is_live(absorbed)) == ("Ulm", "Nur hier, Alt", True)


def test_twins_catch_up_with_any_action_that_wrote_to_their_nodes(nova, tmp_path):
    hashed = short_term()
    node, anna = novaberg.promote(hashed, keep_hash=True), novaberg.entity()

    @action("")
    def in_two_steps(draft):
        draft.update(LONG_TERM, {node.pk: {"themes": ["Garten"]}})
        draft.update(LONG_TERM, {node.pk: {"entity_ids": [anna.pk]}})

    with redis_away(tmp_path):
        in_two_steps(nova)
    catch_up()
    assert (hashed["themen"], hashed["entitaet_ids"]) == ("Garten", str(anna.pk))


def test_a_change_that_was_undone_while_redis_was_away_leaves_the_twin_alone(nova, tmp_path):
    hashed = short_term()
    node = novaberg.promote(hashed, keep_hash=True)
    with redis_away(tmp_path):
        undo(nova, retire(nova, [f"lzg:{node.pk}"]).change_id)
    while catch_up():
        pass
    assert (is_live(hashed), Change.objects.count()) == (True, 2)


def test_a_summary_catches_up_with_a_correction_that_missed_it(nova):
    note = novaberg.note("4711", summary="4711")
    made = reword(nova, f"note:{note.pk}", "9020")
    Item.objects.filter(after__has_key="summary").delete()
    models.Note.objects.update(summary="4711")
    fetch(import_module("novaberg_admin.migrations.0003_copies_left_behind").MARK)
    catch_up()
    assert fresh(note).summary == "9020"
    undo(nova, made.change_id)
    assert (fresh(note).text, fresh(note).summary) == ("4711", "4711")


def test_catching_up_bars_no_undo_of_an_earlier_change(nova, tmp_path):
    hashed = short_term("Ulm")
    ref = f"lzg:{novaberg.promote(hashed, keep_hash=True).pk}"
    first = reword(nova, ref, "Bremen")
    with redis_away(tmp_path):
        second = reword(nova, ref, "Kiel")
    catch_up()
    undo(nova, second.change_id)
    undo(nova, first.change_id)
    assert hashed["inhalt"] == "Ulm"


def test_a_memory_is_pending_until_its_twin_has_the_change(nova, curator, tmp_path):
    ref = f"lzg:{novaberg.promote(short_term(), keep_hash=True).pk}"
    with redis_away(tmp_path):
        retire(nova, [ref])
        renew_edges()
        assert "short-term twin as it was" in curator.page(f"memories/{ref}/status/").text
    catch_up()
    assert "have reached her" in curator.page(f"memories/{ref}/status/").text


def test_a_correction_reaches_absorbed_entries_of_the_same_words_and_names_the_others(nova):
    node = novaberg.node("Anna wohnt in Ulm.")
    same, other = absorbed_by(node, text=node.text), absorbed_by(node, text="Anna lebt in Ulm.")

    def texts():
        return same["inhalt"], other["inhalt"]

    done = assert_round_trip(nova, lambda: reword(nova, f"lzg:{node.pk}", "In Kiel."), texts)
    assert texts() == ("In Kiel.", "Anna lebt in Ulm.")
    assert [row.ref for row in done.left_out] == [other.ref]


def test_what_promotion_had_read_too_early_reaches_the_node_and_is_undone_there(nova):
    corrected, retired, typed_back = (short_term("Ulm") for _each in range(3))
    changes = [reword(nova, corrected.ref, "Kiel"), retire(nova, [retired.ref])]
    for text in "Kiel", "Ulm":
        reword(nova, typed_back.ref, text)
    nodes = [novaberg.node("Ulm", source_key=h.key) for h in (corrected, retired, typed_back)]

    def states():
        carry_on()
        return [(node.text, node.active) for node in map(fresh, nodes)]

    assert states() == [("Kiel", True), ("Ulm", False), ("Ulm", True)]
    models.Node.objects.update(active=True)
    assert states()[1] == ("Ulm", True), "Only a reason keeps it retired."
    for done in changes:
        undo(nova, done.change_id)
    assert states() == [("Ulm", True)] * 3
