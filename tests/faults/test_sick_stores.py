"""Stores that are there, and still don't do what they should."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from random import Random
from types import SimpleNamespace

import pytest
from psycopg.conninfo import make_conninfo

from memory.runtime import following
from memory.stores import hashes
from memory.stores.models import ShortTermEntry
from novaberg_admin.database import fetch
from novaberg_admin.embedded.files import is_root
from tests import novaberg
from tests.processes import Instance, Visitor, attached, command, eventually, is_listening

PGBOUNCER = shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")
MISSING = "Short-term memory is missing"


@contextmanager
def frozen(*pids):
    try:
        for pid in pids:
            os.kill(pid, signal.SIGSTOP)
        yield
    finally:
        for pid in pids:
            os.kill(pid, signal.SIGCONT)


@contextmanager
def unable_to_save(server):
    client, obstacle = novaberg.redis(), server.folder / "dump.rdb"
    obstacle.mkdir()
    client.config_set("save", "3600 1")
    client.bgsave()
    try:
        yield "can't save"
    finally:
        client.config_set("save", "")
        obstacle.rmdir()


@contextmanager
def denying_ping(server):
    client = novaberg.redis()
    client.execute_command("ACL SETUSER default -ping")
    try:
        yield "denies access"
    finally:
        client.execute_command("ACL SETUSER default +@all")


@contextmanager
def frozen_redis(server):
    with frozen(server.child.pid):
        yield "can't be reached"


@pytest.mark.parametrize("sickness", [unable_to_save, denying_ping, frozen_redis])
def test_a_sick_redis_counts_as_away(curator, stores, sickness, monkeypatch):
    node, entry = novaberg.node(), novaberg.short_term()
    binding = {"refs": [entry.ref], "add_themes": ["Garten"]}
    monkeypatch.setattr(hashes, "PING_SECONDS", 0)
    with sickness(stores.redis) as cause:
        assert cause in eventually(hashes.notice)
        assert curator.api("post", "bindings/", binding).status_code == 503
        following.follow.run_and_record()
        assert MISSING in curator.page("memories/").text
        assert curator.refs() == [f"lzg:{node.pk}"]
    eventually(lambda: not hashes.notice())
    following.follow.run_and_record()
    assert curator.api("post", "bindings/", binding).status_code == 200
    assert "failing" not in curator.page("memories/").text


def test_bad_hashes_stop_neither_the_sync_nor_a_change(curator):
    long = Random(1).randbytes(3200).hex()
    for number, field in enumerate(["themen", "turn_id", "user_id", "character_id"]):
        novaberg.short_term(synced=False, key=f"kzg:a:b:{number}", **{field: long})
    for key in b"kzg:\xff:nova:1", f"kzg:{long}:nova:1":
        novaberg.redis().hset(key, "inhalt", "x")
    sound = novaberg.short_term(synced=False)
    following.follow.run_and_record()
    assert set(curator.refs()) == {sound.ref, "kzg:0", "kzg:1"}
    binding = {"refs": [sound.ref], "add_themes": ["Garten"]}
    assert curator.api("post", "bindings/", binding).status_code == 200


def test_an_entry_that_postgres_refuses_is_left_out_and_reported(curator, monkeypatch):
    rests = []
    clock = SimpleNamespace(monotonic=time.monotonic, sleep=rests.append)
    monkeypatch.setattr(following, "time", clock)
    entries = [novaberg.short_term(text, synced=False) for text in ("Gut", "Schlecht", "Auch gut")]
    table = ShortTermEntry._meta.db_table
    fetch(f"ALTER TABLE {table} ADD CONSTRAINT picky CHECK (text <> 'Schlecht')")
    try:
        following.follow.run_and_record()
    finally:
        fetch(f"ALTER TABLE {table} DROP CONSTRAINT picky")
    assert set(curator.refs()) == {entries[0].ref, entries[2].ref}
    assert "entries are malformed" in curator.page("jobs/").text
    assert rests, "Redis is spared in such a round too"


def test_an_unasked_worker_follows_keys_and_the_next_request_follows_the_rest(curator, monkeypatch):
    changed, gone = novaberg.short_term("Alt"), novaberg.short_term("Weg")
    fetch("SELECT setval(%s, 1), setval(%s, 1)", [following.ASKED, following.COMPARED])
    monkeypatch.setattr(following, "_trusted_until", 0)

    def texts():
        return set(ShortTermEntry.objects.values_list("text", flat=True))

    novaberg.redis().hset(changed.key, "inhalt", "Geändert")
    novaberg.redis().delete(gone.key)
    novaberg.short_term("Neu", synced=False)
    following.before_request("/healthz")
    following.follow()
    assert texts() == {"Alt", "Neu"}
    following.before_request("/p/meister/nova/")
    assert texts() == {"Geändert", "Neu"}
    novaberg.redis().hset(changed.key, "inhalt", "Wieder")
    following.follow()
    assert texts() == {"Wieder", "Neu"}


def test_a_frozen_postgres_is_refused_and_a_slow_statement_is_not(stores):
    novaberg.node("Anna mag Tee.")
    with Instance(**attached()) as instance:
        curator, page = Visitor(), f"{instance.url}/p/meister/nova/memories/"
        curator.ask(instance.link)
        assert curator.ask(page).status == 200
        fetch("SELECT pg_sleep(3)")
        backends = fetch("SELECT pid FROM pg_stat_activity WHERE backend_type = 'client backend'")
        with frozen(stores.postgres.child.pid, *(pid for (pid,) in backends)):
            answer = curator.ask(page)
            assert (answer.status, "be reached" in answer.text) == (503, True)
        eventually(lambda: "Anna mag Tee." in curator.ask(page).text)


def test_a_full_disk_is_named(curator, alter):
    node = novaberg.node()
    alter("""
        CREATE FUNCTION pg_temp.no_room() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN RAISE disk_full; END';
        CREATE TRIGGER no_room BEFORE UPDATE ON lzg_knoten EXECUTE FUNCTION pg_temp.no_room()
    """)
    answer = curator.api("post", "bindings/", {"refs": [f"lzg:{node.pk}"], "add_themes": ["Tee"]})
    assert (answer.status_code, "disk is full" in answer.json()["detail"]) == (503, True)


def outside_our_schema(connection):
    return connection.execute("""
        SELECT oid FROM pg_class WHERE relnamespace = 'public'::regnamespace UNION
        SELECT oid FROM pg_proc WHERE pronamespace = 'public'::regnamespace UNION
        SELECT oid FROM pg_type WHERE typnamespace = 'public'::regnamespace ORDER BY 1
    """).fetchall()


@contextmanager
def pgbouncer(postgres):
    """With its default settings. As root it runs as PostgreSQL does: see `embedded.servers`."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (postgres.folder / "pgbouncer.ini").write_text(
        "[databases]\n* = host=/proc/self/cwd user=novaberg\n[pgbouncer]\nauth_type = any\n"
        f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
    )
    user = "nobody" if is_root() else None
    with subprocess.Popen(
        [PGBOUNCER, "-q", "pgbouncer.ini"], cwd=postgres.folder, user=user
    ) as pooler:
        try:
            eventually(lambda: is_listening(port))
            yield port
        finally:
            pooler.kill()


