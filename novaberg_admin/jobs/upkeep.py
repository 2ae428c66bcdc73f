"""The queue's own housekeeping."""

from datetime import timedelta

from django.db.models import Max
from django.utils.timezone import now
from django.utils.translation import gettext_lazy as _
from procrastinate.contrib.django import app
from procrastinate.contrib.django.models import ProcrastinateJob

from novaberg_admin.database import is_held
from novaberg_admin.jobs.models import Run
from novaberg_admin.jobs.queue import lock_name
from novaberg_admin.jobs.routines import routine

TIME_TO_LOCK = timedelta(seconds=2)


@routine(_("Resuming interrupted jobs"), every=3)
def resume_interrupted() -> None:
    """Locks tell at once what Procrastinate's heartbeats would, and write nothing."""
    taken = ProcrastinateJob.objects.filter(status="doing").alias(at=Max("procrastinateevent__at"))
    for queued in taken.filter(at__lt=now() - TIME_TO_LOCK):
        if not is_held(lock_name(queued.args["run_id"])):
            app.job_manager.retry_job_by_id(queued.pk, retry_at=now())


@routine(_("Deleting old jobs"), every=60)
def forget_old_runs() -> None:
    ended = Run.objects.filter(ended_at__lt=now() - Run.CONTENT_KEPT, is_emptied=False)
    ended.update(arguments=None, upload=None, result=None, refusal=None, is_emptied=True)
    Run.objects.filter(started_at__lt=now() - Run.KEPT).delete()
