"""Retiring false memories, and bringing them back. Nothing is ever deleted."""

from collections.abc import Collection

from django.utils.translation import gettext_noop

from memory.binding.permits import require
from memory.stores.refs import locate
from novaberg_admin.carriers import RETIRE
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import Draft


@action(gettext_noop("Retired"))
def retire(draft: Draft, refs: Collection[str]) -> None:
    _set_active(draft, refs, False)


@action(gettext_noop("Restored"))
def restore(draft: Draft, refs: Collection[str]) -> None:
    _set_active(draft, refs, True)


def _set_active(draft: Draft, refs: Collection[str], active: bool) -> None:
    for carrier, keys in locate(draft, refs).items():
        require(carrier, RETIRE)
        draft.set_active(carrier, keys, active)
