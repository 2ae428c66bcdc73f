"""Memories that a curator retired, and that are active again without a curator's word."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from memory.health.findings import Check, Finding, Repair, by_table
from memory.stores.declared import LONG_TERM, SHORT_TERM
from memory.stores.models import Node
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import RETIRE, Carrier, carriers
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.models import Item
from novaberg_admin.journal.values import Key

_REVIVED = _("A curator retired it, and Novaberg has revived it."), _("Retire again")


def _revived(access: Access) -> Iterator[Finding]:
    for carrier, retired in _retirements(access).items():
        rows = carrier.rows(access).filter(carrier.active, pk__in=retired)
        for number, key in rows.values_list("id", "pk"):
            yield Finding(carrier, number, key, *_REVIVED, certain=True, detail=retired[key])


def _retirements(access: Access) -> dict[Carrier, dict[Key, int]]:
    """The rows on which a curator's last word was to retire them, with that change."""
    stores = {carrier.name: carrier for carrier in carriers() if carrier.accepts(RETIRE)}
    items = Item.seen_by(access).filter(Item.STANDING, created=False, after__has_key="active")
    # Promotion works from a queued copy, so a retired entry can still become a node.
    nodes = Node.objects.of(access).filter(
        source_key__in=items.filter(table=SHORT_TERM.name).values("row")
    )
    promoted = dict(nodes.values_list("source_key", "pk"))
    retired: dict[Carrier, dict[Key, int]] = defaultdict(dict)
    said = items.filter(table__in=stores).order_by("pk")
    for store, row, active, change in said.values_list("table", "row", "after__active", "change"):
        carrier, key = stores[store], stores[store].key(row)
        if key in promoted:
            carrier, key = LONG_TERM, promoted[key]
        if active:
            retired[carrier].pop(key, None)
        else:
            retired[carrier][key] = change
    return retired


def _retire_again(draft: Draft, findings: Sequence[Finding]) -> None:
    for table, keys in by_table(findings).items():
        draft.set_active(table, keys, False, missing_ok=True)


REVIVED = Check(
    name="returned-retired",
    title=_("Retired memories that are back"),
    explanation=_("Novaberg revives a retired memory when it learns a similar one."),
    find=_revived,
    repair=Repair(gettext_noop("Retired again"), _retire_again),
)
