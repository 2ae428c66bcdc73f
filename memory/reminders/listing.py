"""What Novaberg will ask the user about: the active rows that have a follow-up date."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import TextChoices
from django.utils.timezone import now
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from memory.entities.tables import ENTITIES
from memory.stores.declared import FACTS, NOTES
from memory.stores.models import Note
from novaberg_admin.access.grants import Access
from novaberg_admin.cache import remember
from novaberg_admin.journal.tables import Table
from timeline.carrier import TIMELINE
from timeline.periods import DAY, Period, local
from timeline.types import FOLLOW_UP_AFTER, is_yearly, type_label

TABLES: dict[str, Table] = {table.name: table for table in (TIMELINE, NOTES, FACTS, ENTITIES)}
REPEAT = FOLLOW_UP_AFTER
"""How far Novaberg moves a date each time it has asked."""
LONG_AGO = FOLLOW_UP_AFTER + REPEAT
"""By then the first question has been asked, and the second is due."""


class Group(TextChoices):
    LONG_PAST = "long-past", gettext_lazy("Long past, and still asked about")
    OVERDUE = "overdue", gettext_lazy("Overdue")
    TODAY = "today", gettext_lazy("Today")
    WEEK = "week", gettext_lazy("This week")
    LATER = "later", gettext_lazy("Later")


DUE = (Group.LONG_PAST, Group.OVERDUE, Group.TODAY)
_RANKS = {group: rank for rank, group in enumerate(Group)}


class Reminder(NamedTuple):
    table: Table
    id: int
    text: str
    follow_up_at: datetime
    kind: str
    when: Period | None = None
    """The time of the thing itself. Of a yearly entry, the occurrence that is asked about."""
    yearly: bool = False
    archived: bool = False

    @property
    def ref(self) -> str:
        return f"{self.table.name}:{self.id}"

    def url(self, access: Access) -> str:
        if self.table is ENTITIES:
            return access.url("entity", self.id)
        if self.table is TIMELINE:
            return access.url("entry", self.id)
        return access.url("memory", self.ref)

    def group(self, moment: datetime) -> Group:
        today, day = local(moment).date(), self.day
        is_over = self.archived or (self.when and self.when.until < moment - LONG_AGO)
        # A date further off than Novaberg ever moves one was chosen on purpose.
        if is_over and day <= today + REPEAT:
            return Group.LONG_PAST
        if day <= today:
            return Group.TODAY if day == today else Group.OVERDUE
        return Group.WEEK if day <= today + REPEAT else Group.LATER

    @property
    def day(self) -> date:
        return local(self.follow_up_at).date()

    def position(self, group: Group) -> tuple[int, int, str, int]:
        """Its place in the list, which is also the cursor."""
        return _RANKS[group], int(self.follow_up_at.timestamp()), self.table.name, self.id


def grouped(access: Access, until: datetime | None = None) -> dict[Group, list[Reminder]]:
    """Every group, in order, each with its earliest date first."""
    moment = now()
    groups: dict[Group, list[Reminder]] = {group: [] for group in Group}
    dated = {"follow_up_at__lt": until} if until else {"follow_up_at__isnull": False}
    for reminder in reminders(access, **dated):
        groups[reminder.group(moment)].append(reminder)
    return {
        group: sorted(members, key=lambda reminder: reminder.position(group))
        for group, members in groups.items()
    }


def due(access: Access) -> list[tuple[Group, Reminder]]:
    """What wants attention now: long past, overdue and today's."""
    groups = grouped(access, until=now() + REPEAT + 2 * DAY)
    return [(group, reminder) for group in DUE for reminder in groups[group]]


def due_count(access: Access) -> int:
    return remember(access.user_id, ("reminders", access.key), lambda: len(due(access)))


def reminders(access: Access, **matching: Any) -> Iterator[Reminder]:
    def rows(table: Table, *fields: str) -> Any:
        # An archived note goes on reminding, so only `active` counts.
        active = table.model.objects.of(access).filter(active=True, **matching)
        return active.values_list("pk", "follow_up_at", *fields)

    entries = rows(TIMELINE, "title", "type", "recurring", "start", "precision", "end")
    for pk, at, title, name, recurring, *stored in entries:
        period, yearly = Period.stored(*stored), is_yearly(name, recurring)
        when = _asked_about(period, at) if yearly else period
        yield Reminder(TIMELINE, pk, title, at, type_label(name), when, yearly)
    for pk, at, name, text, due_at, status in rows(NOTES, "name", "text", "due_at", "status"):
        archived = status == Note.ARCHIVED
        kind = _("Archived note") if archived else str(NOTES.label)
        when = due_at and Period.stored(due_at, "day")
        yield Reminder(NOTES, pk, f"{name}: {text}", at, kind, when, archived=archived)
    for table, field in (FACTS, "text"), (ENTITIES, "name"):
        for pk, at, text in rows(table, field):
            yield Reminder(table, pk, text, at, str(table.label))


def _asked_about(period: Period, follow_up_at: datetime) -> Period:
    """The last occurrence that began before the follow-up."""
    year_before = Period.stored(follow_up_at, "minute").start - timedelta(days=366)
    return [period, *period.yearly(year_before, follow_up_at + timedelta.resolution)][-1]
