"""Which memories wait for the butler, and in what order."""

from dataclasses import dataclass, field, replace
from typing import Self

from django.http import QueryDict
from django.utils.translation import gettext as _
from rest_framework import serializers

from memory.butler.models import LEFT, Decision
from memory.query.filters import Filters, ListInput
from memory.query.selection import Order, Page, Selection
from memory.stores.declared import LONG_TERM, NOTES, SHORT_TERM
from novaberg_admin.access.grants import Access
from novaberg_admin.cache import remember
from novaberg_admin.carriers import Axis, Carrier
from novaberg_admin.errors import Invalid
from novaberg_admin.web.inputs import valid, without_blanks

MEMORY_STORES = (SHORT_TERM, LONG_TERM, NOTES)
EXPIRING = Order("expires_at", descending=False)
# The two legs of the queue, as they are named in its cursors.
SOON, REST = "soon", "rest"


class QueueInput(ListInput):
    aside = serializers.BooleanField(
        default=False, help_text="List what has been left loose or put off instead."
    )


@dataclass(frozen=True)
class Queue:
    access: Access
    filters: Filters = field(default_factory=Filters)
    aside: bool = False

    @classmethod
    def read(cls, access: Access, query: QueryDict) -> tuple[Self, str | None, int]:
        """The queue, cursor and limit that a request asks for."""
        asked = valid(QueueInput, without_blanks(query))
        return cls(access, Filters.of(asked), asked["aside"]), asked.get("cursor"), asked["limit"]

    @property
    def axes(self) -> tuple[Axis, ...]:
        """What its memories lack. A loose one lacks all three."""
        return tuple(axis for axis in Axis if axis in self.filters.missing) or tuple(Axis)

    def page(self, cursor: str | None, limit: int) -> Page:
        """Short-term entries by expiry, and then all else, newest first."""
        leg, _dot, position = (cursor or SOON).partition(".")
        if leg not in (SOON, REST):
            raise Invalid(_("This cursor isn't one of ours."), field="cursor")
        first = Page([], None)
        if leg == SOON:
            first = self._selection(SOON).page(position, limit, EXPIRING)
            if first.cursor:
                return Page(first.memories, f"{SOON}.{first.cursor}")
            position = ""
        room = limit - len(first.memories)
        rest = self._selection(REST).page(position, max(room, 1))
        if not room:
            return Page(first.memories, REST if rest.memories else None)
        return Page(first.memories + rest.memories, rest.cursor and f"{REST}.{rest.cursor}")

    def count(self) -> int:
        key = ("queue", self.access.key, self.filters, self.aside)
        return remember(self.access.user_id, key, lambda: self._selection().count())

    def _selection(self, leg: str | None = None) -> Selection:
        decided = f"""EXISTS (
            SELECT FROM {Decision._meta.db_table} d
            WHERE d.user_id = %(user)s AND d.character_id = %(character)s
            AND d.identity = m.identity
            AND ({" AND ".join(LEFT[axis] for axis in self.axes)} OR later_until > now())
        )"""

        def waiting(carrier: Carrier) -> str | None:
            in_leg = leg is None or (carrier is SHORT_TERM) == (leg == SOON)
            if not in_leg or not self._draws_on(carrier):
                return None
            # "IS" keeps this from becoming a join, which is quadratic while statistics are stale.
            return f"{decided} IS {self.aside}"

        pair = {"user": self.access.user_id, "character": self.access.character_id}
        return Selection(self.access, replace(self.filters, missing=self.axes), waiting, pair)

    def _draws_on(self, carrier: Carrier) -> bool:
        """The other stores join only by name, and for an axis that a curator can bind there."""
        named = carrier.name in self.filters.store
        return carrier in MEMORY_STORES or (named and all(map(carrier.accepts, self.axes)))


def loose_count(access: Access) -> int:
    return Queue(access).count()