@pytest.mark.skipif(not PGBOUNCER, reason="PgBouncer isn't installed.")
def test_it_works_through_pgbouncer_in_session_mode(stores, untouched):
    node = novaberg.node()
    owner, url = untouched()
    before = outside_our_schema(owner)
    with pgbouncer(stores.postgres) as port:
        variables = {"POSTGRES_URL": make_conninfo(url, host="127.0.0.1", port=port)}
        with Instance(**variables) as instance:
            script = Visitor(command("token", "admin", **variables).stdout.strip())
            binding = {"refs": [f"lzg:{node.pk}"], "add_themes": ["Garten"]}
            answer = script.ask(f"{instance.url}/api/v1/pairs/meister/nova/bindings/", binding)
            assert answer.status == 200
            workers = "SELECT FROM novaberg_admin.procrastinate_workers"
            eventually(lambda: owner.execute(workers).rowcount)
            assert "Traceback" not in instance.output
    assert outside_our_schema(owner) == before


def test_nothing_is_created_where_the_role_may_not_use_our_schema(untouched):
    owner, url = untouched()
    owner.execute("""
        CREATE ROLE stranger LOGIN; CREATE SCHEMA novaberg_admin;
        GRANT ALL ON SCHEMA public TO stranger
    """)
    try:
        before = outside_our_schema(owner)
        result = command("migrate", POSTGRES_URL=make_conninfo(url, user="stranger"))
        assert result.stderr.startswith("New tables wouldn't go into the schema")
        assert outside_our_schema(owner) == before
    finally:
        owner.execute("DROP OWNED BY stranger CASCADE; DROP ROLE stranger")
