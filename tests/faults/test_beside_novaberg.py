import json
import os
import random
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from django.conf import settings
from django.db import connections

from memory.binding.actions import Binding, bind
from memory.query import lookup
from memory.query.filters import Filters
from memory.query.selection import Selection
from memory.stores.models import Node
from memory.stores.sync import sync
from novaberg_admin.errors import Missing
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.models import Change, PendingWrite
from tests import novaberg
from tests.faults import player
from tests.processes import ROOT
from timeline.models import Entry

CHANGES = int(os.environ.get("CHANGES_BESIDE_NOVABERG", 100))
MEMORIES_PER_CHANGE = max(2000 // CHANGES, 3)
TTL = 3600


def in_thread(work):
    def run(*arguments):
        try:
            return work(*arguments)
        finally:
            connections.close_all()

    return run


def test_no_update_is_lost_on_either_side(nova):
    """Each of our changes adds an entity and a theme of its own, and each of Novaberg's a theme."""
    nodes = [novaberg.node() for _ in range(20)]
    entries = [
        novaberg.short_term(ttl=TTL, themen="Alt", haeufigkeit=1, synced=False) for _ in range(50)
    ]
    staying, moving = novaberg.entry(), novaberg.entry("Wandert")
    entities = [novaberg.entity(f"Person {number}").pk for number in range(CHANGES)]
    refs = {node.source_key: f"lzg:{node.pk}" for node in nodes} | {e.key: e.ref for e in entries}
    others = [f"note:{novaberg.note().pk}", f"timeline:{staying.pk}"]
    sync()
    ours = defaultdict(set)

    @in_thread
    def curate(own_entities):
        chance, known = random.Random(own_entities[0] - entities[0]), list(refs.values())
        for entity in own_entities:
            while True:
                chosen = chance.sample(known, MEMORIES_PER_CHANGE - 1)
                time_to = {"time": moving.pk} if entity % 3 == 0 else {}
                chosen += others[:1] if time_to else others
                try:
                    bind(nova, chosen, Binding([entity], add_themes=[f"K{entity}"], **time_to))
                    break
                except Missing as refusal:
                    known = [ref for ref in known if f"{ref} has expired" not in refusal.message]
            for ref in chosen:
                ours[ref].add(entity)

    playing = [sys.executable, "-m", player.__name__, settings.POSTGRES_URL, settings.REDIS_URL]
    with (
        subprocess.Popen(playing, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other,
        ThreadPoolExecutor() as pool,
    ):
        curators = [pool.submit(curate, entities[start::2]) for start in (0, 1)]
        while wait(curators, 0.3).not_done:
            sync()
            assert Selection(nova, Filters()).first(20)
        output = other.communicate()[0]
        assert [curator.result() for curator in curators] == [None, None]
    assert other.returncode == 0, "Novaberg failed, deadlocked or waited too long."
    theirs = json.loads(output)
    print("Novaberg:", theirs["steps"], "Its longest script took", theirs["longest_start"])
    assert len(theirs["steps"]) == 7

    time.sleep(player.LAST_MILLISECONDS / 1000)
    sync()
    store = novaberg.redis()
    assert not any(map(store.exists, theirs["expired"]))
    assert all(0 < store.ttl(key) <= TTL for key in store.scan_iter())
    assert (Change.objects.count(), PendingWrite.objects.count()) == (CHANGES, 0)
    for key, ref in [*refs.items(), *zip(others, others, strict=True)]:
        if key in theirs["expired"]:
            continue
        memory = lookup.memory(nova, ref).as_json()
        added = theirs["added"].get(key, [])
        assert set(memory["entities"]) == ours[ref]
        assert set(memory["themes"]) - {"Alt"} == {*added, *(f"K{pk}" for pk in ours[ref])}
        if ref not in others:
            counted = store.hget(key, "haeufigkeit") or Node.objects.get(source_key=key).frequency
            assert int(counted) == 1 + len(added)
    present = Entry.objects.get(title="Wandert", active=True)
    assert lookup.memory(nova, others[0]).as_json()["timeline"] == present.pk
    assert novaberg.fresh(staying).conflict_check


@pytest.mark.parametrize(
    "script", [player.CORE_SCRIPT, player.INDEX_SCRIPT], ids=["alter", "index"]
)
def test_novaberg_is_never_the_victim_of_a_slow_change(nova, script):
    """PostgreSQL looks for a deadlock once, a second after a wait begins. We are waiting then."""
    node, starts = novaberg.node(), []
    with player.connect(settings.POSTGRES_URL) as other, ThreadPoolExecutor() as pool:

        @action("")
        def slow(draft):
            if not starts:
                starts.append(pool.submit(other.execute, script))
                time.sleep(0.85)
            bind.within(draft, [f"lzg:{node.pk}"], Binding(add_themes=["Geduld"]))

        slow(nova)
        starts[0].result()
    assert novaberg.fresh(node).themes == ["Geduld"]
