"""The timeline as a store: its entries carry entities and themes, and are their own time."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from novaberg_admin.access.grants import Access
from novaberg_admin.access.pairs import siblings
from novaberg_admin.carriers import RETIRE, Axis, Carrier, carriers
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.tables import Caption, Key, Table, register
from timeline.models import Entry
from timeline.moves import MOVED, moves
from timeline.types import ANCHOR


@dataclass(frozen=True, eq=False, kw_only=True)
class TimelineCarrier(Carrier):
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
