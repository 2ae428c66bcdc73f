"""The worker as a process of its own, beside the real Novaberg."""

import os
import subprocess
from contextlib import contextmanager

import numpy as np
import psycopg

from memory.demo import conversion
from memory.meaning import imitation, routines
from memory.meaning.models import Renewal
from memory.meaning.vectors import hash_vector, stored_vectors
from memory.stores.models import Node
from novaberg_admin.database import fetch
from novaberg_admin.journal.models import Change
from tests import novaberg
from tests.jobs import catch_up
from tests.processes import MANAGE, eventually
from tests.real.stories import correct, learn, learn_again, pending, post, undo

CELLO, JOB = "Anna spielt seit dem Winter Cello.", "Dem Nutzer wurde nach elf Jahren gekündigt."


@contextmanager
def killed_afterwards(real):
    with subprocess.Popen([*MANAGE, "worker"], env=os.environ | real.variables) as worker:
        try:
            yield
        finally:
            worker.kill()


def test_what_a_killed_worker_was_renewing_is_renewed_by_the_next(real):
    node, other = learn(real, CELLO), learn(real, "Die Winterreifen liegen im Keller.")
    real.fail(delay=5)
    correct(real, f"lzg:{node.pk}", JOB)
    post(
        real, "bindings/", {"refs": [f"lzg:{node.pk}", f"lzg:{other.pk}"], "new_entities": ["Ute"]}
    )
    with killed_afterwards(real):
        eventually(lambda: not Renewal.objects.filter(kind=Renewal.Kind.EDGES).exists())
    assert pending(real)

    real.fail()
    with killed_afterwards(real):
        eventually(lambda: not pending(real))
    assert set(real.recalled_ids("Wurde der Nutzer entlassen?")) == {node.pk, other.pk}
    assert real.recalled_ids("Spielt Anna Cello?") == []


def test_a_standing_order_outlasts_a_worker_that_is_killed_while_carrying_it_out(real):
    node = learn(real, CELLO)
    change = post(real, "retirements/", {"refs": [f"lzg:{node.pk}"], "reason": "false"})["change"]
    learn_again(real, CELLO)
    with psycopg.connect(real.variables["POSTGRES_URL"]) as blocker:
        # The change gets as far as its journal entry, having written to the node.
        blocker.execute("LOCK novaberg_admin.novaberg_admin_change IN SHARE MODE")
        with killed_afterwards(real):
            eventually(lambda: fetch("SELECT xmax <> '0' FROM lzg_knoten") == [(True,)])
    assert Node.objects.get().active
    with killed_afterwards(real):
        eventually(lambda: not Node.objects.get().active, seconds=30)
    assert real.recall("Spielt Anna Cello?") == {"long_term": [], "short_term": []}
    assert Change.objects.count() == 2
    undo(real, change)
    assert real.recalled_ids("Spielt Anna Cello?") == [node.pk]


def test_a_demo_is_embedded_by_the_model_that_is_set(rig, stores, settings):
    node, entry = novaberg.node(CELLO, embedding=imitation.embed(CELLO)), novaberg.short_term(JOB)
    conversion.note_imitated()
    conversion.convert()
    assert not Renewal.objects.exists()

    rig.fail()
    settings.OLLAMA_GPU_URL = rig.variables["OLLAMA_GPU_URL"]
    conversion.convert()
    catch_up(routines.renew_embeddings)
    assert np.allclose(stored_vectors(Node.objects.all(), [node.pk]), rig.embed(CELLO), atol=1e-5)
    assert np.allclose(hash_vector(entry.key), rig.embed(f"Aussage: {JOB}"), atol=1e-5)
