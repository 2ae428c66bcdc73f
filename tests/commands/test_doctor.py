from io import StringIO

from django.conf import settings
from django.core.management import call_command
from psycopg.conninfo import make_conninfo

from memory.runtime.following import follow
from memory.stores.models import ShortTermEntry
from novaberg_admin.jobs.models import Failure
from tests import novaberg
from tests.processes import command


def report():
    call_command("doctor", stdout=(output := StringIO()))
    return [" ".join(line.split()) for line in output.getvalue().splitlines()]


def test_fill_rates(stores):
    anna = novaberg.entity()
    novaberg.one_of_each(anna, novaberg.entry())
    novaberg.node(themes=["Garten"])
    novaberg.node(active=False)
    lines = report()
    assert "ok lzg 2 entity 50% time 50% theme 50%" in lines
    assert "ok kzg 1 entity 100% time 100% theme 0%" in lines
    assert "ok fact 1 entity 100% time 100%" in lines


def test_it_counts_what_redis_holds_now_and_keeps_no_copy(stores):
    novaberg.redis().delete(novaberg.short_term(entitaet_ids="7").key)
    novaberg.short_term(entitaet_ids="987654321", synced=False)
    novaberg.node()
    assert "note meister/nova dangling-entities 1" in report()
    assert not ShortTermEntry.objects.exists()


def test_it_names_a_failing_routine_and_malformed_keys(stores):
    Failure.objects.create(routine=follow.name, reason="KeyError")
    novaberg.redis().hset(b"kzg:\xff:nova:1", "inhalt", "x")
    warnings = " ".join(line for line in report() if line.startswith("warning"))
    assert "Following short-term memory has failed since" in warnings
    assert "their key is malformed: 1" in warnings


def test_it_describes_a_database_that_we_never_migrated(untouched):
    novaberg.node(entity_ids=[1])
    connection, url = untouched()
    connection.execute("""
        DROP TABLE sachlage_eigenschaft;
        ALTER TABLE timeline DROP nachfolger_id, ADD ort text NOT NULL, ADD farbe text
    """)
    result = command("doctor", POSTGRES_URL=url)
    assert result.returncode == 0, result.stderr
    for finding in [
        "will set up our schema",
        "REDIS_URL isn't set",
        "sachlage_eigenschaft is absent",
        "timeline.nachfolger_id is absent",
        "timeline.ort is new and required",
        "timeline.farbe is new to us",
        "entity 100%",
        "dangling-entities",
    ]:
        assert finding in result.stdout
    assert connection.execute("SELECT to_regnamespace('novaberg_admin')").fetchone() == (None,)

    connection.execute("ALTER TABLE lzg_knoten DROP themen")
    result = command("doctor", POSTGRES_URL=url)
    assert result.returncode == 1
    assert result.stderr == "The dashboard can't run here. lzg_knoten.themen is missing.\n"


def test_another_database_is_unusable(stores):
    result = command("doctor", POSTGRES_URL=make_conninfo(settings.POSTGRES_URL, dbname="postgres"))
    assert result.returncode == 1
    assert "None of Novaberg's tables" in result.stderr
