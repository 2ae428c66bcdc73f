import random
import threading
import time

import pytest
from django.db import connections
from hypothesis import given
from hypothesis import strategies as st

from memory.binding.actions import Binding, bind
from memory.stores import codec, hashes
from memory.stores.forgetting import forget_expired
from memory.stores.models import ShortTermEntry
from memory.stores.sync import sync
from novaberg_admin.database import fetch
from novaberg_admin.journal.undo import undo
from novaberg_admin.models import Change, PendingWrite
from tests import novaberg
from tests.novaberg import redis, short_term
from tests.people import signed_in


def test_a_sync_follows_writes_changes_and_expiry(curator):
    entry = short_term("Anna ruft an", themen="Garten, Geburtstag von Anna")
    assert curator.refs(theme="geburtstag von anna") == [entry.ref]
    redis().hset(entry.key, "themen", "Wetter")
    sync()
    assert (curator.refs(theme="Garten"), curator.refs(theme="Wetter")) == ([], [entry.ref])
    redis().pexpire(entry.key, 400)
    sync()
    time.sleep(0.45)
    assert curator.refs() == []
    sync()
    assert not ShortTermEntry.objects.exists()


@pytest.mark.parametrize(
    ("key", "user_id", "character_id", "owner"),
    [
        ("kzg:meister:nova:1", None, None, ("meister", "nova")),
        ("kzg:meister:nova:1", "meister", "aria", ("meister", "aria")),
        ("kzg:meister:nova:1", "gast", None, ("", "")),
        ("kzg:meister:x:nova:1", None, None, ("", "")),
        ("kzg:meister:1", None, None, ("", "")),
        ("kzg:m*:[x]:nova:1", "m*:[x]", "nova", ("m*:[x]", "nova")),
    ],
)
def test_the_hashs_own_pair_counts_before_its_key(stores, key, user_id, character_id, owner):
    short_term(key=key, user_id=user_id, character_id=character_id)
    assert list(ShortTermEntry.objects.values_list("user_id", "character_id")) == [owner]


def test_another_pairs_hash_under_our_key_cannot_be_written(stores):
    entry = short_term(key="kzg:meister:nova:5", character_id="aria")
    curator = signed_in("c", "meister/nova:curator")
    response = curator.api("post", "bindings/", {"refs": ["kzg:5"], "add_themes": ["Garten"]})
    assert (response.status_code, entry["themen"]) == (404, "")


def test_foreign_and_malformed_keys_do_not_stop_a_sync(curator):
    redis().set("kzg:meister:nova:7", "no hash")
    for key in b"kzg:meister:nova:x", b"kzg:\xff:nova:1", b"kzg:a\0:b:1", b"kzg:a:b:" + b"9" * 30:
        redis().hset(key, "inhalt", "x")
    entry = short_term(
        b"kaputt \xff\0", arousal="nan", erstellt_am="1e99", entitaet_ids="1,x,,1e40"
    )
    assert curator.refs() == [entry.ref]


@given(
    st.lists(
        st.none() | st.binary(max_size=12) | st.floats().map(lambda f: repr(f).encode()),
        min_size=len(codec.FIELDS),
        max_size=len(codec.FIELDS),
    )
)
def test_any_hash_decodes_to_magnets_that_survive_encoding(values):
    stored = dict(zip(codec.FIELDS, values, strict=True))
    row = codec.decode("kzg:a:b:1", stored, -1)
    again = codec.decode("kzg:a:b:1", stored | codec.encode(row, stored), -1)
    regular = codec.encode(row, {codec.THEMES: None})
    assert stored | regular | codec.encode_raw(codec.raw_values(row, stored)) == stored
    for name in "entity_ids", "anchor_id", "broken_anchor", "themes":
        assert again[name] == row[name]


