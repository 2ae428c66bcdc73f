"""Jobs and routines without a worker. In every test, a job runs as soon as its start commits."""

from contextlib import contextmanager
from unittest.mock import patch

from django.db import transaction

from novaberg_admin.jobs import queue
from novaberg_admin.jobs.routines import routines

_enqueue = queue.enqueue


def at_once():
    """An error that isn't a refusal reaches the test."""
    return patch.object(
        queue, "enqueue", lambda run: transaction.on_commit(lambda: queue.perform(run.pk))
    )


def for_a_worker():
    """Within it, jobs go to the real queue."""
    return patch.object(queue, "enqueue", _enqueue)


@contextmanager
def held_back():
    """Jobs that start within it wait until it ends. It gives the list of their runs."""
    runs = []
    with patch.object(queue, "enqueue", runs.append):
        yield runs
    for run in runs:
        queue.perform(run.pk)


def catch_up(*chosen):
    """Run these routines, or all, until they have nothing left to do."""
    for routine in chosen or routines.values():
        while routine():
            pass
