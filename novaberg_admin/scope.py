"""The one scope: every read of private rows starts with `Model.objects.of(access)`."""

from collections.abc import Collection, Hashable
from functools import cache
from typing import Any, ClassVar, Self, TypeVar

from django.db import models

from novaberg_admin import probe
from novaberg_admin.access.grants import Access
from novaberg_admin.database import fetch, id_array, literal_sql

Row = TypeVar("Row", bound="Scoped")
_compiled: dict[Hashable, str | None] = {}


class ScopedQuerySet(models.QuerySet[Row]):
    def of(self, access: Access) -> Self:
        """The rows of the granted pair."""
        rows = self.of_user(access.user_id)
        if character := self.model.character_path():
            return rows.filter(**{character: access.character_id})
        return rows if self.model.is_world or access.sees_shared else rows.none()

    def of_user(self, user_id: str) -> Self:
        """The rows of all of a user's pairs. For rules that span them, never for showing."""
        if not self.model.installed():
            return self.none()
        return self.filter(**{self.model.scope_path("user_id"): user_id})


class ScopedManager(models.Manager[Row]):
    _queryset_class = ScopedQuerySet

    def get_queryset(self) -> ScopedQuerySet[Row]:
        rows: ScopedQuerySet[Row] = ScopedQuerySet(self.model, using=self._db)
        return rows.defer(*heavy) if (heavy := self.model.heavy_fields) else rows

    def of(self, access: Access) -> ScopedQuerySet[Row]:
        return self.get_queryset().of(access)

    def of_user(self, user_id: str) -> ScopedQuerySet[Row]:
        return self.get_queryset().of_user(user_id)

    def by_id(self, access: Access, ids: Collection[int], *names: str) -> dict[int, Row]:
        """Like `of(access).only(*names).in_bulk(ids)`, without compiling that for each list."""
        names = tuple(name for name in self.model.fields() if name in ("id", *names))
        if not ids:
            return {}
        slot = (self.model, names, access.key, probe.schema())
        if slot not in _compiled:
            _compiled[slot] = literal_sql(self.of(access).values(*names))
        sql = f"SELECT * FROM ({_compiled[slot]}) own WHERE id = ANY(%s::bigint[])"
        found = fetch(sql, [id_array(ids)]) if _compiled[slot] else []
        rows = [self.model.from_db(self.db, names, row) for row in found]
        return {row.pk: row for row in rows}


class Scoped(models.Model):
    """A row that belongs to a pair, or to a user if it has no `character_id`."""

    owner: ClassVar[str] = ""
    """The relation that holds the pair, where the row doesn't."""
    is_world: ClassVar[bool] = False
    """Whether each of the user's pairs may read the row, as with entities."""
    heavy_fields: ClassVar[tuple[str, ...]] = ()

    objects: ClassVar[ScopedManager[Self]] = ScopedManager()

    class Meta:
        abstract = True

    @classmethod
    def installed(cls) -> bool:
        return True

    @classmethod
    def has(cls, name: str) -> bool:
        return name in cls.fields()

    @classmethod
    @cache
    def fields(cls) -> dict[str, "models.Field[Any, Any]"]:
        return {field.attname: field for field in cls._meta.concrete_fields}

    @classmethod
    def scope_path(cls, name: str) -> str:
        return f"{cls.owner}__{name}" if cls.owner else name

    @classmethod
    def character_path(cls) -> str | None:
        return cls.scope_path("character_id") if cls.owner or cls.has("character_id") else None


class PairRow(Scoped):
    """A base for our own tables."""

    user_id = models.TextField()
    character_id = models.TextField()

    class Meta:
        abstract = True
