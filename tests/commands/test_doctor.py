from io import StringIO

from django.conf import settings
from django.core.management import call_command
from psycopg.conninfo import make_conninfo

from tests import novaberg
from tests.processes import command


def test_fill_rates(stores):
    anna = novaberg.entity()
    novaberg.one_of_each(anna, novaberg.entry())
    novaberg.node(themes=["Garten"])
    novaberg.node(active=False)
    output = StringIO()
    call_command("doctor", stdout=output)
    lines = [" ".join(line.split()) for line in output.getvalue().splitlines()]
    assert "ok lzg 2 entity 50% time 50% theme 50%" in lines
    assert "ok kzg 1 entity 100% time 100% theme 0%" in lines
    assert "ok fact 1 entity 100% time 100%" in lines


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
