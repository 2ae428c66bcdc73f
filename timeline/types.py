"""The types of entry, the flags that each one decides, and when Novaberg asks about it."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.utils.translation import gettext, gettext_lazy
from django_stubs_ext import StrOrPromise

from novaberg_admin.errors import Invalid
from timeline.periods import DAY, Period, on_clock

APPOINTMENT = "termin"
DEADLINE = "deadline"
BIRTHDAY = "geburtstag"
ANNIVERSARY = "jahrestag"
REMINDER = "erinnerung"
EVENT = "ereignis"
ANCHOR = "erinnerungs_anker"

FOLLOW_UP_AFTER = 7 * DAY


class Flags(NamedTuple):
    binding: bool
    remind: bool
    conflict_check: bool


FLAG_LABELS = {
    "binding": gettext_lazy("Busy"),
    "remind": gettext_lazy("Follow-up"),
    "conflict_check": gettext_lazy("Overlap check"),
}
_MEANINGS = {
    "binding": (
        gettext_lazy("The time is taken."),
        gettext_lazy("The time stays free."),
    ),
    "remind": (
        gettext_lazy("Novaberg asks about it afterwards."),
        gettext_lazy("Novaberg doesn't ask about it."),
    ),
    "conflict_check": (
        gettext_lazy("Overlaps with other appointments are warned of."),
        gettext_lazy("Anything may overlap it."),
    ),
}


def flag_meanings(flags: Flags) -> list[tuple[StrOrPromise, bool, StrOrPromise]]:
    """Each flag's label, its value, and what that means."""
    return [(FLAG_LABELS[n], on, _MEANINGS[n][not on]) for n, on in flags._asdict().items()]


@dataclass(frozen=True)
class EntryType:
    name: str
    label: StrOrPromise
    flags: Flags
    always_yearly: bool = False


_BOOKED = Flags(binding=True, remind=True, conflict_check=True)
_FOLLOWED_UP = Flags(binding=False, remind=True, conflict_check=False)
_REFERENCE = Flags(binding=False, remind=False, conflict_check=False)
OFFICE_DAY = _BOOKED._replace(conflict_check=False)

TYPES = {
    entry_type.name: entry_type
    for entry_type in (
        EntryType(APPOINTMENT, gettext_lazy("Appointment"), _BOOKED),
        EntryType(DEADLINE, gettext_lazy("Deadline"), _BOOKED),
        EntryType(BIRTHDAY, gettext_lazy("Birthday"), _FOLLOWED_UP, always_yearly=True),
        EntryType(ANNIVERSARY, gettext_lazy("Anniversary"), _FOLLOWED_UP, always_yearly=True),
        EntryType(REMINDER, gettext_lazy("Reminder"), _FOLLOWED_UP),
        EntryType(EVENT, gettext_lazy("Someone's event"), _REFERENCE),
        EntryType(ANCHOR, gettext_lazy("Anchor"), _REFERENCE),
    )
}
# Anchors arise only from binding a memory to a date.
EDITABLE_TYPES = {name: entry_type for name, entry_type in TYPES.items() if name != ANCHOR}
YEARLY_TYPES = tuple(name for name, entry_type in TYPES.items() if entry_type.always_yearly)


def type_label(name: str) -> str:
    """An unknown type is shown as it is stored."""
    return str(TYPES[name].label) if name in TYPES else name


def editable_type(name: str) -> EntryType:
    if name == ANCHOR:
        message = gettext("An anchor is made by binding a memory to a date.")
        raise Invalid(message, field="type")
    if name not in TYPES:
        message = gettext("The type must be one of: %s.") % ", ".join(EDITABLE_TYPES)
        raise Invalid(message, field="type")
    return TYPES[name]


def checked_flags(name: str, **asked: bool) -> Flags:
    """The type's flags. Asking for others is refused, but for the office day."""
    flags = editable_type(name).flags
    if name == APPOINTMENT and asked.get("conflict_check") is False:
        flags = OFFICE_DAY
    for flag, value in asked.items():
        if value != getattr(flags, flag):
            message = gettext("The type “%(type)s” decides this flag: it must be %(value)s.")
            raise Invalid(message % {"type": name, "value": str(not value).lower()}, field=flag)
    return flags


def is_yearly(name: str, recurring: bool) -> bool:
    """Novaberg writes `recurring = false` even on birthdays."""
    return recurring or name in YEARLY_TYPES


def first_themes(name: str) -> list[str]:
    return [] if name == ANCHOR else [name]


def follow_up(name: str, period: Period, recurring: bool, now: datetime) -> datetime | None:
    """When Novaberg first asks about a new entry: never, if that date has passed."""
    if name not in TYPES or not TYPES[name].flags.remind:
        return None
    due = _week_after(period.next_occurrence(now) if is_yearly(name, recurring) else period)
    if due > now:
        return due
    return next_yearly_follow_up(period, None, now) if is_yearly(name, recurring) else None


def next_yearly_follow_up(
    period: Period, pending: datetime | None, now: datetime
) -> datetime | None:
    """Where "done" moves a yearly entry's follow-up: behind an occurrence still to come."""
    dates = (_week_after(each) for each in period.yearly(now) if each.start > now)
    return next((due for due in dates if not pending or due > pending), None)


def _week_after(period: Period) -> datetime:
    return on_clock(period.first_day + FOLLOW_UP_AFTER, period.start.time())
