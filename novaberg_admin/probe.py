"""Which of Novaberg's tables and columns exist right now. It migrates while we run."""

import time
from collections import defaultdict
from dataclasses import dataclass

from django.apps import apps
from django.db import connection

MAX_AGE = 4.0

_CATALOGUE = """
    SELECT name, attname, attnotnull AND NOT atthasdef AND attidentity = ''
    FROM unnest(%s::text[]) name JOIN pg_attribute ON attrelid = to_regclass(name)
    WHERE attnum > 0 AND NOT attisdropped
"""


@dataclass(frozen=True, eq=False)
class Schema:
    """Compared by identity: one object stands for as long as the catalogue stays the same."""

    columns: dict[str, dict[str, bool]]
    """By table and column: whether an insert must give a value."""


_schema = Schema({})
_valid_until = 0.0


def schema() -> Schema:
    global _schema, _valid_until
    if time.monotonic() > _valid_until:
        if (columns := _read_catalogue()) != _schema.columns:
            _schema = Schema(columns)
        _valid_until = time.monotonic() + MAX_AGE
    return _schema


def forget() -> None:
    global _valid_until
    _valid_until = 0.0


def _read_catalogue() -> dict[str, dict[str, bool]]:
    unmanaged = [model._meta for model in apps.get_models() if not model._meta.managed]
    tables = [meta.db_table for meta in unmanaged if meta.app_label != "procrastinate"]
    columns: dict[str, dict[str, bool]] = defaultdict(dict)
    with connection.cursor() as cursor:
        cursor.execute(_CATALOGUE, [tables])
        for table, column, required in cursor:
            columns[table][column] = required
    return dict(columns)
