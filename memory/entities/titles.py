"""How the journal words a merge."""

from collections import defaultdict
from collections.abc import Collection

from django.utils.translation import gettext as _

from memory.entities.tables import ALIASES
from memory.stores.models import Alias, Entity
from novaberg_admin.access.grants import Access
from novaberg_admin.journal.models import Item
from novaberg_admin.text import shortened

LONGEST_NAMES = 50


def of_merges(access: Access, change_ids: Collection[int]) -> dict[int, str]:
    """A merge leaves each source's name as an alias of the survivor."""
    items = Item.seen_by(access).filter(table=ALIASES.name)
    made = dict(items.filter(change__in=change_ids, created=True).values_list("row", "change"))
    # A later merge hands an alias on. Its first move tells whose it was.
    moves = items.filter(row__in=made, before__has_key="entity_id").order_by("-pk")
    owners = dict(moves.values_list("row", "before__entity_id"))
    names, survivors = defaultdict(list), {}
    for alias in Alias.objects.of(access).filter(pk__in=list(made)).order_by("pk"):
        row = str(alias.pk)
        names[made[row]].append(alias.name)
        survivors[made[row]] = owners.get(row, alias.entity_id)
    entities = Entity.objects.by_id(access, set(survivors.values()), "name")
    return {
        change: _("Merged %(sources)s into %(survivor)s")
        % {
            "sources": shortened(", ".join(names[change]), LONGEST_NAMES),
            "survivor": shortened(entities[pk].name, LONGEST_NAMES),
        }
        for change, pk in survivors.items()
        if pk in entities
    }
