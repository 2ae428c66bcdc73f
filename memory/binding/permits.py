from django.utils.translation import gettext_lazy as _

from novaberg_admin.carriers import RETIRE, TEXT, Axis, Carrier
from novaberg_admin.errors import Invalid

_REFUSALS = {
    Axis.ENTITY: _("%(store)s: the entities can't be changed here."),
    Axis.TIME: _("%(store)s: the time can't be changed here."),
    Axis.THEME: _("%(store)s: this store has no themes."),
    TEXT: _("%(store)s: the wording can't be changed here."),
    RETIRE: _("%(store)s: only Novaberg retires and restores these."),
}


def why_not(carrier: Carrier, write: str) -> str:
    """Why the store doesn't take this write, or nothing."""
    return "" if carrier.accepts(write) else _REFUSALS[write] % {"store": carrier.label}


def require(carrier: Carrier, write: str) -> None:
    if reason := why_not(carrier, write):
        raise Invalid(reason, field="text" if write == TEXT else "refs")
