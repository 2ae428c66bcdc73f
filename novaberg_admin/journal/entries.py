"""Reading the journal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from novaberg_admin.access.grants import Access
from novaberg_admin.errors import Missing
from novaberg_admin.journal.models import Change, characters_seen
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


def newest(access: Access, limit: int) -> list[Entry]:
    return entries_of(list(Change.seen_by(access).order_by("-pk")[:limit]))


counted_titles: dict[str, StrOrPromise] = {}
"""By an action's label: its title with the number of memories."""


def memories_in(access: Access, change: Change) -> int:
    """The number that its title gives, as far as the reader may know. 0 if it gives none."""
    if change.action not in counted_titles:
        return 0
    return sum(change.memories.get(character, 0) for character in characters_seen(access))


def title(access: Access, change: Change) -> str:
    happened = _(change.action)
    if number := memories_in(access, change):
        happened = counted_titles[change.action] % {"n": number}
    if not change.reverts_id:
        return happened
    form = _("Undone: %(action)s") if change.is_undo else _("Redone: %(action)s")
    return form % {"action": happened}


def labelled(counts: Mapping[str, int]) -> list[tuple[str, int]]:
    """Counts by table, with the tables' labels and in their order."""
    return [(str(table.label), counts[name]) for name, table in tables.items() if counts.get(name)]
