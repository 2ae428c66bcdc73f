"""Reading the journal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Missing
from novaberg_admin.journal.models import Change
from novaberg_admin.journal.tables import tables


@dataclass(frozen=True)
class Entry:
    change: Change
    latest: Change
    """The last of the undos and redos that followed it, or the change itself."""

    @property
    def undone(self) -> bool:
        return self.latest.is_undo != self.change.is_undo


def entries_of(changes: Sequence[Change]) -> list[Entry]:
    first_ids = {change.first_id or change.pk for change in changes}
    reversals = Change.objects.filter(first_id__in=first_ids).order_by("pk")
    latest = {reversal.first_id: reversal for reversal in reversals}
    return [Entry(change, latest.get(change.first_id or change.pk, change)) for change in changes]


def one_entry(access: Access, change_id: int) -> Entry:
    if not (changes := list(Change.seen_by(access).filter(pk=change_id))):
        raise Missing(_("There is no such change."))
    return entries_of(changes)[0]


def entries_page(access: Access, before: int | None, limit: int) -> tuple[list[Entry], int | None]:
    """The newest entries, and the cursor of the page after them."""
    newest = Change.seen_by(access).order_by("-pk")
    changes = list((newest.filter(pk__lt=before) if before else newest)[: limit + 1])
    return entries_of(changes[:limit]), changes[limit - 1].pk if len(changes) > limit else None


def title(change: Change) -> str:
    forms = {
        "change": "%(action)s",
        "undo": _("Undone: %(action)s"),
        "redo": _("Redone: %(action)s"),
    }
    return forms[change.kind] % {"action": _(change.action)}


def labelled(counts: Mapping[str, int]) -> list[tuple[str, int]]:
    """Counts by table, with the tables' labels and in their order."""
    return [(str(table.label), counts[name]) for name, table in tables.items() if counts.get(name)]
