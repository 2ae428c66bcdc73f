import time

from novaberg_admin import probe
from novaberg_admin.database import fetch
from tests import novaberg
from tests.people import signed_in

JUNE = {"start": "2026-06-03", "precision": "day"}


def bind(client, ref, **magnets):
    return client.api("post", "bindings/", {"refs": [ref], **magnets})


def test_august_lists_and_binds_the_stores_that_it_has(curator, alter):
    anna = novaberg.entity()
    refs = novaberg.one_of_each(anna)
    alter(novaberg.BACK_TO_AUGUST)
    del refs["object"], refs["property"]
    assert set(curator.refs(entity=anna.pk)) == set(refs.values())
    assert bind(curator, refs["lzg"], timeline=JUNE).status_code == 200
    assert curator.refs(**{"from": "2026-06-03", "to": "2026-06-03"}) == [refs["lzg"]]
    assert bind(curator, refs["fact"], timeline=JUNE).status_code == 400
    assert curator.api("post", "retirements/", {"refs": [refs["fact"]]}).status_code == 200


def test_augusts_timeline_is_shared_and_so_needs_every_character(alter):
    entry, node = novaberg.entry(), novaberg.node()
    novaberg.node(character_id="aria")
    alter(novaberg.BACK_TO_AUGUST)
    partial, whole = signed_in("a", "meister/nova:curator"), signed_in("b", "meister/*:viewer")
    assert partial.refs(store="timeline") == []
    assert whole.refs("meister/aria", store="timeline") == [f"timeline:{entry.pk}"]
    assert bind(partial, f"lzg:{node.pk}", timeline=entry.pk).status_code == 400
    assert bind(partial, f"lzg:{node.pk}", timeline=JUNE).status_code == 403


def test_unknown_columns_are_ignored_unless_an_insert_needs_them(curator, alter):
    ref = f"lzg:{novaberg.node().pk}"
    alter("ALTER TABLE lzg_knoten ADD neu text NOT NULL DEFAULT 'x'")
    alter("ALTER TABLE timeline ADD egal int")
    assert bind(curator, ref, timeline=JUNE).status_code == 200
    alter("ALTER TABLE entitaeten ADD pflicht text NOT NULL")
    response = bind(curator, ref, new_entities=["Hans"], add_themes=["Garten"])
    assert response.status_code == 409
    assert "entitaeten.pflicht" in response.json()["detail"]
    assert curator.refs(theme="Garten") == []


def test_a_new_character_column_scopes_notes_without_a_restart(curator, alter, monkeypatch):
    ref = f"note:{novaberg.note().pk}"
    assert curator.refs() == curator.refs("meister/aria") == [ref]
    fetch("ALTER TABLE notizen ADD character_id varchar(50) NOT NULL DEFAULT 'aria'")
    later = time.monotonic() + probe.MAX_AGE + 0.1
    monkeypatch.setattr(probe.time, "monotonic", lambda: later)
    assert (curator.refs(), curator.refs("meister/aria")) == ([], [ref])


def test_our_tables_stay_out_of_novabergs_schema(stores):
    public = {
        name for (name,) in fetch("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    }
    assert public == set(probe.schema().columns)
    crossing = """SELECT conname FROM pg_constraint JOIN pg_class c ON c.oid = confrelid
        WHERE relnamespace <> connamespace"""
    assert fetch(crossing) == []