def test_binding_writes_novabergs_spelling_and_keeps_the_ttl(nova):
    anna, hans, appointment = novaberg.entity(), novaberg.entity("Hans"), novaberg.entry()
    entry = short_term(entitaet_ids=anna.pk, themen="Garten", embedding=novaberg.vector(1))
    expiry, embedding = redis().pexpiretime(entry.key), redis().hget(entry.key, "embedding")
    bind(nova, [entry.ref], Binding([hans.pk], add_themes=["Wetter"], time=appointment.pk))
    assert entry["entitaet_ids"] == f"{anna.pk},{hans.pk}"
    assert (entry["themen"], entry["timeline_id"]) == ("Garten, Wetter", str(appointment.pk))
    bind(nova, [entry.ref], Binding(remove_entities=[anna.pk, hans.pk], time=None))
    assert (entry["entitaet_ids"], entry["timeline_id"]) == ("", None)
    assert redis().pexpiretime(entry.key) == expiry
    assert redis().hget(entry.key, "embedding") == embedding
    assert not PendingWrite.objects.exists()


def test_an_entry_that_expired_unseen_is_refused_and_leaves_no_stub(curator):
    node, entry = novaberg.node(), short_term()
    redis().delete(entry.key)
    asked = {"refs": [f"lzg:{node.pk}", entry.ref], "add_themes": ["Garten"]}
    response = curator.api("post", "bindings/", asked)
    assert response.status_code == 404
    assert "expired" in response.json()["detail"]
    assert (redis().dbsize(), novaberg.fresh(node).themes, Change.objects.count()) == (0, [], 0)


def test_a_write_by_novaberg_between_our_read_and_write_is_kept(nova, monkeypatch):
    entry, write = short_term(), hashes.write

    def overtaken(*arguments):
        monkeypatch.undo()
        redis().hset(entry.key, "themen", "Wetter")
        write(*arguments)

    monkeypatch.setattr(hashes, "write", overtaken)
    bind(nova, [entry.ref], Binding(add_themes=["Garten"]))
    assert entry["themen"] == "Wetter, Garten"
    assert (Change.objects.count(), PendingWrite.objects.count()) == (1, 0)


def test_a_failure_after_redis_was_written_takes_that_back(nova, monkeypatch):
    node, entry, write = novaberg.node(), short_term(themen="Wetter ,"), hashes.write

    def crash(*arguments):
        monkeypatch.undo()
        write(*arguments)
        raise RuntimeError

    monkeypatch.setattr(hashes, "write", crash)
    with pytest.raises(RuntimeError):
        bind(nova, [entry.ref, f"lzg:{node.pk}"], Binding(add_themes=["Garten"]))
    assert (entry["themen"], novaberg.fresh(node).themes) == ("Wetter ,", [])
    assert (Change.objects.count(), PendingWrite.objects.count()) == (0, 0)


def test_a_poll_in_flight_does_not_undo_our_write(curator, nova, monkeypatch):
    entry, scan = short_term(), hashes.digests
    redis().hset(entry.key, "salienz", "0.9")

    def write():
        bind(nova, [entry.ref], Binding(add_themes=["Garten"]))
        connections.close_all()

    def scan_then_write():
        found = scan()
        (writer := threading.Thread(target=write)).start()
        writer.join()
        return found

    monkeypatch.setattr(hashes, "digests", scan_then_write)
    sync()
    assert curator.refs(theme="Garten") == [entry.ref]


def test_retiring_renames_the_hash_and_restoring_renames_it_back(curator):
    entry = short_term()
    expiry = redis().pexpiretime(entry.key)
    curator.api("post", "retirements/", {"refs": [entry.ref]})
    assert list(redis().scan_iter()) == [f"novaberg_admin:retired:{entry.key}".encode()]
    redis().hset(entry.key, "haeufigkeit", 2)
    sync()
    assert (curator.refs(), curator.refs(state="retired")) == ([], [entry.ref])
    curator.api("post", "restorations/", {"refs": [entry.ref]})
    assert list(redis().scan_iter()) == [entry.key.encode()]
    assert (curator.refs(), redis().pexpiretime(entry.key)) == ([entry.ref], expiry)


