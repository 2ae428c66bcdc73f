"""Retiring memories, and bringing them back. Nothing is ever deleted."""

from collections.abc import Collection

from django.utils.translation import gettext_noop, ngettext_lazy

from memory.binding.actions import orders
from memory.binding.actions.permits import without, writable
from memory.stores.copies import retire_rows
from novaberg_admin.carriers import RETIRE
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import Draft
from timeline import actions as timeline
from timeline.carrier import TIMELINE


@action(gettext_noop("Retired"), ngettext_lazy("Retired a memory", "Retired %(n)d memories", "n"))
def retire(draft: Draft, refs: Collection[str], reason: str = "", leave_out: bool = False) -> None:
    """With a reason, the memories are retired again whenever Novaberg revives them."""
    rows = writable(draft, refs, [RETIRE], leave_out)
    retire_rows(draft, rows)
    if reason:
        orders.give(draft, rows, reason)


@action(
    gettext_noop("Restored"), ngettext_lazy("Restored a memory", "Restored %(n)d memories", "n")
)
def restore(
    draft: Draft, refs: Collection[str], allow_conflict: bool = False, leave_out: bool = False
) -> None:
    for carrier, keys in writable(draft, refs, [RETIRE], leave_out).items():
        if carrier is TIMELINE:
            keys = _restore_entries(draft, keys, allow_conflict, leave_out)
        else:
            reasons = carrier.why_not_restored(draft.access, keys)
            keys = without(draft, carrier, keys, reasons, leave_out)
            draft.set_active(carrier, keys, True)
        # Also for those that Novaberg has revived, and the worker hasn't yet retired again.
        orders.end(draft, {carrier: keys})


def _restore_entries(
    draft: Draft, ids: list[int], allow_conflict: bool, leave_out: bool
) -> list[int]:
    if leave_out and not allow_conflict:
        reasons = TIMELINE.why_not_restored(draft.access, ids)
        ids = without(draft, TIMELINE, ids, reasons, leave_out)
    timeline.restore.within(draft, ids, allow_conflict)
    return ids
