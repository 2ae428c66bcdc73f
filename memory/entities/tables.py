"""Entities, aliases and "not the same", as the journal knows them."""

from collections.abc import Collection
from dataclasses import dataclass

from django.contrib.postgres.search import SearchVector
from django.utils.translation import gettext_lazy as _

from memory.dismissals.kinds import DismissalKind, Subject
from memory.entities import reversals
from memory.entities.rules import require_shared
from memory.stores.models import Alias, Entity
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import carriers
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.tables import Caption, Table, register
from novaberg_admin.journal.values import Edits, Key


@dataclass(frozen=True, eq=False, kw_only=True)
class EntityTable(Table):
    def write(self, draft: Draft, edits: Edits) -> None:
        super().write(draft, edits)
        described = {"name", "type", "summary"}
        if edited := [key for key, (_before, after) in edits.items() if described & after.keys()]:
            self.index(edited)

    def index(self, keys: Collection[Key]) -> None:
        """Refresh Novaberg's search text."""
        words = SearchVector("name", "type", "summary", config="german")
        self.model.objects.filter(pk__in=keys).update(search_text=words)

    def in_use(self, user_id: str, keys: Collection[Key]) -> set[Key]:
        bound = (reversals.bound_in(carrier, user_id, keys) for carrier in carriers())
        return reversals.merged_into(keys).union(*bound)

    def check(self, draft: Draft) -> None:
        if draft.reverts:
            # The journal files new rows under the pair that made them, which isn't enough here.
            if draft.edits_of(ALIASES) or draft.edits_of(DISTINCT_ENTITIES):
                require_shared(draft.access)
            reversals.check_names(draft, self, draft.reverts)
            reversals.check_gained_links(draft, draft.edits_of(ALIASES), draft.reverts)
            reversals.check_retirements(draft, draft.edits_of(self), draft.reverts)

    def captions(self, access: Access, keys: Collection[Key]) -> dict[Key, Caption]:
        names = super().captions(access, keys)
        return {key: Caption(name.text, access.url("entity", key)) for key, name in names.items()}


def _name_pairs(access: Access, pairs: Collection[Subject]) -> dict[Subject, Caption]:
    seen = Entity.objects.by_id(access, {int(pk) for pair in pairs for pk in pair}, "name")
    return {pair: Caption(" ≠ ".join(str(seen.get(int(pk), "?")) for pk in pair)) for pair in pairs}


ENTITIES = register(EntityTable(name="entity", label=_("Entity"), model=Entity))
ALIASES = register(Table(name="alias", label=_("Alias"), model=Alias))
DISTINCT_ENTITIES = register(
    DismissalKind(
        name="distinct-entities",
        label=_("Distinct entities"),
        describe=_name_pairs,
        in_every_pair=True,
    )
)
