"""Talking to a PostgreSQL that belongs to Novaberg: short waits, retries and bulk statements."""

import random
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import orjson
from django.core.exceptions import EmptyResultSet
from django.db import DatabaseError, OperationalError, connection, models
from django.utils.translation import gettext as _
from psycopg.errors import DeadlockDetected, LockNotAvailable

from novaberg_admin.errors import Unavailable

PATIENCE_SECONDS = 20.0
Result = TypeVar("Result")
Params = Sequence[Any] | Mapping[str, Any] | None


class Overtaken(Exception):
    """Novaberg changed something between our read and our write: start again."""


def patiently(attempt: Callable[[], Result], seconds: float | None = None) -> Result:
    """Repeat what gave up on a lock. We let go after 300 ms, so Novaberg never deadlocks on us."""
    deadline = time.monotonic() + (seconds or PATIENCE_SECONDS)
    while time.monotonic() < deadline:
        try:
            return attempt()
        except Overtaken:
            pass
        except OperationalError as error:
            if not isinstance(error.__cause__, LockNotAvailable | DeadlockDetected):
                raise
        time.sleep(random.uniform(0.01, 0.1))
    raise Unavailable(_("The database is busy. Try again in a moment."))


def hardly_wait() -> None:
    """For the rest of this transaction, since Novaberg may be waiting for a row that it holds."""
    fetch("SET LOCAL lock_timeout = 10")


def retry_statements(connection: Any, **signal: Any) -> None:
    if _retry_statement not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _retry_statement)


def _retry_statement(execute: Callable[..., Any], *statement: Any) -> Any:
    if statement[-1]["connection"].in_atomic_block:
        return execute(*statement)
    return patiently(lambda: execute(*statement))


def fetch(sql: str, params: Params = None) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return cursor.fetchall() if cursor.description else []


def id_array(ids: Iterable[int]) -> str:
    """PostgreSQL's text for an array, made in a fraction of the time that psycopg takes."""
    return f"{{{','.join(map(str, map(int, ids)))}}}"


def literal_sql(rows: "models.QuerySet[Any, Any]") -> str | None:
    """The query with its values filled in and `%` escaped. None if it can't find anything."""
    try:
        sql: str = connection.ops.compose_sql(*rows.query.sql_with_params())  # type: ignore[attr-defined]
    except EmptyResultSet:
        return None
    return sql.replace("%", "%%")


def may_add_to(table: str, rights: Sequence[str]) -> bool:
    """Whether our role has all these rights on the table, and may draw its ids."""
    sql = """SELECT bool_and(has_table_privilege(%(table)s, wanted))
        AND has_sequence_privilege(pg_get_serial_sequence(%(table)s, 'id'), 'USAGE')
        FROM unnest(%(rights)s::text[]) wanted"""
    return bool(fetch(sql, {"table": table, "rights": list(rights)})[0][0])


def lock(name: str, shared: bool = False) -> None:
    """Queue for an advisory lock that ends with the transaction."""
    function = "pg_advisory_xact_lock_shared" if shared else "pg_advisory_xact_lock"
    _advisory(function, name)


def try_to_hold(name: str, shared: bool = False) -> bool:
    """Take an advisory lock, if it is free, for as long as the connection lasts."""
    return _advisory("pg_try_advisory_lock_shared" if shared else "pg_try_advisory_lock", name)


@contextmanager
def holding(name: str) -> Iterator[None]:
    """Hold an advisory lock across transactions."""
    _advisory("pg_advisory_lock", name)
    try:
        yield
    finally:
        with suppress(DatabaseError):  # A lost connection has let go already.
            _advisory("pg_advisory_unlock", name)


def is_held(name: str) -> bool:
    """Whether another connection holds this advisory lock."""
    return not _advisory("pg_try_advisory_xact_lock", name)


def _advisory(function: str, name: str) -> bool:
    sql = f"SELECT {function}(hashtextextended(%s, 0))"
    return bool(fetch(sql, [f"novaberg_admin:{name}"])[0][0])


def insert_rows(
    model: type[models.Model], rows: Sequence[Mapping[str, Any]], replace: bool = False
) -> None:
    """Insert rows that all have the same fields, several times faster than the ORM."""
    if not rows:
        return
    sql = _insertion(model, rows[0])
    if replace:
        _table, key, columns = _names(model, rows[0])
        sql += f" ON CONFLICT ({key}) DO UPDATE SET "
        sql += ", ".join(f"{column} = excluded.{column}" for column in columns)
    fetch(sql, [_as_json(model, rows)])


def insert_numbered(model: type[models.Model], rows: Sequence[Mapping[str, Any]]) -> list[int]:
    """Like `insert_rows`, and gives the ids that they got, in their order."""
    _table, key, _columns = _names(model, ())
    sql = f"{_insertion(model, rows[0])} RETURNING {key}"
    return [pk for (pk,) in fetch(sql, [_as_json(model, rows)])]


def _insertion(model: type[models.Model], fields: Iterable[str]) -> str:
    table, _key, columns = _names(model, fields)
    names = ", ".join(columns)
    return (
        f"INSERT INTO {table} ({names})"
        f" SELECT {names} FROM json_populate_recordset(NULL::{table}, %s)"
    )


def update_rows(model: type[models.Model], rows: Mapping[Any, Mapping[str, Any]]) -> None:
    """Set the given fields, and no others, of each row by its key."""
    alike: dict[tuple[str, ...], list[dict[str, Any]]] = {}
    for pk, values in rows.items():
        alike.setdefault(tuple(values), []).append({**values, model._meta.pk.name: pk})
    for names, group in alike.items():
        table, key, columns = _names(model, names)
        assignments = ", ".join(f"{column} = v.{column}" for column in columns)
        fetch(
            f"UPDATE {table} t SET {assignments} FROM json_populate_recordset(NULL::{table}, %s) v"
            f" WHERE t.{key} = v.{key}",
            [_as_json(model, group)],
        )


def _columns(model: type[models.Model]) -> dict[str, str]:
    return {field.attname: str(field.column) for field in model._meta.concrete_fields}


def _names(model: type[models.Model], fields: Iterable[str]) -> tuple[str, str, list[str]]:
    quote, columns = connection.ops.quote_name, _columns(model)
    key = columns[model._meta.pk.attname]
    return quote(model._meta.db_table), quote(key), [quote(columns[name]) for name in fields]


def _as_json(model: type[models.Model], rows: Iterable[Mapping[str, Any]]) -> str:
    columns = _columns(model)
    records = [{columns[name]: value for name, value in row.items()} for row in rows]
    return orjson.dumps(records, option=orjson.OPT_SERIALIZE_NUMPY).decode()
