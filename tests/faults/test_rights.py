"""Read-only mode, and the database role of the manual."""

import re

import psycopg
import pytest
from django.conf import settings as django_settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from psycopg.conninfo import make_conninfo

from memory.binding.actions import retire
from novaberg_admin.database import fetch
from novaberg_admin.errors import Forbidden
from novaberg_admin.mirror import mirrors
from tests import novaberg
from tests.people import signed_in
from tests.processes import ROOT, Instance, Visitor, command, eventually
from tests.timeline.clock import calendar
from tests.urls import populate


def everything():
    tables = [fetch(f"SELECT t::text FROM {m._meta.db_table} t ORDER BY id") for m in mirrors()]
    return tables, {key: novaberg.redis().hgetall(key) for key in novaberg.redis().scan_iter()}


def test_read_only_mode_refuses_even_a_superuser(nova, settings):
    world, superuser = populate("Anna mag Tee.", shared=True), signed_in("root", superuser=True)
    before = everything()
    settings.READ_ONLY = True
    for url in world.urls():
        assert superuser.get(url).status_code < 500, url
        for method in "post", "patch", "delete":
            assert getattr(superuser, method)(url).status_code in (403, 405), (method, url)
    with pytest.raises(Forbidden, match="read-only"):
        retire(nova, world.refs[:1])
    assert superuser.refs()
    assert everything() == before


def test_the_role_of_the_manual_suffices_and_can_do_no_more(untouched):
    anna = novaberg.entity()
    refs = novaberg.one_of_each(anna)
    falsehood, _neighbour = novaberg.node(), novaberg.node(entity_ids=[anna.pk])
    owner, url = untouched()
    manual = (ROOT / "docs/attaching.md").read_text()
    owner.execute(re.search(r"```sql\n(CREATE ROLE.*?)```", manual, re.DOTALL)[1])
    url = make_conninfo(url, user="novaberg_admin")
    variables = {"POSTGRES_URL": url, "REDIS_URL": django_settings.REDIS_URL}

    def count(rows):
        return owner.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]

    try:
        owner.execute("REVOKE INSERT, DELETE ON lzg_kanten, lzg_knoten FROM novaberg_admin")
        owner.execute("REVOKE USAGE ON lzg_kanten_id_seq, lzg_knoten_id_seq FROM novaberg_admin")
        with Instance(**variables) as instance:
            script = Visitor(command("token", "admin", **variables).stdout.strip())
            api = f"{instance.url}/api/v1/pairs/meister/nova"
            timed = [ref for store, ref in refs.items() if store not in ("timeline", "object")]
            day = {"start": "2026-05-23", "precision": "day"}
            for path, data in [
                ("bindings/", {"refs": timed, "timeline": day}),
                ("bindings/", {"refs": [refs["object"]], "remove_entities": [anna.pk]}),
                ("bindings/", {"refs": [refs["timeline"]], "new_entities": ["Ben"]}),
                ("retirements/", {"refs": [refs["lzg"], refs["kzg"], refs["fact"]]}),
            ]:
                answer = script.ask(f"{api}/{path}", data)
                assert answer.status == 200, answer.text
            undone = script.ask(f"{api}/changes/{answer.json()['change']}/undo/", {"": ""})
            assert undone.status == 200
            assert len(script.ask(f"{api}/memories/").json()["results"]) == len(refs) + 2

            script.ask(f"{api}/retirements/", {"refs": [f"lzg:{falsehood.pk}"], "reason": "false"})
            owner.execute("UPDATE lzg_knoten SET aktiv = true")
            eventually(lambda: count("lzg_knoten WHERE NOT aktiv"))
            file = SimpleUploadedFile("chor.ics", calendar("SUMMARY:Chor|DTSTART:20310603"))
            imported = script.send(
                f"{api}/timeline/import/",
                encode_multipart(BOUNDARY, {"file": file}),
                MULTIPART_CONTENT,
            )
            assert (imported.status, count("timeline WHERE title = 'Chor'")) == (200, 1)

            assert (count("lzg_kanten"), count("novaberg_admin.jobs_failure")) == (0, 0)
            edges, nodes = re.findall("GRANT INSERT.*", command("doctor", **variables).stdout)
            owner.execute(edges + nodes)
            eventually(lambda: count("lzg_kanten") == 2)
        diagnosis = command("doctor", **variables)
        assert (diagnosis.returncode, "may not" in diagnosis.stdout) == (0, False)

        with psycopg.connect(url, autocommit=True) as guest:
            for statement in [
                "DELETE FROM lzg_knoten",
                "UPDATE lzg_kanten SET gewicht_roh = 0",
                "ALTER TABLE timeline ADD x int",
                "CREATE TABLE public.x ()",
            ]:
                with pytest.raises(psycopg.errors.InsufficientPrivilege):
                    guest.execute(statement)
        strays = "SELECT FROM pg_tables WHERE tableowner = 'novaberg_admin' AND schemaname <> %s"
        assert not owner.execute(strays, [django_settings.OUR_SCHEMA]).fetchall()
    finally:
        owner.execute("DROP OWNED BY novaberg_admin CASCADE; DROP ROLE novaberg_admin")
