"""Retiring false memories, and bringing them back. Nothing is ever deleted."""

from collections.abc import Collection

from django.utils.translation import gettext_noop

from memory.binding.permits import require
from memory.stores.refs import locate
from novaberg_admin.carriers import RETIRE, Carrier
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.tables import Key
from timeline.actions import restore as restore_entries
from timeline.carrier import TIMELINE


@action(gettext_noop("Retired"))
def retire(draft: Draft, refs: Collection[str]) -> None:
    for carrier, keys in _located(draft, refs).items():
        draft.set_active(carrier, keys, False)


@action(gettext_noop("Restored"))
def restore(draft: Draft, refs: Collection[str], allow_conflict: bool = False) -> None:
    for carrier, keys in _located(draft, refs).items():
        if carrier is TIMELINE:
            restore_entries.within(draft, keys, allow_conflict)
        else:
            draft.set_active(carrier, keys, True)


def _located(draft: Draft, refs: Collection[str]) -> dict[Carrier, list[Key]]:
    rows = locate(draft, refs)
    for carrier in rows:
        require(carrier, RETIRE)
    return rows
