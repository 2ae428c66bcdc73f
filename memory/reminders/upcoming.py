"""What is coming up: appointments, notes that fall due, birthdays and anniversaries."""

from datetime import datetime, time, timedelta
from typing import NamedTuple

from django.utils.timezone import localdate

from memory.stores.declared import NOTES
from novaberg_admin.access.grants import Access
from timeline.models import Entry
from timeline.periods import Period, day_start, local
from timeline.schedule import occurrences
from timeline.types import TYPES, type_label

HORIZON = timedelta(days=30)
_REMINDING = [name for name, entry_type in TYPES.items() if entry_type.flags.remind]


class Event(NamedTuple):
    ref: str
    text: str
    url: str
    kind: str
    when: Period


def upcoming(access: Access) -> list[Event]:
    """From the start of today to the horizon, earliest first."""
    since, until = day_start(localdate()), day_start(localdate() + HORIZON)
    events = _entries(access, since, until) + _notes(access, since, until)
    return sorted(events, key=lambda event: (event.when.start, event.ref))


def _entries(access: Access, since: datetime, until: datetime) -> list[Event]:
    rows = Entry.objects.of(access).filter(active=True, type__in=_REMINDING)
    return [
        Event(
            f"timeline:{entry.pk}",
            entry.title,
            access.url("entry", entry.pk),
            type_label(entry.type),
            period,
        )
        for entry, period in occurrences(rows, since, until)
    ]


def _notes(access: Access, since: datetime, until: datetime) -> list[Event]:
    notes = NOTES.rows(access).filter(NOTES.active, due_at__gte=since, due_at__lt=until)
    return [
        Event(
            f"note:{pk}",
            name,
            access.url("memory", f"note:{pk}"),
            str(NOTES.label),
            Period.stored(due_at, "day" if local(due_at).time() == time.min else "minute"),
        )
        for pk, name, due_at in notes.values_list("pk", "name", "due_at")
    ]
