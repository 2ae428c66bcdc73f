"""Re-pointing all that refers to an entity: in every store and pair of its user, retired or not."""

from collections.abc import Collection

from memory.entities.magnets import gather, replaced
from memory.stores.declared import FACTS, OBJECTS
from novaberg_admin.carriers import Carrier, carriers
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.values import Key, Values

Links = dict[Carrier, list[Key]]


def links_to(draft: Draft, ids: Collection[int]) -> Links:
    """Ask before the first write, as this refuses a change that is too large."""
    user_id, stores = draft.access.user_id, [each for each in carriers() if _fields(each)]
    return gather(draft, stores, lambda c: c.model.objects.of_user(user_id).filter(c.holding(ids)))


def repoint(draft: Draft, links: Links, old_ids: Collection[int], new_id: int | None) -> None:
    """With None the links are dropped. A fact can't do without its parties, and keeps them."""
    old = set(old_ids)

    def revise(key: Key, current: Values) -> Values:
        if "entity_ids" in current:
            return {"entity_ids": replaced(current["entity_ids"], old, new_id)}
        values: Values = {name: new_id for name, pk in current.items() if pk in old}
        return values | ({"bound_by": None} if values and new_id is None else {})

    for carrier, keys in links.items():
        if new_id is not None or carrier is not FACTS:
            draft.edit(carrier, keys, _fields(carrier), revise, across_pairs=True, missing_ok=True)


def _fields(carrier: Carrier) -> list[str]:
    own = [name for name in carrier.entities if name in carrier.model.fields()]
    return [*own, "bound_by"] if carrier is OBJECTS else own
