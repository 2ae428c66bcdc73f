"""Done, snooze and set a date. Each writes the follow-up date and nothing else."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection
from datetime import datetime
from functools import partial

from django.utils.timezone import now
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from memory.reminders.listing import REPEAT, TABLES
from novaberg_admin.errors import Conflict, Invalid, Missing, Refusal
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.tables import Table
from novaberg_admin.journal.values import Key, Values
from timeline.carrier import TIMELINE
from timeline.periods import YEARS, Period, local, on_clock
from timeline.revision import checked_follow_up
from timeline.types import TYPES, is_yearly, next_yearly_follow_up

FIELD = "follow_up_at"
_ENTRY_FIELDS = ["type", "recurring", "start", "precision", "end"]
_REF = re.compile(rf"({'|'.join(TABLES)}):([0-9]{{1,10}})")


@action(gettext_noop("Marked a reminder as done"))
def finish(draft: Draft, refs: Collection[str]) -> None:
    """Only an empty date stops Novaberg asking. A yearly entry moves on to its next occurrence."""

    def following(row: Values) -> datetime | None:
        if not (row[FIELD] and "type" in row and _reminds(row)):
            return None
        if not is_yearly(row["type"], row["recurring"]):
            return None
        period = Period.stored(row["start"], row["precision"], row["end"])
        # A date beyond the calendar would leave no later occurrence, and so end the reminder.
        pending = row[FIELD] if row[FIELD].year in YEARS else None
        return next_yearly_follow_up(period, pending, now())

    _reschedule(draft, refs, following)


@action(gettext_noop("Snoozed a reminder"))
def snooze(draft: Draft, refs: Collection[str]) -> None:
    """A week after its date, or after today if that has passed, at the same time of day."""

    def later(row: Values) -> datetime | None:
        if not row[FIELD]:
            raise Conflict(_("This reminder is done by now."))
        pending = local(row[FIELD])
        return on_clock(max(pending.date(), local(now()).date()) + REPEAT, pending.time())

    _reschedule(draft, refs, later)


@action(gettext_noop("Set a reminder's date"))
def schedule(draft: Draft, refs: Collection[str], moment: datetime) -> None:
    checked_follow_up(moment, now())

    def chosen(row: Values) -> datetime:
        if not row["active"]:
            raise Conflict(_("This has been retired, so Novaberg wouldn't ask about it."))
        if "type" in row and not (_reminds(row) or row[FIELD]):
            raise Invalid(_("An entry of this type has no follow-up."), field=FIELD)
        return moment

    _reschedule(draft, refs, chosen)


def parse(ref: str) -> tuple[Table, int]:
    if not (match := _REF.fullmatch(ref.strip().lower())):
        message = _("Only timeline entries, notes, facts and entities have reminders.")
        raise Missing(message)
    return TABLES[match[1]], int(match[2])


def _reschedule(
    draft: Draft, refs: Collection[str], date_of: Callable[[Values], datetime | None]
) -> None:
    if not refs:
        raise Invalid(_("Select at least one reminder."), field="refs")
    draft.require_room(len(refs))
    keys: dict[Table, set[int]] = defaultdict(set)
    for table, key in map(parse, refs):
        keys[table].add(key)

    def revised(table: Table, key: Key, row: Values) -> Values:
        try:
            return {FIELD: date_of(row)}
        except Refusal as refusal:
            if len(refs) == 1:
                raise
            draft.leave_out(table, [key], refusal.message)
            return {}

    for table, wanted in keys.items():
        # An entity that the account may not see must look like one that doesn't exist.
        if table.model.objects.of(draft.access).filter(pk__in=wanted).count() < len(wanted):
            raise Missing(_("This no longer exists, or has expired."))
        fields = [FIELD, "active", *(_ENTRY_FIELDS if table is TIMELINE else [])]
        draft.edit(table, wanted, fields, partial(revised, table))


def _reminds(entry: Values) -> bool:
    return entry["type"] not in TYPES or TYPES[entry["type"]].flags.remind
