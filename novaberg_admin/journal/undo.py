"""Undo and redo for every action. Each is a change of its own, which reverts the one before."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from django.utils.translation import gettext as _

from novaberg_admin.errors import Conflict
from novaberg_admin.journal.actions import action, consequences
from novaberg_admin.journal.draft import Draft, Origin
from novaberg_admin.journal.entries import one_entry
from novaberg_admin.journal.models import Change, Item
from novaberg_admin.journal.outcome import name_left_out, remark_on, row_name
from novaberg_admin.journal.tables import Table, tables
from novaberg_admin.journal.values import Claims, Key, Values, replay_all, touched
from novaberg_admin.times import plain


class _Edit(NamedTuple):
    """An item, which loads faster as a tuple."""

    step: int
    table: str
    character_id: str
    created: bool
    row: str
    before: Values
    after: Values
    raw: Values | None
    is_copy: bool


_LaterClaims = dict[tuple[str, str], Claims]
"""By table and row."""
_batch_of = attrgetter("step", "table", "character_id", "created")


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
    draft.limit = None  # Whatever could be done can be undone.
    edits = [_Edit(*row) for row in change.items.values_list(*_Edit._fields)]
    draft.copies |= {(e.table, e.row): (e.table, e.row) for e in edits if e.is_copy}
    edits += list(_on_heirs(draft, edits))
    later = _later_claims(change, edits)
    edits.sort(key=_batch_of, reverse=True)
    for (_step, name, character, created), batch in groupby(edits, _batch_of):
        table = tables[name]
        rows = {table.key(edit.row): edit for edit in batch}
        take_back = _retire_unused if created and not change.is_undo else _put_back
        take_back(draft, table, rows, later, Origin(character, created))
    if not draft.items:
        remark = remark_on(name_left_out(draft))
        raise Conflict(f"{_('Nothing is left to take back.')} {remark}".strip())


def _retire_unused(
    draft: Draft, table: Table, rows: dict[Key, _Edit], later: _LaterClaims, origin: Origin
) -> None:
    """Rows are never deleted, so the undo of a creation retires them."""
    used = table.in_use(draft.access.user_id, rows.keys())
    changed = {key for key, edit in rows.items() if (table.name, edit.row) in later}
    draft.leave_out(table, sorted(used), _("It is in use by now."))
    draft.leave_out(table, sorted(changed), _("It has been changed since."))
    draft.set_active(table, rows.keys() - used - changed, False, reversing=origin)


def _put_back(
    draft: Draft, table: Table, rows: dict[Key, _Edit], later: _LaterClaims, origin: Origin
) -> None:
    raw_values: dict[Key, Values] = defaultdict(dict)

    def refusal(message: str, key: Key, field: str) -> Conflict:
        name = row_name(draft.access, table, key)
        return Conflict(message % {"name": name, "what": table.field_label(field)})

    def revise(key: Key, current: Values) -> Values:
        edit = rows[key]
        if claims := later.get((table.name, edit.row)):
            for field, _value in claims & touched(edit.before, edit.after):
                message = _("A later change altered “%(name)s” too (%(what)s). Undo that first.")
                raise refusal(message, key, field)
        for field, after in edit.after.items():
            is_as_left = plain(current[field]) in (after, edit.before[field])
            if not is_as_left and not isinstance(after, list) and field not in table.drifting:
                message = _(
                    "Novaberg has altered “%(name)s” since (%(what)s). An undo would lose that,"
                    " so change it by hand."
                )
                raise refusal(message, key, field)
        reverted = replay_all(current, edit.after, edit.before)
        for field, raw in (edit.raw or {}).items():
            if reverted[field] == edit.before[field] != plain(current[field]):
                raw_values[key][field] = raw
        return reverted

    fields = list({field: None for edit in rows.values() for field in edit.after})
    draft.edit(table, rows.keys(), fields, revise, reversing=origin)
    table.write_raw(draft, raw_values)


def _on_heirs(draft: Draft, edits: list[_Edit]) -> Iterator[_Edit]:
    """Novaberg may have copied a row since the change, and the copy must lose the edit too.

    Say a theme was bound to a short-term entry, which was then promoted: its node has the theme.
    """
    edited = {(edit.table, edit.row) for edit in edits}
    for name in {edit.table for edit in edits}:
        table, own = tables[name], [edit for edit in edits if edit.table == name]
        heirs = table.heirs(draft, [table.key(edit.row) for edit in own])
        for edit in own:
            if not heirs or table.key(edit.row) not in heirs:
                continue
            heir_table, key = heirs[table.key(edit.row)]
            fields = list(filter(heir_table.model.has, edit.after.keys() - table.not_inherited))
            if fields and (heir_table.name, str(key)) not in edited:
                yield edit._replace(
                    table=heir_table.name,
                    row=str(key),
                    before={field: edit.before[field] for field in fields},
                    after={field: edit.after[field] for field in fields},
                    raw=None,
                )


def _later_claims(change: Change, edits: list[_Edit]) -> _LaterClaims:
    """What later changes that are still in effect have altered on the same rows."""
    items = Item.objects.filter(
        Item.STANDING,
        change__user_id=change.user_id,
        change__gt=change,
        table__in={edit.table for edit in edits},
        row__in={edit.row for edit in edits},
    ).exclude(change__action__in=consequences)
    claims: _LaterClaims = defaultdict(set)
    for table, row, before, after in items.values_list("table", "row", "before", "after"):
        claims[table, row] |= touched(before, after)
    return dict(claims)
