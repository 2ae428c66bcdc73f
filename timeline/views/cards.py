"""Entries as the calendar views show them, prepared here because templates are slow at it."""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from novaberg_admin.access.grants import Access
from novaberg_admin.text import shortened
from timeline import office
from timeline.anchors import memory_counts
from timeline.conflicts import clashes
from timeline.models import Entry
from timeline.schedule import Occurrence
from timeline.types import ANCHOR, TYPES, Flags, type_label


class Kind(NamedTuple):
    label: str
    look: str
    """The style of its class: booked, office, followed, reference, anchor or unknown."""
    warning: str


class Card(NamedTuple):
    url: str
    title: str
    when: str
    clock: str
    kind: Kind
    yearly: bool
    memories: int
    memories_label: str
    clash: str

    @property
    def summary(self) -> str:
        parts = self.title, self.when, self.kind.label, self.memories_label, self.clash
        return " · ".join(filter(None, parts))


def kind_of(name: str, flags: Flags) -> Kind:
    if name not in TYPES:
        return Kind(name, "unknown", _("Unknown type"))
    right = TYPES[name].flags
    if office.is_office_day(name, flags):
        return Kind(_("Office day"), "office", "")
    look = "booked" if right.binding else "followed" if right.remind else "reference"
    warning = "" if flags == right else _("Flags contradict the type")
    return Kind(type_label(name), "anchor" if name == ANCHOR else look, warning)


def memories_label(number: int) -> str:
    return ngettext("%(n)d memory", "%(n)d memories", number) % {"n": number}


class Cards:
    def __init__(self, access: Access, office_days: set[int], shown: Collection[Occurrence]):
        self._access, self._office_days = access, office_days
        self._counts = memory_counts(access, {each.entry.pk for each in shown})
        self._clashes = clashes(access, office_days, shown)
        self._kinds: dict[tuple[str, Flags], Kind] = {}

    def of(self, occurrence: Occurrence) -> Card:
        entry, period = occurrence
        number, kind = self._counts[entry.pk], self._kind(entry)
        clash = ""
        if rival := self._clashes.get(occurrence):
            clash = _("Overlaps “%(title)s”") % {"title": shortened(rival.entry.title, 40)}
        return Card(
            f"{self._base}{entry.pk}/",
            kind.label if entry.type == ANCHOR else entry.title or "–",
            period.label,
            f"{period.start:%H:%M}" if period.timed else "",
            kind,
            entry.yearly,
            number,
            memories_label(number) if number else "",
            clash,
        )

    def _kind(self, entry: Entry) -> Kind:
        key = entry.type, office.flags_of(entry, self._office_days)
        if key not in self._kinds:
            self._kinds[key] = kind_of(*key)
        return self._kinds[key]

    @cached_property
    def _base(self) -> str:
        return self._access.url("timeline")
