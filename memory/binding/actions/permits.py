"""Which memories can take a write. The others refuse the change, or are left out of it by name."""

from collections.abc import Collection, Mapping

from django.utils.translation import gettext_lazy as _

from memory.stores.refs import locate
from novaberg_admin.carriers import RETIRE, TEXT, Axis, Carrier
from novaberg_admin.errors import Conflict, Invalid
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.outcome import about_row
from novaberg_admin.journal.values import Key

_REFUSALS = {
    Axis.ENTITY: _("%(store)s: the entities can't be changed here."),
    Axis.TIME: _("%(store)s: the time can't be changed here."),
    Axis.THEME: _("%(store)s: this store has no themes."),
    TEXT: _("%(store)s: the wording can't be changed here."),
    RETIRE: _("%(store)s: only Novaberg retires and restores these."),
}
_SHARED = _("This needs a curator's grant on all of this user's characters (*).")


def why_not(carrier: Carrier, write: str) -> str:
    """Why the store doesn't take this write, or nothing."""
    return "" if carrier.accepts(write) else _REFUSALS[write] % {"store": carrier.label}


def require(draft: Draft, carrier: Carrier, key: Key, writes: Collection[str]) -> None:
    for write in writes:
        if reason := why_not(carrier, write):
            message = about_row(draft.access, carrier, key, reason)
            raise Invalid(message, field="text" if write == TEXT else "refs")


def writable(
    draft: Draft, refs: Collection[str], writes: Collection[str], leave_out: bool = False
) -> dict[Carrier, list[Key]]:
    rows = {}
    for carrier, keys in locate(draft, refs, leave_out).items():
        if not leave_out:
            require(draft, carrier, keys[0], writes)
        elif refusals := [
            why_not(carrier, write) for write in writes if not carrier.accepts(write)
        ]:
            draft.leave_out(carrier, keys, refusals[0])
            continue
        elif not carrier.can_edit(draft.access):
            draft.leave_out(carrier, keys, str(_SHARED))
            continue
        rows[carrier] = keys
    return rows


def without(
    draft: Draft, carrier: Carrier, keys: list[Key], reasons: Mapping[Key, str], leave_out: bool
) -> list[Key]:
    """The keys against which there is no reason."""
    for key, reason in reasons.items():
        if not leave_out:
            raise Conflict(about_row(draft.access, carrier, key, reason), field="refs")
        draft.leave_out(carrier, [key], reason)
    return [key for key in keys if key not in reasons]
