"""The queues that the page offers."""

from dataclasses import replace
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from memory.butler.queue import Queue
from memory.ui.links import LACKING
from novaberg_admin.carriers import Axis, carriers


class Tab(NamedTuple):
    name: str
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


OTHER_STORES = {
    "object": (_("Objects"), Axis.ENTITY),
    "property": (_("Properties"), Axis.TIME),
    "timeline": (_("Timeline"), Axis.ENTITY),
    "knowledge": (_("Knowledge"), Axis.ENTITY),
    "file": (_("Files"), Axis.ENTITY),
}


def tabs() -> list[Tab]:
    """Without those whose store or column this Novaberg lacks."""
    present = {carrier.name: carrier for carrier in carriers()}
    return [
        Tab("loose", _("Loose")),
        *(Tab(axis, label, (axis,)) for axis, label in LACKING.items()),
        *(
            Tab(store, label, (axis,), (store,))
            for store, (label, axis) in OTHER_STORES.items()
            if store in present and present[store].accepts(axis)
        ),
    ]
