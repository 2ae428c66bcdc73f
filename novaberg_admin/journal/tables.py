"""The tables that journalled writes can reach. Apps register theirs when they start."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeVar

from django.contrib.postgres.fields import ArrayField
from django.db.models import DateTimeField, TextField, Value
from django.db.models.functions import Cast
from django.utils.timezone import now
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from novaberg_admin.access.grants import Access
from novaberg_admin.database import update_rows
from novaberg_admin.journal.models import SHARED
from novaberg_admin.journal.values import Values
from novaberg_admin.scope import Scoped
from novaberg_admin.times import EARLIEST, LATEST

if TYPE_CHECKING:
    from novaberg_admin.journal.draft import Draft

Key = Any
Edits = Mapping[Key, tuple[Values, Values]]
"""Before and after, by row."""
AnyTable = TypeVar("AnyTable", bound="Table")

_MAGNET_LABELS = {
    "entity_ids": _("entities"),
    "entity_id": _("entity"),
    "anchor_id": _("time"),
    "broken_anchor": _("time"),
    "text": _("text"),
    "themes": _("themes"),
    "active": _("retirement"),
}


class Caption(NamedTuple):
    text: str
    url: str = ""


class LockedRow(NamedTuple):
    character_id: str
    values: Values
    raw: Values
    """How a value is stored, where that is irregular: NULL for an empty list, or `infinity`."""


Locked = dict[Key, LockedRow]


@dataclass(frozen=True, eq=False, kw_only=True)
class Table:
    is_memory: ClassVar[bool] = False

    name: str
    """Stored in the journal, so it never changes."""
    label: StrOrPromise
    model: type[Scoped]
    not_inherited: frozenset[str] = frozenset()
    """The fields that undo leaves alone on a row's heir."""
    drifting: frozenset[str] = frozenset()
    """Fields that move on by themselves. Where one has, undo leaves it and doesn't refuse."""

    def key(self, row: str) -> Key:
        return self.model._meta.pk.to_python(row)

    def ref(self, key: Key) -> str:
        """As the API names the row. A short-term key ends in its entry's number."""
        return f"{self.name}:{str(key).rpartition(':')[2]}"

    def can_edit(self, access: Access) -> bool:
        """Whether the account may change this table's rows. Shared ones take a `*` grant."""
        return access.can_write if self.model.character_path() else access.can_write_shared

    def field_label(self, name: str) -> str:
        return str(_MAGNET_LABELS.get(name) or self.model.fields()[name].verbose_name)

    def lock(self, draft: "Draft", keys: Collection[Key], fields: Collection[str]) -> Locked:
        """Lock those of the user's rows that exist.

        It never waits. We may hold other rows, and Novaberg would lose a deadlock over them.
        """
        rows = self.model.objects.of_user(draft.access.user_id).filter(pk__in=keys)
        rows = rows.select_for_update(of=["self"], no_key=True, nowait=True).order_by("pk")
        character: Any = self.model.character_path() or Value(SHARED)
        arrays = [name for name in fields if isinstance(self.model.fields()[name], ArrayField)]
        times = [name for name in fields if isinstance(self.model.fields()[name], DateTimeField)]
        spelled = [Cast(name, TextField()) for name in times]
        locked = {}
        for key, owner, *columns in rows.values_list("pk", character, *fields, *spelled):
            values = dict(zip(fields, columns, strict=False))
            raw: Values = {}
            for name in arrays:
                if values[name] is None:
                    values[name], raw[name] = [], None
            for name, text in zip(times, columns[len(fields) :], strict=True):
                if values[name] in (EARLIEST, LATEST):
                    raw[name] = text
            locked[key] = LockedRow(owner, values, raw)
        return locked

    def write(self, draft: "Draft", edits: Edits) -> None:
        """Extend this to keep derived columns in step, on undo too."""
        update_rows(self.model, {key: after for key, (_before, after) in edits.items()})

    def write_raw(self, draft: "Draft", rows: Mapping[Key, Values]) -> None:
        """Put back what `lock` gave as raw."""
        update_rows(self.model, rows)

    def report_gone(self, draft: "Draft", keys: Collection[Key]) -> None:
        """Tell the curator of rows that an undo or redo didn't find."""
        draft.leave_out(self, keys, str(_("It no longer exists.")))

    def retirement(self, active: bool) -> Values:
        """The values that retire a row, or bring it back."""
        stamp = {"invalid_at": None if active else now()} if self.model.has("invalid_at") else {}
        return {"active": active, **stamp}

    def in_use(self, user_id: str, keys: Collection[Key]) -> set[Key]:
        """Which of the rows something refers to. Undoing their creation leaves those."""
        return set()

    def check(self, draft: "Draft") -> None:
        """Refuse a change that breaks this table's rules, be it an action, an undo or a redo.

        It runs when all is written, for every change: start from `draft.edits_of(table)`.
        """

    def heirs(self, draft: "Draft", keys: Collection[Key]) -> dict[Key, tuple["Table", Key]]:
        """The rows of another table that have since taken these over, which undo must reach."""
        return {}

    def captions(self, access: Access, keys: Collection[Key]) -> dict[Key, Caption]:
        """How the journal names the rows. It keeps no names itself."""
        rows = self.model.objects.of(access).filter(pk__in=keys)
        return {row.pk: Caption(str(row)) for row in rows}


@dataclass(frozen=True, eq=False, kw_only=True)
class OutsideTable(Table):
    """A table whose truth lies outside PostgreSQL, and so outside the transaction."""

    def publish(self, draft: "Draft", edits: Edits) -> None:
        """Make all of the edits at once, or raise `Overtaken` and make none."""
        raise NotImplementedError

    def retract(self, edits: Edits, raw: Mapping[Key, Values]) -> None:
        """Take back edits that may or may not have been published."""
        raise NotImplementedError


tables: dict[str, Table] = {}


def register(table: AnyTable) -> AnyTable:
    tables[table.name] = table
    return table
