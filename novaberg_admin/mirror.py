"""The base of the models that mirror Novaberg's tables, whose columns come and go."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, ClassVar, Self, TypeVar

from django.apps import apps
from django.db import connection, models
from django.db.models.expressions import Col, DatabaseDefault
from django.utils.translation import gettext as _

from novaberg_admin import probe
from novaberg_admin.database import insert_numbered
from novaberg_admin.errors import Conflict
from novaberg_admin.scope import Scoped
from novaberg_admin.times import plain

AnyField = TypeVar("AnyField", bound="models.Field[Any, Any]")
NOW = models.Func(function="now", output_field=models.DateTimeField())


class Mirror(Scoped):
    id = models.AutoField(primary_key=True)

    pk: int
    references: ClassVar[dict[str, tuple[str, str]]] = {}
    """Novaberg's foreign keys, by field: the model and what a deletion does."""

    class Meta:
        abstract = True
        managed = False
        default_permissions = ()

    @classmethod
    def installed(cls) -> bool:
        owner: Any = cls.owner and cls._meta.get_field(cls.owner).related_model
        return cls._meta.db_table in probe.schema().columns and (not owner or owner.installed())

    @classmethod
    def has(cls, name: str) -> bool:
        present = probe.schema().columns.get(cls._meta.db_table, {})
        return super().has(name) and cls.fields()[name].column in present

    @classmethod
    def insert(cls, rows: Sequence[Self]) -> None:
        """Insert the rows and set their ids, writing only columns that exist and have a value."""
        table = cls._meta.db_table
        if not cls.installed():
            raise Conflict(_("This Novaberg has no table %(table)s.") % {"table": table})
        present = [name for name in cls.fields() if cls.has(name)]

        def stated(row: Self) -> list[str]:
            return [n for n in present if not isinstance(getattr(row, n), DatabaseDefault)]

        for names, alike in groupby(rows, stated):
            cls._insert_alike(list(alike), names)

    @classmethod
    def _insert_alike(cls, rows: list[Self], stated: list[str]) -> None:
        table = cls._meta.db_table
        names = [name for name in stated if any(getattr(row, name) is not None for row in rows)]
        given = {cls.fields()[name].column for name in names}
        for column, required in probe.schema().columns[table].items():
            if required and column not in given:
                message = _("Novaberg now requires %(column)s, which this version can't fill.")
                raise Conflict(message % {"column": f"{table}.{column}"})
        records = [{name: plain(getattr(row, name)) for name in names} for row in rows]
        for row, pk in zip(rows, insert_numbered(cls, records), strict=True):
            row.pk, row._state.adding = pk, False


def mirrors() -> list[type[Mirror]]:
    """The timeline comes first, as its lock must: it is the first of the apps."""
    return [model for model in apps.get_models() if issubclass(model, Mirror)]


class _OptionalColumn(Col):
    def as_sql(self, compiler: Any, *args: Any, **kwargs: Any) -> Any:
        model: Any = self.target.model
        if model.has(self.target.attname):
            return super().as_sql(compiler, *args, **kwargs)
        return f"NULL::{self.target.cast_db_type(connection)}", []


def optional(field: AnyField) -> AnyField:
    """Mark a column that some Novaberg versions lack. It then reads as NULL in every query."""
    marked: Any = field
    marked.optional = True
    marked.get_col = lambda alias, output_field=None: _OptionalColumn(alias, field, output_field)
    return field


def is_optional(field: "models.Field[Any, Any]") -> bool:
    return hasattr(field, "optional")
