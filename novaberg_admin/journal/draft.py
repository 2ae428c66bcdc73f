"""A change in the making. Whatever is written through it is checked against grants and recorded."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any, ClassVar, NamedTuple

from django.contrib.postgres.fields import ArrayField
from django.db.models import DateTimeField, TextField, Value
from django.db.models.functions import Cast
from django.utils.timezone import now
from django.utils.translation import gettext as _

from novaberg_admin.access.grants import Access
from novaberg_admin.database import update_rows
from novaberg_admin.errors import Conflict, Invalid, Missing
from novaberg_admin.journal.models import SHARED, Change
from novaberg_admin.journal.values import Edits, Key, Values
from novaberg_admin.mirror import Mirror
from novaberg_admin.scope import Scoped
from novaberg_admin.times import EARLIEST, LATEST, plain

INSERT_BATCH = 2000
MOST_ROWS = 10_000


class Origin(NamedTuple):
    """What a reversal takes over from the items that it reverts, and so the grant it needs."""

    character_id: str
    created: bool


class LockedRow(NamedTuple):
    character_id: str
    values: Values
    raw: Values
    """How a value is stored, where that is irregular: NULL for an empty list, or `infinity`."""


Locked = dict[Key, LockedRow]


@dataclass(frozen=True, eq=False, kw_only=True)
class Writable:
    """How a draft reads and writes a table."""

    is_memory: ClassVar[bool] = False

    name: str
    """Stored in the journal, so it never changes."""
    model: type[Scoped]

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

    def report_gone(self, draft: "Draft", keys: Collection[Key]) -> None:
        """Tell the curator of rows that an undo or redo didn't find."""
        draft.leave_out(self, keys, _("It no longer exists."))

    def retirement(self, active: bool) -> Values:
        """The values that retire a row, or bring it back."""
        stamp = {"invalid_at": None if active else now()} if self.model.has("invalid_at") else {}
        return {"active": active, **stamp}


@dataclass
class Draft:
    access: Access
    action: str
    reverts: Change | None = None
    items: list[Values] = field(default_factory=list)
    seen_outside: dict[Key, Any] = field(default_factory=dict)
    """What an outside table read, for its compare-and-set. None where there was no row."""
    copies: dict[tuple[str, str], tuple[str, str]] = field(default_factory=dict)
    """Rows that only follow another, with that one. Both as table and key."""
    is_behind: bool = False
    """Whether copies were out of reach, and must catch up later."""
    left_out: dict[Writable, dict[Key, str]] = field(default_factory=dict)
    allow_conflict: bool = False
    """Whether the curator has accepted overlapping appointments."""
    limit: int | None = MOST_ROWS
    """How many rows of one table it may lock."""
    _edits: dict[Writable, dict[Key, tuple[Values, Values]]] = field(default_factory=dict)
    _steps: "count[int]" = field(default_factory=count)

    def require_room(self, rows: int) -> None:
        """Call this before the first write if a query finds the rows, in several tables."""
        if self.limit is not None and rows > self.limit:
            message = _("One change can take up to %(most)d memories, and this one has more.")
            raise Invalid(message % {"most": self.limit})

    def leave_out(self, table: Writable, keys: Iterable[Key], reason: str) -> None:
        """Tell the curator that these rows stay as they are. The reason is a whole sentence."""
        for key in keys:
            self.left_out.setdefault(table, {})[key] = reason

    def edits_of(self, table: Writable) -> Edits:
        """Each row's values before the change and now. A new row went from inactive to active."""
        return self._edits.get(table, {})

    def edit(
        self,
        table: Writable,
        keys: Collection[Key],
        fields: Collection[str],
        revise: Callable[[Key, Values], Values],
        *,
        across_pairs: bool = False,
        missing_ok: bool = False,
        reversing: Origin | None = None,
    ) -> None:
        """Lock the rows, and write what `revise(key, current)` makes differ in the fields."""
        if not keys:
            return
        written = self.edits_of(table)
        self.require_room(len(written) + len({key for key in keys if key not in written}))
        rows = table.lock(self, keys, fields)
        if not (across_pairs or reversing):
            rows = {k: row for k, row in rows.items() if self._is_in_pair(table, row.character_id)}
        if gone := set(keys) - rows.keys():
            if reversing:
                table.report_gone(self, gone)
            elif not missing_ok:
                raise Missing(_("This no longer exists, or has expired."))
        edits = {}
        for key, row in rows.items():
            wanted = {name: plain(value) for name, value in revise(key, row.values).items()}
            if after := {n: value for n, value in wanted.items() if value != plain(row.values[n])}:
                edits[key] = ({name: plain(row.values[name]) for name in after}, after)
        if not edits:
            return
        if reversing:
            rows = {k: row._replace(character_id=reversing.character_id) for k, row in rows.items()}
        for character in {rows[key].character_id for key in edits}:
            self.access.require_write_to(character)
        for name in {name for _before, after in edits.values() for name in after}:
            if not table.model.has(name):
                raise Conflict(_("This version of Novaberg can't store that."), field=name)
        table.write(self, edits)
        self._record(table, edits, rows, created=bool(reversing and reversing.created))

    def update(self, table: Writable, rows: Mapping[Key, Values], **options: Any) -> None:
        """Set values by key. Only those that differ are written."""
        fields = list({name: None for values in rows.values() for name in values})
        self.edit(table, rows.keys(), fields, lambda key, current: rows[key], **options)

    def insert(self, table: Writable, rows: Sequence[Any]) -> None:
        """Insert model instances into the pair, and set their ids. The model needs `active`."""
        if not rows:
            return
        model = table.model
        # Any curator may add to the shared world, and that addition shows in their pair's journal.
        character = self.access.character_id if model.character_path() or model.is_world else SHARED
        self.access.require_write_to(character)
        for row in rows:
            row.user_id, row.character_id = self.access.user_id, self.access.character_id
        for start in range(0, len(rows), INSERT_BATCH):
            batch = rows[start : start + INSERT_BATCH]
            if issubclass(model, Mirror):
                model.insert(batch)
            else:
                model.objects.bulk_create(batch)
        edits = dict.fromkeys([row.pk for row in rows], ({"active": False}, {"active": True}))
        self._record(table, edits, dict.fromkeys(edits, LockedRow(character, {}, {})), created=True)

    def set_active(
        self, table: Writable, keys: Collection[Key], active: bool, **options: Any
    ) -> None:
        """Retire rows, or bring them back."""
        values = table.retirement(active)

        def revise(key: Key, current: Values) -> Values:
            is_so_already = all(current[n] == v for n, v in values.items() if n != "invalid_at")
            return {} if is_so_already else values

        self.edit(table, keys, list(values), revise, **options)

    def rows(self) -> list[tuple[str, str]]:
        """The rows touched so far, as table and key."""
        return list({(item["table"], item["row"]): None for item in self.items})

    def _is_in_pair(self, table: Writable, character: str) -> bool:
        if character == SHARED:
            return table.model.is_world or self.access.sees_shared
        return character == self.access.character_id

    def _record(self, table: Writable, edits: Edits, rows: Locked, created: bool) -> None:
        net = self._edits.setdefault(table, {})
        for key, (before, after) in edits.items():
            first, last = net.get(key, ({}, {}))
            net[key] = (before | first, last | after)
        step = next(self._steps)
        self.items += [
            {
                "step": step,
                "table": table.name,
                "row": str(key),
                "character_id": rows[key].character_id,
                "created": created,
                "before": before,
                "after": after,
                "raw": {name: raw for name, raw in rows[key].raw.items() if name in after} or None,
            }
            for key, (before, after) in edits.items()
        ]
