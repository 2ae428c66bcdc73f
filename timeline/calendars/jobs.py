"""Imports and their previews, which the worker runs."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from django.utils.timezone import localdate
from django.utils.translation import gettext_lazy as _

from novaberg_admin.access.grants import Access
from novaberg_admin.jobs.models import Run
from novaberg_admin.jobs.queue import Task, job
from novaberg_admin.journal.outcome import Done
from timeline.inputs import ImportInput
from timeline.serializers import PlanSerializer


def start(access: Access, file: bytes, asked: ImportInput) -> Run:
    return import_file.start(access, file, vars(asked))


@job(_("Calendar import"))
def import_file(task: Task, file: bytes, options: Mapping[str, Any]) -> dict[str, Any]:
    """Gives the API's `answer`, and the day from which the agenda shows what came."""
    # Loading icalendar is slow, and the server itself needs it only for an export.
    from timeline.calendars.importing import import_calendar
    from timeline.calendars.plan import Choices, Plan
    from timeline.calendars.reading import read
    from timeline.calendars.rules import Window

    window = Window(*(options[end] and date.fromisoformat(options[end]) for end in Window._fields))
    choices = Choices(options["type"] or "", options["types"] or {})
    reading = read(file, window, localdate(), task.progress, options["assume_zone"])
    if options["dry_run"]:
        done = Done(None, Plan(task.access, reading, choices), [])
    else:
        done = import_calendar(task.access, reading, choices, task.progress)
    answer = {**PlanSerializer(done.value).data, "change": done.change_id, "counts": done.counts}
    return {"answer": answer, "dry_run": options["dry_run"], "day": done.value.day_to_show}
