"""How journalled writes reach Redis. Until it commits, a change works on the projection."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _

from memory.stores import codec, hashes, sync
from memory.stores.models import Node
from novaberg_admin.carriers import Carrier
from novaberg_admin.database import lock, update_rows
from novaberg_admin.errors import Conflict
from novaberg_admin.journal.draft import Draft, Locked
from novaberg_admin.journal.outcome import row_name
from novaberg_admin.journal.redis_commit import retract_abandoned
from novaberg_admin.journal.tables import OutsideTable, Table, tables
from novaberg_admin.journal.values import Edits, Key, Values, replay_all


class _Seen(NamedTuple):
    """An entry as a change first read it, and its raw values as the change leaves them."""

    found: hashes.Found
    raw: Values


@dataclass(frozen=True, eq=False, kw_only=True)
class ShortTermCarrier(Carrier, OutsideTable):
    def load(self, draft: Draft, keys: Collection[str]) -> set[str]:
        """Bring these rows of the projection up to date, once in a change. Gives those alive."""
        if unseen := [key for key in keys if key not in draft.seen_outside]:
            if not draft.seen_outside:
                lock(sync.LOCK, shared=True)
                retract_abandoned(draft.access.user_id)
            entries = sync.refresh(unseen)
            draft.seen_outside |= dict.fromkeys(unseen)
            for key, found in entries.items():
                draft.seen_outside[key] = _Seen(found, codec.raw_values(found.row, found.stored))
        return {key for key in keys if draft.seen_outside[key]}

    def catch_up(self, draft: Draft) -> None:
        """For a change that finds its rows by a query, and must not miss the newest entries."""
        if self.model.installed():
            self.load(draft, sync.outdated())

    def lock(self, draft: Draft, keys: Collection[Key], fields: Collection[str]) -> Locked:
        rows = super().lock(draft, self.load(draft, keys), fields)
        return {key: row._replace(raw={**draft.seen_outside[key].raw}) for key, row in rows.items()}

    def write(self, draft: Draft, edits: Edits) -> None:
        rows = {key: after for key, (_before, after) in edits.items()}
        # Without a digest, the next poll reads the entry again, whatever happens to it meanwhile.
        update_rows(self.model, {key: {**values, "digest": ""} for key, values in rows.items()})
        for key, values in rows.items():
            for name in values:
                draft.seen_outside[key].raw.pop(name, None)
        # A hash has one field for both, so bringing a broken value back would erase an anchor.
        broken = [key for key, values in rows.items() if values.get("broken_anchor") is not None]
        if clash := self.model.objects.filter(pk__in=broken, anchor_id__isnull=False).first():
            message = _("A later change altered “%(name)s” too (%(what)s). Undo that first.")
            name = row_name(draft.access, self, clash.pk)
            raise Conflict(message % {"name": name, "what": self.field_label("anchor_id")})

    def write_raw(self, draft: Draft, rows: Mapping[Key, Values]) -> None:
        for key, raw in rows.items():
            draft.seen_outside[key].raw.update(raw)

    def publish(self, draft: Draft, edits: Edits) -> None:
        writes = []
        for key, (_before, after) in edits.items():
            seen = draft.seen_outside[key]
            raw = {name: value for name, value in seen.raw.items() if name in after}
            writes.append(hashes.Write(seen.found, after, raw))
        hashes.write(writes)

    def retract(self, edits: Edits, raw: Mapping[Key, Values]) -> None:
        writes = []
        for key, found in hashes.read(edits.keys()).items():
            before, after = edits[key]
            reverted = replay_all(found.row, after, before)
            values = {name: value for name, value in reverted.items() if value != found.row[name]}
            as_before = {name for name, value in values.items() if value == before[name]}
            own_raw = {name: value for name, value in raw.get(key, {}).items() if name in as_before}
            writes.append(hashes.Write(found, values, own_raw))
        hashes.write(writes)

    def report_gone(self, draft: Draft, keys: Collection[Key]) -> None:
        """A promoted entry lives on as its node."""
        nodes = Node.objects.of_user(draft.access.user_id).filter(source_key__in=keys)
        expired = set(keys) - set(nodes.values_list("source_key", flat=True))
        draft.leave_out(self, sorted(expired), _("It has expired."))

    def heirs(self, draft: Draft, keys: Collection[Key]) -> dict[Key, tuple[Table, Key]]:
        nodes = Node.objects.of_user(draft.access.user_id).filter(source_key__in=keys)
        # A node older than the change isn't an heir: the change wrote to it directly.
        nodes = nodes.filter(promoted_at__gte=draft.reverts.at) if draft.reverts else nodes
        return {key: (tables["lzg"], pk) for key, pk in nodes.values_list("source_key", "pk")}
