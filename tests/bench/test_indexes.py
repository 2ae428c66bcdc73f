from io import StringIO

import pytest
from django.core.management import call_command

from memory.stores import indexes
from novaberg_admin.database import fetch
from novaberg_admin.errors import Forbidden
from tests import novaberg


def run(option):
    call_command("indexes", option, stdout=(output := StringIO()))
    return output.getvalue()


def catalogue():
    return set(fetch("SELECT indexdef FROM pg_indexes"))


@pytest.fixture(autouse=True)
def _leave_none(stores):
    yield
    for name in indexes.present():
        indexes.drop(name)


def test_creating_changes_no_result_and_dropping_leaves_no_trace(curator):
    novaberg.node("Die Gärten der Müllers")
    novaberg.short_term("Im Garten von Herrn Mueller")
    novaberg.node("Etwas anderes")
    before, found = catalogue(), curator.refs(q="garten müller")

    assert "[1/" in run("--create")
    added = catalogue() - before
    assert len(added) == len(indexes.wanted())
    assert not [sql for (sql,) in added if "embedding" in sql or "UNIQUE" in sql]
    fetch("SET enable_seqscan = off")
    try:
        assert curator.refs(q="garten müller") == found
    finally:
        fetch("RESET enable_seqscan")
    assert len(found) == 2
    assert "[1/" not in run("--create")

    run("--drop")
    assert catalogue() == before
    assert fetch("SHOW lock_timeout") == [("300ms",)]


def test_an_interrupted_build_is_done_again():
    run("--create")
    name = indexes.wanted()[0].definition.name
    fetch("UPDATE pg_index SET indisvalid = false WHERE indexrelid = %s::regclass", [name])
    assert f"[1/1] {name}" in run("--create")
    assert all(indexes.present().values())


def test_an_index_of_an_earlier_release_is_removed():
    fetch(f"CREATE INDEX {indexes.PREFIX}node_words ON lzg_knoten USING gin (inhalt gin_trgm_ops)")
    assert "superfluous" in indexes.advice()
    assert f"Removing {indexes.PREFIX}node_words" in run("--create")
    assert "in place" in indexes.advice()


def test_the_advice_follows_the_size(monkeypatch):
    novaberg.node()
    assert "aren't needed" in indexes.advice()
    monkeypatch.setattr(indexes, "HELPFUL_FROM_NODES", 1)
    assert "indexes --create" in indexes.advice()
    run("--create")
    assert "in place" in indexes.advice()


def test_a_read_only_installation_builds_none(settings):
    settings.READ_ONLY = True
    with pytest.raises(Forbidden):
        run("--create")
    assert indexes.present() == {}
