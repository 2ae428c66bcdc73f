"""Journal entries as the pages list them, in `changes/entries.html`."""

from collections.abc import Sequence
from typing import NamedTuple

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import OuterRef

from memory.changes.lines import Line, lines
from novaberg_admin.access.grants import Access
from novaberg_admin.journal.entries import Entry, labelled, titles
from novaberg_admin.journal.models import Change, Item
from novaberg_admin.journal.tables import tables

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
    bookkeeping = [name for name, table in tables.items() if table.is_bookkeeping]
    own = Item.seen_by(access).filter(change=OuterRef("pk")).exclude(table__in=bookkeeping)
    first = ArraySubquery(own.filter(is_copy=False).values("pk")[:LINES_IN_LIST])
    changes = Change.objects.filter(pk__in=[entry.change.pk for entry in entries])
    ids = [pk for some in changes.values_list(first, flat=True) for pk in some]
    return rows(access, entries, list(Item.objects.filter(pk__in=ids).order_by("pk")))


def rows(access: Access, entries: Sequence[Entry], items: Sequence[Item]) -> list[Row]:
    worded, titled = lines(access, items), titles(access, [entry.change for entry in entries])

    def row(entry: Entry) -> Row:
        own = [line for line in worded if line.change_id == entry.change.pk]
        counts = labelled(entry.change.counts(access))
        unseen = counts if sum(number for _label, number in counts) > len(own) else []
        can_revert = all(map(access.can_write_to, entry.latest.characters))
        return Row(entry.change, entry.undone, titled[entry.change.pk], own, unseen, can_revert)

    return list(map(row, entries))
