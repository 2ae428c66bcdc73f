"""Jobs: slow work that a curator starts. Procrastinate queues them in our schema.

    @job(_("Calendar import"))
    def import_calendar(task: Task, file: bytes, type: str) -> dict[str, int]:
        task.progress(done, total)
        return {"change": create_entries(task.access, ...).change_id}

    run = import_calendar.start(access, file=upload.read(), type="termin")

A page includes `jobs/progress.html`, and later reads `Run.find(access, id).outcome()`. An API call
answers with `run.wait()`. Arguments and results are JSON, but for one argument that may be bytes.

A job speaks its starter's language. A `Refusal` ends it, and is shown. After any other error, or
a killed worker, it runs again from its start, so running twice must do no harm.
"""

import inspect
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Concatenate, Generic, ParamSpec

from django.conf import settings
from django.db import transaction
from django.utils import translation
from django.utils.timezone import now
from django_stubs_ext import StrOrPromise
from procrastinate import RetryStrategy
from procrastinate.contrib.django import app

from novaberg_admin.access.grants import Access
from novaberg_admin.database import holding
from novaberg_admin.errors import Refusal
from novaberg_admin.jobs.models import Run, State
from novaberg_admin.web.failures import as_refusal

ATTEMPTS = 4
PROGRESS_SECONDS = 0.3
Arguments = ParamSpec("Arguments")
log = logging.getLogger(__name__)


class Task:
    """What a job knows of its run."""

    def __init__(self, run: Run) -> None:
        self.access = run.access
        # On the second connection, progress shows while the job's own transaction is open.
        self._row = Run.objects.using("aside").filter(pk=run.pk)
        self._quiet_until = 0.0

    def progress(self, done: int, total: int) -> None:
        """Cheap enough to call for every row."""
        if done == total or time.monotonic() > self._quiet_until:
            self._row.update(done=done, total=total)
            self._quiet_until = time.monotonic() + PROGRESS_SECONDS


@dataclass(frozen=True)
class Job(Generic[Arguments]):
    name: str
    label: StrOrPromise
    function: Callable[Concatenate[Task, Arguments], Any]

    def start(self, access: Access, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Run:
        """Inside a transaction, the job starts only if that commits."""
        _task, *given = (
            inspect.signature(self.function).bind(None, *args, **kwargs).arguments.items()
        )
        arguments = dict(given)
        upload_name = next((name for name, value in given if isinstance(value, bytes)), "")
        with transaction.atomic():
            run = Run.objects.create(
                job=self.name,
                user_id=access.user_id,
                character_id=access.character_id,
                actor=access.actor,
                roles=dict(access.roles),
                language=translation.get_language() or settings.LANGUAGE_CODE,
                upload_name=upload_name,
                upload=arguments.pop(upload_name, None),
                arguments=arguments,
            )
            enqueue(run)
        return run


jobs: dict[str, Job[...]] = {}


def job(
    label: StrOrPromise,
) -> Callable[[Callable[Concatenate[Task, Arguments], Any]], Job[Arguments]]:
    def register(function: Callable[Concatenate[Task, Arguments], Any]) -> Job[Arguments]:
        name = f"{function.__module__}.{function.__name__}"
        jobs[name] = registered = Job(name, label, function)
        return registered

    return register


def enqueue(run: Run) -> None:
    perform.defer(run_id=run.pk)


def lock_name(run_id: int) -> str:
    return f"run:{run_id}"


@app.task(name="perform", retry=RetryStrategy(exponential_wait=2))
def perform(run_id: int) -> None:
    """The lock tells a running job from one whose worker has died."""
    with holding(lock_name(run_id)):
        if run := Run.objects.filter(pk=run_id, ended_at=None).first():
            with translation.override(run.language):
                _attempt(run)


def _attempt(run: Run) -> None:
    row = Run.objects.filter(pk=run.pk)
    if run.attempts >= ATTEMPTS:
        _fail(run)  # It may be what kills its workers.
        return
    row.update(state=State.RUNNING, attempts=run.attempts + 1)
    upload = {run.upload_name: run.upload} if run.upload_name else {}
    try:
        result = jobs[run.job].function(Task(run), **(run.arguments or {}), **upload)
        row.update(state=State.DONE, ended_at=now(), result=result)
    except Refusal as refusal:
        _fail(run, refusal)
    except Exception as error:
        log.exception("The job %s failed", run.job)
        if run.attempts + 1 < ATTEMPTS:
            row.update(state=State.WAITING)
            raise
        _fail(run, as_refusal(error))


def _fail(run: Run, refusal: Refusal | None = None) -> None:
    parts = ("message", "field", "extra", "status")
    stored = {name: getattr(refusal, name) for name in parts} if refusal else None
    Run.objects.filter(pk=run.pk).update(state=State.FAILED, ended_at=now(), refusal=stored)
