"""Reading the journal."""

from collections.abc import Callable, Collection, Mapping, Sequence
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
named_titles: dict[str, Callable[[Access, Collection[int]], Mapping[int, str]]] = {}
"""By an action's label: what makes titles that name their subject, for the ids of changes."""


def memories_in(access: Access, change: Change) -> int:
    """The number that its title gives, as far as the reader may know. 0 if it gives none."""
    if change.action not in counted_titles:
        return 0
    return sum(change.memories.get(character, 0) for character in characters_seen(access))


def titles(access: Access, changes: Sequence[Change]) -> dict[int, str]:
    named: dict[int, str] = {}
    for action, name in named_titles.items():
        if firsts := [each.first_id or each.pk for each in changes if each.action == action]:
            named |= name(access, firsts)
    return {each.pk: _title(access, each, named.get(each.first_id or each.pk)) for each in changes}


def _title(access: Access, change: Change, named: str | None) -> str:
    happened = named or _(change.action)
    if number := memories_in(access, change):
        happened = counted_titles[change.action] % {"n": number}
    if not change.reverts_id:
        return happened
    form = _("Undone: %(action)s") if change.is_undo else _("Redone: %(action)s")
    return form % {"action": happened}


def labelled(counts: Mapping[str, int]) -> list[tuple[str, int]]:
    """Counts by table, with the tables' labels and in their order.

    Bookkeeping counts only where nothing else has changed.
    """
    touched = [table for name, table in tables.items() if counts.get(name)]
    shown = [table for table in touched if not table.is_bookkeeping] or touched
    return [(str(table.label), counts[table.name]) for table in shown]
