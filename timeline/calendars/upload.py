"""A request to import a file, from the page or the API."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.utils.timezone import localdate
from django.utils.translation import gettext as _

from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Invalid
from novaberg_admin.journal.actions import Done
from timeline.calendars.importing import Choices, Plan, import_calendar
from timeline.calendars.reading import Report, read
from timeline.calendars.repeats import Window
from timeline.models import ImportProgress
from timeline.periods import instant

REPORT_SECONDS = 0.4


def run(access: Access, data: bytes, asked: Mapping[str, Any]) -> Done[Plan]:
    """`asked` is a valid `ImportInput`."""
    first, last = (asked.get(name) and instant(asked[name], name).date() for name in ("from", "to"))
    if first and last and last < first:
        raise Invalid(_("The end is before the start."), field="to")
    choices = Choices(asked.get("type", ""), asked.get("types", {}))
    reading_share = 0.7 if asked["dry_run"] else 0.3
    with progress(access, asked.get("progress")) as report:

        def report_rest(share: float) -> None:
            report(reading_share + share * (1 - reading_share))

        reading = read(data, Window(first, last), localdate(), lambda s: report(s * reading_share))
        if asked["dry_run"]:
            return Done(None, Plan(access, reading, choices, report_rest), [])
        return import_calendar(access, reading, choices, report_rest)


@contextmanager
def progress(access: Access, token: UUID | None) -> Iterator[Report]:
    """Written on the second connection, so that it shows while the import's change is open."""
    pair = {"user_id": access.user_id, "character_id": access.character_id}
    rows = ImportProgress.objects.of(access).using("aside").filter(token=token)
    reported = time.monotonic()

    def report(share: float) -> None:
        nonlocal reported
        if token and time.monotonic() - reported >= REPORT_SECONDS:
            reported = time.monotonic()
            if not rows.update(percent=int(share * 100)):
                row = ImportProgress(token=token, percent=int(share * 100), **pair)
                rows.bulk_create([row], ignore_conflicts=True)

    try:
        yield report
    finally:
        if token:
            rows.delete()
