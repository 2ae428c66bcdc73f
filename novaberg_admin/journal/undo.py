"""Undo and redo for every action. Each is a change of its own, which reverts the one before."""

from collections import defaultdict
from itertools import groupby
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from novaberg_admin.errors import Conflict
from novaberg_admin.journal.actions import action
from novaberg_admin.journal.draft import Draft, Origin
from novaberg_admin.journal.entries import one_entry
from novaberg_admin.journal.models import Change, Item
from novaberg_admin.journal.tables import Key, Table, tables
from novaberg_admin.journal.values import Values, plain, replay_all, touched


class _Edit(NamedTuple):
    step: int
    table: str
    character_id: str
    created: bool
    row: str
    before: Values
    after: Values


@action("")
def undo(draft: Draft, change_id: int, allow_conflict: bool = False) -> None:
    """Take a change back. Undoing an undo is a redo."""
    entry = one_entry(draft.access, change_id)
    if entry.undone:
        raise Conflict(_("This change has already been undone."))
    draft.allow_conflict = allow_conflict
    _revert(draft, entry.latest)


@action("")
def redo(draft: Draft, change_id: int, allow_conflict: bool = False) -> None:
    entry = one_entry(draft.access, change_id)
    if not entry.undone:
        raise Conflict(_("This change is in effect, so there is nothing to redo."))
    draft.allow_conflict = allow_conflict
    _revert(draft, entry.latest)


def _revert(draft: Draft, change: Change) -> None:
    for character in change.characters:
        draft.access.require_write_to(character)
    draft.action, draft.reverts = change.action, change
    draft.limit = None
    edits = [_Edit(*row) for row in change.items.values_list(*_Edit._fields)]
    edits += _inherited(draft, edits)
    later = _later_edits(change, edits)
    edits.sort(key=lambda edit: edit[:4], reverse=True)
    for (_step, name, character, created), step in groupby(edits, lambda edit: edit[:4]):
        table = tables[name]
        rows = {table.key(edit.row): edit for edit in step}
        origin = Origin(character, created)
        if created and not change.is_undo:
            used = table.in_use(draft.access.user_id, rows.keys())
            unused = [k for k, e in rows.items() if k not in used and (name, e.row) not in later]
            draft.leave_out(
                table, rows.keys() - set(unused), _("It has been used or changed since.")
            )
            draft.set_active(table, unused, False, reversing=origin)
        else:
            _put_back(draft, table, rows, later, origin)
    for table in tables.values():
        table.check_reversal(draft, change.at)
    if not draft.items:
        raise Conflict(_("Nothing is left to take back: it has expired, or is in use by now."))


def _put_back(
    draft: Draft,
    table: Table,
    rows: dict[Key, _Edit],
    later: dict[tuple[str, str], set[tuple[str, Any]]],
    origin: Origin,
) -> None:
    def revise(key: Key, current: Values) -> Values:
        edit = rows[key]
        if claims := later.get((table.name, edit.row)):
            for name, _value in claims & touched(edit.before, edit.after):
                message = _("A later change has altered this too (%(what)s). Undo that one first.")
                raise Conflict(message % {"what": table.describe_field(name)})
        for name, after in edit.after.items():
            is_as_left = plain(current[name]) in (after, edit.before[name])
            if not is_as_left and not isinstance(after, list):
                message = _("Novaberg has altered this since (%(what)s), and that would be lost.")
                raise Conflict(message % {"what": table.describe_field(name)})
        return replay_all(current, edit.after, edit.before)

    fields = list({name: None for edit in rows.values() for name in edit.after})
    draft.edit(table, rows.keys(), fields, revise, reversing=origin)


def _inherited(draft: Draft, edits: list[_Edit]) -> list[_Edit]:
    """The same edits, on rows that took over after the change and so carry it too."""
    own = {(edit.table, edit.row) for edit in edits}
    inherited = []
    for name in {edit.table for edit in edits}:
        table, of_table = tables[name], [edit for edit in edits if edit.table == name]
        heirs = table.heirs(draft, [table.key(edit.row) for edit in of_table])
        for edit in of_table if heirs else []:
            heir_table, key = heirs.get(table.key(edit.row), (table, edit.row))
            fields = list(filter(heir_table.model.has, edit.after.keys() - table.not_inherited))
            if fields and (heir_table.name, str(key)) not in own:
                before, after = ({f: side[f] for f in fields} for side in edit[-2:])
                inherited.append(
                    edit._replace(table=heir_table.name, row=str(key), before=before, after=after)
                )
    return inherited


def _later_edits(change: Change, edits: list[_Edit]) -> dict[tuple[str, str], set[tuple[str, Any]]]:
    """What later changes that are still in effect have claimed on the same rows."""
    rows = {(edit.table, edit.row) for edit in edits}
    items = Item.objects.filter(Item.STANDING, change__user_id=change.user_id, change__gt=change)
    items = items.filter(table__in={t for t, _row in rows}, row__in={row for _t, row in rows})
    claims: dict[tuple[str, str], set[tuple[str, Any]]] = defaultdict(set)
    for table, row, before, after in items.values_list("table", "row", "before", "after"):
        claims[table, row] |= touched(before, after)
    return dict(claims)
