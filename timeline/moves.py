"""Novaberg moves an entry by copying it and leaves memories on the old row. Reads follow it."""

from collections.abc import Collection, Mapping

from django.db.models import Q

from novaberg_admin.access.grants import Access
from timeline.models import Entry

MOVED = Q(active=False, successor_id__isnull=False)


def moves(access: Access) -> dict[int, int]:
    """The row that each moved row ended up as, as far as the chain stays within the pair."""
    own = Entry.objects.of(access)
    links = own.filter(MOVED, successor_id__in=own.values("pk"))
    return chain_ends(dict(links.values_list("pk", "successor_id")))


def chain_ends(successors: Mapping[int, int | None]) -> dict[int, int]:
    """A chain that runs into a circle has no end, so its rows count as not moved."""
    ends: dict[int, int | None] = {}
    for start in successors:
        path: dict[int, None] = {}
        row = start
        while row not in ends and row not in path and (following := successors.get(row)):
            path[row] = None
            row = following
        end = None if row in path else ends.get(row, row)
        ends.update(dict.fromkeys(path, end))
    return {row: end for row, end in ends.items() if end is not None}


def pointers(moved: Mapping[int, int], entry_ids: Collection[int]) -> list[int]:
    """The values of `anchor_id` that mean these entries."""
    ids = set(entry_ids)
    return [*(ids - moved.keys()), *(old for old, final in moved.items() if final in ids)]
