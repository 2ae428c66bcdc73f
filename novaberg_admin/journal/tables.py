"""The tables that journalled writes can reach. Apps register theirs when they start."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from novaberg_admin.access.grants import Access
from novaberg_admin.database import update_rows
from novaberg_admin.journal.draft import Draft, Writable
from novaberg_admin.journal.values import Edits, Key, Values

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


@dataclass(frozen=True, eq=False, kw_only=True)
class Table(Writable):
    """What undo, its rules and the journal's pages need to know of a table."""

    label: StrOrPromise
    is_bookkeeping: bool = False
    """Its rows only note something about other rows, so lists and previews don't count them."""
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

    def write_raw(self, draft: Draft, rows: Mapping[Key, Values]) -> None:
        """Put back what `lock` gave as raw."""
        update_rows(self.model, rows)

    def in_use(self, user_id: str, keys: Collection[Key]) -> set[Key]:
        """Which of the rows something refers to. Undoing their creation leaves those."""
        return set()

    def check(self, draft: Draft) -> None:
        """Refuse a change that breaks this table's rules, be it an action, an undo or a redo.

        It runs when all is written, for every change: start from `draft.edits_of(table)`.
        """

    def heirs(self, draft: Draft, keys: Collection[Key]) -> dict[Key, tuple["Table", Key]]:
        """The rows of another table that have since taken these over, which undo must reach."""
        return {}

    def captions(self, access: Access, keys: Collection[Key]) -> dict[Key, Caption]:
        """How the journal names the rows. It keeps no names itself."""
        rows = self.model.objects.of(access).filter(pk__in=keys)
        return {row.pk: Caption(str(row)) for row in rows}


@dataclass(frozen=True, eq=False, kw_only=True)
class OutsideTable(Table):
    """A table whose truth lies outside PostgreSQL, and so outside the transaction."""

    def publish(self, draft: Draft, edits: Edits) -> None:
        """Make all of the edits at once, or raise `Overtaken` and make none."""
        raise NotImplementedError

    def retract(self, edits: Edits, raw: Mapping[Key, Values]) -> None:
        """Take back edits that may or may not have been published."""
        raise NotImplementedError


tables: dict[str, Table] = {}


def register(table: AnyTable) -> AnyTable:
    tables[table.name] = table
    return table
