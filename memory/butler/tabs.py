"""The queues that the page offers: the loose memories, and others that are optional."""

from dataclasses import replace
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from memory.butler.queue import Queue
from memory.ui.links import LACKING
from novaberg_admin.carriers import Axis, carriers


class Tab(NamedTuple):
    label: StrOrPromise
    missing: tuple[str, ...] = ()
    store: tuple[str, ...] = ()

    def of(self, queue: Queue) -> Queue:
        """The same filters on this tab."""
        return replace(
            queue, filters=replace(queue.filters, missing=self.missing, store=self.store)
        )

    def shows(self, queue: Queue) -> bool:
        others = tuple(store for store in queue.filters.store if store in OTHER_STORES)
        return (self.missing, self.store) == (queue.filters.missing, others)


LOOSE = Tab(_("Loose"))
OTHER_STORES = {
    "object": (_("Objects without an entity"), Axis.ENTITY),
    "property": (_("Properties without a time"), Axis.TIME),
    "timeline": (_("Timeline entries without an entity"), Axis.ENTITY),
    "knowledge": (_("Knowledge without an entity"), Axis.ENTITY),
    "file": (_("Files without an entity"), Axis.ENTITY),
}


def optional_tabs() -> list[Tab]:
    """Without those whose store or column this Novaberg lacks."""
    present = {carrier.name: carrier for carrier in carriers()}
    return [
        *(Tab(label, (axis,)) for axis, label in LACKING.items()),
        *(
            Tab(label, (axis,), (store,))
            for store, (label, axis) in OTHER_STORES.items()
            if store in present and present[store].accepts(axis)
        ),
    ]
