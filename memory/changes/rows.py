"""Journal entries as the pages list them, in `changes/entries.html`."""

from collections.abc import Sequence
from typing import NamedTuple

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import OuterRef

from memory.changes.lines import Line, lines
from novaberg_admin.access.grants import Access
from novaberg_admin.journal.entries import Entry, labelled, title
from novaberg_admin.journal.models import Change, Item

LINES_IN_LIST = 3


class Row(NamedTuple):
    change: Change
    undone: bool
    title: str
    lines: list[Line]
    counts: list[tuple[str, int]]
    """Empty if the lines show every row."""
    can_revert: bool


def sampled(access: Access, entries: Sequence[Entry]) -> list[Row]:
    """With the first few lines of each."""
    own = Item.seen_by(access).filter(change=OuterRef("pk"))
    first = ArraySubquery(own.filter(is_copy=False).values("pk")[:LINES_IN_LIST])
    changes = Change.objects.filter(pk__in=[entry.change.pk for entry in entries])
    ids = [pk for some in changes.values_list(first, flat=True) for pk in some]
    return rows(access, entries, list(Item.objects.filter(pk__in=ids).order_by("pk")))


def rows(access: Access, entries: Sequence[Entry], items: Sequence[Item]) -> list[Row]:
    worded = lines(access, items)

    def row(entry: Entry) -> Row:
        own = [line for line in worded if line.change_id == entry.change.pk]
        counts = entry.change.counts(access)
        unseen = labelled(counts) if counts.total() > len(own) else []
        can_revert = all(map(access.can_write_to, entry.latest.characters))
        return Row(entry.change, entry.undone, title(access, entry.change), own, unseen, can_revert)

    return list(map(row, entries))
