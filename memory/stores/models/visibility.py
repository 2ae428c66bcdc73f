"""Who sees which entity. Entities belong to a user, yet a name can betray another pair's memories.

Without a `*` grant, an account sees those that its pairs use, and those that it created.
"""

from collections.abc import Collection
from dataclasses import replace
from typing import Self

from django.db.models.expressions import RawSQL

from novaberg_admin.access.grants import Access
from novaberg_admin.carriers import Carrier, union
from novaberg_admin.journal.models import Change, Item
from novaberg_admin.scope import Row, ScopedManager, ScopedQuerySet

_CREATED = f"""
    SELECT "row"::int FROM {Item._meta.db_table} JOIN {Change._meta.db_table} c ON c.id = change_id
    WHERE "table" = 'entity' AND created AND reverts_id IS NULL
    AND user_id = %s AND actor = %s AND c.character_id = ANY(%s)
"""


class WorldQuerySet(ScopedQuerySet[Row]):
    def of(self, access: Access) -> Self:
        rows = super().of(access)
        if access.sees_shared:
            return rows
        field = "entity_id" if "entity_id" in self.model.fields() else "id"
        return rows.filter((f"{field}__in", _seen_ids(access)))


class WorldManager(ScopedManager[Row]):
    """For entities, and for rows that belong to one by their `entity_id`."""

    def get_queryset(self) -> WorldQuerySet[Row]:
        return WorldQuerySet(self.model, query=super().get_queryset().query)

    def by_id(self, access: Access, ids: Collection[int], *names: str) -> dict[int, Row]:
        if access.sees_shared:
            return super().by_id(access, ids, *names)
        return self.of(access).only(*names).in_bulk(ids)

    def bound(self, access: Access, ids: Collection[int], *names: str) -> dict[int, Row]:
        """Like `by_id`, for ids that were read from the pair's own rows and so need no check."""
        return super().by_id(Access.of_operator(access.user_id, access.character_id), ids, *names)


def _seen_ids(access: Access) -> RawSQL:
    def bound(carrier: Carrier, view: str) -> str:
        return f"SELECT unnest(entity_ids) FROM {view} WHERE entity_ids <> '{{}}'"

    characters = sorted(access.roles)
    used = [union(replace(access, character_id=each), bound) for each in characters]
    sql = " UNION ALL ".join([*filter(None, used), _CREATED])
    return RawSQL(sql, [access.user_id, access.actor, characters])
