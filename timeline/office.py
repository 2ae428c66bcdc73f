"""Office days: appointments that others may lie within, because their overlap check is off."""

from collections.abc import Collection
from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _

from novaberg_admin.access.grants import Access
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.tables import Caption, Key, Table, register
from timeline.carrier import TIMELINE
from timeline.models import Entry, OfficeDay
from timeline.moves import moves, pointers
from timeline.types import APPOINTMENT, OFFICE_DAY, Flags


@dataclass(frozen=True, eq=False, kw_only=True)
class _OfficeDayTable(Table):
    def captions(self, access: Access, keys: Collection[Key]) -> dict[Key, Caption]:
        marks = dict(OfficeDay.objects.of(access).filter(pk__in=keys).values_list("pk", "entry_id"))
        entries = TIMELINE.captions(access, marks.values())
        return {key: entries[pk] for key, pk in marks.items() if pk in entries}


OFFICE_DAYS = register(_OfficeDayTable(name="office-day", label=_("Office day"), model=OfficeDay))


def remembered(access: Access) -> set[int]:
    """The entries that a curator made office days, wherever Novaberg has moved them since."""
    marked = OfficeDay.objects.of(access).filter(active=True).values_list("entry_id", flat=True)
    moved = moves(access) if marked else {}
    return {moved.get(pk, pk) for pk in marked}


def flags_of(entry: Entry, office_days: Collection[int]) -> Flags:
    """The flags that hold for us, whatever Novaberg has reset."""
    exempt = entry.type == APPOINTMENT and entry.pk in office_days
    return Flags(entry.binding, entry.remind, entry.conflict_check and not exempt)


def is_office_day(name: str, flags: Flags) -> bool:
    """An appointment that lacks other flags too is just wrong: the columns default to false."""
    return name == APPOINTMENT and flags == OFFICE_DAY


def remember_new(access: Access, entries: Collection[Entry]) -> None:
    """Not journalled: undoing an entry's creation may leave it in use, and then as it is."""
    OfficeDay.objects.bulk_create(
        OfficeDay(user_id=access.user_id, character_id=access.character_id, entry_id=entry.pk)
        for entry in entries
        if is_office_day(entry.type, flags_of(entry, ()))
    )


def remember(draft: Draft, wanted: dict[int, bool]) -> None:
    """Note for each of the entries whether it is an office day."""
    marked = remembered(draft.access)
    new = [OfficeDay(entry_id=pk) for pk, is_one in wanted.items() if is_one and pk not in marked]
    draft.insert(OFFICE_DAYS, new)
    if ended := [pk for pk, is_one in wanted.items() if not is_one and pk in marked]:
        rows = pointers(moves(draft.access), ended)
        marks = OfficeDay.objects.of(draft.access).filter(entry_id__in=rows)
        draft.set_active(OFFICE_DAYS, marks.values_list("pk", flat=True), False)
