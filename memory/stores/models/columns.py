"""Columns that several of Novaberg's tables share."""

from datetime import datetime
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from pgvector.django import VectorField

from novaberg_admin.mirror import NOW

DIMENSIONS = 768
ACTIVE = Q(active=True)
HAS_FOLLOW_UP = Q(follow_up_at__isnull=False)
ANCHOR_KEY = {"anchor_id": ("timeline.Entry", "SET NULL")}


def active() -> "models.BooleanField[bool, bool]":
    return models.BooleanField(db_column="aktiv", db_default=True)


def stamp(column: str) -> "models.DateTimeField[datetime, datetime]":
    return models.DateTimeField(db_column=column, db_default=NOW)


def moment(column: str) -> "models.DateTimeField[datetime | None, datetime | None]":
    return models.DateTimeField(db_column=column, null=True)


def follow_up() -> "models.DateTimeField[datetime | None, datetime | None]":
    return models.DateTimeField(_("follow-up"), db_column="wiedervorlage_am", null=True)


def anchor() -> "models.IntegerField[int | None, int | None]":
    return models.IntegerField(db_column="timeline_id", null=True)


def integers(column: str, null: bool = False) -> "ArrayField[Any, Any]":
    return _array(models.IntegerField(), column, null)


def texts(column: str, null: bool = False) -> "ArrayField[Any, Any]":
    return _array(models.TextField(), column, null)


def embedding(column: str = "embedding") -> VectorField:
    return VectorField(db_column=column, dimensions=DIMENSIONS, null=True)


def link(to: str, column: str, **options: Any) -> Any:
    """A relation to follow in queries. Mirrored rows are never deleted by us."""
    options.setdefault("related_name", "+")
    return models.ForeignKey(
        to, models.DO_NOTHING, db_column=column, db_constraint=False, db_index=False, **options
    )


def _array(base: "models.Field[Any, Any]", column: str, null: bool) -> "ArrayField[Any, Any]":
    if null:
        return ArrayField(base, db_column=column, null=True)
    return ArrayField(base, db_column=column, db_default=[])
