"""The timeline as a store: its entries carry entities and themes, and are their own time."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import RETIRE, Axis, Carrier, carriers
from novaberg_admin.journal.tables import Caption, Key, register
from timeline.models import Entry
from timeline.types import ANCHOR

MOVED = Q(active=False, successor_id__isnull=False)


@dataclass(frozen=True, eq=False, kw_only=True)
class TimelineCarrier(Carrier):
    def in_use(self, user_id: str, keys: Collection[Key]) -> set[Key]:
        used: set[Key] = set()
        for carrier in carriers():
            if carrier.accepts(Axis.TIME):
                rows = carrier.model.objects.of_user(user_id).filter(anchor_id__in=keys)
                used.update(rows.values_list("anchor_id", flat=True).distinct())
        return used

    def captions(self, access: Access, keys: Collection[Key]) -> dict[Key, Caption]:
        named = super().captions(access, keys)
        return {key: Caption(text, access.url("entry", key)) for key, (text, _url) in named.items()}


TIMELINE = register(
    TimelineCarrier(
        name="timeline",
        label=_("Timeline"),
        model=Entry,
        title="title",
        text="details",
        anchor="id",
        listed=~Q(type=ANCHOR) & ~MOVED,
        writes=frozenset({Axis.ENTITY, Axis.THEME, RETIRE}),
    )
)
