"""Re-pointing all that refers to an entity: in every store and pair of its user, retired or not."""

from collections.abc import Collection

from memory.entities.magnets import replaced
from memory.stores.declared import OBJECTS, SHORT_TERM
from novaberg_admin.carriers import carriers
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.tables import Key
from novaberg_admin.journal.values import Values


def repoint(draft: Draft, old_ids: Collection[int], new_id: int | None) -> None:
    """With None the links are dropped. A fact can't do without its parties, and keeps them."""
    old = set(old_ids)

    def revise(key: Key, current: Values) -> Values:
        if "entity_ids" in current:
            return {"entity_ids": replaced(current["entity_ids"], old, new_id)}
        values: Values = {name: new_id for name, pk in current.items() if pk in old}
        return values | ({"bound_by": None} if values and new_id is None else {})

    SHORT_TERM.catch_up(draft)
    for carrier in carriers():
        fields = [name for name in carrier.entities if name in carrier.model.fields()]
        if carrier is OBJECTS:
            fields.append("bound_by")
        elif not fields or (new_id is None and not carrier.has_entity_list):
            continue
        rows = carrier.model.objects.of_user(draft.access.user_id).filter(carrier.holding(old))
        keys = list(rows.values_list("pk", flat=True))
        draft.edit(carrier, keys, fields, revise, across_pairs=True, missing_ok=True)
