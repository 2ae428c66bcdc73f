"""Real workers. They run `tests/worker/program.py`, which adds jobs and a routine to watch."""

import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from memory.stores.models import ShortTermEntry
from novaberg_admin.database import fetch
from novaberg_admin.jobs import worker
from tests import jobs, novaberg
from tests.processes import ROOT, Instance, attached, eventually
from tests.worker import program

pytestmark = pytest.mark.slow
PROGRAM = [sys.executable, str(ROOT / "tests/worker/manage.py")]


@pytest.fixture
def diary(stores, tmp_path):
    """A file in which each attempt notes its process."""
    (path := tmp_path / "diary").touch()
    with jobs.for_a_worker():
        yield path


def noted(path):
    return [int(line) for line in path.read_text().split()] if path.exists() else []


@contextmanager
def working(**variables):
    environment = os.environ | attached() | {"PYTHONPATH": str(ROOT)} | variables
    with subprocess.Popen([*PROGRAM, "worker"], env=environment, stdout=subprocess.PIPE) as process:
        try:
            assert b"running" in process.stdout.readline()
            yield process
        finally:
            process.terminate()


def test_two_workers_run_each_job_and_routine_once_and_stand_in_for_each_other(nova, diary):
    rounds = diary.with_name("rounds")
    with ExitStack() as stack:
        workers = [stack.enter_context(working(ROUNDS=str(rounds))) for _each in range(2)]
        runs = [program.note.start(nova, str(diary)) for _each in range(12)]
        assert sorted(run.wait() for run in runs) == sorted(noted(diary))

        (elected,) = eventually(lambda: noted(rounds))
        program.note_round.wake()
        eventually(lambda: noted(rounds) == [elected, elected])
        os.kill(elected, signal.SIGKILL)
        (survivor,) = {process.pid for process in workers} - {elected}
        eventually(lambda: noted(rounds)[-1] == survivor)

        flaky = program.fail_once.start(nova, str(diary.with_name("attempts")))
        assert flaky.wait() == 2


def test_serve_replaces_a_killed_worker_and_its_job_goes_on(nova, diary):
    gate = diary.with_name("gate")
    variables = attached() | {"PYTHONPATH": str(ROOT), "NOVABERG_ADMIN_READ_ONLY": "true"}
    with Instance(program=PROGRAM, **variables) as instance:
        run = program.note.start(nova, str(diary), gate=str(gate))
        (first,) = eventually(lambda: noted(diary))
        novaberg.short_term(synced=False)
        eventually(ShortTermEntry.objects.exists)
        assert (run.ends_within(0), run.state, run.done, run.total) == (False, "running", 1, 2)

        os.kill(first, signal.SIGKILL)
        gate.touch()
        second = run.wait()
        assert noted(diary) == [first, second]

        instance.process.kill()
        eventually(lambda: not worker.is_running())
    assert not Path(f"/proc/{second}/fd/0").exists()


def test_an_idle_worker_writes_nothing_and_spares_redis(stores):
    for _each in range(300):
        novaberg.short_term(synced=False)
    fetch("SELECT setval('runtime_asked_at', 1)")

    def commands():
        return novaberg.redis().info("stats")["total_commands_processed"]

    with working():
        eventually(lambda: ShortTermEntry.objects.count() == 300)
        time.sleep(1)
        written, asked = fetch("SELECT max(xmin::text::int) FROM stores_shorttermentry"), commands()
        time.sleep(2.5)
        assert commands() - asked < 50
        assert fetch("SELECT max(xmin::text::int) FROM stores_shorttermentry") == written
    assert not ShortTermEntry.objects.exists()
