"""Creating, changing and retiring entries. One user's actions take turns, so no two can clash."""

from collections.abc import Callable, Collection
from copy import copy
from typing import NamedTuple

from django.utils.timezone import now
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Conflict, Invalid, Missing
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.values import Key, Values
from timeline import office, sight
from timeline.anchors import memory_counts
from timeline.carrier import IS_OLD_ROW, OFFICE_DAYS, TIMELINE
from timeline.conflicts import (
    Overlap,
    booked,
    conflicts,
    require_free,
)
from timeline.models import Entry, OfficeDay
from timeline.moves import moves, pointers
from timeline.revision import Wish, revised, version
from timeline.schedule import Occurrence
from timeline.types import ANCHOR


class Stale(Conflict):
    """The entry is no longer as the caller saw it."""


class Proposal(NamedTuple):
    """What saving would do. The editor shows it, and the actions carry it out."""

    entry: Entry
    values: Values
    conflicts: list[Occurrence]
    """Empty if an edit leaves the entry's time as it is, since that was settled before."""


def find(access: Access, entry_id: int, lock: bool = False) -> Entry:
    rows = Entry.objects.of(access).filter(pk=entry_id)
    if not (entry := (rows.select_for_update(no_key=True) if lock else rows).first()):
        raise Missing(_("This pair has no timeline entry %(id)d.") % {"id": entry_id})
    return entry


def require_editable(entry: Entry) -> None:
    _require_present(entry)
    if entry.type == ANCHOR:
        message = _("An anchor can't be edited. Bind its memories to another time instead.")
        raise Invalid(message, field="type")
    if not entry.active:
        raise Conflict(_("This entry has been retired. Restore it before you change it."))


def _require_present(entry: Entry) -> None:
    if entry.successor_id and not entry.active:
        raise Conflict(IS_OLD_ROW)


def propose(access: Access, old: Entry | None, wish: Wish) -> Proposal:
    office_days = office.remembered(access)
    flags = office.flags_of(old, office_days) if old else None
    was_office_day = bool(old and flags and office.is_office_day(old.type, flags))
    values = revised(old, was_office_day, wish, now())
    entry = copy(old) if old else Entry()
    for name, value in values.items():
        setattr(entry, name, value)
    was_booked = old and flags and flags.conflict_check and (old.period, old.yearly)
    is_settled = was_booked == (entry.period, entry.yearly)
    found = [] if is_settled else conflicts(entry, booked(access, office_days))
    return Proposal(entry, values, found)


@action(gettext_noop("Added a timeline entry"))
def create(draft: Draft, wish: Wish, allow_conflict: bool = False) -> Entry:
    entry = _allowed(propose(draft.access, None, wish), allow_conflict).entry
    draft.insert(TIMELINE, [entry])
    office.remember_new(draft.access, [entry])
    return entry


@action(gettext_noop("Changed a timeline entry"))
def change(
    draft: Draft,
    entry_id: int,
    wish_for: Callable[[Entry], Wish],
    seen: str | None = None,
    allow_conflict: bool = False,
) -> Entry:
    """`wish_for` gets the locked row, and `seen` is the version that the caller knows."""
    old = find(draft.access, entry_id, lock=True)
    require_editable(old)
    if seen not in (None, version(old)):
        message = _("Novaberg or a colleague has changed this entry meanwhile.")
        raise Stale(message, field="version")
    entry, values, _overlaps = _allowed(propose(draft.access, old, wish_for(old)), allow_conflict)
    draft.update(TIMELINE, {entry.pk: values})
    is_office_day = office.is_office_day(entry.type, office.flags_of(entry, ()))
    mark_office_days(draft, {entry.pk: is_office_day})
    return entry


@action(gettext_noop("Retired"))
def retire(draft: Draft, entry_id: int) -> int:
    """Gives the number of memories that hang on the entry, and go on doing so."""
    _require_present(find(draft.access, entry_id, lock=True))
    draft.set_active(TIMELINE, [entry_id], False)
    return memory_counts(draft.access, [entry_id])[entry_id]


@action(gettext_noop("Restored"))
def restore(draft: Draft, entry_ids: Collection[int], allow_conflict: bool = False) -> None:
    """Their time may have been given to others meanwhile."""
    retired = list(Entry.objects.of(draft.access).filter(pk__in=entry_ids, active=False))
    for entry in retired:
        _require_present(entry)
    draft.set_active(TIMELINE, entry_ids, True)
    if not allow_conflict:
        rows = booked(draft.access, office.remembered(draft.access))
        require_free(list(rows.filter(pk__in=[entry.pk for entry in retired])), rows)


@action(gettext_noop("Moved a yearly entry to its next date"))
def advance(draft: Draft, entry_ids: Collection[int]) -> None:
    """So that the companion sees it again. Its details keep the date that it first had."""

    def advanced(key: Key, row: Values) -> Values:
        entry = Entry(**row)
        if not (entry.active and sight.unseen_date(entry.period, entry.yearly, now())):
            return {}
        first = sight.first_date(entry.period, entry.details)
        period = sight.unseen_date(first, entry.yearly, now()) or first
        details = sight.with_first_date(entry.details, first)
        return {"start": period.start, "end": period.end, "details": details}

    fields = ["start", "end", "precision", "type", "recurring", "details", "active"]
    draft.edit(TIMELINE, entry_ids, fields, advanced)


def mark_office_days(draft: Draft, wanted: dict[int, bool]) -> None:
    """Note for each of the entries whether it is an office day."""
    marked = office.remembered(draft.access)
    new = [OfficeDay(entry_id=pk) for pk, is_one in wanted.items() if is_one and pk not in marked]
    draft.insert(OFFICE_DAYS, new)
    if ended := [pk for pk, is_one in wanted.items() if not is_one and pk in marked]:
        rows = pointers(moves(draft.access), ended)
        marks = OfficeDay.objects.of(draft.access).filter(entry_id__in=rows)
        draft.set_active(OFFICE_DAYS, marks.values_list("pk", flat=True), False)


def _allowed(proposal: Proposal, allow_conflict: bool) -> Proposal:
    if proposal.conflicts and not allow_conflict:
        raise Overlap(proposal.entry, proposal.conflicts)
    return proposal