@pytest.mark.parametrize("aimed_at", ["hash", "node"])
def test_twins_show_once_and_are_both_written(curator, aimed_at):
    entry = short_term()
    node = novaberg.promote(entry, keep_hash=True)
    ref = f"lzg:{node.pk}"
    assert curator.refs() == [ref]
    assert curator.api("get", "facets/").json()["total"] == 1
    assert curator.api("get", f"memories/{entry.ref}/").json()["ref"] == ref
    aim = [entry.ref if aimed_at == "hash" else ref]
    curator.api("post", "bindings/", {"refs": aim, "add_themes": ["Garten"]})
    assert (entry["themen"], novaberg.fresh(node).themes) == ("Garten", ["Garten"])
    curator.api("post", "retirements/", {"refs": aim})
    assert not redis().exists(entry.key)
    assert curator.refs(state="retired") == [ref]


def test_a_binding_aimed_at_a_promoted_hash_goes_to_its_node(curator):
    entry = short_term()
    node = novaberg.promote(entry)
    curator.api("post", "bindings/", {"refs": [entry.ref], "add_themes": ["Garten"]})
    assert (novaberg.fresh(node).themes, redis().dbsize()) == (["Garten"], 0)


def all_of_ours():
    tables = fetch("SELECT tablename FROM pg_tables WHERE schemaname = 'novaberg_admin'")
    return str([fetch(f"SELECT t::text FROM {table} t") for (table,) in tables])


def test_nothing_of_ours_keeps_an_expired_entrys_words(curator):
    entry, staying = short_term("Geheim eins", themen="Geheim zwei , B"), short_term("Offen")
    curator.api("post", "bindings/", {"refs": [entry.ref, staying.ref], "add_themes": ["Garten"]})
    made = curator.api("patch", f"memories/{entry.ref}/", {"text": "Geheim drei"}).json()["change"]
    edits = {entry.key: [{"text": "Geheim vier"}, {"text": "Geheim fünf"}]}
    forget_expired()
    assert "Geheim eins" in curator.page("changes/").text
    redis().delete(entry.key)
    sync()
    PendingWrite.objects.create(user_id="meister", table="kzg", edits=edits)
    forget_expired()
    assert "Geheim" not in all_of_ours()
    assert b"Geheim".hex() not in all_of_ours()
    assert "Geheim" not in curator.page("changes/").text
    assert "expired" in curator.api("post", f"changes/{made}/undo/").json()["detail"]
    undone = curator.api("post", f"changes/{made - 1}/undo/").json()
    assert (staying["themen"], [row["ref"] for row in undone["left_out"]]) == ("", [entry.ref])


def test_an_empty_projection_or_a_promotion_is_no_expiry(nova):
    entries = [short_term(themen="Alt"), short_term(themen="Alt")]
    made = bind(nova, [entry.ref for entry in entries], Binding(add_themes=["Garten"]))
    node = novaberg.promote(entries[0])
    ShortTermEntry.objects.all().delete()
    forget_expired()
    assert not undo(nova, made.change_id).left_out
    assert (novaberg.fresh(node).themes, entries[1]["themen"]) == (["Alt"], "Alt")


@pytest.mark.parametrize("field", ["themen", "turn_id", "user_id"])
def test_an_overlong_field_stops_nothing_and_survives_a_binding(nova, field):
    overlong = random.Random(1).randbytes(3000).hex()
    entry = short_term(key="kzg:meister:nova:1", **{field: overlong})
    assert ShortTermEntry.objects.get().flaw == ("theme" if field == "themen" else "")
    if field != "user_id":
        bind(nova, [entry.ref], Binding(add_themes=["Garten"]))
    assert entry[field].removesuffix(", Garten") == overlong


def test_without_a_redis_url_the_store_is_absent_with_a_notice(curator, settings):
    entry, node = short_term(), novaberg.node()
    settings.REDIS_URL = ""
    assert curator.refs() == [f"lzg:{node.pk}"]
    assert "REDIS_URL" in curator.page("memories/").text
    assert "REDIS_URL" in curator.api("get", "memories/").json()["notice"]
    for ref, status in (entry.ref, 503), (f"lzg:{node.pk}", 200):
        response = curator.api("post", "bindings/", {"refs": [ref], "add_themes": ["Garten"]})
        assert response.status_code == status
