"""Office days: appointments that others may lie within, because their overlap check is off."""

from collections.abc import Collection

from novaberg_admin.access.grants import Access
from timeline.models import Entry, OfficeDay
from timeline.moves import moves
from timeline.types import APPOINTMENT, OFFICE_DAY, Flags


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
