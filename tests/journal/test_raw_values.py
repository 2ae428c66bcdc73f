"""An undo puts back what was stored, however irregular that was."""

from functools import partial

import pytest

from memory.binding.actions import Binding, bind, reword
from novaberg_admin.database import fetch
from novaberg_admin.journal.models import Item
from novaberg_admin.journal.undo import redo, undo
from tests import novaberg
from tests.checks import assert_round_trip
from tests.novaberg import entity, entry, redis, short_term


def test_null_arrays_come_back(nova):
    refs = [f"note:{novaberg.note().pk}", f"timeline:{entry().pk}"]
    binding = Binding([entity().pk], add_themes=["Garten"])
    arrays = "SELECT n.themen, n.entitaet_ids, t.themen, t.entitaet_ids FROM notizen n, timeline t"
    done = assert_round_trip(nova, lambda: bind(nova, refs, binding), lambda: fetch(arrays))
    undo(nova, done.change_id)
    assert fetch(arrays) == [(None,) * 4]


@pytest.mark.parametrize(
    "fields",
    [
        {"themen": "A , B", "entitaet_ids": "7,abc", "timeline_id": "7.0"},
        {"themen": None, "entitaet_ids": None, "timeline_id": None},
        {"themen": b'\xff\xfe"\\,\0B,,', "entitaet_ids": b" 7, \xc3", "timeline_id": b"\xff"},
    ],
)
def test_a_hash_comes_back_byte_for_byte(nova, fields):
    hashed = short_term(b" Alt \xe4\0\n", **fields)
    binding = Binding([entity().pk], add_themes=["Gärten"], time=entry().pk)
    stored = partial(redis().hgetall, hashed.key)
    before = stored()
    bound = assert_round_trip(nova, lambda: bind(nova, [hashed.ref], binding), stored)
    reworded = assert_round_trip(nova, lambda: reword(nova, hashed.ref, "Neu"), stored)
    undo(nova, bound.change_id)
    undo(nova, reworded.change_id)
    assert stored() == before


def test_a_binding_keeps_the_bytes_of_other_themes(nova):
    hashed = short_term(themen=b"K\xe4se")
    bind(nova, [hashed.ref], Binding(add_themes=["Brot"]))
    assert redis().hget(hashed.key, "themen") == b"K\xe4se, Brot"


def test_a_raw_value_gives_way_to_what_novaberg_added_since(nova):
    hashed = short_term(themen="A , B")
    made = bind(nova, [hashed.ref], Binding(add_themes=["C"]))
    redis().hset(hashed.key, "themen", "A, B, C, D")
    undo(nova, made.change_id)
    assert hashed["themen"] == "A, B, D"


def test_an_entry_without_raw_values_is_still_undone(nova):
    note = novaberg.note()
    made = bind(nova, [f"note:{note.pk}"], Binding(add_themes=["C"]))
    Item.objects.update(raw=None)
    undo(nova, made.change_id)
    assert novaberg.fresh(note).themes == []
    redo(nova, made.change_id)
    assert novaberg.fresh(note).themes == ["C"]


@pytest.mark.parametrize("time", ["infinity", "-infinity", "0001-01-01Z", "9999-12-31 23:59Z"])
def test_a_time_beyond_the_bounds_comes_back(curator, time):
    note = novaberg.note()
    fetch("UPDATE notizen SET wiedervorlage_am = %s", [time])
    done = curator.api("patch", f"reminders/note:{note.pk}/", {"follow_up_at": None})
    made = done.json()["change"]
    assert fetch("SELECT wiedervorlage_am FROM notizen") == [(None,)]
    curator.api("post", f"changes/{made}/undo/")
    assert fetch("SELECT wiedervorlage_am = %s FROM notizen", [time]) == [(True,)]
