"""Which memories wait for the butler, and in what order."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Self

from django.db.models import Max
from django.http import QueryDict
from django.utils.http import urlencode
from django.utils.timezone import now
from rest_framework.serializers import BooleanField

from memory.authoring.actions.nodes import NEW_WEIGHT
from memory.butler.models import LEFT, Decision
from memory.query.filters import BY_DATE, Filters
from memory.query.memories import Memory
from memory.query.ordering import Order
from memory.query.selection import Selection
from memory.stores.declared import LONG_TERM, NOTES, SHORT_TERM
from novaberg_admin import versions
from novaberg_admin.access.grants import Access
from novaberg_admin.cache import Counted, Tables, latest
from novaberg_admin.carriers import Axis, Carrier
from novaberg_admin.web.inputs import Input, without_blanks
from novaberg_admin.web.paging import Page, Paging

MEMORY_STORES = (SHORT_TERM, LONG_TERM, NOTES)
# What stays comes first: the heaviest and newest, where a point of weight is worth half a year,
# and a note weighs as a new node does. Short-term entries follow, those about to expire last.
WORTH_FIRST = Order(
    f"""coalesce(
        expires_at - interval '100 years',
        written_at + greatest(least(coalesce(weight, {NEW_WEIGHT}), 10), 0) * interval '180 days'
    )""",
    descending=True,
)


class QueueInput(Input):
    aside: Annotated[
        bool, BooleanField(help_text="List what has been left loose or put off instead.")
    ] = False


@dataclass(frozen=True)
class Queue:
    access: Access
    filters: Filters = field(default_factory=Filters)
    aside: bool = False

    @classmethod
    def read(cls, access: Access, query: QueryDict) -> Self:
        return cls(access, Filters.read(query), QueueInput.read(without_blanks(query)).aside)

    def query(self, **extra: Any) -> str:
        """The reverse of `read`."""
        aside = {"aside": "true"} if self.aside else {}
        return urlencode(self.filters.query() | aside | extra, doseq=True)

    def url(self, name: str, **extra: Any) -> str:
        return f"{self.access.url(name)}?{self.query(**extra)}".removesuffix("?")

    @property
    def axes(self) -> tuple[Axis, ...]:
        """What its memories lack. A loose one lacks all three."""
        return tuple(axis for axis in Axis if axis in self.filters.missing) or tuple(Axis)

    def page(self, paging: Paging) -> Page[Memory]:
        order = WORTH_FIRST if self.filters.order == BY_DATE else None
        return self._selection().paged(paging, order)

    def count(self) -> int:
        return self._selection().count()

    def latest_count(self) -> Counted[int]:
        """A large store gives its last count while that is renewed."""
        # What was put off returns by the clock, with no write that would renew the count.
        returned = Decision.objects.of(self.access).filter(later_until__lte=now())
        last_return = returned.aggregate(at=Max("later_until"))["at"]
        key = ("queue", self.access.key, self.filters, self.aside, last_return)
        reads: Tables = [*versions.memories(), Decision]
        return latest(self.access.user_id, key, self.count, reads)

    def _selection(self) -> Selection:
        decided = f"""m.identity IN (
            SELECT d.identity FROM {Decision._meta.db_table} d
            WHERE d.user_id = %(user)s AND d.character_id = %(character)s
            AND ({" AND ".join(LEFT[axis] for axis in self.axes)} OR later_until > now())
        )"""
        # "IS" keeps this from becoming a join, which is quadratic while statistics are stale.
        condition = f"({decided}) {'IS' if self.aside else 'IS NOT'} TRUE"

        def waiting(carrier: Carrier) -> str | None:
            return condition if self._draws_on(carrier) else None

        pair = {"user": self.access.user_id, "character": self.access.character_id}
        return Selection(self.access, replace(self.filters, missing=self.axes), waiting, pair)

    def _draws_on(self, carrier: Carrier) -> bool:
        """The other stores join only by name, and for an axis that a curator can bind there."""
        named = carrier.name in self.filters.store
        return carrier in MEMORY_STORES or (named and all(map(carrier.accepts, self.axes)))
