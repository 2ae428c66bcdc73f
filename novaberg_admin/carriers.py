"""The carrier table: each store of memories is declared once, and all features work from that."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import ExpressionWrapper, F, Func, Q, Value
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast, Concat

from novaberg_admin import probe
from novaberg_admin.access.grants import Access
from novaberg_admin.database import fetch, literal_sql
from novaberg_admin.journal.tables import Caption, Table, tables
from novaberg_admin.journal.values import Key
from novaberg_admin.markup import titled
from novaberg_admin.scope import ScopedQuerySet


class Axis(StrEnum):
    ENTITY = "entity"
    TIME = "time"
    THEME = "theme"


TEXT = "text"
RETIRE = "retire"


@dataclass(frozen=True, eq=False, kw_only=True)
class Carrier(Table):
    """A store. Fields are named by their path; `written_at`, `themes` and `active` by custom."""

    is_memory = True

    title: str | None = None
    text: str | None = "text"
    entities: tuple[str, ...] = ("entity_ids",)
    """One array, or any number of single ids."""
    anchor: str | None = "anchor_id"
    lasting_key: str | None = None
    """A field that names the memory across stores."""
    is_active: Q | None = None
    listed: Q = field(default_factory=Q)
    """The rows that count as memories at all."""
    pinning: Q = field(default_factory=Q)
    """The rows that keep an entity or anchor in use."""
    never_fades: Q | None = None
    """The rows that a curator has pinned."""
    writes: frozenset[str] = frozenset()
    """What a curator may write: axes, TEXT and RETIRE."""

    def carries(self, axis: str) -> bool:
        if axis == Axis.TIME:
            return self.anchor is not None and self.model.has(self.anchor)
        return axis == Axis.ENTITY or self.model.has("themes")

    def accepts(self, write: str) -> bool:
        return write in self.writes and (write in (TEXT, RETIRE) or self.carries(write))

    def why_not_restored(self, access: Access, keys: Collection[Key]) -> dict[Key, str]:
        """A sentence for each of these rows that can't come back."""
        return {}

    @property
    def is_shared(self) -> bool:
        return self.model.character_path() is None

    @property
    def has_entity_list(self) -> bool:
        return isinstance(self.model.fields().get(self.entities[0]), ArrayField)

    @property
    def active(self) -> Q:
        return self.is_active or (Q(active=True) if "active" in self.model.fields() else Q())

    def rows(self, access: Access) -> ScopedQuerySet[Any]:
        """The pair's memories in this store, retired ones included."""
        return self.model.objects.of(access).filter(self.listed)

    def holding(self, entity_ids: Collection[int]) -> Q:
        """Rows that are bound to any of the entities."""
        lookup = "overlap" if self.has_entity_list else "in"
        holds = [(f"{path}__{lookup}", list(entity_ids)) for path in self.entities]
        return Q(*holds, _connector=Q.OR)

    def columns(self) -> dict[str, Any]:
        """The shape in which SQL sees every store."""
        text = models.TextField()
        return {
            "store": Cast(Value(self.name), text),
            "id": F("id"),
            "key": Cast("pk", text),
            "identity": F(self.lasting_key)
            if self.lasting_key
            else Concat(Value(f"{self.name}:"), Cast("id", text), output_field=text),
            "written_at": F("written_at"),
            "title": F(self.title) if self.title else _null("text"),
            "text": F(self.text) if self.text else _null("text"),
            "entity_ids": F(self.entities[0]) if self.has_entity_list else _listed(self.entities),
            "anchor_id": F(self.anchor) if self.anchor else _null("int"),
            "themes": self._own("themes", "text[]"),
            "active": ExpressionWrapper(self.active, models.BooleanField()),
            "observer": self._own("observer", "text"),
            "emotion": self._own("emotion", "text"),
            "arousal": self._own("arousal", "float8"),
            "weight": self._own("decayed_weight", "float8"),
            "pinned": ExpressionWrapper(self.never_fades or Value(False), models.BooleanField()),
            "expires_at": self._own("expires_at", "timestamptz"),
        }

    def view(self, access: Access) -> str | None:
        """SQL for a FROM clause: the pair's memories as `m`. None if the store shows nothing."""
        if self.is_shared and not access.sees_shared:
            return None
        return _view(self, access.user_id, access.character_id, probe.schema())

    def captions(self, access: Access, keys: Collection[Key]) -> dict[Key, Caption]:
        rows = self.model.objects.of(access).filter(pk__in=keys)
        return {
            key: Caption(titled(*texts), access.url("memory", f"{self.name}:{number}"))
            for key, number, *texts in rows.values_list(
                "pk", "id", *filter(None, [self.title, self.text])
            )
        }

    def _own(self, name: str, sql_type: str) -> Any:
        return F(name) if name in self.model.fields() else _null(sql_type)


def carriers() -> list[Carrier]:
    """The stores that this Novaberg has. The timeline comes first, as its lock must."""
    return [t for t in tables.values() if isinstance(t, Carrier) and t.model.installed()]


def union(access: Access, branch: Callable[[Carrier, str], str | None]) -> str | None:
    """One statement over all stores. `branch(carrier, view)` gives a SELECT, or None to skip.

    The result has `%` escaped, so run it with parameters, if only `{}`.
    """
    views = [(carrier, view) for carrier in carriers() if (view := carrier.view(access))]
    selects = [select for carrier, view in views if (select := branch(carrier, view))]
    return " UNION ALL ".join(f"({select})" for select in selects) or None


def anchored(access: Access, entry_ids: Collection[int]) -> Counter[int]:
    """Active memories by the timeline row that they point at."""

    def count(carrier: Carrier, view: str) -> str | None:
        if not carrier.accepts(Axis.TIME):
            return None
        return f"""SELECT anchor_id, count(*) FROM {view}
            WHERE active AND anchor_id = ANY(%(ids)s::int[]) GROUP BY 1"""

    counts: Counter[int] = Counter()
    if entry_ids and (sql := union(access, count)):
        for entry_id, number in fetch(sql, {"ids": list(entry_ids)}):
            counts[entry_id] += number
    return counts


@lru_cache(maxsize=512)
def _view(carrier: Carrier, user_id: str, character_id: str, _schema: probe.Schema) -> str | None:
    columns = carrier.columns()
    rows = carrier.rows(Access.of_operator(user_id, character_id))
    sql = literal_sql(rows.values(**{f"m_{name}": value for name, value in columns.items()}))
    return sql and f"({sql}) m({', '.join(columns)})"


def _null(sql_type: str) -> RawSQL:
    return RawSQL(f"NULL::{sql_type}", [], output_field=models.TextField())


def _listed(paths: tuple[str, ...]) -> Func:
    template = "array_remove(ARRAY[%(expressions)s], NULL)"
    return Func(*paths, template=template, output_field=ArrayField(models.IntegerField()))
