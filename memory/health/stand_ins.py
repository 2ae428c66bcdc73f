"""Reading where our own tables may be absent or out of date, and nothing may be written.

Without `serve`, nobody keeps the projection of short-term memory current, and before the first
`serve` our schema doesn't exist. A WITH clause of a table's name takes that table's place.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import orjson
from django.apps import apps
from django.db import connection
from django.db.models import Model

from memory.stores import hashes
from memory.stores.models import ShortTermEntry
from novaberg_admin.database import fetch

_SETTING = "novaberg_admin.short_term"


@contextmanager
def stand_ins() -> Iterator[None]:
    """Within it, the projection reads as Redis is now, and an absent table of ours as empty."""
    ours = {model._meta.db_table: model for model in apps.get_models() if model._meta.managed}
    absent = fetch("SELECT t FROM unnest(%s::text[]) t WHERE to_regclass(t) IS NULL", [list(ours)])
    selects = {table: _select(ours[table], "'[]'") for (table,) in absent}
    selects[ShortTermEntry._meta.db_table] = _select(
        ShortTermEntry, f"current_setting('{_SETTING}')"
    )

    def prefixed(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if used := [f"{table} AS ({select})" for table, select in selects.items() if table in sql]:
            sql = f"WITH {', '.join(used)} SELECT * FROM ({sql}) statement"
        return execute(sql, *rest)

    fetch("SELECT FROM set_config(%s, %s, false)", [_SETTING, _short_term_rows()])
    try:
        with connection.execute_wrapper(prefixed):
            yield
    finally:
        fetch(f"RESET {_SETTING}")


def _select(model: type[Model], json: str) -> str:
    quote, fields = connection.ops.quote_name, model._meta.concrete_fields
    columns = ", ".join(f"{quote(str(f.column))} {f.cast_db_type(connection)}" for f in fields)
    return f"SELECT * FROM json_to_recordset({json}::json) stand_in({columns})"


def _short_term_rows() -> str:
    """The checks ask only whether there is a text, so its first letter will do."""
    entries = {} if hashes.notice() else hashes.read(hashes.digests())
    rows = [entry.row | {"text": entry.row["text"][:1]} for entry in entries.values()]
    return orjson.dumps(rows).decode()
