"""What Novaberg will ask the user about: the active rows that have a follow-up date."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import Q, TextChoices
from django.utils.timezone import localdate
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from memory.entities.tables import ENTITIES
from memory.stores.declared import FACTS, NOTES
from memory.stores.models import Note
from memory.stores.relations import as_sentence
from novaberg_admin.access.grants import Access
from novaberg_admin.cache import remember
from novaberg_admin.journal.models import Item
from novaberg_admin.journal.tables import Table
from novaberg_admin.markup import titled
from timeline.carrier import TIMELINE
from timeline.periods import DAY, Period, day_start, local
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
    """On the local clock."""
    kind: str
    when: Period | None = None
    """The time of the thing itself. Of a yearly entry, the occurrence that is asked about."""
    yearly: bool = False
    archived: bool = False
    group: Group = Group.LATER

    @property
    def ref(self) -> str:
        return f"{self.table.name}:{self.id}"

    @property
    def wording(self) -> str:
        return as_sentence(self.text) if self.table is FACTS else self.text

    def url(self, access: Access) -> str:
        if self.table is ENTITIES:
            return access.url("entity", self.id)
        if self.table is TIMELINE:
            return access.url("entry", self.id)
        return access.url("memory", self.ref)

    @property
    def day(self) -> date:
        return self.follow_up_at.date()

    @property
    def place(self) -> tuple[int, float, str, int]:
        return _RANKS[self.group], self.follow_up_at.timestamp(), self.table.name, self.id

    def is_over(self, today: date) -> bool:
        return self.archived or bool(self.when and self.when.last_day < today - LONG_AGO)


def group_of(reminder: Reminder, today: date, chosen: bool) -> Group:
    """`chosen` says that a curator set its date, as does one further off than Novaberg sets any."""
    day = reminder.day
    is_put_off = day > today + REPEAT or (chosen and day > today)
    if reminder.is_over(today) and not is_put_off:
        return Group.LONG_PAST
    if day <= today:
        return Group.TODAY if day == today else Group.OVERDUE
    return Group.WEEK if day <= today + REPEAT else Group.LATER


def reminders(access: Access, before: datetime | None = None) -> list[Reminder]:
    """By group, and in each with the earliest date first."""
    today = localdate()
    found = list(_stored(access, before))
    chosen = _chosen(access, [each for each in found if each.is_over(today) and each.day > today])
    grouped = [each._replace(group=group_of(each, today, each.ref in chosen)) for each in found]
    return sorted(grouped, key=lambda reminder: reminder.place)


def due(access: Access) -> list[tuple[Group, Reminder]]:
    """What wants attention now: long past, overdue and today's."""
    near = reminders(access, before=day_start(localdate() + REPEAT + DAY))
    return [(reminder.group, reminder) for reminder in near if reminder.group in DUE]


def due_count(access: Access) -> int:
    key = "reminders", access.key, localdate()
    reads = [table.model for table in TABLES.values() if table.model.installed()]
    return remember(access.user_id, key, lambda: len(due(access)), reads)


def _chosen(access: Access, among: list[Reminder]) -> set[str]:
    """The refs whose date is a curator's. Only the journal tells a snooze from Novaberg's week."""
    dates = {reminder.ref: reminder.follow_up_at for reminder in among}
    items = Item.seen_by(access).filter(Item.STANDING, table__in=TABLES)
    items = items.filter(row__in={str(reminder.id) for reminder in among})
    return {
        f"{table}:{row}"
        for table, row, at in items.values_list("table", "row", "after__follow_up_at")
        if at and local(datetime.fromisoformat(at)) == dates.get(f"{table}:{row}")
    }


def _stored(access: Access, before: datetime | None) -> Iterator[Reminder]:
    dated = Q(follow_up_at__lt=before) if before else Q(follow_up_at__isnull=False)

    def rows(table: Table, *fields: str) -> Any:
        # An archived note goes on reminding, so only `active` counts.
        active = table.model.objects.of(access).filter(dated, active=True)
        found = active.values_list("pk", "follow_up_at", *fields)
        return [(pk, local(at), *values) for pk, at, *values in found]

    entries = rows(TIMELINE, "title", "type", "recurring", "start", "precision", "end")
    for pk, at, title, name, recurring, *stored in entries:
        period, yearly = Period.stored(*stored), is_yearly(name, recurring)
        when = _asked_about(period, at) if yearly else period
        yield Reminder(TIMELINE, pk, title, at, type_label(name), when, yearly)
    for pk, at, name, text, due_at, status in rows(NOTES, "name", "text", "due_at", "status"):
        archived = status == Note.ARCHIVED
        kind = _("Archived note") if archived else str(NOTES.label)
        when = due_at and Period.stored(due_at, "day")
        yield Reminder(NOTES, pk, titled(name, text), at, kind, when, archived=archived)
    for table, field in (FACTS, "text"), (ENTITIES, "name"):
        for pk, at, text in rows(table, field):
            yield Reminder(table, pk, text, at, str(table.label))


def _asked_about(period: Period, follow_up_at: datetime) -> Period:
    """The last occurrence that began before the follow-up."""
    year_before = follow_up_at - 366 * DAY
    return [period, *period.yearly(year_before, follow_up_at + timedelta.resolution)][-1]
