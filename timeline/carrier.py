"""The timeline as a store: its entries carry entities and themes, and are their own time."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from novaberg_admin.access.grants import Access
from novaberg_admin.access.pairs import siblings
from novaberg_admin.carriers import RETIRE, Axis, Carrier, carriers
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.models import Change, Item
from novaberg_admin.journal.tables import Caption, Table, register
from novaberg_admin.journal.values import Key, Values
from timeline import office
from timeline.conflicts import booked, bookings, overlapping, require_free, rivals_of
from timeline.models import Entry, OfficeDay
from timeline.moves import MOVED, moves
from timeline.schedule import selected
from timeline.types import ANCHOR

IS_OLD_ROW = _("Novaberg has moved this entry, and this is its old row.")
_BOOKING = ["active", "start", "end", "precision", "recurring", "conflict_check"]
"""The fields that decide which time an entry takes."""


@dataclass(frozen=True, eq=False, kw_only=True)
class TimelineCarrier(Carrier):
    def check(self, draft: Draft) -> None:
        """An undo or redo must not put an entry into a time that has been booked since."""
        if not draft.reverts or draft.allow_conflict:
            return
        edits = draft.edits_of(self)
        keys = {key for key, (_before, after) in edits.items() if after.keys() & _BOOKING}
        marks = OfficeDay.objects.filter(pk__in=draft.edits_of(OFFICE_DAYS), active=False)
        keys.update(marks.values_list("entry_id", flat=True))
        if keys:
            is_new = Q(written_at__gt=draft.reverts.at) | Q(pk__in=self._rebooked(draft.reverts))
            for pair in siblings(draft.access):
                rows = booked(pair, office.remembered(pair))
                require_free(
                    list(rows.filter(pk__in=keys)), rows.filter(is_new).exclude(pk__in=keys)
                )

    def why_not_restored(self, access: Access, keys: Collection[Key]) -> dict[Key, str]:
        """Of two that would overlap each other, the earlier row comes back."""
        old_rows = Entry.objects.of(access).filter(MOVED, pk__in=keys).values_list("pk", flat=True)
        reasons = dict.fromkeys(old_rows, str(IS_OLD_ROW))
        office_days = office.remembered(access)
        retired = selected(access, office_days, flag="conflict_check", state="retired")
        wanted = retired.defer("details").in_bulk(keys)
        rivals = rivals_of(wanted.values(), booked(access, office_days))
        while True:
            left = bookings(entry for pk, entry in wanted.items() if pk not in rivals)
            if not (pairs := overlapping(left, left)):
                break
            rivals |= {max(pair): wanted[min(pair)] for pair in pairs.items()}
        overlap = _("It would overlap “%(title)s”.")
        return reasons | {pk: overlap % {"title": rival.title} for pk, rival in rivals.items()}

    def _rebooked(self, since: Change) -> list[int]:
        """The entries that take another time than they did just after that change."""
        items = Item.objects.filter(change__user_id=since.user_id, change__gt=since)
        items = items.filter(table=self.name, after__has_any_keys=_BOOKING).order_by("pk")
        states: dict[str, tuple[Values, Values]] = {}
        for row, before, after in items.values_list("row", "before", "after"):
            first, last = states.get(row, ({}, {}))
            states[row] = before | first, last | after
        return [
            int(row)
            for row, (first, last) in states.items()
            if any(first.get(name) != last.get(name) for name in _BOOKING)
        ]

    def in_use(self, user_id: str, keys: Collection[Key]) -> set[Key]:
        used: set[Key] = set()
        for carrier in carriers():
            if carrier.accepts(Axis.TIME):
                rows = carrier.model.objects.of_user(user_id).filter(
                    carrier.pinning, anchor_id__in=keys
                )
                used.update(rows.values_list("anchor_id", flat=True).distinct())
        return used

    def heirs(self, draft: Draft, keys: Collection[Key]) -> dict[Key, tuple[Table, Key]]:
        """The copies by which Novaberg has moved the entries since the change."""
        moved = {old: new for pair in siblings(draft.access) for old, new in moves(pair).items()}
        ends = {key: moved[key] for key in keys if key in moved}
        copies = Entry.objects.of_user(draft.access.user_id).filter(pk__in=ends.values())
        copies = copies.filter(written_at__gte=draft.reverts.at) if draft.reverts else copies
        later = set(copies.values_list("pk", flat=True))
        return {key: (self, end) for key, end in ends.items() if end in later}

    def captions(self, access: Access, keys: Collection[Key]) -> dict[Key, Caption]:
        named = super().captions(access, keys)
        return {key: Caption(text, access.url("entry", key)) for key, (text, _url) in named.items()}


@dataclass(frozen=True, eq=False, kw_only=True)
class _OfficeDayTable(Table):
    def captions(self, access: Access, keys: Collection[Key]) -> dict[Key, Caption]:
        marks = dict(OfficeDay.objects.of(access).filter(pk__in=keys).values_list("pk", "entry_id"))
        entries = TIMELINE.captions(access, marks.values())
        return {key: entries[pk] for key, pk in marks.items() if pk in entries}


TIMELINE = register(
    TimelineCarrier(
        name="timeline",
        label=_("Timeline"),
        model=Entry,
        title="title",
        text="details",
        anchor="id",
        # On a moved row it marks the move, and says nothing of the entry.
        not_inherited=frozenset({"active"}),
        listed=~Q(type=ANCHOR) & ~MOVED,
        writes=frozenset({Axis.ENTITY, Axis.THEME, RETIRE}),
    )
)
OFFICE_DAYS = register(_OfficeDayTable(name="office-day", label=_("Office day"), model=OfficeDay))
