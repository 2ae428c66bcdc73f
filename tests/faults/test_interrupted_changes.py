"""A change that spans both stores is whole or absent, whatever interrupts it."""

import signal
import subprocess
import sys

import pytest
from django.db import OperationalError, connections

from memory.binding.actions import Binding, bind
from memory.stores import hashes
from memory.stores.sync import sync
from novaberg_admin.errors import Unavailable
from novaberg_admin.journal.models import Change, PendingWrite
from tests import novaberg
from tests.processes import ROOT, Instance, attached, eventually


class Both:
    def __init__(self):
        self.node, self.entry = novaberg.node(themes=["Alt"]), novaberg.short_term(themen="Alt")
        self.refs = [f"lzg:{self.node.pk}", self.entry.ref]

    def die(self, when, what="bind"):
        dying = [sys.executable, "-m", "tests.faults.dying", when, what, *self.refs]
        assert subprocess.run(dying, cwd=ROOT).returncode == -signal.SIGKILL

    def state(self):
        assert not PendingWrite.objects.exists()
        assert novaberg.redis().ttl(self.entry.key) > 0
        themes = ", ".join(novaberg.fresh(self.node).themes)
        return themes, self.entry["themen"], Change.objects.count()


ABSENT, WHOLE = ("Alt", "Alt", 0), ("Alt, Neu", "Alt, Neu", 1)


@pytest.fixture
def both(stores):
    return Both()


def after_redis(monkeypatch, mishap):
    def write(*arguments, real=hashes.write):
        monkeypatch.undo()
        real(*arguments)
        mishap()

    monkeypatch.setattr(hashes, "write", write)


@pytest.mark.parametrize(("when", "outcome"), [("before-redis", ABSENT), ("after-commit", WHOLE)])
def test_killed_at_either_end(both, when, outcome):
    both.die(when)
    sync()
    assert both.state() == outcome


def test_killed_between_the_stores_and_started_again(both):
    both.die("after-redis")
    assert both.entry["themen"] == "Alt, Neu"
    novaberg.redis().hset(both.entry.key, "themen", "Alt, Neu, Von Novaberg")
    with Instance(**attached()):
        eventually(lambda: not PendingWrite.objects.exists())
    assert both.state() == ("Alt", "Alt, Von Novaberg", 0)


def test_a_killed_retirement_comes_back_before_the_next_change(both, nova):
    both.die("after-redis", "retire")
    assert not novaberg.redis().exists(both.entry.key)
    bind(nova, both.refs, Binding(add_themes=["Neu"]))
    assert both.state() == WHOLE
    assert novaberg.fresh(both.node).active


def test_read_only_mode_leaves_the_repair_to_a_writer(both, settings):
    both.die("after-redis")
    settings.READ_ONLY = True
    sync()
    assert both.entry["themen"] == "Alt, Neu"
    settings.READ_ONLY = False
    sync()
    assert both.state() == ABSENT


def test_postgres_crashes_between_the_stores(both, nova, stores, monkeypatch):
    after_redis(monkeypatch, lambda: stores.postgres.stop(signal.SIGQUIT))
    try:
        with pytest.raises(OperationalError):
            bind(nova, both.refs, Binding(add_themes=["Neu"]))
    finally:
        stores.postgres.start()
        connections.close_all()
    sync()
    assert both.state() == ABSENT


def test_redis_writes_and_dies_before_it_answers(both, nova, stores, monkeypatch):
    def lose_the_answer():
        stores.redis.stop(signal.SIGKILL)
        hashes.digests()

    after_redis(monkeypatch, lose_the_answer)
    try:
        with pytest.raises(Unavailable):
            bind(nova, both.refs, Binding(add_themes=["Neu"]))
    finally:
        stores.redis.start()
    assert both.entry["themen"] == "Alt, Neu"
    sync()
    assert both.state() == ABSENT


def test_a_full_redis_refuses_the_whole_change(both, nova):
    novaberg.redis().config_set("maxmemory", 1)
    try:
        with pytest.raises(Unavailable):
            bind(nova, both.refs, Binding(add_themes=["Neu"]))
    finally:
        novaberg.redis().config_set("maxmemory", 0)
    sync()
    assert both.state() == ABSENT
