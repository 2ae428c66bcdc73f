"""How journalled writes reach Redis. Until it commits, a change works on the projection."""

from collections.abc import Collection
from dataclasses import dataclass

from django.utils.translation import gettext

from memory.stores import hashes, sync
from memory.stores.models import Node
from novaberg_admin.carriers import Carrier
from novaberg_admin.database import lock, update_rows
from novaberg_admin.errors import Conflict
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.redis_commit import retract_abandoned
from novaberg_admin.journal.tables import Edits, Key, OutsideTable, Table, tables
from novaberg_admin.journal.values import Values, replay_all


@dataclass(frozen=True, eq=False, kw_only=True)
class ShortTermCarrier(Carrier, OutsideTable):
    def load(self, draft: Draft, keys: Collection[str]) -> None:
        """Bring these rows of the projection up to date, once in a change."""
        if unseen := [key for key in keys if key not in draft.seen_outside]:
            if not draft.seen_outside:
                lock(sync.LOCK, shared=True)
                retract_abandoned(draft.access.user_id)
            found = sync.refresh(unseen)
            draft.seen_outside |= {k: found[k].magnets if k in found else None for k in unseen}

    def catch_up(self, draft: Draft) -> None:
        """For a change that finds its rows by a query, and must not miss the newest entries."""
        if self.model.installed():
            self.load(draft, sync.outdated())

    def lock(
        self, draft: Draft, keys: Collection[Key], fields: Collection[str]
    ) -> dict[Key, tuple[str, Values]]:
        self.load(draft, keys)
        return super().lock(draft, keys, fields)

    def write(self, draft: Draft, edits: Edits) -> None:
        # Without a digest, the next poll reads the entry again, whatever happens to it meanwhile.
        update_rows(self.model, {key: {**after, "digest": ""} for key, (_, after) in edits.items()})
        # A hash has one field for both, so bringing a broken value back would erase an anchor.
        broken = [
            key for key, (_, after) in edits.items() if after.get("broken_anchor") is not None
        ]
        if self.model.objects.filter(pk__in=broken, anchor_id__isnull=False).exists():
            message = gettext(
                "A later change has altered this too (%(what)s). Undo that one first."
            )
            raise Conflict(message % {"what": self.describe_field("anchor_id")})

    def publish(self, draft: Draft, edits: Edits) -> None:
        hashes.write({key: after for key, (_, after) in edits.items()}, draft.seen_outside)

    def retract(self, edits: Edits) -> None:
        found = hashes.read(edits.keys())
        reverted = {key: replay_all(found[key].row, edits[key][1], edits[key][0]) for key in found}
        differing = {
            key: {name: value for name, value in values.items() if value != found[key].row[name]}
            for key, values in reverted.items()
        }
        hashes.write(differing, {key: entry.magnets for key, entry in found.items()})

    def heirs(self, draft: Draft, keys: Collection[Key]) -> dict[Key, tuple[Table, Key]]:
        nodes = Node.objects.of_user(draft.access.user_id).filter(source_key__in=keys)
        # A twin that was there before took nothing over: the change reached it, or had no need to.
        nodes = nodes.filter(promoted_at__gte=draft.reverts.at) if draft.reverts else nodes
        return {key: (tables["lzg"], pk) for key, pk in nodes.values_list("source_key", "pk")}
