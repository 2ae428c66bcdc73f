"""The timeline as the source of memories' times."""

from collections import Counter
from collections.abc import Collection
from datetime import date, timedelta

from django.db.models import Q
from django.utils.translation import gettext as _

from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import anchored
from novaberg_admin.errors import Invalid
from novaberg_admin.journal.draft import Draft
from timeline.carrier import TIMELINE
from timeline.models import Entry
from timeline.moves import moves, pointers
from timeline.periods import Period, day_start
from timeline.types import ANCHOR


def resolve(access: Access, anchor_ids: Collection[int | None]) -> dict[int, Entry]:
    """The entries meant, after any moves. One that is missing, or another pair's, is left out."""
    if not (wanted := {anchor_id for anchor_id in anchor_ids if anchor_id}):
        return {}
    shown = ("start", "end", "precision", "type", "title", "active")
    entries = Entry.objects.by_id(access, wanted, *shown)
    moved = {} if all(entry.active for entry in entries.values()) else moves(access)
    meant = {old: moved.get(old, old) for old in wanted}
    entries |= Entry.objects.by_id(access, set(meant.values()) - entries.keys(), *shown)
    return {old: entries[new] for old, new in meant.items() if new in entries}


def memory_counts(access: Access, entry_ids: Collection[int]) -> Counter[int]:
    """How many active memories hang on each entry, or on a row that it was moved from."""
    moved = moves(access)
    counts: Counter[int] = Counter()
    for old, number in anchored(access, pointers(moved, entry_ids)).items():
        counts[moved.get(old, old)] += number
    return counts


def overlapping(access: Access, first: date | None, last: date | None) -> list[int]:
    """The ids of the rows whose period touches these local days. Either end may be open."""
    rows = Entry.objects.of(access)
    if last:
        rows = rows.filter(start__lt=day_start(last + timedelta(days=1)))
    if not first:
        return list(rows.values_list("pk", flat=True))
    begin = day_start(first)
    near = Q(start__gt=begin - timedelta(days=367)) | Q(end__gte=begin)
    periods = rows.filter(near).values_list("pk", "start", "precision", "end")
    return [
        pk
        for pk, start, precision, end in periods
        if start >= begin or Period.stored(start, precision, end).until > begin
    ]


def bindable(access: Access, entry_id: int) -> int:
    """The id to store for this entry: its present row, which must be active and the pair's own."""
    entry = resolve(access, [entry_id]).get(entry_id)
    if entry is None:
        message = _("This pair has no timeline entry %(id)d.") % {"id": entry_id}
        raise Invalid(message, field="timeline")
    if entry.active:
        return entry.pk
    if entry.pk in moves(access):  # Novaberg has moved it again, just now.
        return bindable(access, entry.pk)
    raise Invalid(_("That timeline entry has been retired."), field="timeline")


def title_of(period: Period) -> str:
    return f"Erinnerungs-Anker {period.start:%d.%m.}{period.start.year:04}"


def find_or_create(draft: Draft, period: Period) -> int:
    same = {"start": period.start, "end": period.end, "precision": period.precision.value}
    anchors = Entry.objects.of(draft.access).filter(type=ANCHOR, active=True, **same)
    if existing := anchors.order_by("pk").values_list("pk", flat=True).first():
        return int(existing)
    anchor = Entry(type=ANCHOR, title=title_of(period), themes=[], entity_ids=[], **same)
    draft.insert(TIMELINE, [anchor])
    return anchor.pk
