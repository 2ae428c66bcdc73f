"""A change in the making. Whatever is written through it is checked against grants and recorded."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from novaberg_admin.access.grants import Access
from novaberg_admin.database import insert_rows
from novaberg_admin.errors import Conflict, Invalid, Missing
from novaberg_admin.journal.models import SHARED, Change, Item
from novaberg_admin.journal.tables import Edits, Key, Table
from novaberg_admin.journal.values import Values, plain
from novaberg_admin.mirror import Mirror

INSERT_BATCH = 2000
MOST_ROWS = 10_000


class Origin(NamedTuple):
    """What a reversal takes over from the items that it reverts, and so the grant it needs."""

    character_id: str
    created: bool


@dataclass
class Draft:
    access: Access
    action: str
    reverts: Change | None = None
    items: list[Values] = field(default_factory=list)
    seen_outside: dict[Key, str | None] = field(default_factory=dict)
    """What an outside table read, for its compare-and-set."""
    left_out: dict[Table, dict[Key, str]] = field(default_factory=dict)
    allow_conflict: bool = False
    """Whether the curator has accepted overlapping appointments."""
    limit: int | None = MOST_ROWS
    """How many rows of one table it may lock."""
    _edits: dict[Table, dict[Key, tuple[Values, Values]]] = field(default_factory=dict)
    _steps: "count[int]" = field(default_factory=count)

    def require_room(self, rows: int) -> None:
        """Call this before the first write if a query finds the rows, in several tables."""
        if self.limit is not None and rows > self.limit:
            message = _("One change can take up to %(most)d memories, and this one has more.")
            raise Invalid(message % {"most": self.limit})

    def leave_out(self, table: Table, keys: Iterable[Key], reason: str) -> None:
        """Tell the curator that these rows stay as they are. The reason is a whole sentence."""
        for key in keys:
            self.left_out.setdefault(table, {})[key] = reason

    def edits_of(self, table: Table) -> Edits:
        """Each row's values before the change and now. A new row went from inactive to active."""
        return self._edits.get(table, {})

    def edit(
        self,
        table: Table,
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
        self.require_room(len(written) + sum(key not in written for key in keys))
        rows = table.lock(self, keys, fields)
        if not (across_pairs or reversing):
            rows = {key: row for key, row in rows.items() if self._is_in_pair(table, row[0])}
        if len(rows) < len(set(keys)) and not (missing_ok or reversing):
            raise Missing(_("This no longer exists, or has expired."))
        edits = {}
        for key, (_character, current) in rows.items():
            wanted = {name: plain(value) for name, value in revise(key, current).items()}
            if after := {n: value for n, value in wanted.items() if value != plain(current[n])}:
                edits[key] = ({name: plain(current[name]) for name in after}, after)
        if not edits:
            return
        characters = {key: reversing.character_id if reversing else rows[key][0] for key in edits}
        for character in set(characters.values()):
            self.access.require_write_to(character)
        for name in {name for _before, after in edits.values() for name in after}:
            if not table.model.has(name):
                raise Conflict(_("This version of Novaberg can't store that."), field=name)
        table.write(self, edits)
        self._record(table, edits, characters, created=bool(reversing and reversing.created))

    def update(self, table: Table, rows: Mapping[Key, Values], **options: Any) -> None:
        """Set values by key. Only those that differ are written."""
        fields = list({name: None for values in rows.values() for name in values})
        self.edit(table, rows.keys(), fields, lambda key, current: rows[key], **options)

    def insert(self, table: Table, rows: Sequence[Any]) -> None:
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
            model.insert(batch) if issubclass(model, Mirror) else model.objects.bulk_create(batch)
        edits = dict.fromkeys([row.pk for row in rows], ({"active": False}, {"active": True}))
        self._record(table, edits, dict.fromkeys(edits, character), created=True)

    def set_active(self, table: Table, keys: Collection[Key], active: bool, **options: Any) -> None:
        """Retire rows, or bring them back."""
        values = table.retirement(active)

        def revise(key: Key, current: Values) -> Values:
            stamp_only = all(current[n] == v for n, v in values.items() if n != "invalid_at")
            return {} if stamp_only else values

        self.edit(table, keys, list(values), revise, **options)

    def rows(self) -> list[tuple[str, str]]:
        """The rows touched so far, as table and key."""
        return list({(item["table"], item["row"]): None for item in self.items})

    def save(self) -> Change:
        rows = {(item["character_id"], item["table"], item["row"]) for item in self.items}
        tally = Counter((character, table) for character, table, _row in rows)
        change = Change.objects.create(
            user_id=self.access.user_id,
            character_id=self.access.character_id,
            actor=self.access.actor,
            action=self.action,
            reverts=self.reverts,
            first_id=(self.reverts.first_id or self.reverts.pk) if self.reverts else None,
            is_undo=bool(self.reverts and not self.reverts.is_undo),
            characters=sorted({character for character, _table in tally}),
            tally=sorted([*where, number] for where, number in tally.items()),
        )
        for start in range(0, len(self.items), INSERT_BATCH):
            batch = self.items[start : start + INSERT_BATCH]
            insert_rows(Item, [{**item, "change_id": change.pk} for item in batch])
        return change

    def _is_in_pair(self, table: Table, character: str) -> bool:
        if character == SHARED:
            return table.model.is_world or self.access.sees_shared
        return character == self.access.character_id

    def _record(
        self, table: Table, edits: Edits, characters: Mapping[Key, str], created: bool = False
    ) -> None:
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
                "character_id": characters[key],
                "created": created,
                "before": before,
                "after": after,
            }
            for key, (before, after) in edits.items()
        ]
