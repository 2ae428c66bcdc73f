"""Entities and aliases, as the journal knows them."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from django.contrib.postgres.search import SearchVector
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from memory.stores import models
from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import carriers
from novaberg_admin.errors import Conflict
from novaberg_admin.journal.draft import Draft
from novaberg_admin.journal.tables import Caption, Edits, Key, Table, register
from novaberg_admin.journal.values import added


@dataclass(frozen=True, eq=False, kw_only=True)
class EntityTable(Table):
    def write(self, draft: Draft, edits: Edits) -> None:
        super().write(draft, edits)
        described = {"name", "type", "summary"}
        if edited := [key for key, (_before, after) in edits.items() if described & after.keys()]:
            self.index(edited)

    def index(self, keys: Collection[Key]) -> None:
        """Refresh the search text. Novaberg makes a new embedding at its next start."""
        words = SearchVector("name", "type", "summary", config="german")
        self.model.objects.filter(pk__in=keys).update(search_text=words, embedding=None)

    def in_use(self, user_id: str, keys: Collection[Key]) -> set[Key]:
        used: set[Key] = set()
        for carrier in carriers():
            rows = carrier.model.objects.of_user(user_id).filter(
                carrier.pinning, carrier.holding(keys)
            )
            for values in rows.values_list(*carrier.entities).distinct():
                used.update(values[0] if carrier.has_entity_list else values)
        return used & set(keys)

    def check_reversal(self, draft: Draft, since: datetime) -> None:
        """A merge or a retirement has taken all links off its entity, and none may come back."""
        links = {carrier.name: carrier.entities for carrier in carriers()}
        gained: set[int] = set()
        for item in draft.items:
            for name in item["after"].keys() & links.get(item["table"], ()):
                before, after = item["before"][name], item["after"][name]
                gained.update(added(before, after) if isinstance(after, list) else [after])
        entities = models.Entity.objects.of(draft.access).filter(pk__in=gained)
        if gone := entities.filter(active=False, invalid_at__gt=since).first():
            raise Conflict(gettext("“%(name)s” has been retired or merged.") % {"name": gone.name})

    def captions(self, access: Access, keys: Collection[Key]) -> dict[Key, Caption]:
        names = super().captions(access, keys)
        return {key: Caption(name.text, access.url("entity", key)) for key, name in names.items()}


ENTITIES = register(EntityTable(name="entity", label=_("Entity"), model=models.Entity))
ALIASES = register(Table(name="alias", label=_("Alias"), model=models.Alias))
