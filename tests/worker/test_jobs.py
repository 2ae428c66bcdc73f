import pytest
from django.db import transaction
from django.utils import translation
from django.utils.timezone import now
from procrastinate.contrib.django.models import ProcrastinateJob

from novaberg_admin.access.grants import Access
from novaberg_admin.database import fetch
from novaberg_admin.errors import Conflict, Missing, Refusal, Unavailable
from novaberg_admin.jobs import queue, routines
from novaberg_admin.jobs.models import Run
from novaberg_admin.jobs.queue import job
from novaberg_admin.jobs.upkeep import forget_old_runs, resume_interrupted
from tests import jobs, novaberg


@job("Measuring")
def measure(task, file, unit="bytes"):
    task.progress(2, 2)
    return [task.access.character_id, len(file), unit, translation.get_language()]


@job("Refusing")
def refuse(task):
    raise Conflict("Anna is taken.", field="name", ids=[7])


@job("Breaking")
def break_down(task):
    raise ValueError("Anna mag Tee.")


def test_a_job_gets_its_pair_its_upload_and_its_language(nova):
    with translation.override("de"), jobs.for_a_worker():
        run = measure.start(nova, b"\0\xff" * 10_000_000, unit="B")
    queue.perform(**ProcrastinateJob.objects.get().args)
    assert run.wait() == ["nova", 20_000_000, "B", "de"]
    assert (run.done, run.total) == (2, 2)


def test_a_start_is_rolled_back_with_its_transaction(nova):
    with jobs.for_a_worker(), transaction.atomic():
        measure.start(nova, b"")
        transaction.set_rollback(True)
    assert (Run.objects.count(), ProcrastinateJob.objects.count()) == (0, 0)


def test_a_refusal_ends_the_job_and_reaches_the_caller(nova):
    with pytest.raises(Refusal, match="Anna is taken") as raised:
        refuse.start(nova).wait()
    assert (raised.value.status, raised.value.field) == (409, "name")
    assert raised.value.extra == {"ids": [7]}


def test_another_error_is_retried_and_its_words_are_kept_nowhere(nova):
    with jobs.for_a_worker():
        run = break_down.start(nova)
    for _retry in range(queue.ATTEMPTS - 1):
        with pytest.raises(ValueError, match="Anna"):
            queue.perform(run.pk)
        assert not run.ends_within(0)
    queue.perform(run.pk)
    with pytest.raises(Unavailable, match="log says where"):
        run.wait()
    assert "Anna" not in str(Run.objects.values().get())


def test_only_its_starter_finds_a_run(nova, aria):
    run = measure.start(nova, b"")
    assert Run.find(nova, run.pk) == run
    colleague = Access("meister", "nova", "vera", nova.roles)
    demoted = Access("meister", "nova", nova.actor, {"nova": "curator"})
    for other in aria, colleague, demoted:
        with pytest.raises(Missing):
            Run.find(other, run.pk)


def test_what_a_run_holds_is_deleted_soon(nova):
    old, _refused = measure.start(nova, b"Anna", unit="Anna"), refuse.start(nova)
    Run.objects.update(ended_at=now() - Run.CONTENT_KEPT)
    recent = measure.start(nova, b"Ben")
    forget_old_runs()
    assert "Anna" not in str(list(Run.objects.values()))
    assert novaberg.fresh(recent).outcome()[1] == 3
    with pytest.raises(Missing):
        novaberg.fresh(old).outcome()


def test_idle_upkeep_writes_nothing(stores):
    before = fetch("SELECT pg_current_snapshot()::text")
    for routine in forget_old_runs, resume_interrupted:
        routine.run_and_record()
    assert fetch("SELECT pg_current_snapshot()::text") == before


def test_a_failing_routine_shows_on_the_pages_until_it_recovers(curator, monkeypatch, caplog):
    rounds = iter([0, 0, 1])
    routine = routines.Routine("divide", "Dividing", 1, lambda: 1 / next(rounds))
    monkeypatch.setitem(routines.routines, routine.name, routine)
    assert [routine.run_and_record(), routine.run_and_record()] == [False, False]
    assert len(caplog.records) == 1
    assert "failing: Dividing" in curator.get("/p/meister/nova/memories/").text
    assert "This failed with ZeroDivisionError." in curator.page("jobs/").text
    assert routine.run_and_record()
    assert "Dividing" not in curator.get("/p/meister/nova/memories/").text
