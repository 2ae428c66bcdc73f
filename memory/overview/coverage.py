"""How much of each store is bound on each axis."""

from typing import NamedTuple

from django.db.models import Count, Q

from memory.query.filters import Filters
from memory.query.selection import Selection, lacks
from memory.stores.declared import SHORT_TERM
from novaberg_admin import versions
from novaberg_admin.access.grants import Access
from novaberg_admin.cache import remember
from novaberg_admin.carriers import Axis, Carrier, carriers
from novaberg_admin.database import fetch


class Share(NamedTuple):
    axis: Axis
    number: int
    total: int

    @property
    def percent(self) -> int:
        """0 only for none, and 100 only for all."""
        rounded = round(100 * self.number / self.total)
        return rounded if self.number in (0, self.total) else min(max(rounded, 1), 99)


class Coverage(NamedTuple):
    carrier: Carrier
    total: int
    filled: list[Share | None]
    """By axis. None where the store doesn't carry it."""
    present: list[Share]
    """For short-term entries only: those whose hash has the field at all, if empty."""


def coverage(access: Access) -> list[Coverage]:
    """Of the stores that hold active memories, the largest first."""
    key = ("coverage", access.key)
    return remember(access.user_id, key, lambda: _count(access), versions.memories())


def _count(access: Access) -> list[Coverage]:
    selection = Selection(access, Filters())

    def counts(carrier: Carrier) -> str:
        bound = (f"count(*) FILTER (WHERE NOT {lacks(carrier, axis)})" for axis in Axis)
        return f"'{carrier.name}', count(*), {', '.join(bound)}"

    rows = selection.rows(counts)
    stores, found = {carrier.name: carrier for carrier in carriers()}, []
    for name, total, *numbers in fetch(rows, selection.params) if rows else []:
        if total:
            carrier = stores[name]
            shares = [Share(axis, n, total) for axis, n in zip(Axis, numbers, strict=True)]
            filled = [share if carrier.carries(share.axis) else None for share in shares]
            present = _present(access, shares) if carrier is SHORT_TERM else []
            found.append(Coverage(carrier, total, filled, present))
    return sorted(found, key=lambda each: -each.total)


def _present(access: Access, filled: list[Share]) -> list[Share]:
    """Counting the exceptions spares the search for every entry's twin."""
    no_entities, no_themes = Q(has_entity_field=False), Q(has_theme_field=False)
    broken = Q(broken_anchor__isnull=False)
    odd = SHORT_TERM.rows(access).filter(SHORT_TERM.active, no_entities | no_themes | broken)
    counts = odd.aggregate(
        no_entities=Count("pk", filter=no_entities),
        no_themes=Count("pk", filter=no_themes),
        broken=Count("pk", filter=broken),
    )
    entity, time, theme = filled
    return [
        entity._replace(number=entity.total - counts["no_entities"]),
        time._replace(number=time.number + counts["broken"]),
        theme._replace(number=theme.total - counts["no_themes"]),
    ]
